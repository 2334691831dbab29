"""A program that reads a workbook from standard input, and prints each sheet as a line of JSON.

The library gives a sheet memory for every cell up to its furthest, and ends the process if there
isn't enough. One stray value in a tiny file can ask for gigabytes, so it has a process of its own.
"""

import csv
import io
import json
import sys
from datetime import date, datetime, timedelta

from python_calamine import CalamineWorkbook, SheetVisibleEnum

MOST_BYTES_OF_MEMORY = 2 << 30
# A score such as 25:21 is kept as so many hours after the start of one of Excel's two calendars.
_CALENDAR_STARTS = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}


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


def main(cells_left: int) -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft < MOST_BYTES_OF_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES_OF_MEMORY, hard))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for tab in book.sheets_metadata:
        sheet = book.get_sheet_by_name(tab.name, load_merged_cells=False)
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
        print(json.dumps([tab.name, tab.visible == SheetVisibleEnum.Visible, text.getvalue()]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
