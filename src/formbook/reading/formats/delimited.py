"""Text files as sheets."""

import csv
import io
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array
from formbook.reading.formats.markdown import is_markdown, markdown_sheets
from formbook.reading.sheet import (
    HEADER_LIMIT,
    MOST_COLUMNS,
    MOST_LINES_ABOVE_HEADER,
    OVERLONG,
    Header,
    HeaderFinder,
    Rows,
    Sheet,
    under_header,
)
from formbook.spreadsheet import unguarded

# A comma is last because it is also the likeliest to stand inside a value.
_SEPARATORS = "\t;|,"
SAMPLE_BYTES = 1 << 16
_UNCLOSED = (
    "a quotation mark opens a cell and does not close at the end of it. "
    "Close it there, or remove it"
)


class Top(NamedTuple):
    """One way to split the top of a file. The greatest is the best."""

    usable: bool
    rows_of_usual_width: int
    preference: int
    separator: str
    rows: Rows
    # The line on which each row begins, and the one after the last, from 0.
    lines: list[int]
    header: Header

    @property
    def finds_header(self) -> bool:
        return self.usable and bool(self.header.rows)


def split_top(data: bytes, find_header: HeaderFinder) -> Top:
    """The first lines of UTF-8, split at the separator that suits them best."""
    sample = data[:SAMPLE_BYTES].decode(errors="ignore")
    separators = [separator for separator in _SEPARATORS if separator in sample] or [","]
    return max(_split(sample, separator, find_header) for separator in separators)


def text_sheets(data: bytes, top: Top, source: str, find_header: HeaderFinder) -> list[Sheet]:
    sample = data[:SAMPLE_BYTES].decode(errors="ignore")
    sheets = markdown_sheets(data.decode(), source, find_header) if is_markdown(sample) else []
    return sheets or [_csv_sheet(data, top, source)]


def _csv_sheet(data: bytes, top: Top, source: str) -> Sheet:
    widths = [len(row) for row in top.rows if any(row)]
    if not widths:
        is_blank = not data.strip(f" \r\n{top.separator}".encode())
        cause = "is empty." if is_blank else f"begins with blank lines. {HEADER_LIMIT}"
        raise InputError(f"{source} {cause}")
    if max(widths) > MOST_COLUMNS:
        raise InputError(f"{source} has more than {MOST_COLUMNS:,} columns.")
    headers, first = top.header.titles, top.lines[top.header.rows.stop]
    cells = _cells(data, top.separator, len(headers) + 1, first, source)
    end = data[-SAMPLE_BYTES:]
    blank_at_end = max(end.count(b"\n", len(end.rstrip(b"\r\n"))) - 1, 0)
    cells = cells.head(max(len(cells) - blank_at_end, 0))
    lines, faults = np.arange(first + 1, first + 1 + len(cells), dtype=np.uint32), []
    if b'"' in data and data.count(b"\n") + (not data.endswith(b"\n")) > first + len(cells):
        breaks = cells.select(pl.sum_horizontal(pl.all().str.count_matches("\n"))).to_series()
        lines[1:] += breaks.cum_sum().to_numpy()[:-1]
        faults.append((_swallowing(cells, top.separator), _UNCLOSED))
    if top.header.rows:
        overlong = _overlong(cells, lines - 1, data, top.separator)
        faults.append(
            (overlong, f"{OVERLONG}. Put quotes round any value that holds the separator")
        )
    guarded = b"'" in data
    column = cache(lambda index: unguarded(cells.to_series(index))) if guarded else cells.to_series
    sheet = Sheet(source, headers, column, lines, "line", tuple(faults), separator=top.separator)
    sheet = replace(sheet, continental=top.separator == ";")
    return under_header(sheet, top.header, top.rows, [line + 1 for line in top.lines])


def _overlong(cells: pl.DataFrame, lines: Array, body: bytes, separator: str) -> Array:
    """Rows in which a separator may have split a value. `cells` has one column to spare."""
    spare = cells.to_series(cells.width - 1)
    overlong: Array = np.zeros(len(cells), bool)
    if spare.count():
        overlong = (spare.str.strip_chars().fill_null("") != "").to_numpy()
    is_spaced = separator == "," and b" " in body
    if is_spaced and any(column.str.starts_with(" ").any() for column in cells[:, 1:]):
        # After "O'Neil, Jr" the cell that is pushed out may be an empty one.
        text = pl.Series([body.decode()]).str.split("\n").explode().gather(lines)
        text = text.str.replace_all('"[^"]*"', "")
        commas = text.str.count_matches(",", literal=True).to_numpy()
        usual = max(cells.width - 2, np.sort(commas)[(len(commas) - 1) // 2])
        overlong = overlong | ((commas > usual) & text.str.contains(r"\S, [^\s,]").to_numpy())
    return overlong


def _swallowing(cells: pl.DataFrame, separator: str) -> Array:
    """Rows in which two stray quotation marks have made one cell of the rows between them."""
    whole_row = rf"\n(?:[^\n]*?[{separator}]){{{min(max(cells.width - 2, 1), 20)}}}"
    # As where a bare quotation mark is meant for a ditto mark.
    lone_marks = rf"(?s)^[{separator}].*\n|^\r?\n.*[{separator}]$"
    found = pl.any_horizontal(pl.all().str.contains(f"{whole_row}|{lone_marks}")).fill_null(False)
    return cells.select(found).to_series().to_numpy()


def _split(sample: str, separator: str, find_header: HeaderFinder) -> Top:
    lines = (line.replace("\r", "") for line in io.StringIO(sample, newline="\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    for row in islice(reader, MOST_LINES_ABOVE_HEADER + 1):
        rows.append([cell.strip() for cell in row])
        starts.append(reader.line_num)
    usual = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    header = find_header(rows)
    usable = header.fits and (usual > 0 or len(header.titles) == len(header.rows) == 1)
    return Top(usable, usual, -_SEPARATORS.index(separator), separator, rows, starts, header)


def _cells(data: bytes, separator: str, width: int, first: int, source: str) -> pl.DataFrame:
    """The cells as text, from the line `first` on."""
    read = partial(
        pl.read_csv,
        has_header=False,
        separator=separator,
        quote_char='"' if (is_quoted := b'"' in data) else None,
        skip_lines=first,
        schema={str(column): pl.String for column in range(width)},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )
    # Polars is strict about quotes, where people are not: `5"`, or a space before an opening one.
    if not (is_quoted and f'{separator} "'.encode() in data):
        with suppress(pl.exceptions.ComputeError):
            return read(data)
    lines = islice(io.StringIO(data.decode(), newline="\n"), first, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    writer = csv.writer(requoted := io.StringIO(), delimiter=separator, lineterminator="\n")
    done = 0
    try:
        for row in reader:
            writer.writerow(row)
            done = reader.line_num
    except csv.Error:
        raise InputError(f"{source}, line {first + done + 1}: {_UNCLOSED}.") from None
    return read(requoted.getvalue().encode(), skip_lines=0)
