"""Tables that are set out with spaces, as in a notebook or a terminal."""

import re
from collections import Counter

from formbook.reading.sheet import MOST_LINES_ABOVE_HEADER

# What a cell is, where two spaces stand between cells, and where one will do.
WIDE_SPACE = re.compile(r"\S+(?: \S+)*")
ANY_SPACE = re.compile(r"\S+")

Cells = list[re.Match[str]]


def tabbed(data: bytes, cell: re.Pattern[str]) -> bytes:
    """With tabs between the cells. Unchanged unless most lines have the same number of them."""
    # Go's wall lists have comments after a semicolon.
    lines = re.sub(r"(?m)^; .*", "", data.decode(errors="ignore")).split("\n")
    top = [[*cell.finditer(line)] for line in lines[:MOST_LINES_ABOVE_HEADER] if line.strip()]
    counts = Counter(len(row) for row in top if len(row) > 1)
    usual, rows = max(counts.items(), key=lambda count: count[::-1], default=(0, 0))
    if rows < 2 or 2 * (rows if cell is ANY_SPACE else counts.total()) <= len(top):
        return data
    first = next(row for row in top if len(row) >= usual)
    split = (
        _under(first, [*cell.finditer(line)]) if cell is WIDE_SPACE else line.split()
        for line in lines
    )
    return "\n".join(map("\t".join, split)).encode()


def _under(first: Cells, row: Cells) -> list[str]:
    """Where a row has blanks, only a cell's position tells its column."""
    if not 1 < len(row) < len(first):
        return [cell[0] for cell in row]
    placed, column = [""] * len(first), 0
    for cell in row:
        while column < len(first) and first[column].end() <= cell.start():
            column += 1
        under = [title for title in first[column : column + 2] if title.start() < cell.end()]
        if len(under) != 1 or placed[column]:
            # With a cell too many, the row is refused as any other table's would be.
            return [cell[0] for cell in row] + ["?"] * (len(first) + 1 - len(row))
        placed[column] = cell[0]
    return placed
