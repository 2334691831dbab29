"""Rows that head the matches below them, such as "Friendlies" or "Round 2 - 20 Jan 2026"."""

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.cells.numbering import as_text
from formbook.reading.options import Options, code_of
from formbook.reading.rows.verdicts import Verdicts


def headings(verdicts: Verdicts) -> tuple[Array, pl.Series]:
    """The skipped rows above any match that hold only a first cell, and what they say."""
    sheet, dropped = verdicts.sheet, verdicts.dropped
    last = len(dropped) - 1 - int(np.argmin(dropped[::-1])) if dropped.any() else 0
    rows = np.flatnonzero(dropped[:last])
    for at in range(len(sheet.headers)) if len(rows) else ():
        text = as_text(sheet.column(at).gather(rows)).str.strip_chars().fill_null("")
        rows = rows[(text != "").to_numpy() == (at == 0)]
    return rows, as_text(sheet.column(0).gather(rows)).str.strip_chars()


def skip_sections(verdicts: Verdicts, options: Options) -> None:
    """Skips the rows under each heading that the caller's codes say to skip, up to the next."""
    if "skip" not in options.codes.values():
        return
    rows, text = headings(verdicts)
    is_unwanted = np.array([False, *(options.codes.get(code_of(one)) == "skip" for one in text)])
    above = np.searchsorted(rows, np.arange(len(verdicts.sheet)))
    verdicts.skip(is_unwanted[above], "its heading means that it doesn't count")
