"""Excel and OpenDocument workbooks, as sheets."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import polars as pl

from formbook.errors import InputError
from formbook.reading.sheet import Book, HeaderFinder, Sheet, grid_sheet

MOST_UNPACKED_BYTES = 500_000_000
MOST_CELLS = 20_000_000

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_MOST_SECONDS = 120
_TOO_FAR = (
    f"has more than {MOST_CELLS:,} cells, counting the empty ones up to each sheet's furthest. "
    "Delete any stray cell far from the table, or save the results as CSV."
)
# A score such as 25:21 is kept as a time: so many hours after the start of Excel's calendar.
_TIME = re.compile(
    r"^(?:1899-12-3[01] |1904-01-01 |1900-01-0(\d) |PT)(\d+)[:H](\d+)[:M](\d+)[.\d]*S?$"
)
_LONG_TIME = re.compile(rb'office:time-value=("PT0*(?:2[4-9]|[3-9]\d|\d{3})H)')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_sheets(
    data: bytes, source: str, find_header: HeaderFinder, *, hidden: bool
) -> list[Sheet]:
    """Those that hold anything. A formula gives the value that was last saved for it."""
    import fastexcel

    if data.startswith(_ZIP):
        _check_archive(data, source)
    tabs = [name for name, visible in _probed(data, source) if hidden or visible]
    if not tabs:
        raise InputError(f"{source} is empty.")
    book, workbook, sheets = Book(source, tuple(tabs)), fastexcel.read_excel(data), []
    for tab in tabs:
        loaded = workbook.load_sheet(tab, header_row=None, skip_rows=0, dtypes="string")
        # Columns are counted from A, as people see them, even if the table starts further right.
        margin = range(loaded.selected_columns[0].absolute_index)
        grid = pl.DataFrame(loaded).select(
            *(pl.lit(None, pl.String).alias(str(column)) for column in margin), pl.all()
        )
        name = f'{source}, sheet "{tab}"' if len(tabs) > 1 else source
        sheet = grid_sheet(pl.DataFrame([_as_typed(column) for column in grid]), name, find_header)
        sheets.append(replace(sheet, book=book, tab=tab))
    return sheets


def _check_archive(data: bytes, source: str) -> None:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_parts(archive.infolist(), source)
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError):
        raise InputError(f"{source} is cut short or damaged. Save or copy it again.") from None
    # In OpenDocument, the library would read such a time as an empty cell.
    if _LONG_TIME.search(content):
        raise InputError(
            f"{source} holds a time of 24 hours or more, as a score such as 25:21 becomes. "
            "Save it as .xlsx or CSV."
        )


def _check_parts(parts: list[zipfile.ZipInfo], source: str) -> None:
    if not _MAIN_PARTS.intersection(part.filename.lower().replace("\\", "/") for part in parts):
        raise InputError(
            f"{source} is an archive or a document, but no Excel or OpenDocument workbook. "
            "Unpack it, or save the results as .xlsx or CSV."
        )
    if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
        raise InputError(
            f"{source} unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB. "
            "Save the results as CSV."
        )


def _probed(data: bytes, source: str) -> list[tuple[str, bool]]:
    """The sheets that hold anything, and whether each is visible."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_probe.py"))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"{source} takes too long to open. Save the results as CSV.") from None
    if b"memory allocation" in done.stderr:
        raise InputError(f"{source} {_TOO_FAR}")
    if done.returncode:
        raise InputError(
            f"{source} can't be opened as a workbook: it is damaged, has a password, or is "
            "another kind of document. Save it again as .xlsx or CSV."
        )
    sheets = json.loads(done.stdout)
    if sum(cells for _, cells, _ in sheets) > MOST_CELLS:
        raise InputError(f"{source} {_TOO_FAR}")
    return [(name, state == "visible") for name, cells, state in sheets if cells]


def _as_typed(column: pl.Series) -> pl.Series:
    """Dates without the midnight, and times without the day, that the library gives them."""

    def time(text: str) -> str:
        days, hours, minutes, seconds = (int(part or 0) for part in _TIME.findall(text)[0])
        return f"{24 * days + hours}:{minutes:02}" + f":{seconds:02}" * (seconds > 0)

    times = column.filter(column.str.contains(_TIME.pattern)).unique()
    if len(times):
        column = column.replace(times, [time(text) for text in times])
    return column.str.strip_suffix(" 00:00:00").replace("", None)
