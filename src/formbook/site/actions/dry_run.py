"""Running a job and rolling it back, unless it did what an earlier dry run showed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import polars as pl
from django.db import transaction
from django.db.models import Max

from formbook.site.clubs.models import Game
from formbook.site.events.redraws import Redraws, recording_redraws
from formbook.site.intake.players import locked_with_players
from formbook.site.ledger.footprint import footprint
from formbook.site.ledger.models import Change
from formbook.site.standings.memory import Preview
from formbook.site.standings.standings import Standings

Outcome = TypeVar("Outcome")

# A replay in another order can differ by rounding alone.
_LEAST_MOVE = 1e-9
_ROWS_AT_THE_TOP = 100


@dataclass(frozen=True)
class Effect:
    game: Game
    before: Standings
    after: Standings

    @property
    def table(self) -> pl.DataFrame:
        """The players of both tables, in the new order. An absent player's figure is null."""
        figures = ("id", "player", "rank", "rating", "experience")
        old, new = (standings.table().select(figures) for standings in (self.before, self.after))
        both = new.join(
            old, on="id", how="full", coalesce=True, suffix="_was", maintain_order="left_right"
        )
        return both.with_columns(
            player=pl.coalesce("player", "player_was"), move=pl.col("rating") - pl.col("rating_was")
        )

    @property
    def top(self) -> list[dict[str, Any]]:
        return self.table.head(_ROWS_AT_THE_TOP).to_dicts()

    @property
    def movers(self) -> pl.DataFrame:
        """The players who join or leave the table, then those whose ratings move furthest."""
        size = pl.col("move").abs().fill_null(float("inf"))
        moved = (size > _LEAST_MOVE) | (pl.col("experience") != pl.col("experience_was"))
        return self.table.filter(moved).sort(size, descending=True, maintain_order=True)


@dataclass(frozen=True)
class Saved(Generic[Outcome]):
    outcome: Outcome
    # None if the job found nothing to do.
    change: Change | None


@dataclass(frozen=True)
class DryRun(Generic[Outcome]):
    outcome: Outcome
    has_change: bool
    # The digest of what the job wrote. A confirmation brings it back.
    digest: str
    effects: list[Effect]
    redraws: Redraws


def run(job: Callable[[], Outcome]) -> Saved[Outcome]:
    """Run a job that has had no preview, such as one press of a button in the queue."""
    with locked_with_players():
        return _with_its_change(job)


def dry_run(
    job: Callable[[], Outcome], games: Sequence[Game], confirmed: str | None = None
) -> DryRun[Outcome] | Saved[Outcome]:
    """Run a job and roll it back. It is saved instead if it has the digest that was `confirmed`."""
    with locked_with_players() as (counter, _), footprint(counter) as written:
        previews = [Preview(game) for game in games]
        with recording_redraws() as redraws:
            done = _with_its_change(job)
        digest = written.digest(redraws)
        # After a second press of the button there is nothing left to do, or to show.
        if confirmed is not None and (digest == confirmed or done.change is None):
            return done
        for preview in previews:
            preview.note()
        transaction.set_rollback(True)
    # The replays wait until now, so that other writers don't wait for them.
    effects = [Effect(each.game, each.before, each.after()) for each in previews]
    return DryRun(done.outcome, done.change is not None, digest, effects, redraws)


def _with_its_change(job: Callable[[], Outcome]) -> Saved[Outcome]:
    """Run a job and find its change. The ledger is locked, so any newer one is the job's."""
    last = Change.objects.aggregate(last=Max("pk", default=0))["last"]
    outcome = job()
    return Saved(outcome, Change.objects.filter(pk__gt=last).last())
