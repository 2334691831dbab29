"""Standard output: aligned tables for people, and CSV and JSON for programs."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import repeat, zip_longest
from textwrap import wrap
from typing import TYPE_CHECKING, Any

import polars as pl

from formbook.cli.console import printable, terminal, wrapped
from formbook.systems.system import System

if TYPE_CHECKING:
    from rich.console import Console

_GAP = "  "
_ROWS_AT_ONCE = 10_000
_NARROWEST_NAME = 7
_ACCENT = "cyan"
_NOT_SIMPLE = re.compile("[^\x00-\u02ff]")
_IN_ASCII = str.maketrans({"─": "-", "±": "~", "…": ".", "−": "-", "·": "*"})


@dataclass
class Column:
    title: str
    cells: Sequence[str]
    left: bool = False
    style: str = ""
    # In a narrow terminal, the highest goes first. 0 always stays.
    dispensable: int = 0
    # Text that is too wide goes on below, instead of being cut.
    wraps: bool = False

    def __post_init__(self) -> None:
        text = "".join(self.cells)
        if not text.isprintable():
            self.cells = [printable(cell).replace("\n", " ") for cell in self.cells]
        # A name can stand on many rows, and measuring wide text is slow.
        self._measure = len if _is_simple(text + self.title) else cache(_cells_wide)
        self.width = max(map(self._measure, [self.title, *self.cells]))

    def fit_all(self, rows: slice) -> list[str]:
        cells = self.cells[rows]
        if self._measure is len and max(map(len, cells)) <= self.width:
            return list(map(str.ljust if self.left else str.rjust, cells, repeat(self.width)))
        return list(map(self.fit, cells))

    def fit(self, text: str) -> str:
        spare = self.width - self._measure(text)
        if spare < 0:
            from rich.cells import set_cell_size

            return set_cell_size(text, self.width - 1) + "…"
        return text + " " * spare if self.left else " " * spare + text


def _is_simple(text: str) -> bool:
    """Whether each character takes one cell of a terminal."""
    return text.isascii() or not _NOT_SIMPLE.search(text)


def _cells_wide(text: str) -> int:
    if _is_simple(text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def figures(values: pl.Series, form: str) -> list[str]:
    if form in ("", "d"):
        return values.cast(pl.String).fill_null("").to_list()
    return ["" if value is None else format(value, form) for value in values.to_list()]


def print_table(
    title: str, subtitle: str, columns: list[Column], footer: Sequence[str] = ()
) -> None:
    """Rich's own table takes seconds over a few thousand rows, so this only borrows its styles."""
    console = terminal(sys.stdout)
    if console:
        columns = _fitted(columns, console.width)

    def prose(text: str, style: str) -> list[str]:
        lines = wrapped(printable(text), console.width) if console else [printable(text)]
        return _painted(lines, style, console)

    rule = _painted(["─" * _width(columns)], "dim", console)
    titles = _GAP.join(column.fit(column.title) for column in columns).rstrip()
    top = [*prose(title, f"bold {_ACCENT}"), *prose(subtitle, "dim"), ""]
    _write("\n".join([*top, *_painted([titles], "bold", console), *rule]))
    for start in range(0, len(columns[0].cells), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        cells = [_painted(column.fit_all(rows), column.style, console) for column in columns]
        _write("\n".join(map(str.rstrip, map(_GAP.join, zip(*cells, strict=True)))))
    _write("\n".join([*rule, *(line for note in footer for line in prose(note, "dim"))]))


def _painted(texts: list[str], style: str, console: "Console | None") -> list[str]:
    if not console or not style or console.no_color or not console.color_system:
        return texts
    from rich.console import COLOR_SYSTEMS

    paint, colours = console.get_style(style).render, COLOR_SYSTEMS[console.color_system]
    return [paint(text, color_system=colours) for text in texts]


def print_text(text: str) -> None:
    """Print text for people, without any control characters that it holds."""
    _write(printable(text))


def _write(text: str) -> None:
    """A character that the terminal's encoding lacks becomes a question mark."""
    encoding = sys.stdout.encoding
    if not "─".encode(encoding, "ignore"):
        text = text.translate(_IN_ASCII)
    sys.stdout.buffer.write(f"{text}\n".encode(encoding, "replace"))
    sys.stdout.buffer.flush()


def _width(columns: list[Column]) -> int:
    return sum(column.width for column in columns) + len(_GAP) * (len(columns) - 1)


def _fitted(columns: list[Column], width: int) -> list[Column]:
    while _width(columns) > width and any(column.dispensable for column in columns):
        least_needed = max(columns, key=lambda column: column.dispensable)
        columns = [column for column in columns if column is not least_needed]
    texts = [column for column in columns if column.left]
    while texts and _width(columns) > width:
        widest = max(texts, key=lambda column: column.width)
        if widest.width <= _NARROWEST_NAME:
            break
        widest.width -= 1
    if any(column.wraps for column in columns):
        _wrap_rows(columns)
    return columns


def _wrap_rows(columns: list[Column]) -> None:
    lines: list[tuple[str, ...]] = []
    for row in zip(*(column.cells for column in columns), strict=True):
        pieces = (
            wrap(cell, column.width) if column.wraps else [cell]
            for column, cell in zip(columns, row, strict=True)
        )
        lines += zip_longest(*pieces, fillvalue="")
    for index, column in enumerate(columns):
        column.cells = [line[index] for line in lines]


def print_data(text: str) -> None:
    """Print data in UTF-8, whatever the locale. Only a terminal is spared control characters."""
    if sys.stdout.isatty():
        text = printable(text)
    sys.stdout.buffer.write(text.encode())


def as_json(document: Mapping[str, Any]) -> str:
    """One JSON object, in which a frame is a list of records."""
    members = (
        f"{json.dumps(name)}: "
        + (
            value.write_json()
            if isinstance(value, pl.DataFrame)
            else json.dumps(value, ensure_ascii=False, default=str)
        )
        for name, value in document.items()
    )
    return "{" + ",\n ".join(members) + "}\n"


def about(system: System) -> dict[str, Any]:
    return {"system": system.name, "parameters": asdict(system)}
