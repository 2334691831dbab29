"""Whatever a caller gives as results, opened as sheets."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from formbook.errors import InputError, did_you_mean
from formbook.reading import records
from formbook.reading.books import fitting_tabs, named_tabs
from formbook.reading.decoding import as_utf8
from formbook.reading.frames import frame_sheet
from formbook.reading.json_files import is_json, json_sheets
from formbook.reading.options import Options
from formbook.reading.sheet import HeaderFinder, Sheet
from formbook.reading.text import split_top, text_sheets
from formbook.reading.workbooks import is_workbook, workbook_sheets

_SUFFIXES_IN_A_FOLDER = (
    *(".csv", ".tsv", ".md", ".parquet", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *records.SUFFIXES,
)
_OFTEN_SOMETHING_ELSE = (".txt", ".json")
_PARQUET_MAGIC = b"PAR1"
_OTHER_KINDS = {
    rb"%PDF": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a compressed file",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"SQLite format": "a database",
    rb"\{\\rtf": "a rich text document",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)": "a web page or XML",
}


def open_sheets(source: Any, options: Options, find_header: HeaderFinder) -> Iterator[Sheet]:
    """Of a file's several tables: those that the options name, or else those that fit."""
    paths = source if isinstance(source, (list, tuple)) else [source]
    if not paths:
        raise InputError("There are no results to read: the list is empty.")
    if not all(isinstance(path, (str, os.PathLike)) or _is_open_file(path) for path in paths):
        yield frame_sheet(source)
        return
    for name, data, in_folder in (content for path in paths for content in _contents(path)):
        sheets, tabs = _sheets(data, name, options, find_header), options.sheet
        if (
            in_folder
            and name.lower().endswith(_OFTEN_SOMETHING_ELSE)
            and not any(sheet.fits for sheet in sheets)
        ):
            sheets = [_passed_over(name)]
        if sheets[0].book:
            sheets = fitting_tabs(sheets) if tabs is None else named_tabs(sheets, tabs)
        yield from (replace(sheet, from_file=True) for sheet in sheets)


def _passed_over(name: str) -> Sheet:
    nothing = frame_sheet(pl.DataFrame(schema={"winner": pl.String, "loser": pl.String}), name)
    reason = "no results were found in this file. Give its name to see why"
    return replace(nothing, left_out=((1, reason),), is_table=False)


def _is_open_file(source: object) -> bool:
    # A pandas frame has an attribute for each column, but its class hasn't.
    return hasattr(type(source), "read") or hasattr(getattr(source, "file", None), "read")


def _sheets(data: bytes, name: str, options: Options, find_header: HeaderFinder) -> list[Sheet]:
    """A file is known by what it holds, since an upload or a pipe may have no name."""
    if data.startswith(_PARQUET_MAGIC):
        return [frame_sheet(_parquet(data, name), name)]
    if is_workbook(data):
        return workbook_sheets(data, name, find_header, hidden=options.sheet is not None)
    for start, kind in _OTHER_KINDS.items():
        if re.match(start, data):
            raise InputError(f"{name} is {kind}. Save the results as CSV or as a workbook.")
    data, notes = as_utf8(data, name, options.encoding)
    sheets = _of_text(data, name, options, find_header)
    return [replace(sheet, notes=notes + sheet.notes) for sheet in sheets]


def _of_text(data: bytes, name: str, options: Options, find_header: HeaderFinder) -> list[Sheet]:
    """A header settles it, since a table's cells may quote a game's record or a sentence."""
    top = split_top(data, find_header)
    if not (top.usable and top.header.rows) and records.is_record(data):
        return [replace(records.record_sheet(data, name), is_table=False)]
    if is_json(data):
        return json_sheets(data, name, find_header)
    if not top.usable:
        # It takes a while to import.
        from formbook.reading.typed.file import is_typed, typed_sheet

        if is_typed(data):
            return [replace(typed_sheet(data, name, options.dates), is_table=False)]
    return text_sheets(data, top, name, find_header)


def _contents(source: Any) -> Iterator[tuple[str, bytes, bool]]:
    """Each file's name and bytes, and whether it was found in a folder."""
    if isinstance(source, (str, os.PathLike)):
        path = Path(os.path.expanduser(source))
        yield from ((*_bytes_of(file), file != path) for file in _files(path))
    else:
        data = source.read()
        name = str(getattr(source, "name", "The file"))
        yield name, data.encode() if isinstance(data, str) else data, False


def _files(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in _SUFFIXES_IN_A_FOLDER
        and not file.name.lower().startswith((".", "~$", "readme", "licen"))
    )
    if not files:
        raise InputError(
            f"{path} holds no file of results: none ends in {', '.join(_SUFFIXES_IN_A_FOLDER)}."
        )
    return files


def _bytes_of(path: Path) -> tuple[str, bytes]:
    if str(path) == "-":
        return "Standard input", sys.stdin.buffer.read()
    try:
        return str(path), path.read_bytes()
    except FileNotFoundError:
        beside = (file.name for file in path.parent.glob("*"))
        raise InputError(
            f"{path}: there is no such file.{did_you_mean(path.name, beside)}"
        ) from None
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{str(path)[:60]!r} is not a file's name.") from None


def _parquet(data: bytes, name: str) -> pl.DataFrame:
    try:
        return pl.read_parquet(data)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file: {error}") from None
