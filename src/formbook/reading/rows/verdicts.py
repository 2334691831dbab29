"""Which rows of a sheet are not rated, and why."""

from collections.abc import Callable
from operator import itemgetter

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array, Skipped
from formbook.reading.sheet import Sheet
from formbook.wording import plural

# One reason for all the rows, one for each row of the sheet, or a function from a row to its own.
Reason = str | pl.Series | Callable[[int], str]

# Wording a row's own reason, with a near name, takes far longer than reading the row.
_MOST_ROWS_EXPLAINED = 10_000


class NothingReadError(InputError):
    """Every row that might be a result is bad."""


class Verdicts:
    """A row that is no result is skipped. One that can't be understood is bad, and stops the run.

    The first verdict on a row stands. `notes` gathers what else the caller should know.
    """

    def __init__(self, sheet: Sheet, *, skip_bad: bool) -> None:
        self.sheet, self.skip_bad = sheet, skip_bad
        self.dropped = np.zeros(len(sheet), bool)
        self.notes: list[str] = []
        self._skipped: list[tuple[Array, Reason]] = []
        self._bad: list[tuple[Array, Reason]] = []
        for rows, reason in sheet.faults:
            self.reject(rows, reason)

    def skip(self, rows: Array, reason: Reason) -> None:
        """`rows` is a mask."""
        self._judge(rows, reason, self._skipped)

    def reject(self, rows: Array, reason: Reason) -> None:
        self._judge(rows, reason, self._bad)

    def remark(self, rows: Array, note: str) -> None:
        """Notes something about those of these rows that are rated."""
        if rows.any() and len(found := np.flatnonzero(rows & ~self.dropped)):
            count = plural(len(found), self.sheet.unit)
            self.notes.append(f"{note}: {count}, from {self.sheet.place(found[0])}.")

    def skipped_rows(self) -> Array:
        """A mask of the rows that are no result. Bad rows are not among them."""
        mask = self.dropped.copy()
        for rows, _ in self._bad:
            mask[rows] = False
        return mask

    def _judge(self, mask: Array, reason: Reason, verdicts: list[tuple[Array, Reason]]) -> None:
        if mask.any() and len(rows := np.flatnonzero(mask & ~self.dropped)):
            self.dropped[rows] = True
            verdicts.append((rows, reason))

    def close(self, matches_left: int) -> tuple[Skipped, ...]:
        """The rows left out. Raises for a bad row, or if only bad rows are left."""
        sheet = self.sheet
        if not matches_left:
            self.raise_for_bad_rows(
                "No match is left to rate. If a column has the wrong role, set it with --column.",
                NothingReadError,
            )
        elif not self.skip_bad:
            others = plural(matches_left, "match")
            self.raise_for_bad_rows(
                f"Fix the {sheet.unit}, or pass --skip-bad to rate the other {others}."
            )
        listed = list(sheet.left_out)
        for rows, reason in self._skipped + self._bad:
            listed += zip(sheet.lines[rows].tolist(), self._words(reason, rows), strict=True)
        listed.sort(key=itemgetter(0))
        return tuple(Skipped(sheet.source, line, reason) for line, reason in listed)

    def raise_for_bad_rows(self, way_out: str = "", error: type[InputError] = InputError) -> None:
        if not self._bad:
            return
        sheet = self.sheet
        rows, reason = min(self._bad, key=lambda verdict: verdict[0][0])
        (cause,) = self._words(reason, rows[:1])
        cause += "" if cause[-1] in ".?" else "."
        if more := sum(len(rows) for rows, _ in self._bad) - 1:
            cause += f" {plural(more, 'later ' + sheet.unit)} can't be read either."
        raise error(f"{sheet.place(rows[0])}: {cause}\n{way_out}".strip())

    def _words(self, reason: Reason, rows: Array) -> list[str]:
        if isinstance(reason, str):
            return [reason] * len(rows)
        if isinstance(reason, pl.Series):
            return reason.gather(rows).to_list()
        told = [reason(row) for row in rows[:_MOST_ROWS_EXPLAINED].tolist()]
        likewise = f"the same fault as {self.sheet.unit} {self.sheet.lines[rows[0]]}"
        return told + [likewise] * (len(rows) - len(told))
