"""Which of a text file's first rows is its header."""

import re

from formbook.reading.cells import is_result
from formbook.reading.headers import meaning_of
from formbook.reading.layout import Layout, find_layout
from formbook.reading.options import Columns
from formbook.reading.roles import NoLayoutError, checked_roles
from formbook.reading.sheet import Rows, first_full_row


def find_header(rows: Rows, columns: Columns | None) -> int | None:
    """Which of a file's first rows is its header: -1 if it has none, None if nothing fits."""
    given = [name for names in checked_roles(columns or {}).values() for name in names]
    # Positions fit any row, even a title, so its cells must decide.
    by_position = bool(given) and all(re.fullmatch(r"[\d, ]+", str(name)) for name in given)
    for index in range(first_full_row(rows) if by_position else 0, len(rows)):
        row = rows[index]
        try:
            layout = find_layout(row, columns) if sum(map(bool, row)) > 1 else None
        except NoLayoutError:
            continue
        if layout and all(row[side[0]] for side in layout.sides):
            return index if not by_position or _is_header(row, rows[index + 1 :], layout) else -1
    return None


def _is_header(row: list[str], below: Rows, layout: Layout) -> bool:
    used = [column for columns in layout.roles.values() for column in columns]
    if any(_is_figure(row[column]) for column in used):
        return False
    below = [other for other in below if len(other) >= len(row) and any(other) and other != row]
    if "result" in layout and is_result(row[layout["result"]]):
        return False
    # A player may be called White or Day, but a header doesn't play again.
    named = [column for side in layout.sides for column in side] or layout.roles["player"]
    later = {other[column] for other in below for column in named} - {""}
    if any(row[column] in later for column in named):
        return False
    if any(len(cell) > 1 and meaning_of(cell) for cell in row):
        return True
    return any(
        cell
        and not _is_figure(cell)
        and below
        and all(_is_figure(other[column]) for other in below[:5])
        for column, cell in enumerate(row)
    )


def _is_figure(cell: str) -> bool:
    return bool(re.match(r"[-+.]?[\d½]", cell))
