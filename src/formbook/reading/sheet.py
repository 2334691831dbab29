"""A source's cells, before any meaning is given to them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import polars as pl

from formbook.matches import Array
from formbook.reading import cells

MOST_LINES_ABOVE_HEADER = 100
OVERLONG = "it has more cells than the header"

Rows = list[list[str]]
# Given the first rows, says which is the header; -1 if there is none, and None if they won't do.
HeaderFinder = Callable[[Rows], int | None]


@dataclass(frozen=True, eq=False)
class Sheet:
    source: str
    # Blank for a file without a header.
    headers: Sequence[str]
    # A column by its index. A frame's columns are converted only when they are wanted.
    column: Callable[[int], pl.Series]
    # Each row's number in the source, and what that counts.
    lines: Array
    unit: str = "row"
    # Masks of the rows that were not split into the right cells, each with its cause.
    faults: tuple[tuple[Array, str], ...] = ()
    # Lines that may be results and are not among the rows, each with its reason.
    left_out: tuple[tuple[int, str], ...] = ()
    # The source is of a kind that writes a decimal comma.
    continental: bool = False
    notes: tuple[str, ...] = ()
    _numbers: dict[int, Array] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"

    def title(self, column: int) -> str:
        return f'"{self.headers[column]}"' if self.headers[column] else f"column {column + 1}"

    def numbers(self, column: int) -> Array:
        """A column as floats, with stand-ins."""
        if column not in self._numbers:
            self._numbers[column] = cells.numbers(self.column(column), continental=self.continental)
        return self._numbers[column]

    def cell(self, row: int, column: int) -> str:
        value = self.column(column)[row]
        return "" if value is None else str(value).strip()


def first_full_row(rows: Rows) -> int:
    """The first row that is as full as rows usually are. Titles above it have fewer cells."""
    filled = [sum(map(bool, row)) for row in rows]
    for usual, _ in Counter(count for count in filled if count).most_common(1):
        return next(index for index, count in enumerate(filled) if count >= min(usual, 3))
    return 0
