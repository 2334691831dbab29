"""How a source would be read, for someone who is about to choose its options."""

from dataclasses import dataclass
from typing import Any, Unpack

from formbook.reading.columns.choosing import layout_if_any
from formbook.reading.options import Options, ReadOptions
from formbook.reading.read import sheets_of
from formbook.reading.sheet import Rows

_ROWS_SHOWN = 5


@dataclass(frozen=True)
class Preview:
    """Columns are counted from 1, as `columns=` takes them."""

    # What `sheet=` can name, if the source has several tables; and the one that is shown.
    sheets: tuple[str, ...]
    sheet: str | None
    # Blank where there is no header.
    headers: tuple[str, ...]
    rows: Rows
    # Empty if no layout is found.
    roles: dict[str, list[int]]


def preview(source: Any, **options: Unpack[ReadOptions]) -> Preview:
    """Describes the first table that `read` would take, without judging its rows.

    Raises `InputError` only if the source can't be opened or an option is wrong.
    """
    chosen = Options.of(options | {"aliases": None})
    sheet = next(sheets_of(source, chosen))
    layout = layout_if_any(sheet.headers, chosen.columns)
    tabs = sheet.book.tabs if sheet.book and len(sheet.book.tabs) > 1 else ()
    return Preview(
        tabs,
        sheet.tab if tabs else None,
        tuple(sheet.headers),
        [row for row in sheet.top(10 * _ROWS_SHOWN) if any(row)][:_ROWS_SHOWN],
        {role: [at + 1 for at in found] for role, found in layout.roles.items()} if layout else {},
    )
