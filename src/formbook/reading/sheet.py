"""A source's cells, before any meaning is given to them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array
from formbook.reading.ambiguous import Ambiguous, Answer, either
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text, number_values
from formbook.reading.columns.words import words_of

MOST_LINES_ABOVE_HEADER = 100
MOST_COLUMNS = 2000
ROWS_SAMPLED = 200
_MOST_CELLS_QUOTED, _MOST_CHARACTERS_QUOTED = 7, 30
HEADER_LIMIT = f"A header can have at most {MOST_LINES_ABOVE_HEADER} lines above it."
# The code by which `means` speaks of such rows.
STRUCK_OUT = "struck out"
OVERLONG = "it has more cells than the header"

Rows = list[list[str]]


class Header(NamedTuple):
    # Blank where there is no header.
    titles: list[str]
    # Which of the first rows it takes up.
    rows: range
    # The titles are those that the caller wants.
    fits: bool = True
    # The first row could as well be a header as a result.
    doubtful: bool = False


def no_header(rows: Rows, *, fits: bool = True) -> Header:
    return Header([""] * max(map(len, rows), default=0), range(0), fits)


# Given the first rows of a table.
HeaderFinder = Callable[[Rows], Header]


@dataclass(frozen=True, eq=False)
class Book:
    """A file of several tables: a workbook, or JSON with several lists."""

    source: str
    tabs: tuple[str, ...]
    sheets: Sequence["Sheet"]


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    source: str
    # Blank for a file without a header.
    headers: Sequence[str]
    # A column by its index. A frame's columns are converted only when they are wanted.
    column: Callable[[int], pl.Series]
    # Each row's number in the source, and what that counts.
    lines: Array
    unit: str = "row"
    # Masks of the rows that were not split into the right cells, each with one cause, or one
    # for each row of the sheet.
    faults: tuple[tuple[Array, str | pl.Series], ...] = ()
    # Lines that may be results and are not among the rows, each with its reason.
    left_out: tuple[tuple[int, str], ...] = ()
    # The source is of a kind that writes a decimal comma.
    continental: bool = False
    notes: tuple[str, ...] = ()
    # As in `Header`.
    fits: bool = True
    doubtful_header: bool = False
    from_file: bool = False
    # False where we made the columns ourselves, from games' records or from sentences.
    is_table: bool = True
    # Of a CSV file.
    separator: str = ""
    # The file of which it is one table, and its name there.
    book: Book | None = None
    tab: str = ""
    # What stands above the header, a row at a time.
    titles: tuple[str, ...] = ()
    # By column, the lines whose cell is merged with the one above.
    merged: Mapping[int, Array] = field(default_factory=dict)
    # The lines that are struck out.
    struck: Sequence[int] = ()
    # Players' names by their ids, where the source lists them apart.
    directory: Mapping[str, str] = field(default_factory=dict)
    # The same rows before columns were added or changed, for a question to quote.
    original: "Sheet | None" = None
    _distinct: dict[int, tuple[Array, pl.Series]] = field(default_factory=dict, init=False)
    _numbers: dict[int, Array] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"

    def line(self, row: int) -> str:
        return f"{self.unit.title()} {self.lines[row]}"

    def words(self, column: int) -> set[str]:
        return set(words_of(self.headers[column]))

    def ask(self, question: str, *answers: Answer, otherwise: str = "") -> Ambiguous:
        return Ambiguous(self.source, question, answers, otherwise)

    def doubt_about_header(self, what: str) -> Ambiguous:
        first = ", ".join(filter(None, self.headers if any(self.headers) else self.top(1)[0]))
        question = f"The first row says: {first[:100]}. Is that a header or a {what}?"
        return self.ask(question, *either("header", "A header", f"A {what}"))

    def title(self, column: int) -> str:
        return f'"{self.headers[column]}"' if self.headers[column] else f"column {column + 1}"

    def top(self, count: int) -> Rows:
        """The first rows, as text."""
        columns = (as_text(self.column(index).head(count)) for index in range(len(self.headers)))
        texts = (column.fill_null("").to_list() for column in columns)
        return [[cell.strip() for cell in row] for row in zip(*texts, strict=True)]

    def take(self, rows: Array) -> Self:
        column = cache(lambda index: self.column(index).gather(rows))
        faults = tuple(
            (faulty[rows], cause if isinstance(cause, str) else cause.gather(rows))
            for faulty, cause in self.faults
        )
        original = self.original.take(rows) if self.original else None
        return replace(
            self, column=column, lines=self.lines[rows], faults=faults, original=original
        )

    def with_columns(self, added: dict[str, pl.Series]) -> Self:
        """With more columns on its right."""
        wider = replace(self, headers=[*self.headers, *added], original=self.original or self)
        return wider.with_cells(dict(enumerate(added.values(), len(self.headers))))

    def with_cells(self, changed: dict[int, pl.Series]) -> Self:
        """With other cells in some of its columns."""

        def column(index: int) -> pl.Series:
            return changed[index] if index in changed else self.column(index)

        return replace(self, column=column)

    def key(self, column: int) -> str | int:
        """How `columns=` names a column: by its header if that will do, or by its position."""
        header = self.headers[column]
        plain = header.isprintable() and "," not in header and any(map(str.isalpha, header))
        return header if plain and self.headers.count(header) == 1 else column + 1

    def says(self, row: int, columns: Iterable[int] = ()) -> str:
        """A row's cells, for a question about it. Of a wide row, only those in these columns."""
        if self.original and len(self.original.headers) <= _MOST_CELLS_QUOTED:
            return self.original.says(row)
        is_wide = len(self.headers) > _MOST_CELLS_QUOTED
        shown = sorted(set(columns if is_wide else ()) or range(len(self.headers)))
        said = (
            f"{self.headers[at]}: " * (is_wide and bool(self.headers[at])) + shortened(cell)
            for at in shown[: 2 * _MOST_CELLS_QUOTED]
            if (cell := self.cell(row, at))
        )
        return f"{self.line(row)} says: {', '.join(said).rstrip('.')}."

    def distinct(self, column: int) -> tuple[Array, pl.Series]:
        """Each row's position among a column's different texts, and those."""
        if column not in self._distinct:
            (codes,), values = number_values([self.column(column)])
            self._distinct[column] = codes, values
        return self._distinct[column]

    def numbers(self, column: int) -> Array:
        """A column as floats, with stand-ins."""
        if column not in self._numbers:
            self._numbers[column] = cells.numbers(self.column(column), continental=self.continental)
        return self._numbers[column]

    def first(self, column: int) -> str:
        """A column's first cell with anything in it. No later row can change what it shows."""
        top = as_text(self.column(column).head(ROWS_SAMPLED)).drop_nulls().str.strip_chars()
        said = (cell for cell in top if cell.lower() not in cells.BLANKS)
        return next((cell for cell in said if any(map(str.isalnum, cell))), "")

    def kind(self, column: int) -> str:
        return cells.kind_of(self.first(column))

    def cell(self, row: int, column: int) -> str:
        value = self.column(column)[int(row)]
        if isinstance(value, pl.Series):
            value = ", ".join(map(str, value))
        return "" if value is None else str(value).strip()


