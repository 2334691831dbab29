"""Excel and OpenDocument workbooks, as sheets."""

import io
import json
import re
import subprocess
import sys
import zipfile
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
# A score such as 25:21 is kept as a time, which OpenDocument spells PT25H21M00S.
_HOURS_AND_MINUTES = r"^(?:PT)?0?(\d+)[:H](\d\d)[:M]"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_sheets(
    data: bytes, source: str, find_header: HeaderFinder, *, hidden: bool
) -> list[Sheet]:
    """Those that hold anything. A formula gives the value that was last saved for it."""
    if data.startswith(_ZIP):
        _check_archive(data, source)
    tabs = {tab: text for tab, visible, text in _loaded(data, source) if hidden or visible}
    if not tabs:
        raise InputError(f"{source} is empty.")
    book, sheets = Book(source, tuple(tabs)), []
    for tab, text in tabs.items():
        grid = pl.read_csv(text.encode(), has_header=False, infer_schema=False)
        grid = grid.select(_as_typed(pl.all()))
        name = f'{source}, sheet "{tab}"' if len(tabs) > 1 else source
        sheets.append(replace(grid_sheet(grid, name, find_header), book=book, tab=tab))
    return sheets


def _check_archive(data: bytes, source: str) -> None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, EOFError, ValueError, RuntimeError, OSError):
        raise InputError(f"{source} is cut short or damaged. Save or copy it again.") from None
    names = {part.filename.lower().replace("\\", "/") for part in parts}
    if "manifest.json" in names and any(name.endswith(".parquet") for name in names):
        raise InputError(
            f"{source} holds saved ratings. In Python, open it with formbook.load: then its `add` "
            "rates further results, and its `table` can be given as opening ratings."
        )
    if not _MAIN_PARTS & names:
        raise InputError(
            f"{source} is an archive or a document, but no Excel or OpenDocument workbook. "
            "Unpack it, or save the results as .xlsx or CSV."
        )
    if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
        raise InputError(
            f"{source} unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB. "
            "Save the results as CSV."
        )


def _loaded(data: bytes, source: str) -> list[tuple[str, bool, str]]:
    """Each sheet that holds anything: its name, whether it is visible, and its cells as CSV."""
    program = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(program), str(MOST_CELLS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"{source} takes too long to open. Save the results as CSV.") from None
    if re.search(rb"Cell limit exceeded|memory allocation|MemoryError", done.stderr):
        raise InputError(
            f"{source} has more than {MOST_CELLS:,} cells, counting the empty ones up to each "
            "sheet's furthest. Delete any stray cell far from the table, or save it as CSV."
        )
    if done.returncode:
        raise InputError(
            f"{source} can't be opened as a workbook: it is damaged, has a password, or is "
            "another kind of document. Save it again as .xlsx or CSV."
        )
    return [*map(json.loads, done.stdout.splitlines())]


def _as_typed(cell: pl.Expr) -> pl.Expr:
    """Dates lose their midnight, and times any seconds that are zero."""
    cell = cell.str.replace(_HOURS_AND_MINUTES + r"00(?:S|\.0+S)?$", "$1:$2")
    cell = cell.str.replace(_HOURS_AND_MINUTES + r"(\d\d(?:\.\d+)?)S?$", "$1:$2:$3")
    return cell.str.strip_suffix(" 00:00:00").replace("", None)
