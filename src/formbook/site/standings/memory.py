"""This process's standings. They catch up by reading only the revisions that they haven't seen."""

from dataclasses import dataclass
from datetime import date
from threading import Lock
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from formbook.site.clubs.models import Game
from formbook.site.clubs.plain_sql import rows
from formbook.site.ledger.models import EVENT_JOBS, REMARKS, Change, Revision
from formbook.site.ledger.queries import as_frame
from formbook.site.standings.directory import Directory
from formbook.site.standings.openings import Openings
from formbook.site.standings.standings import LedgerDelta, Standings


class _Position(NamedTuple):
    ledger: UUID | str | None = None
    revision: int = 0
    edits: int = 0
    change: int | None = None

    @classmethod
    def now(cls) -> "_Position":
        query = (
            "SELECT ledger, value, edits, (SELECT MAX(id) FROM ledger_change) FROM ledger_counter"
        )
        return cls(*next(iter(rows(query)), ()))


@dataclass(frozen=True)
class _Cached:
    position: _Position
    standings: Standings


_cached: dict[int, _Cached] = {}
_catching_up = Lock()


def standings_of(game: Game) -> Standings:
    """Return a game's standings, with every write that was committed before this call.

    Within a write, call it only before writing: that may yet be rolled back.
    """
    return _current(game).standings


class Preview:
    """A game's standings before and after a write that will be rolled back.

    Make it before the write, and call `note` before the rollback.
    """

    def __init__(self, game: Game) -> None:
        self.game, self._cached = game, _current(game)
        self.before = self._cached.standings

    def note(self) -> None:
        self._delta = _delta(self._cached, self.game, _Position.now())

    def after(self) -> Standings:
        return self.before.tried(self._delta)


def _current(game: Game) -> _Cached:
    cached = _cached.get(game.pk)
    if cached is None or cached.position != _Position.now() or _is_stale(cached.standings, game):
        with _catching_up:
            # Another thread may have gone further in the meantime.
            cached = _cached[game.pk] = _caught_up(_cached.get(game.pk), game, _Position.now())
    return cached


def _today() -> date:
    """The site's own time zone is UTC."""
    return timezone.now().date()


def _is_stale(standings: Standings, game: Game) -> bool:
    return standings.system != game.system or standings.day < _today()


def _caught_up(cached: _Cached | None, game: Game, position: _Position) -> _Cached:
    today = _today()
    if (
        cached
        and cached.position.ledger == position.ledger
        and cached.position.revision <= position.revision
    ):
        delta = _delta(cached, game, position)
        # An erasure may have rewritten the notes in older revisions.
        if delta.directory.erased == cached.standings.directory.erased:
            return _Cached(position, cached.standings.on(today).revised(delta))
    return _Cached(position, Standings.of(_delta(None, game, position), today))


def _delta(cached: _Cached | None, game: Game, position: _Position) -> LedgerDelta:
    known = cached.position.revision if cached else 0
    revisions = Revision.objects.filter(game=game, number__gt=known, number__lte=position.revision)
    frame = as_frame(revisions.exclude(action__in=REMARKS))
    if (
        cached
        and cached.position.edits == position.edits
        and cached.standings.system == game.system
    ):
        old = cached.standings
        return LedgerDelta(old.system, old.openings, old.directory.refreshed(), frame, known)
    # The caller's copy of the game may be older than its opening ratings.
    system = Game.objects.get(pk=game.pk).system
    named = cached.standings.directory if cached and _only_events_since(cached.position) else None
    return LedgerDelta(system, Openings.of(game), Directory.load(named), frame, known)


def _only_events_since(position: _Position) -> bool:
    """A job on an event may add a player, but changes nobody's name."""
    later = Change.objects.filter(pk__gt=position.change or 0)
    return later.exists() and not later.exclude(job__in=EVENT_JOBS).exists()
