"""An event as its pages show it. Each part is worked out when a template first asks for it.

The public pages never ask whose phone it is, so that a whole room shares one rendering.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Self

import polars as pl
from django.http import HttpRequest
from django.utils.translation import gettext as _

from formbook.events.knockout import Knockout
from formbook.events.records import Standing, members
from formbook.name_matching import alphabetical
from formbook.site.events import labels
from formbook.site.events.draws import Draw, Paired, read
from formbook.site.events.models import Event
from formbook.site.intake.refusals import NotFoundError
from formbook.site.standings.event_chances import chances_of_winning
from formbook.site.standings.named_match import NamedMatch, rated_match
from formbook.site.web.scope import Scope, scope_of

_LATEST, _FAVOURITES = 10, 3


@dataclass(frozen=True)
class Board:
    pairing: Paired
    a: str
    b: str
    stage: str


@dataclass(frozen=True)
class Row:
    standing: Standing
    name: str
    chance: float | None
    # In a finished league, 1 for promotion and -1 for relegation.
    move: int


@dataclass(frozen=True)
class ShownEvent:
    scope: Scope
    event: Event
    # There is none while players are checking in.
    draw: Draw | None

    @classmethod
    def of(cls, request: HttpRequest, event_id: int) -> Self:
        """Load an event, and choose its club and game for the page."""
        if not (found := read(event_id)):
            raise NotFoundError(_("There is no event %(number)s.") % {"number": event_id})
        return cls(scope_of(request).at(found[0].club_id, found[0].game_id), *found)

    @property
    def play(self) -> Any:
        return self.draw.play if self.draw else None

    @property
    def is_live(self) -> bool:
        return self.event.state in (Event.State.PLANNED, Event.State.RUNNING)

    @property
    def is_league(self) -> bool:
        return labels.is_league(self.event)

    @property
    def is_knockout(self) -> bool:
        return isinstance(self.play, Knockout)

    @property
    def format(self) -> str:
        return labels.format_name(self.event)

    def name(self, side: Any) -> str:
        directory = self.scope.player_index.directory
        return " & ".join(directory.name(directory.successor(each)) for each in members(side))

    def named(self, players: Iterable[int]) -> list[tuple[int, str]]:
        """Return ids and names, in the order of the names."""
        pairs = [(player, self.name(player)) for player in players]
        return sorted(pairs, key=lambda pair: alphabetical(pair[1]))

    @cached_property
    def entrants(self) -> list[tuple[int, str]]:
        if self.draw:
            return self.named(self.draw.entrant_rows)
        return self.named(self.event.entrants.values_list("player", flat=True))

    @cached_property
    def winners(self) -> list[tuple[int, str]]:
        """A cup has its champion while the consolation is still being played."""
        if self.event.state == Event.State.RUNNING:
            return self._winner_of("main")
        return self.named(self.play.winners if self.event.state == Event.State.FINISHED else ())

    @property
    def consolation_winner(self) -> list[tuple[int, str]]:
        return self._winner_of("consolation")

    def _winner_of(self, section: str) -> list[tuple[int, str]]:
        finals = [tie for tie in self.bracket if tie.slot.section == section][-1:]
        won = (tie for tie in finals if tie.pairing and tie.pairing.kind != "bye")
        return self.named(tie.winner for tie in won if tie.winner is not None)

    @cached_property
    def bracket(self) -> list[Any]:
        return self.play.bracket if self.is_knockout else []

    @cached_property
    def last_rounds(self) -> dict[str, int]:
        return {tie.slot.section: tie.slot.round for tie in self.bracket}

    def board(self, pairing: Paired) -> Board:
        stage = labels.stage_name(pairing, self.last_rounds)
        if self.event.format == Event.Format.OPEN:
            stage = ""
        return Board(pairing, self.name(pairing.a), self.name(pairing.b), stage)

    @cached_property
    def boards(self) -> list[Board]:
        return list(map(self.board, self.play.pairings if self.play and self.is_live else ()))

    @cached_property
    def waiting(self) -> list[tuple[int, str]]:
        return self.named(self.play.waiting if self.play and self.is_live else ())

    def due_from(self, player: int | None) -> list[Paired]:
        """Return what a player is to play now. In a league that is whatever they have left."""
        if not (self.play and self.is_live):
            return []
        pairings = self.play.unplayed if self.is_league else self.play.pairings
        return [each for each in pairings if player in each.players]

    @cached_property
    def has_chances(self) -> bool:
        """Open play with no set end has no winner to forecast."""
        is_endless = self.event.format == Event.Format.OPEN and not self.event.settings.get(
            "rounds"
        )
        return self.event.state == Event.State.RUNNING and not (is_endless or self.winners)

    @cached_property
    def boxes(self) -> list[list[Row]]:
        """The standings. Among those who are level, the likelier winner comes first."""
        if not self.draw:
            return []
        chances: dict[int, float] = {}
        if self.has_chances:
            frame: pl.DataFrame = chances_of_winning(
                self.scope.standings, self.scope.game, self.draw
            )
            chances = dict(frame.iter_rows())
        moves = getattr(self.play, "moves", {}) if self.event.state == Event.State.FINISHED else {}
        rows = [
            Row(each, self.name(each.player), chances.get(each.player), moves.get(each.player, 0))
            for each in self.table
        ]
        rows.sort(key=lambda row: (row.standing.box, row.standing.place, -(row.chance or 0)))
        return [list(box) for _, box in groupby(rows, lambda row: row.standing.box)]

    @property
    def favourites(self) -> list[Row]:
        likely = [row for box in self.boxes[:1] for row in box if row.chance]
        return sorted(likely, key=lambda row: -(row.chance or 0))[:_FAVOURITES]

    @cached_property
    def table(self) -> list[Standing]:
        return list(self.play.table)

    @property
    def has_scores(self) -> bool:
        return not self.is_knockout and any(row.difference for row in self.table)

    @property
    def tie_breaks(self) -> str:
        return ", ".join(map(labels.tie_break_name, self.play.tie_breaks))

    def matches(self, ids: Iterable[int]) -> list[NamedMatch]:
        standings = self.scope.standings
        indices = (standings.log.index_of(match) for match in ids)
        return [rated_match(standings, index) for index in indices if index is not None]

    @cached_property
    def latest(self) -> list[NamedMatch]:
        ids = self.draw.matches.values() if self.draw else ()
        return self.matches(sorted(ids, reverse=True)[:_LATEST])
