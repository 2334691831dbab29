"""Which rows of a sheet are not rated, and why."""

import re
from collections.abc import Callable

import numpy as np

from formbook.errors import InputError, plural
from formbook.matches import Array, Skipped
from formbook.reading.sheet import Sheet

# A reason, or a function from a row to its reason.
Reason = str | Callable[[int], str]

_RULE = re.compile(r"[-–—=_:+*|]*")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|average|count)\b", re.IGNORECASE)


class Verdicts:
    """A row that is no result is skipped. One that can't be understood is bad, and stops the run.

    The first verdict on a row stands.
    """

    def __init__(self, sheet: Sheet, *, skip_bad: bool) -> None:
        self.sheet, self.skip_bad = sheet, skip_bad
        self.dropped = np.zeros(len(sheet), bool)
        self._skipped: list[tuple[Array, Reason]] = []
        self._bad: list[tuple[Array, Reason]] = []

    def skip(self, rows: Array, reason: Reason) -> None:
        """`rows` is a mask."""
        self._judge(rows, reason, self._skipped)

    def reject(self, rows: Array, reason: Reason) -> None:
        self._judge(rows, reason, self._bad)

    def _judge(self, mask: Array, reason: Reason, verdicts: list[tuple[Array, Reason]]) -> None:
        if mask.any() and len(rows := np.flatnonzero(mask & ~self.dropped)):
            self.dropped[rows] = True
            verdicts.append((rows, reason))

    def skip_furniture(self, suspects: Array) -> None:
        """Among these rows, skip blanks, rules, totals, notes and repeats of the header."""
        rows = np.flatnonzero(suspects & ~self.dropped)
        if not len(rows):
            return
        columns = (
            self.sheet.column(index).gather(rows).to_list()
            for index in range(len(self.sheet.headers))
        )
        reasons = {}
        for row, values in zip(rows.tolist(), zip(*columns, strict=True), strict=True):
            cells = ["" if value is None else str(value).strip() for value in values]
            if reason := self._furniture(cells):
                reasons[row] = reason
        mask = np.zeros(len(suspects), bool)
        mask[list(reasons)] = True
        self.skip(mask, reasons.__getitem__)

    def _furniture(self, cells: list[str]) -> str | None:
        filled = [cell for cell in cells if cell]
        if not filled:
            return "blank row"
        if all(_RULE.fullmatch(cell) for cell in filled):
            return "rule row"
        if [cell.lower() for cell in cells] == [header.lower() for header in self.sheet.headers]:
            return "the header again"
        if _TOTAL.match(filled[0]):
            return "totals row"
        if len(filled) == 1 or filled[0].startswith("#"):
            return f'not a result: "{filled[0][:60]}"'
        return None

    def close(self, matches_left: int) -> tuple[Skipped, ...]:
        """The rows left out. Raises for a bad row, or if no match is left."""
        sheet = self.sheet
        if self._bad and not (self.skip_bad and matches_left):
            raise self._first_bad_row(matches_left)
        listed = sorted(
            (row, _words(reason, row))
            for rows, reason in self._skipped + self._bad
            for row in rows.tolist()
        )
        return tuple(Skipped(sheet.source, int(sheet.lines[row]), reason) for row, reason in listed)

    def _first_bad_row(self, matches_left: int) -> InputError:
        sheet = self.sheet
        rows, reason = min(self._bad, key=lambda verdict: verdict[0][0])
        cause = _words(reason, int(rows[0]))
        cause += "" if cause[-1] in ".?" else "."
        if more := sum(len(rows) for rows, _ in self._bad) - 1:
            cause += f" {plural(more, 'later ' + sheet.unit)} can't be read either."
        way_out = "No match is left to rate. If a column has the wrong role, set it with --column."
        if matches_left:
            others = plural(matches_left, "match")
            way_out = f"Fix the {sheet.unit}, or pass --skip-bad to rate the other {others}."
        return InputError(f"{sheet.place(rows[0])}: {cause}\n{way_out}")


def _words(reason: Reason, row: int) -> str:
    return reason if isinstance(reason, str) else reason(row)
