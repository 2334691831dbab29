"""Which rows of a sheet are not rated, and why."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches import Array, Skipped
from formbook.reading.ambiguous import Assumption
from formbook.reading.sheet import Sheet
from formbook.wording import plural

# One reason for all the rows, one for each row of the sheet, or a function from a row to its own.
Reason = str | pl.Series | Callable[[int], str]

# Wording a row's own reason, with a near name, takes far longer than reading the row.
_MOST_ROWS_EXPLAINED = 10_000


class Fault(NamedTuple):
    """Rows that can't be understood, and the role of the column that is the cause, if one is."""

    rows: Array
    reason: Reason
    role: str = ""


class Verdicts:
    """A row that is no result is skipped. One that can't be understood is bad, and stops the run.

    The first verdict on a row stands. `notes` gathers what else the caller should know.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.dropped = np.zeros(len(sheet), bool)
        self.notes: list[str] = []
        self.bad: list[Fault] = []
        self._skipped: list[Fault] = []
        for rows, reason in sheet.faults:
            self.reject(rows, reason)

    def skip(self, rows: Array, reason: Reason) -> None:
        """`rows` is a mask."""
        self._judge(rows, reason, self._skipped)

    def reject(self, rows: Array, reason: Reason, role: str = "") -> None:
        self._judge(rows, reason, self.bad, role)

    def reject_cells(self, rows: Array, column: int, reason: str, role: str = "") -> None:
        """`reason` has {cell} for the row's cell in this column, and may have {title}."""

        def filled(row: int) -> str:
            said = reason.format(cell=self.sheet.cell(row, column), title=self.sheet.title(column))
            return said.replace(' has ""', " has a blank")

        self.reject(rows, filled, role)

    def remark(self, rows: Array, note: str, *, assumed: bool = False) -> None:
        """Notes something about those of these rows that are rated."""
        if rows.any() and len(found := np.flatnonzero(rows & ~self.dropped)):
            count = plural(len(found), self.sheet.unit)
            note = f"{note}: {count}, from {self.sheet.place(found[0])}."
            self.notes.append(Assumption(note) if assumed else note)

    def skipped_rows(self) -> Array:
        """A mask of the rows that are no result. Bad rows are not among them."""
        mask = self.dropped.copy()
        for fault in self.bad:
            mask[fault.rows] = False
        return mask

    def _judge(self, mask: Array, reason: Reason, verdicts: list[Fault], role: str = "") -> None:
        if mask.any() and len(rows := np.flatnonzero(mask & ~self.dropped)):
            self.dropped[rows] = True
            verdicts.append(Fault(rows, reason, role))

    def left_out(self) -> tuple[Skipped, ...]:
        sheet, listed = self.sheet, list(self.sheet.left_out)
        for rows, reason, _ in self._skipped + self.bad:
            listed += zip(sheet.lines[rows].tolist(), self._words(reason, rows), strict=True)
        listed.sort(key=itemgetter(0))
        return tuple(Skipped(sheet.source, line, reason) for line, reason in listed)

    def cause_of(self, faults: list[Fault]) -> str:
        """Such as "Line 3: the winner is neither player.", for the first of these rows."""
        rows, reason, _ = min(faults, key=lambda fault: fault.rows[0])
        (cause,) = self._words(reason, rows[:1])
        cause += "" if cause[-1] in ".?" else "."
        if more := sum(len(fault.rows) for fault in faults) - 1:
            cause += f" {plural(more, 'later ' + self.sheet.unit)} can't be read either."
        return f"{self.sheet.line(rows[0])}: {cause}"

    def _words(self, reason: Reason, rows: Array) -> list[str]:
        if isinstance(reason, str):
            return [reason] * len(rows)
        if isinstance(reason, pl.Series):
            return reason.gather(rows).to_list()
        told = [reason(row) for row in rows[:_MOST_ROWS_EXPLAINED].tolist()]
        likewise = f"the same fault as {self.sheet.unit} {self.sheet.lines[rows[0]]}"
        return told + [likewise] * (len(rows) - len(told))
