"""Which rows make a match, and which a side, in a sheet with a row for each player."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from formbook.matches import Array, constant
from formbook.reading.columns.layout import Layout
from formbook.reading.rows.players import number_players
from formbook.reading.rows.verdicts import Verdicts


@dataclass(frozen=True)
class Seating:
    """Rows of the sheet, arranged so that each match's are together, and each side's within it."""

    # None when that is every row, in order.
    rows: Array | None
    starts: Array
    leads: Array
    # Of the sheet.
    length: int

    def of(self, column: Array) -> Array:
        return column if self.rows is None else column[self.rows]

    def rows_of(self, seats: Array) -> Array:
        """A mask over the sheet, from a mask over the seats."""
        if self.rows is None:
            return seats
        mask = np.zeros(self.length, bool)
        mask[self.rows[seats]] = True
        return mask

    def in_matches(self, chosen: Array) -> Array:
        """A mask over the seats, from a mask over the matches."""
        return np.repeat(chosen, np.diff(self.starts))

    def rows_in(self, chosen: Array) -> Array:
        """A mask over the sheet, from a mask over the matches."""
        return self.rows_of(self.in_matches(chosen)) if chosen.any() else chosen[:0]

    def matches_with(self, rows: Array) -> Array:
        """A mask over the matches, from a mask over the sheet."""
        found: Array = np.logical_or.reduceat(self.of(rows), self.starts[:-1])
        return found

    def apart_from_teammates(self, places: Array) -> Array:
        """A mask over the seats, from a place on each row of the sheet."""
        seated = self.of(places)
        apart: Array = ~self.leads & (seated != np.roll(seated, 1))
        return apart

    def without(self, dropped: Array) -> Self:
        """Leaves out every match that has a dropped row."""
        gone = self.matches_with(dropped)
        kept = self.in_matches(~gone)
        starts = np.concatenate([[0], np.diff(self.starts)[~gone].cumsum()])
        rows = self.of(np.arange(self.length))[kept]
        return type(self)(rows, starts, self.leads[kept], self.length)


def seat_rows(
    layout: Layout,
    facts: pl.DataFrame,
    team_names: pl.Series | None,
    players: Array | None,
    verdicts: Verdicts,
) -> Seating:
    """A match is the rows that share a key and a date, wherever they stand.

    With `players`, it is only a block of such rows.
    """
    sheet = verdicts.sheet
    keys = [_key(sheet.column(column)) for column in layout.columns("match")]
    keys = keys or [pl.zeros(len(sheet), pl.Int8, eager=True)]
    frame = pl.DataFrame(
        {str(index): key for index, key in enumerate([*keys, *facts.select("^date$")])}
    )
    if players is not None:
        frame = pl.DataFrame({"block": _blocks(frame.hash_rows().to_list(), players.tolist())})
    # Bad rows are seated too: the rest of their match would be wrong without them.
    rows = np.flatnonzero(~verdicts.skipped_rows()) if verdicts.dropped.any() else None
    order, begins = _grouped(frame if rows is None else frame[rows])
    rows = _within(rows, order)
    leads = constant(True, len(begins), bool)
    if team_names is not None:
        (teams,), _, _ = number_players([team_names], exact=False)
        # Someone without a team plays alone.
        teams = np.where(teams < 0, -1 - np.arange(len(teams)), teams)
        order, leads = _grouped(
            pl.DataFrame({"match": begins.cumsum(), "team": teams if rows is None else teams[rows]})
        )
        rows = _within(rows, order)
    return Seating(rows, np.append(np.flatnonzero(begins), len(begins)), leads, len(sheet))


def _blocks(keys: list[int], players: list[int]) -> list[int]:
    """A block ends with its key, at a row without a player, or before a player's second row."""
    blocks, block, seen = [], 0, set[int]()
    for row, player in enumerate(players):
        if player < 0 or player in seen or keys[row] != keys[row - 1]:
            block, seen = block + 1, set()
        seen.add(player)
        blocks.append(block)
    return blocks


def _key(column: pl.Series) -> pl.Series:
    """People write a key once, on a match's first row, and not always in the same way."""
    if column.dtype.is_integer():
        return column.forward_fill()
    (codes,), _, _ = number_players([column], exact=False)
    return pl.Series(codes).replace(-1, None).forward_fill()


def _within(rows: Array | None, order: Array | None) -> Array | None:
    return rows if order is None else order if rows is None else rows[order]


def _grouped(keys: pl.DataFrame) -> tuple[Array | None, Array]:
    """An order that brings equal rows together (None if they are), and where each group begins."""
    changes = pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))
    begins = keys.select(changes).to_series().to_numpy(writable=True)
    begins[:1] = True
    heads = keys.filter(begins)
    if any(_rises(column) for column in heads) or heads.n_unique() == len(heads):
        return None, begins
    firsts = keys.with_row_index("row").select(pl.col("row").min().over(keys.columns))
    first = firsts["row"].to_numpy()
    order = np.argsort(first, kind="stable")
    return order, np.diff(first[order].astype(np.int64), prepend=-1) != 0


def _rises(column: pl.Series) -> bool:
    numbers = column.to_physical().to_numpy()
    return not column.has_nulls() and bool((numbers[1:] > numbers[:-1]).all())
