"""A sheet, built up a result at a time."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from formbook.reading.sheet import Sheet

Cell = str | None


class Rows:
    def __init__(self, source: str, headers: Sequence[str]) -> None:
        self.source, self.headers = source, headers
        self.notes: list[str] = []
        self._cells: list[Cell] = []
        self._lines: list[int] = []
        self._faults: dict[int, str] = {}
        self._left_out: list[tuple[int, str]] = []

    def add(self, line: int, *cells: Cell) -> None:
        self._lines.append(line)
        self._cells += cells

    def skip(self, line: int, reason: str) -> None:
        """Something that is no result."""
        self._left_out.append((line, reason))

    def reject(self, line: int, cause: str) -> None:
        """Something that can't be understood, and stops the run."""
        self._faults[len(self._lines)] = cause
        self.add(line, *[None] * len(self.headers))

    def sheet(self, *, optional: Sequence[str] = ()) -> Sheet:
        """An `optional` column is left out if it is blank."""
        cells, width = pl.Series(self._cells, dtype=pl.String), len(self.headers)
        every = {name: cells.gather_every(width, start) for start, name in enumerate(self.headers)}
        columns = {
            name: column for name, column in every.items() if name not in optional or column.count()
        }
        causes = pl.repeat(None, len(self._lines), dtype=pl.String, eager=True)
        if self._faults:
            causes.scatter(list(self._faults), list(self._faults.values()))
        faults = ((causes.is_not_null().to_numpy(), causes),) if self._faults else ()
        return Sheet(
            self.source,
            list(columns),
            list(columns.values()).__getitem__,
            np.array(self._lines, np.uint32),
            unit="line",
            faults=faults,
            left_out=tuple(self._left_out),
            notes=tuple(self.notes),
        )
