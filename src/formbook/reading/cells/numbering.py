"""Numbers the distinct values of columns, so that each is examined only once."""

import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from formbook.engine import runner
from formbook.engine.hints import fetch_early
from formbook.errors import InputError
from formbook.matches import Array

# Below this, hashing gains less than its calls cost.
_FEWEST_CELLS_TO_HASH = 100_000
_FIRST_TABLE_SIZE = 1 << 17
# So many stay in the processor's cache.
_ROWS_AT_ONCE = 1 << 16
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
            [None if value is None else str(value) for value in column], dtype=pl.String
        )
    return column.cast(pl.String)


def number_values(columns: Sequence[pl.Series]) -> tuple[list[Array], pl.Series]:
    """Each cell's number, and the text of each number. A null is "". The order is arbitrary."""
    if len({column.dtype for column in columns}) > 1 or not columns[0].dtype.is_integer():
        columns = [as_text(column) for column in columns]
    frame = pl.DataFrame({str(index): column for index, column in enumerate(columns)})
    by_hash, slowness = (_by_hash, 1) if runner.numba_is_loaded() else (_by_column, 4)
    large = frame.height * frame.width >= slowness * _FEWEST_CELLS_TO_HASH
    codes, values = by_hash(frame) if large else _by_category(frame)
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


def _by_hash(frame: pl.DataFrame) -> tuple[list[Array], pl.Series]:
    """Several times as fast as a Categorical, once numba is loaded anyway.

    Values are told apart by 64-bit hashes under a fresh seed. With a million distinct names the
    chance that two share one is 3 in 100 million.
    """
    hashes = frame.select(pl.all().hash(secrets.randbits(63)))
    size = _FIRST_TABLE_SIZE
    while True:
        table, first_rows = np.zeros(2 * size, np.int64), np.empty(size // 2, np.int64)
        codes, values, count = [], [], 0
        for column, hashed in zip(frame, hashes, strict=True):
            code = np.empty(len(column), np.int32)
            keys = hashed.to_numpy().view(np.int64)
            arguments = (keys, len(code), table, size, first_rows, count, code)
            known, count = count, runner.run(_number_hashes, *arguments, plain_seconds=np.inf)
            if count < 0:
                break
            codes.append(code)
            values.append(column.gather(first_rows[known:count]))
        else:
            return codes, pl.concat(values).cast(pl.String).fill_null("")
        size *= 8


def _number_hashes(
    hashes: list[int],
    rows: int,
    table: list[int],
    size: int,
    first_rows: list[int],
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
                table[slot], table[slot + 1], first_rows[count] = key, count, row
                count += 1
            else:
                slot = (slot + 2) & evens
        codes[row] = table[slot + 1]
    return count


def _by_column(frame: pl.DataFrame) -> tuple[list[Array], pl.Series]:
    """Up to twice as fast as a Categorical, and it needn't wait for numba to load."""
    if frame.width == 1:
        codes, values = _in_blocks(frame.to_series(), _FIRST_TABLE_SIZE)
        return [codes], values
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        apart = [*pool.map(partial(_in_blocks, size=_FIRST_TABLE_SIZE), frame)]
        shared, values = _in_blocks(pl.concat(own for _, own in apart), _FIRST_TABLE_SIZE)
        numbers = np.split(shared, np.cumsum([len(own) for _, own in apart])[:-1])
        return [*pool.map(np.take, numbers, (codes for codes, _ in apart))], values


def _in_blocks(column: pl.Series, size: int) -> tuple[Array, pl.Series]:
    """`_number_hashes` in NumPy: each round settles the rows whose slot is theirs, or is free."""
    if 8 * len(column.head(_ROWS_AT_ONCE).rle()) < min(len(column), _ROWS_AT_ONCE):
        # As in a column of dates.
        runs = column.rle().struct
        codes, values = _in_blocks(runs["value"], size)
        return codes.repeat(runs["len"].to_numpy()), values
    keys, numbers = np.zeros(size, np.int64), np.empty(size, np.int32)
    codes, count, first_rows = np.empty(len(column), np.int32), 0, []
    hashes = column.hash(secrets.randbits(63))
    for start in range(0, len(column), _ROWS_AT_ONCE):
        block = hashes.slice(start, _ROWS_AT_ONCE).to_numpy().view(np.int64)
        slots = block & (size - 1)
        numbers.take(slots, out=codes[start : start + _ROWS_AT_ONCE], mode="clip")
        waiting = np.flatnonzero(keys.take(slots, mode="clip") != block)
        slots = slots[waiting]
        while len(waiting):
            if len(free := np.flatnonzero(keys[slots] == 0)):
                # Of the rows that write to one slot, one is left standing there.
                numbers[slots[free]] = free
                free = free[numbers[slots[free]] == free]
                if 2 * (count + len(free)) > size:
                    return _in_blocks(column, 8 * size)
                keys[slots[free]] = block[waiting[free]]
                numbers[slots[free]] = np.arange(count, count := count + len(free))
                first_rows.append(start + waiting[free])
            codes[start + waiting] = numbers[slots]
            unsettled = keys[slots] != block[waiting]
            waiting, slots = waiting[unsettled], (slots[unsettled] + 1) & (size - 1)
    return codes, column.gather(np.concatenate(first_rows)).cast(pl.String).fill_null("")
