"""Which of a text file's first rows is its header."""

import re

from formbook.reading.headers import meaning_of
from formbook.reading.layout import Layout, find_layout
from formbook.reading.options import Columns
from formbook.reading.roles import NoLayoutError, checked_roles


def find_header(rows: list[list[str]], columns: Columns | None) -> int | None:
    """Which of a file's first rows is its header: -1 if it has none, None if nothing fits."""
    for index, row in enumerate(rows):
        try:
            layout = find_layout(row, columns) if sum(map(bool, row)) > 1 else None
        except NoLayoutError:
            continue
        if layout and all(row[side[0]] for side in layout.sides):
            return index if _is_header(row, rows[index + 1 :], layout, columns) else -1
    return None


def _is_header(
    row: list[str], below: list[list[str]], layout: Layout, columns: Columns | None
) -> bool:
    """Columns that are given by position fit any row, so its cells must decide."""
    names = [name for names in checked_roles(columns or {}).values() for name in names]
    if not names or not all(re.fullmatch(r"[\d, ]+", str(name)) for name in names):
        return True
    used = [column for columns in layout.roles.values() for column in columns]
    if any(_is_figure(row[column]) for column in used):
        return False
    below = [other for other in below if len(other) >= len(row) and any(other)]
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
