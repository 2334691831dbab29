"""What all jobs on an event share: its lock, its rights, and the library's refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from django.utils.translation import gettext as _

from formbook.errors import InputError
from formbook.events.event import Event as Play
from formbook.site.clubs.models import Player
from formbook.site.clubs.roles import Actor
from formbook.site.events.draws import Draw
from formbook.site.events.models import MOST_PAIRINGS, Event
from formbook.site.events.saving import save
from formbook.site.intake.newcomers import Namesake, Who, tidy_name
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import (
    ConflictError,
    NotFoundError,
    RefusalError,
    check_runs,
)
from formbook.site.ledger.models import Change, Counter, Job
from formbook.site.ledger.writer import Writer


class NamedId(int):
    """A player's id that prints as their name, for the library's messages."""

    name: str

    @classmethod
    def of(cls, player: int) -> Self:
        named = cls(player)
        record = Player.objects.filter(pk=player).first()
        named.name = record.name if record else f"Player {player}"
        return named

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class EventJob:
    counter: Counter
    player_index: PlayerIndex
    actor: Actor
    event: Event

    def writer(self, job: Job, key: str | None = None, **about: int | None) -> Writer:
        request = (key, key) if key else None
        return Writer(self.counter, self.actor, self.event.club, "", request, job=job, **about)

    def draw(self) -> Draw:
        if self.event.state == Event.State.CANCELLED:
            raise ConflictError(_("This event is cancelled."))
        if not self.event.is_drawn:
            raise ConflictError("The draw has not been made yet.")
        return Draw.load(self.event)

    def save(self, draw: Draw, writer: Writer) -> Change | None:
        check_size(draw.play)
        save(draw, self.counter, writer)
        return writer.written

    def rating(self, player: int) -> float:
        return float(self.player_index.standings(self.event.game).rating(player).rating)

    def admit(self, writer: Writer, who: Who) -> int:
        """Return a player's id, adding them if they are new."""
        index = self.player_index
        if isinstance(who, int):
            player = index.directory.successor(who)
            if not index.has_played(player) or player in index.directory.erased:
                raise RefusalError(_("There is no such player."))
            return player
        name = tidy_name(who)
        if index.called(name) and not isinstance(who, Namesake):
            raise ConflictError(f"{name} has just been added. Look again.")
        return index.unknown_called(name) or writer.add_players([name])[0]


@contextmanager
def event_job(actor: Actor, event_id: int, *, for_officers: bool = True) -> Iterator[EventJob]:
    with locked_with_players() as (counter, player_index), library_refusals():
        event = Event.objects.select_related("club", "game").filter(pk=event_id).first()
        if event is None:
            raise NotFoundError(_("There is no such event."))
        if for_officers:
            check_runs(actor, event.club)
        yield EventJob(counter, player_index, actor, event)


@contextmanager
def library_refusals() -> Iterator[None]:
    try:
        yield
    except RefusalError:
        raise
    except InputError as error:
        raise ConflictError(str(error)) from None


def check_size(play: Play) -> None:
    """Refuse a large event. Each result reads all of it, while other reports wait."""
    if play.name == Event.Format.ROUND_ROBIN and len(play.drawn) > MOST_PAIRINGS:
        raise RefusalError(
            f"That would be {len(play.drawn):,} pairings, and a round robin can have "
            f"{MOST_PAIRINGS:,}. Use more boxes, or a Swiss."
        )
