"""Excel and OpenDocument workbooks, as sheets."""

import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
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


class Tab(NamedTuple):
    """A sheet as `workbook_process.py` prints it. Rows count from 1, and columns from 0."""

    name: str
    is_visible: bool
    csv: str
    # The column, first row and last row of each cell that is merged downwards.
    merged: list[tuple[int, int, int]]
    struck_rows: list[int]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_sheets(
    data: bytes, source: str, find_header: HeaderFinder, *, hidden: bool
) -> list[Sheet]:
    """Those that hold anything. A formula gives the value that was last saved for it."""
    if data.startswith(_ZIP):
        _check_archive(data, source)
    tabs = [tab for tab in _loaded(data, source) if hidden or tab.is_visible]
    if not tabs:
        raise InputError(f"{source} is empty.")
    sheets: list[Sheet] = []
    book = Book(source, tuple(tab.name for tab in tabs), sheets)
    for tab in tabs:
        grid = pl.read_csv(tab.csv.encode(), has_header=False, infer_schema=False)
        grid = grid.select(_as_typed(pl.all()))
        name = f'{source}, sheet "{tab.name}"' if len(tabs) > 1 else source
        sheet = _with_merged_cells(grid_sheet(grid, name, find_header), tab)
        sheets.append(replace(sheet, book=book, tab=tab.name, struck=tab.struck_rows))
    return sheets


def _with_merged_cells(sheet: Sheet, tab: Tab) -> Sheet:
    """A cell that is merged downwards stands in each of its rows that holds anything else."""
    lines, columns = sheet.lines, range(len(sheet.headers))
    ranges = sorted(one for one in tab.merged if len(sheet) and one[1] >= lines[0])
    if not ranges:
        return sheet
    is_filled = np.any([sheet.column(at).is_not_null().to_numpy() for at in columns], axis=0)
    cells, merged = {}, {}
    for at, own in groupby((one for one in ranges if one[0] in columns), itemgetter(0)):
        _, tops, ends = np.array(list(own)).T
        above = np.searchsorted(tops, lines) - 1
        is_below = (above >= 0) & (lines <= ends[above]) & is_filled
        cells[at] = sheet.column(at).gather(np.where(is_below, tops[above], lines) - lines[0])
        merged[at] = lines[is_below & cells[at].is_not_null().to_numpy()]
    return replace(sheet.with_cells(cells), merged=merged)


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


def _loaded(data: bytes, source: str) -> list[Tab]:
    """Each sheet that holds anything."""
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
    return [Tab(*json.loads(line)) for line in done.stdout.splitlines()]


def _as_typed(cell: pl.Expr) -> pl.Expr:
    """Dates lose their midnight, and times any seconds that are zero."""
    cell = cell.str.replace(_HOURS_AND_MINUTES + r"00(?:S|\.0+S)?$", "$1:$2")
    cell = cell.str.replace(_HOURS_AND_MINUTES + r"(\d\d(?:\.\d+)?)S?$", "$1:$2:$3")
    return cell.str.strip_suffix(" 00:00:00").replace("", None)
