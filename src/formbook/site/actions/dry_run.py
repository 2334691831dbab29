"""What a job would do: it is done, looked at and rolled back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import polars as pl
from django.db import transaction

from formbook.site.clubs.models import Game
from formbook.site.intake.players import locked_with_players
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
        """Everyone in either table, in the new order. A figure is null where they are absent."""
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
        """Those who come or go, then those who move furthest."""
        size = pl.col("move").abs().fill_null(float("inf"))
        moved = (size > _LEAST_MOVE) | (pl.col("experience") != pl.col("experience_was"))
        return self.table.filter(moved).sort(size, descending=True, maintain_order=True)


@dataclass(frozen=True)
class DryRun(Generic[Outcome]):
    outcome: Outcome
    effects: list[Effect]


def dry_run(job: Callable[[], Outcome], games: Sequence[Game]) -> DryRun[Outcome]:
    with transaction.atomic():
        with locked_with_players():
            previews = [Preview(game) for game in games]
        outcome = job()
        for preview in previews:
            preview.note()
        transaction.set_rollback(True)
    # The replays wait until now, so that other writers don't wait for them.
    effects = [Effect(each.game, each.before, each.after()) for each in previews]
    return DryRun(outcome, effects)
