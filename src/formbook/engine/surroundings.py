"""What a system such as Form keeps outside its players' states: the pool, and contexts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from formbook.engine.loop import NOWHERE
from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.interface import option
from formbook.matches import Array, Matches, constant
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.occasion import UNSCORED, check_context
from formbook.systems.parameters import LARGEST
from formbook.systems.rating import Rating
from formbook.wording import did_you_mean

MOST_PLAYERS_TIMES_CONTEXTS = 50_000_000


@dataclass(frozen=True, eq=False)
class Surroundings:
    system: Arithmetic
    # One row, of the system's `pool_cells`.
    pool: Array
    contexts: tuple[str, ...]
    # By player and context, a row of the system's `context_cells`.
    figures: Array

    @classmethod
    def opening(cls, system: Arithmetic, ratings: Sequence[Rating]) -> Self:
        pools = (system.pool_of(system.to_state(rating)) for rating in ratings)
        pool = np.array([max(pools, default=system.new_pool)])
        empty = cls(system, pool, (), np.empty((0, 0, len(system.new_context(False)))))
        opened = empty.admitting(len(ratings), [name for each in ratings for name in each.contexts])
        for player, rating in enumerate(ratings):
            for name, figures in rating.contexts.items():
                opened.figures[player, opened.contexts.index(name)] = figures
        return opened

    def admitting(self, players: int, contexts: Sequence[str]) -> Self:
        """A copy with room for this many players in all, and for these contexts too."""
        names = tuple(dict.fromkeys(filter(None, [*self.contexts, *map(check_context, contexts)])))
        if players * len(names) > MOST_PLAYERS_TIMES_CONTEXTS:
            raise InputError(
                f"{players:,} players in {len(names):,} contexts are too many: their product "
                f"can be {MOST_PLAYERS_TIMES_CONTEXTS:,}. Group the contexts, or pass "
                f"{option(columns={'context': None})} to ignore them."
            )
        figures = np.tile(self.system.new_context(True), (players, len(names), 1))
        figures[: len(self.figures), : len(self.contexts)] = self.figures
        return replace(self, pool=self.pool.copy(), contexts=names, figures=figures)

    def numbers_of(self, matches: Matches) -> Array:
        """Each match's context, once they have been admitted."""
        if "context" not in matches.facts:
            return constant(NOWHERE, len(matches), np.int32)
        spellings, known = contexts_in(matches), {name: n for n, name in enumerate(self.contexts)}
        numbers = np.array(
            [known.get(check_context(name), NOWHERE) for name in [*spellings, None]], np.int32
        )
        codes = matches.facts["context"].cast(pl.Enum(spellings)).to_physical().cast(pl.Int32)
        found: Array = numbers[codes.fill_null(-1).to_numpy()]
        return found

    def check(self, context: str | None) -> None:
        if (name := check_context(context)) and name not in self.contexts:
            hint = did_you_mean(name, self.contexts)
            if not self.contexts:
                hint = " These results name no contexts. Say which column does: context=NAME."
            raise InputError(f'No match was played in the context "{context}".{hint}')

    def of_player(self, player: int) -> dict[str, tuple[float, ...]]:
        """Their figures in each context in which they have played."""
        rows = zip(self.contexts, map(tuple, self.figures[player].tolist()), strict=True)
        return {name: row for name, row in rows if row != self.system.new_context(True)}


def contexts_in(matches: Matches) -> list[str]:
    if "context" not in matches.facts:
        return []
    check_polars_works()
    return matches.facts["context"].unique().drop_nulls().sort().to_list()


def leads_and_totals(matches: Matches) -> tuple[Array, Array]:
    """By match, as `occasion_of` takes them."""
    if "score_a" not in matches.facts:
        return constant(0, len(matches), float), constant(UNSCORED, len(matches), float)
    a, b = (matches.facts[name].cast(pl.Float64).to_numpy() for name in ("score_a", "score_b"))
    scored = (np.abs(a) <= LARGEST) & (np.abs(b) <= LARGEST)
    a, b = np.where(scored, a, 0), np.where(scored, b, 0)
    return a - b, np.where(scored, np.abs(a) + np.abs(b), UNSCORED)
