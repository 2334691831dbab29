"""A record's lines, and its sheet, which is built up a result at a time."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from formbook.reading.sheet import Sheet

Cell = str | None


def lines_of(data: bytes) -> list[str]:
    """Without what copying from a web page or a terminal adds."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", data.decode(errors="replace")).replace("\u00a0", " ")
    return text.expandtabs().split("\n")


class Rows:
    def __init__(self, source: str, headers: Sequence[str], notes: Sequence[str] = ()) -> None:
        self.source, self.headers, self.notes = source, headers, list(notes)
        self._cells: list[Cell] = []
        self._lines: list[int] = []
        self._faults: list[str | None] = []
        self._left_out: list[tuple[int, str]] = []

    def add(self, line: int, *cells: Cell, fault: str | None = None) -> None:
        self._lines.append(line)
        self._faults.append(fault)
        self._cells += cells

    def skip(self, line: int, reason: str) -> None:
        """Something that is no result."""
        self._left_out.append((line, reason))

    def reject(self, line: int, cause: str) -> None:
        """Something that can't be understood, and stops the run."""
        self.add(line, *[None] * len(self.headers), fault=cause)

    def sheet(self, *, optional: Sequence[str] = ()) -> Sheet:
        """An `optional` column is left out if it is blank."""
        cells, width = pl.Series(self._cells, dtype=pl.String), len(self.headers)
        every = ((name, cells.gather_every(width, at)) for at, name in enumerate(self.headers))
        kept = [(name, column) for name, column in every if name not in optional or column.count()]
        causes = pl.Series(self._faults, dtype=pl.String)
        return Sheet(
            self.source,
            [name for name, _ in kept],
            lambda at: kept[at][1],
            np.array(self._lines, np.uint32),
            unit="line",
            faults=((causes.is_not_null().to_numpy(), causes),),
            left_out=tuple(self._left_out),
            notes=tuple(self.notes),
            is_table=False,
        )
