"""Remembers who was erased, so that a restore can say whom it brings back.

The list is in the data folder, where it outlasts a restore and the loss of the database.
It holds ids and times, and no names.
"""

from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Min
from pydantic import BaseModel, TypeAdapter, ValidationError

from formbook.files import whole_file
from formbook.site.backups.database import read_snapshot
from formbook.site.clubs.models import Player
from formbook.site.folder import file_lock
from formbook.site.ledger import queries
from formbook.site.ledger.models import Change, Counter


class Erasure(BaseModel):
    ledger: UUID
    player: int
    # Another site has the same ids, and a restore gives some out again. These times tell whether
    # an id in a backup is the same person's.
    first_change: datetime | None
    first_match: datetime | None


_ERASURES = TypeAdapter(list[Erasure])


def record_erasures() -> None:
    """Add the site's erased players to the folder's list."""
    if not Player.objects.filter(erased=True).exists():
        return
    with read_snapshot(), file_lock(settings.FOLDER.path / "erasures-lock"):
        known, ledger = _recorded(), Counter.objects.get().ledger
        listed = {each.player for each in known if each.ledger == ledger}
        new = [
            Erasure(
                ledger=ledger,
                player=player,
                first_change=_first_change(),
                first_match=_first_match(player),
            )
            for player in Player.objects.filter(erased=True).values_list("pk", flat=True)
            if player not in listed
        ]
        if new:
            with whole_file(settings.FOLDER.erasures) as file:
                file.write(_ERASURES.dump_json([*known, *new]))


def erased_players_present() -> list[Player]:
    """List the players who were once erased, and who have their names in the database now."""
    first_change = _first_change()
    erasures = [each for each in _recorded() if each.first_change == first_change]
    named = Player.objects.filter(erased=False).in_bulk([each.player for each in erasures])
    back = {
        each.player
        for each in erasures
        if each.player in named and _first_match(each.player) in (None, each.first_match)
    }
    return [named[player] for player in sorted(back)]


def _recorded() -> list[Erasure]:
    try:
        return _ERASURES.validate_json(settings.FOLDER.erasures.read_bytes())
    except (FileNotFoundError, ValidationError):
        # A damaged list must not stand in the way of a restore.
        return []


def _first_change() -> datetime | None:
    return Change.objects.order_by("pk").values_list("at", flat=True).first()


def _first_match(player: int) -> datetime | None:
    """Return when a result first named the player."""
    first: datetime | None = queries.with_player(player).aggregate(at=Min("change__at"))["at"]
    return first
