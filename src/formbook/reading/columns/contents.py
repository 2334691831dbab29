"""What a sample of a sheet's cells shows of its columns, whatever their headers say."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import compress, groupby, pairwise

import numpy as np

from formbook.matches import Array
from formbook.reading.cells.values import BLANKS, kind_of
from formbook.reading.sheet import Sheet

_FIRST_ROWS, _LAST_ROWS = 250, 50
MOST_SAMPLED_COLUMNS, _MOST_COMPARED = 200, 40
_VALUES_TO_TELL_A_KIND = 30
_MOST_CODES = 4
_LONGEST_SEARCHED = 200


def _plain(cell: str) -> str:
    """Text from a web page may have no-break spaces."""
    return " ".join(cell.casefold().split())


class Contents:
    def __init__(self, sheet: Sheet) -> None:
        count = len(sheet)
        rows = np.union1d(np.arange(min(count, _FIRST_ROWS)), np.arange(count)[-_LAST_ROWS:])
        self.sheet = sheet.take(rows)
        self.headers = sheet.headers[:MOST_SAMPLED_COLUMNS]
        top = replace(self.sheet, headers=self.headers).top(len(rows))
        self.spellings = {_plain(cell): cell for row in top for cell in row}
        top = [["" if cell.lower() in BLANKS else _plain(cell) for cell in row] for row in top]
        # Titles, notes and rules say nothing of the columns.
        is_full = [sum(map(bool, row)) > (len(row) > 1) for row in top]
        full, self.indices = list(compress(top, is_full)), rows[np.array(is_full, bool)]
        self.cells = [[row[at] for row in full] for at in range(len(self.headers))]
        self.values = [Counter(filter(None, column)) for column in self.cells]
        self.rows, self.words = len(full), sheet.words

    @cached_property
    def kinds(self) -> list[str]:
        """For each column, what most of its cells are."""

        def kind(values: Counter[str]) -> str:
            kinds = Counter[str]()
            for value, count in values.most_common(_VALUES_TO_TELL_A_KIND):
                kinds[kind_of(value)] += count
            return next((one for one, count in kinds.items() if count > 0.7 * kinds.total()), "")

        return list(map(kind, self.values))

    def of_kind(self, *kinds: str) -> list[int]:
        return [at for at, kind in enumerate(self.kinds) if kind in kinds]

    @cached_property
    def figures(self) -> list[int]:
        """The columns of numbers, but for those that count the rows or repeat the one before."""

        def is_a_copy(at: int) -> bool:
            pair = (self.sheet.numbers(one) for one in (at, at - 1))
            is_alike = at > 0 and self.headers[at] == self.headers[at - 1] != ""
            return is_alike and np.array_equal(next(pair), next(pair), equal_nan=True)

        def counts_up(column: list[str]) -> bool:
            numbers = [int(cell) for cell in column if cell.isdecimal() and len(cell) < 15]
            steps = np.diff(numbers)
            # A few scores may rise by chance.
            is_telling = len(steps) > 6 or (len(steps) > 2 and (max(steps) < 3 or numbers[0] > 999))
            return bool(is_telling and min(steps) > 0)

        columns = self.of_kind("number")
        return [at for at in columns if not counts_up(self.cells[at]) and not is_a_copy(at)]

    def has_codes(self, column: int) -> bool:
        """A few short values, of which some come again."""
        values = self.values[column]
        is_short = all(len(value) <= 20 for value in values) and self.kinds[column] != "scores"
        return is_short and 1 < len(values) <= min(_MOST_CODES, max(values.total() - 1, 2))

    def mostly(self, column: int, pattern: str) -> bool:
        """Most of its different cells have this in them."""
        values = self.values[column]
        found = sum(bool(re.search(pattern, cell[-_LONGEST_SEARCHED:])) for cell in values)
        return found > 0.7 * len(values)

    def repeats(self, column: int, others: list[int]) -> Array:
        """The rows in which its cell is, or begins with, one of theirs."""
        rows = zip(self.cells[column], *(self.cells[at] for at in others), strict=True)
        said = (any(f"{cell} ".startswith(f"{one} ") for one in row if one) for cell, *row in rows)
        return np.fromiter(said, bool)

    def echoes(self, column: int, others: list[int]) -> bool:
        """It nearly always repeats one of them, but not always the same."""
        is_a_copy = self.rows > 3 and any(self.cells[column] == self.cells[at] for at in others)
        return (
            not is_a_copy and self.repeats(column, others).sum() > 0.6 * self.values[column].total()
        )

    def differ(self, one: int, other: int, *, but_for: float = 0.05) -> bool:
        """They hardly ever hold the same in one row, as nobody plays against themself."""
        pairs = [pair for pair in zip(self.cells[one], self.cells[other], strict=True) if all(pair)]
        return bool(pairs) and sum(a == b for a, b in pairs) <= but_for * len(pairs)

    def pools(self, columns: list[int]) -> list[list[int]]:
        """Groups of columns that draw on one pool of names. The largest pool comes first."""

        def share(one: int, other: int) -> bool:
            a, b = self.values[one].keys(), self.values[other].keys()
            return 4 * len(a & b) >= min(len(a), len(b)) > 0

        columns = columns[:_MOST_COMPARED]
        groups: list[list[int]] = []
        for start in columns:
            group = [start]
            for column in (at for at in columns if at != start):
                is_shared = any(share(column, at) for at in group)
                if is_shared and all(self.differ(column, at) for at in group):
                    group.append(column)
            if len(group) > 1 and sorted(group) not in groups:
                groups.append(sorted(group))
        return sorted(
            groups, key=lambda group: -len({name for at in group for name in self.values[at]})
        )

    def runs(self, column: int) -> list[range]:
        """The stretches of rows that have the same in a column. A blank is as the cell above."""
        cells, last = [], ""
        for cell in self.cells[column]:
            cells.append(last := cell or last)
        starts = np.cumsum([0, *(len(list(run)) for _, run in groupby(cells))])
        return [range(*ends) for ends in pairwise(starts)]
