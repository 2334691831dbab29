"""Whatever a caller gives as results, opened as sheets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from formbook.errors import InputError
from formbook.reading.cells.values import kind_of
from formbook.reading.columns.headers import role_of
from formbook.reading.formats import records
from formbook.reading.formats.aligned import ANY_SPACE, WIDE_SPACE, tabbed
from formbook.reading.formats.decoding import as_utf8
from formbook.reading.formats.delimited import SAMPLE_BYTES, split_top, text_sheets
from formbook.reading.formats.files import contents, is_file
from formbook.reading.formats.frames import frame_sheet, nested_as_json
from formbook.reading.formats.json_files import is_json, json_sheets
from formbook.reading.formats.tabs import fitting_tabs, named_tabs
from formbook.reading.formats.workbooks import is_workbook, workbook_sheets
from formbook.reading.options import Options
from formbook.reading.sheet import HeaderFinder, Sheet

_OFTEN_SOMETHING_ELSE = (".txt", ".json")
_RARE_SEPARATORS = ("::", "~", "^", "¦", "│", "§", " : ", ": ", ":")
# Scores and times hold colons, and a blank cell between two makes "::". A header vouches for them.
_MOST_CELLS_BY_CHANCE = {b":": 4, b" : ": 4, b": ": 4, b"::": 2}
_PARQUET_MAGIC = b"PAR1"
_OTHER_KINDS = {
    rb"%PDF": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a compressed file",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"SQLite format": "a database",
    rb"\{\\rtf": "a rich text document",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)": "a web page or XML",
}


def open_sheets(
    source: Any, options: Options, find_header: HeaderFinder, *, of_results: bool = False
) -> Iterator[Sheet]:
    """Of a file's several tables: those that the options name, or else those that fit.

    Only results are looked for in sentences, or between spaces.
    """
    paths = source if isinstance(source, (list, tuple)) else [source]
    if not paths:
        raise InputError("There are no results to read: the list is empty.")
    if not all(map(is_file, paths)):
        yield from _wanted(_of_a_frame(source, "The frame", find_header), options)
        return
    for name, data, in_folder in (content for path in paths for content in contents(path)):
        sheets = _sheets(data, name, options, find_header, of_results)
        is_optional = in_folder and name.lower().endswith(_OFTEN_SOMETHING_ELSE)
        if is_optional and not any(sheet.fits for sheet in sheets):
            sheets = [_passed_over(name)]
        yield from (replace(sheet, from_file=True) for sheet in _wanted(sheets, options))


def _wanted(sheets: list[Sheet], options: Options) -> list[Sheet]:
    if not sheets[0].book:
        return sheets
    return fitting_tabs(sheets) if options.sheet is None else named_tabs(sheets, options.sheet)


def _of_a_frame(frame: Any, name: str, find_header: HeaderFinder) -> list[Sheet]:
    nested = nested_as_json(frame)
    return json_sheets(nested, name, find_header) if nested else [frame_sheet(frame, name)]


def _passed_over(name: str) -> Sheet:
    nothing = frame_sheet(pl.DataFrame(schema={"winner": pl.String, "loser": pl.String}), name)
    reason = "no results were found in this file. Give its name to see why"
    return replace(nothing, left_out=((1, reason),), is_table=False)


def _sheets(
    data: bytes, name: str, options: Options, find_header: HeaderFinder, of_results: bool
) -> list[Sheet]:
    """A file is known by what it holds, since an upload or a pipe may have no name."""
    if data.startswith(_PARQUET_MAGIC):
        return _of_a_frame(_parquet(data, name), name, find_header)
    if is_workbook(data):
        return workbook_sheets(data, name, find_header, hidden=options.sheet is not None)
    for start, kind in _OTHER_KINDS.items():
        if re.match(start, data):
            raise InputError(f"{name} is {kind}. Save the results as CSV or as a workbook.")
    data, notes = as_utf8(data, name, options.encoding)
    sheets = _of_text(data, name, options, find_header, of_results)
    return [replace(sheet, notes=notes + sheet.notes) for sheet in sheets]


def _of_text(
    data: bytes, name: str, options: Options, find_header: HeaderFinder, of_results: bool
) -> list[Sheet]:
    """A header settles it, since a table's cells may quote a game's record or a sentence."""
    top = split_top(data, find_header)
    if not top.finds_header and (record := records.record_sheet(data, name)) is not None:
        return [record]
    if is_json(data):
        return json_sheets(data, name, find_header)
    is_a_grid = len(top.header.titles) > 2 and top.rows_of_usual_width == len(top.rows)
    is_headed = top.header.rows and sum(map(bool, map(role_of, top.header.titles))) + is_a_grid > 1
    if top.usable or (is_headed and not top.header.doubtful) or not of_results:
        return text_sheets(data, top, name, find_header)
    # It takes a while to import.
    from formbook.reading.typed import is_typed, typed_sheet

    sample = data[:SAMPLE_BYTES]
    marks = (mark for mark in map(str.encode, _RARE_SEPARATORS) if mark in sample)
    marked = {mark: split_top(sample.replace(mark, b"\t"), find_header) for mark in marks}
    splits = [split_top(tabbed(sample, WIDE_SPACE), find_header), *marked.values()]
    if not any(split.finds_header for split in splits) and is_typed(data):
        return [typed_sheet(data, name, options.dates, options.codes.get("0-0"))]
    for mark, split in marked.items():
        # Beside a commoner separator, the mark may be part of a name.
        is_regular = 2 * (split.rows_of_usual_width - top.rows_of_usual_width) >= len(split.rows)
        is_wide = len(split.header.titles) > _MOST_CELLS_BY_CHANCE.get(mark, 0)
        ends_a_date = mark.endswith(b" ") and kind_of(" ".join(split.rows[0][:1])) == "date"
        is_plain = is_regular and (is_wide or ends_a_date)
        if split.separator == "\t" and (split.finds_header or is_plain):
            return text_sheets(data.replace(mark, b"\t"), split, name, find_header)
    for gap in (WIDE_SPACE, ANY_SPACE):
        spaced = split_top(tabbed(sample, gap), find_header)
        is_split = spaced.separator == "\t" != top.separator
        if is_split and (
            2 * top.rows_of_usual_width <= spaced.rows_of_usual_width
            or (spaced.usable and gap == WIDE_SPACE)
        ):
            return text_sheets(tabbed(data, gap), spaced, name, find_header)
    return text_sheets(data, top, name, find_header)


def _parquet(data: bytes, name: str) -> pl.DataFrame:
    try:
        return pl.read_parquet(data)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file: {error}") from None
