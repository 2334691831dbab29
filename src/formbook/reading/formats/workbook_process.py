"""A program that reads a workbook from standard input, and prints each sheet as a line of JSON.

The library gives a sheet memory for every cell up to its furthest, and ends the process if there
isn't enough. One stray value in a tiny file can ask for gigabytes, so it has a process of its own.
"""

import csv
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from python_calamine import CalamineWorkbook, SheetVisibleEnum

MOST_BYTES_OF_MEMORY = 2 << 30
# A score such as 25:21 is kept as so many hours after the start of one of Excel's two calendars.
_CALENDAR_STARTS = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}
_STYLES = "xl/styles.xml"
_STRIKE = re.compile(rb'[<:]strike(?! val="(?:0|false)")')


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        # Spreadsheets show 15 digits.
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, date) and cell.year in _CALENDAR_STARTS:
        hours = datetime.fromisoformat(cell.isoformat()) - _CALENDAR_STARTS[cell.year]
        cell = hours if hours.days < 10 else cell
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def struck_rows(data: bytes) -> Iterator[tuple[str, int]]:
    """The sheet and number of each row in which most cells are struck out."""
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
        # Some programs save a wrong size.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(), 1):
            struck = [bool(cell.font.strike) for cell in row if cell.value is not None]
            if 2 * sum(struck) > len(struck):
                yield sheet.title, number


def main(cells_left: int) -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft < MOST_BYTES_OF_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES_OF_MEMORY, hard))
    file = io.BytesIO(data := sys.stdin.buffer.read())
    book = CalamineWorkbook.from_filelike(file)
    archive = zipfile.ZipFile(file) if data.startswith(b"PK") else None
    parts = archive.namelist() if archive else []
    # Reading fonts is slow, and most workbooks have no such font.
    may_strike = archive and _STYLES in parts and _STRIKE.search(archive.read(_STYLES))
    struck = list(struck_rows(data)) if may_strike else []
    # The library knows no merged cells in OpenDocument.
    has_merges = "content.xml" not in parts
    for tab in book.sheets_metadata:
        sheet = book.get_sheet_by_name(tab.name, load_merged_cells=has_merges)
        if sheet.start is None or sheet.end is None:
            continue
        if (cells_left := cells_left - (sheet.end[0] + 1) * (sheet.end[1] + 1)) < 0:
            raise MemoryError
        # Columns are counted from A, as people see them. The library supplies only the top margin.
        margin, text = [""] * sheet.start[1], io.StringIO()
        csv.writer(text).writerows(
            margin + [cell if type(cell) is str else as_text(cell) for cell in row]
            for row in sheet.iter_rows()
        )
        ranges = sheet.merged_cell_ranges if has_merges else []
        merged = [(left, top + 1, end + 1) for (top, left), (end, _) in ranges if end > top]
        rows = [number for name, number in struck if name == tab.name]
        is_visible = tab.visible == SheetVisibleEnum.Visible
        print(json.dumps([tab.name, is_visible, text.getvalue(), merged, rows]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
