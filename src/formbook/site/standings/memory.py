"""This process's standings. They catch up by reading only the revisions that they haven't seen."""

from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from formbook.site.clubs.models import Game
from formbook.site.ledger.models import REMARKS, Counter, Revision
from formbook.site.ledger.queries import as_frame
from formbook.site.standings.directory import Directory
from formbook.site.standings.openings import Openings
from formbook.site.standings.standings import LedgerDelta, Standings


class _Position(NamedTuple):
    ledger: UUID | None = None
    revision: int = 0
    edits: int = 0

    @classmethod
    def now(cls) -> "_Position":
        return cls(*Counter.objects.values_list("ledger", "value", "edits").first() or ())


@dataclass(frozen=True)
class _Kept:
    position: _Position
    standings: Standings


_kept: dict[int, _Kept] = {}
_catching_up = Lock()


def standings_of(game: Game) -> Standings:
    """With every write that had been committed when this was called.

    Within a write, call it only before writing: that may yet be rolled back.
    """
    return _current(game).standings


class Preview:
    """For trying a write out. Make it before the write, and call `note` before the rollback."""

    def __init__(self, game: Game) -> None:
        self.game, self._kept = game, _current(game)
        self.before = self._kept.standings

    def note(self) -> None:
        self._news = _news(self._kept, self.game, _Position.now())

    def after(self) -> Standings:
        return self.before.tried(self._news)


def _current(game: Game) -> _Kept:
    kept = _kept.get(game.pk)
    if kept is None or kept.position != _Position.now() or _is_stale(kept.standings, game):
        with _catching_up:
            # Another thread may have gone further in the meantime.
            kept = _kept[game.pk] = _caught_up(_kept.get(game.pk), game, _Position.now())
    return kept


def _is_stale(standings: Standings, game: Game) -> bool:
    return standings.system != game.system or standings.day < timezone.localdate()


def _caught_up(kept: _Kept | None, game: Game, position: _Position) -> _Kept:
    today = timezone.localdate()
    if (
        not kept
        or kept.position.ledger != position.ledger
        or kept.position.revision > position.revision
    ):
        return _Kept(position, Standings.of(_news(None, game, position), today))
    return _Kept(position, kept.standings.on(today).revised(_news(kept, game, position)))


def _news(kept: _Kept | None, game: Game, position: _Position) -> LedgerDelta:
    known = kept.position.revision if kept else 0
    revisions = Revision.objects.filter(game=game, number__gt=known, number__lte=position.revision)
    frame = as_frame(revisions.exclude(action__in=REMARKS))
    if kept and kept.position.edits == position.edits and kept.standings.system == game.system:
        old = kept.standings
        return LedgerDelta(old.system, old.openings, old.directory.refreshed(), frame, known)
    # The caller's copy of the game may be older than its opening ratings.
    system = Game.objects.get(pk=game.pk).system
    return LedgerDelta(system, Openings.of(game), Directory.load(), frame, known)
