"""Rows that hold several matches, each in a run of columns like the one before."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.choosing import layout_if_any
from formbook.reading.columns.contents import MOST_SAMPLED_COLUMNS
from formbook.reading.columns.roles import OUTCOMES
from formbook.reading.sheet import Sheet

_NUMBER = re.compile(r"(?i)((?:\b(?:match|game|round|board|table|week|r)[\W_]*)?\d+)")
_WIDEST_RUN = 20
# The kinds of cells in a match: n is a name, s both scores, and f a figure.
_LETTERS = {"name": "n", "scores": "s", "number": "f"}
_MATCH_SHAPES = ("nns", "nsn", "nnff", "nffn")


def runs_of_matches(sheet: Sheet) -> list[range]:
    """The columns of each of a row's matches. Nothing if it has only one."""
    if not sheet.is_table:
        return []
    headers = sheet.headers[:MOST_SAMPLED_COLUMNS]
    stems = [re.sub(r"[\W_]|\d", "", header).casefold() for header in headers]
    if not any(headers):
        stems = [sheet.kind(at) for at in range(len(headers))]
    return next((runs for runs in _repeats(stems) if _hold_matches(sheet, runs)), [])


def _repeats(stems: list[str]) -> Iterator[list[range]]:
    """The runs of columns that repeat, with or without a blank column between them."""
    padded, start = [*stems, ""], 0
    while start < len(stems):
        found = []
        for width in range(1, _WIDEST_RUN + 1):
            run, stop = padded[start : start + width], start + width
            while any(run) and padded[stop : stop + width] == run:
                stop += width
            if stop > start + width:
                runs = (range(at, at + width) for at in range(start, stop, width))
                found.append([one[: width - (not run[-1])] for one in runs])
        # "Winner 1, winner 2" is a team, unless it is part of a longer run that repeats.
        longest = max(found, key=lambda runs: runs[-1].stop, default=[])
        if longest and longest[-1].stop <= len(stems):
            yield longest
        start = longest[-1].stop if longest else start + 1


def _hold_matches(sheet: Sheet, runs: list[range]) -> bool:
    run = set(runs[0])
    if layout := layout_if_any(_headers(sheet, runs), None):
        outcome = {at for role in OUTCOMES for at in layout.roles.get(role, [])}
        has_names = run & {*layout.named, *layout.roles.get("winner", [])}
        return bool(layout.pair and has_names and outcome <= run)
    return "".join(_LETTERS.get(sheet.kind(at), "") for at in runs[0]) in _MATCH_SHAPES


def _headers(sheet: Sheet, runs: list[range]) -> list[str]:
    """The first run's headers lose the numbers that count the runs. The other runs' are blank."""
    headers = list(sheet.headers)
    for first, second in zip(runs[0], runs[1], strict=True):
        ours, theirs = (_NUMBER.split(sheet.headers[at]) for at in (first, second))
        shared = (part for part in ours if part in theirs or not _NUMBER.fullmatch(part))
        headers[first] = "".join(shared).strip(" _.-#:")
    return headers[: runs[0].stop] + headers[runs[-1].stop :]


def stacked(sheet: Sheet) -> Sheet:
    """With a row for each match. The columns outside the runs belong to all of a row's matches."""
    if not (runs := runs_of_matches(sheet)):
        return sheet
    first, count = runs[0], len(sheet)
    kept = [*range(first.stop), *range(runs[-1].stop, len(sheet.headers))]
    cells = np.arange(len(runs) * count).reshape(len(runs), count)
    is_filled = [np.any([sheet.column(at).is_not_null() for at in run], axis=0) for run in runs]
    # Tables that share no column are read one after the other.
    is_by_row = any(sheet.headers[at] or sheet.first(at) for at in kept if at not in first)
    cells = cells.T[np.transpose(is_filled)] if is_by_row else cells[np.array(is_filled)]
    rows = sheet.take(cells % max(count, 1))

    @cache
    def column(index: int) -> pl.Series:
        if index not in first:
            return rows.column(kept[index])
        parts = [as_text(sheet.column(run[index - first.start])) for run in runs]
        return pl.concat(parts).gather(cells)

    return replace(rows, headers=_headers(sheet, runs), column=column)
