"""A sheet as its layout reads it, with what the checks need to know."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from formbook.matches import Array, Matches
from formbook.reading.columns.contents import MOST_SAMPLED_COLUMNS, Contents
from formbook.reading.columns.layout import Layout
from formbook.reading.options import Options
from formbook.reading.rows.seating import Seating
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import Sides, results_from_winners
from formbook.reading.sheet import Sheet


@dataclass(frozen=True)
class Table:
    layout: Layout
    options: Options
    verdicts: Verdicts
    # In the order of the rows.
    matches: Matches
    # The rest is by row of the sheet. With a row for each match: each side's columns of players.
    sides: Sides = field(default_factory=list)
    # With two sides: the first side's results; by role, what the columns that state a result say
    # without the caller's codes; the facts; and the rows that repeat a match from its other side.
    results: Array = field(default_factory=lambda: np.zeros(0))
    stated: dict[str, Array] = field(default_factory=dict)
    facts: pl.DataFrame = field(default_factory=pl.DataFrame)
    mirror_images: Array | None = None
    # With a row for each player.
    seating: Seating | None = None

    @property
    def sheet(self) -> Sheet:
        return self.verdicts.sheet

    @property
    def kept(self) -> Array:
        return ~self.verdicts.dropped

    @property
    def is_by_scores(self) -> bool:
        """Between two sides, nothing but their scores says who won."""
        return bool(self.layout.pair) and not self.stated and not self.layout.marks

    def row_of(self, match: int) -> int:
        return int(np.argmax(self.sheet.lines == self.matches.facts["line"][int(match)]))

    def named_under(self, column: int) -> Array:
        """The first side's results, if this column names the winner."""
        names = self.matches.names
        return results_from_winners(self.sheet, self.layout, column, self.sides, names)

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.sheet)

    @cached_property
    def unused(self) -> list[int]:
        used = {*self.layout.used, *self.layout.marks}
        return sorted({*range(len(self.sheet.headers))[:MOST_SAMPLED_COLUMNS]} - used)

    @cached_property
    def like_players(self) -> list[int]:
        """The unused columns that begin as the players' do: with a name, or with a number."""
        kinds = {self.sheet.kind(at) for at in self.layout.named} | {"name"}
        is_sampled = max(self.layout.named) < MOST_SAMPLED_COLUMNS
        return [at for at in self.unused if is_sampled and self.sheet.kind(at) in kinds]
