"""Rows that each stand for many matches, as a row for each of them."""

from dataclasses import replace

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.reading.columns.roles import OUTCOMES, given_roles
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet

MOST_COUNTED = 1_000_000
# The first side's result in each column, by the number of columns.
_RESULTS = {2: [1.0, 0.0], 3: [1.0, 0.5, 0.0]}


def counted_out(sheet: Sheet, options: Options) -> tuple[Sheet, Options]:
    """One column counts a row's matches. Several count its first side's wins, draws and losses."""
    columns = given_roles(sheet.headers, {"counts": options.roles["counts"]})["counts"]
    if len(columns) > max(_RESULTS):
        raise InputError("The role counts takes one column, or wins, any draws, and losses.")
    figures = np.column_stack([sheet.numbers(at) for at in columns])
    counts = np.where(np.isnan(figures), len(columns) == 1, figures)
    for row, at in np.argwhere((counts < 0) | (counts != np.floor(counts)))[:1]:
        cell = sheet.cell(row, columns[at])
        raise InputError(f'{sheet.place(row)}: "{cell}" is not a number of matches.')
    if counts.clip(0, MOST_COUNTED + 1).sum() > MOST_COUNTED:
        raise InputError(f"{sheet.source} counts more than {MOST_COUNTED:,} matches.")
    times = counts.astype(int).ravel()
    cells = np.arange(len(times)).repeat(times)
    # Their order is lost, so each outcome is spread evenly through its row.
    along = (np.arange(len(cells)) - (times.cumsum() - times)[cells] + 0.5) / times[cells]
    rows, kinds = np.divmod(cells[np.lexsort((along, cells // len(columns)))], len(columns))
    headers = ["" if at in columns else title for at, title in enumerate(sheet.headers)]
    counted = replace(sheet.take(rows), headers=headers, original=sheet.take(rows))
    roles: dict[str, list[str | int]] = options.roles | {"counts": []}
    if len(columns) > 1:
        results = pl.Series(_RESULTS[len(columns)]).gather(kinds)
        counted = counted.with_columns({"the counts": results})
        roles |= {role: [] for role in OUTCOMES} | {"result": [len(counted.headers)], "draw": []}
    return counted, replace(options, columns=roles)
