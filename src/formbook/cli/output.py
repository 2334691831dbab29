"""Standard output: aligned tables for people, and CSV and JSON for programs."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl
from rich.cells import cell_len, set_cell_size
from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from formbook.cli.console import printable
from formbook.systems.system import System

_GAP = "  "
_NARROWEST_NAME = 12
_ACCENT = "cyan"


@dataclass
class Column:
    title: str
    cells: Sequence[str]
    left: bool = False
    style: str = ""
    # In a narrow terminal, the highest goes first. 0 always stays.
    dispensable: int = 0

    def __post_init__(self) -> None:
        if self.left:
            self.cells = [printable(cell).replace("\n", " ") for cell in self.cells]
        self.width = max(map(cell_len, [self.title, *self.cells]))

    def fit(self, text: str) -> str:
        spare = self.width - cell_len(text)
        if spare < 0:
            return set_cell_size(text, self.width - 1) + "…"
        return text + " " * spare if self.left else " " * spare + text


def figures(values: pl.Series, form: str) -> list[str]:
    return ["" if value is None else format(value, form) for value in values.to_list()]


def print_table(
    title: str, subtitle: str, columns: list[Column], footer: Sequence[str] = ()
) -> None:
    """Rich's own table takes seconds over a few thousand rows, so this only borrows its styles."""
    console = Console()
    if console.is_terminal:
        columns = _fitted(columns, console.width)
    colours = None if console.no_color else COLOR_SYSTEMS.get(console.color_system or "")

    def painter(style: str) -> Callable[[str], str]:
        parsed = Style.parse(style)
        return (
            (lambda text: parsed.render(text, color_system=colours)) if colours and style else str
        )

    dim, heading = painter("dim"), painter(f"bold {_ACCENT}")
    cells = [list(map(painter(column.style), map(column.fit, column.cells))) for column in columns]
    rule = dim("─" * _width(columns))
    lines = [
        heading(printable(title)),
        dim(printable(subtitle)),
        "",
        painter("bold")(_GAP.join(column.fit(column.title) for column in columns).rstrip()),
        rule,
        *(_GAP.join(row).rstrip() for row in zip(*cells, strict=True)),
        rule,
        *(dim(printable(line)) for line in footer),
    ]
    print_text("\n".join(lines))


def print_text(text: str) -> None:
    """For people: a character that the terminal's encoding lacks becomes a question mark."""
    sys.stdout.buffer.write(f"{text}\n".encode(sys.stdout.encoding, "replace"))


def _width(columns: list[Column]) -> int:
    return sum(column.width for column in columns) + len(_GAP) * (len(columns) - 1)


def _fitted(columns: list[Column], width: int) -> list[Column]:
    while _width(columns) > width and any(column.dispensable for column in columns):
        least_needed = max(columns, key=lambda column: column.dispensable)
        columns = [column for column in columns if column is not least_needed]
    for column in sorted(columns, key=lambda column: -column.width):
        if column.left and column.width > _NARROWEST_NAME:
            column.width = max(column.width - max(_width(columns) - width, 0), _NARROWEST_NAME)
    return columns


def print_data(text: str) -> None:
    """For programs: UTF-8, whatever the locale."""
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
