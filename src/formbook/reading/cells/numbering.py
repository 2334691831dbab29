"""Numbers the distinct values of columns, so that each is examined only once."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from formbook.engine import runner
from formbook.engine.hints import fetch_early
from formbook.engine.second_core import SecondCore
from formbook.errors import InputError
from formbook.matches import Array

# Below this, hashing gains less than its calls cost.
_FEWEST_CELLS_TO_HASH = 100_000
# About what a plain replay takes for each cell. A source worth a compiled replay is worth this too.
_SECONDS_A_CELL = 1.8e-6
_FIRST_TABLE_SIZE = 1 << 17
_ROWS_AT_ONCE = 1 << 18
_ROWS_AHEAD = 16

MOST_CHARACTERS_IN_A_CELL = 10_000


class LongCellError(InputError):
    """A cell is past a limit. The message doesn't name the source."""


def as_text(column: pl.Series) -> pl.Series:
    """Any column as text. A whole number has no decimals, even if blanks made the column float."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype == pl.List(pl.String):
        # Two numbers are a score, and anything else a list of sets or of names.
        bare = column.list.eval(pl.element().str.contains(r"^[\d.]+$")).list.all()
        return column.list.join("-").zip_with(bare, column.list.join(", "))
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(
            [None if value is None else str(value) for value in column.to_list()], dtype=pl.String
        )
    return column.cast(pl.String)


def number_values(columns: Sequence[pl.Series]) -> tuple[list[Array], pl.Series]:
    """Each cell's number, and the text of each number. A null is "". The order is arbitrary."""
    dtype = columns[0].dtype
    is_coded = dtype.is_integer() or isinstance(dtype, (pl.Categorical, pl.Enum))
    if not is_coded or any(column.dtype != dtype for column in columns):
        columns = [as_text(column) for column in columns]
    frame = pl.DataFrame({str(index): column for index, column in enumerate(columns)})
    number_hashes = _compiled_for(frame.height * frame.width)
    codes, values = _by_hash(frame, number_hashes) if number_hashes else _by_category(frame)
    if (sizes := values.str.len_chars().to_numpy()).max(initial=0) > MOST_CHARACTERS_IN_A_CELL:
        raise LongCellError(
            f'the cell that begins "{values[int(sizes.argmax())][:40]}" holds more than '
            f"{MOST_CHARACTERS_IN_A_CELL:,} characters. Shorten it, or close its quotes."
        )
    return codes, values


def _by_category(frame: pl.DataFrame) -> tuple[list[Array], pl.Series]:
    categories = pl.Categories.random()
    coded = frame.select(pl.all().cast(pl.String).fill_null("").cast(pl.Categorical(categories)))
    codes = [column.to_physical().to_numpy().view(np.int32) for column in coded]
    # Asking the categories for their text would go through Python, a value at a time.
    every = pl.concat(coded)
    rows = np.empty(max(code.max(initial=-1) for code in codes) + 1, np.uint32)
    rows[every.to_physical().to_numpy()] = np.arange(len(every), dtype=np.uint32)
    return codes, every.gather(rows).cast(pl.String)


def per_value(column: pl.Series, convert: Callable[[str], Any], dtype: type = float) -> Array:
    """`convert` of each cell's stripped text."""
    (codes,), values = number_values([column])
    return np.array([convert(value.strip()) for value in values.to_list()], dtype)[codes]


def _compiled_for(cells: int) -> Callable[..., int] | None:
    if cells < _FEWEST_CELLS_TO_HASH:
        return None
    words = np.empty(0, np.int64)
    examples = (words, 0, words, 0, np.empty(0, np.uint8), 0, np.empty(0, np.int32))
    return runner.compiled(_number_hashes, examples, cells * _SECONDS_A_CELL)


def _by_hash(
    frame: pl.DataFrame, number_hashes: Callable[..., int]
) -> tuple[list[Array], pl.Series]:
    """Several times as fast as a Categorical, but it needs compiled code.

    Values are told apart by 64-bit hashes under a fresh seed. With a million distinct names the
    chance that two share one is 3 in 100 million.
    """
    codes, values = np.empty((frame.width, frame.height), np.int32), []
    blocks = [
        (column.slice(start, _ROWS_AT_ONCE), own[start : start + _ROWS_AT_ONCE])
        for column, own in zip(frame, codes, strict=True)
        for start in range(0, frame.height, _ROWS_AT_ONCE)
    ]
    table, seed = _HashTable(number_hashes), secrets.randbits(63)
    # Later blocks are hashed on another core while the first are numbered.
    with SecondCore() as second_core:
        hashed = second_core.map(partial(_hashes, seed=seed), (cells for cells, _ in blocks))
        for (cells, numbers), hashes in zip(blocks, hashed, strict=True):
            if (is_new := table.number(hashes, numbers)).any():
                values.append(cells.filter(is_new))
    return [*codes], pl.concat(values, rechunk=True).cast(pl.String).fill_null("")


def _hashes(cells: pl.Series, seed: int) -> Array:
    # A Categorical's numbers are quicker to hash than its text.
    return cells.to_physical().hash(seed).to_numpy().view(np.int64)


class _HashTable:
    """Numbers hashes in the order in which they first come."""

    def __init__(self, number_hashes: Callable[..., int]) -> None:
        self._number_hashes, self._count = number_hashes, 0
        # Untouched zeros would fault twice, on being read and then on being written.
        self._slots = np.full(2 * _FIRST_TABLE_SIZE, 0, np.int64)

    def number(self, hashes: Array, numbers: Array) -> Array:
        """Fills in their numbers, and returns which of them came for the first time."""
        is_new, size = np.zeros(len(hashes), np.uint8), len(self._slots) // 2
        arguments = (hashes, len(hashes), self._slots, size, is_new, self._count, numbers)
        if (count := self._number_hashes(*arguments)) < 0:
            self._grow()
            return self.number(hashes, numbers)
        self._count = count
        return is_new.view(bool)

    def _grow(self) -> None:
        """The hashes of a block that did not fit are dropped, since it will be numbered again."""
        keys, numbers = self._slots[::2], self._slots[1::2]
        kept = np.flatnonzero((keys != 0) & (numbers < self._count))
        known = np.empty(self._count, np.int64)
        known[numbers[kept]] = keys[kept]
        self._slots, self._count = np.full(8 * len(self._slots), 0, np.int64), 0
        self.number(known, np.empty(len(known), np.int32))


def _number_hashes(
    hashes: list[int],
    rows: int,
    table: list[int],
    size: int,
    is_new: list[int],
    count: int,
    codes: list[int],
) -> int:
    """Open addressing. A slot is a key, or 0 if it is free, and then its number.

    Returns the new count, or -1 when the table is half full.
    """
    evens = 2 * size - 2
    for row in range(rows):
        fetch_early(table, hashes[min(row + _ROWS_AHEAD, rows - 1)] & evens)
        key = hashes[row] or 1
        slot = key & evens
        while table[slot] != key:
            if table[slot] == 0:
                if 2 * count == size:
                    return -1
                table[slot], table[slot + 1], is_new[row] = key, count, 1
                count += 1
            else:
                slot = (slot + 2) & evens
        codes[row] = table[slot + 1]
    return count