def shortened(text: str) -> str:
    text = " ".join(text[:1000].split())
    return text if len(text) <= _MOST_CHARACTERS_QUOTED else f"{text[:_MOST_CHARACTERS_QUOTED]}…"


def under_header(sheet: Sheet, header: Header, top: Rows, lines: Sequence[int]) -> Sheet:
    """Adds what is to be said of a sheet's first rows, which begin on those lines."""
    sheet = replace(sheet, fits=header.fits, doubtful_header=header.doubtful)
    if not header.rows:
        line = lines[first_full_row(top)]
        note = f"{sheet.source} has no header: {sheet.unit} {line} is read as a result."
        return replace(sheet, notes=(*sheet.notes, note))
    # Sorting a sheet can move results above its header.
    above = tuple(
        (line, "above the header")
        for line, row in zip(lines, top[: header.rows[0]], strict=False)
        if sum(map(bool, row)) >= min(sum(map(bool, header.titles)), 3)
    )
    titles = tuple(" ".join(filter(None, row)) for row in top[: header.rows[0]])
    return replace(sheet, left_out=above, titles=titles)


def grid_sheet(grid: pl.DataFrame, source: str, find_header: HeaderFinder) -> Sheet:
    """From cells of text, among which the header is still to be found."""
    if grid.width > MOST_COLUMNS:
        raise InputError(f"{source} has more than {MOST_COLUMNS:,} columns.")
    lines = np.arange(1, len(grid) + 1, dtype=np.uint32)
    top = Sheet(source, grid.columns, grid.to_series, lines).top(MOST_LINES_ABOVE_HEADER + 1)
    header = find_header(top)
    start = header.rows.stop
    sheet = Sheet(source, header.titles, grid.slice(start).to_series, lines[start:])
    return under_header(sheet, header, top, range(1, len(top) + 1))


def first_full_row(rows: Rows) -> int:
    """The first row that is as full as rows usually are. Titles above it have fewer cells."""
    filled = [sum(map(bool, row)) for row in rows]
    for usual, _ in Counter(count for count in filled if count).most_common(1):
        full = (index for index, count in enumerate(filled) if count >= min(usual, 3))
        # A comment may have commas in it, and a header may begin with a # too.
        return next(at for at in full if filled[at] == usual or not rows[at][0].startswith("#"))
    return 0
