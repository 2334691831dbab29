"""This process's standings. They catch up by reading only the revisions that they haven't seen."""

from dataclasses import dataclass
from threading import Lock
from uuid import UUID

from django.utils import timezone

from formbook.site.clubs.models import Game
from formbook.site.ledger.models import REMARKS, Counter, Revision
from formbook.site.ledger.queries import as_frame
from formbook.site.standings.directory import Directory
from formbook.site.standings.standings import Standings


@dataclass(frozen=True)
class _Kept:
    ledger: UUID | None
    revision: int
    standings: Standings


_kept: dict[int, _Kept] = {}
_catching_up = Lock()


def standings_of(game: Game) -> Standings:
    """With every write that had been committed when this was called.

    Within a write, call it only before adding revisions: they may yet be rolled back.
    """
    kept, wanted = _kept.get(game.pk), _ledger_position()
    if kept is None or (kept.ledger, kept.revision) != wanted or _is_stale(kept.standings, game):
        with _catching_up:
            # Another thread may have gone further in the meantime.
            kept = _kept[game.pk] = _caught_up(_kept.get(game.pk), game, *_ledger_position())
    return kept.standings


def _ledger_position() -> tuple[UUID | None, int]:
    return Counter.objects.values_list("ledger", "value").first() or (None, 0)


def _is_stale(standings: Standings, game: Game) -> bool:
    return standings.system != game.system or standings.day < timezone.localdate()


def _caught_up(kept: _Kept | None, game: Game, ledger: UUID | None, revision: int) -> _Kept:
    today = timezone.localdate()
    revisions = Revision.objects.filter(game=game, number__lte=revision).exclude(action__in=REMARKS)
    if (
        not kept
        or kept.ledger != ledger
        or kept.revision > revision
        or kept.standings.system != game.system
    ):
        directory = Directory.empty().refreshed()
        return _Kept(
            ledger, revision, Standings.of(game.system, directory, as_frame(revisions), today)
        )
    standings = kept.standings.on(today)
    if revision > kept.revision:
        new, directory = (
            as_frame(revisions.filter(number__gt=kept.revision)),
            standings.directory.refreshed(),
        )
        if len(new) or directory is not standings.directory:
            standings = standings.revised(directory, new, kept.revision)
    return _Kept(ledger, revision, standings)
