"""Rows that hold several matches, each in a run of columns like the one before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, groupby, islice, product

import numpy as np
import polars as pl

from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.choosing import layout_if_any
from formbook.reading.columns.contents import MOST_SAMPLED_COLUMNS, Contents
from formbook.reading.columns.roles import OUTCOMES
from formbook.reading.columns.words import words_of
from formbook.reading.sheet import Sheet

_NUMBER = re.compile(r"(?i)((?:\b(?:match|game|round|board|table|week|r)[\W_]*)?\d+)")
_WIDEST_RUN, _WIDEST_LABELLED_RUN = 20, 6
# The kinds of cells in a match: n is a name, s both scores, and f a figure.
_LETTERS = {"name": "n", "scores": "s", "number": "f"}
_MATCH_SHAPES = ("nns", "nsn", "nnff", "nffn")


def runs_of_matches(sheet: Sheet) -> list[range]:
    """The columns of each of a row's matches. Nothing if it has only one."""
    if not sheet.is_table:
        return []
    headers = sheet.headers[:MOST_SAMPLED_COLUMNS]
    is_headed = any(headers)
    repeats = _repeats(list(map(_letters, headers))) if is_headed else _of_like_cells(sheet)
    # Under unlike headers, only the same players show that a run is another match.
    unlike = chain(_labelled(headers), _of_like_cells(sheet)) if is_headed else ()
    found = chain(repeats, (runs for runs in unlike if _share_players(sheet, runs)))
    return next((runs for runs in found if _hold_matches(sheet, runs)), [])


def _of_like_cells(sheet: Sheet) -> Iterator[list[range]]:
    """Where the headers give no layout, the runs in which the kinds of cells repeat."""
    if not layout_if_any(sheet.headers, None):
        yield from _repeats([*map(sheet.kind, range(len(sheet.headers))[:MOST_SAMPLED_COLUMNS])])


def _letters(header: str) -> str:
    return re.sub(r"[\W_]|\d", "", header).casefold()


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


def _labelled(headers: Sequence[str]) -> Iterator[list[range]]:
    """The runs that are alike but for a label on each, such as "morning" or "court B"."""
    for start, width in product(range(len(headers)), range(2, _WIDEST_LABELLED_RUN + 1)):
        # A blank column may stand between them.
        step = width + (not any(headers[start + width : start + width + 1]))
        runs = (range(at, at + width) for at in range(start, len(headers) - width + 1, step))
        for bare, alike in islice(groupby(runs, partial(_without_label, headers)), 1):
            if all(bare) and len(found := list(alike)) > 1:
                yield found


def _without_label(headers: Sequence[str], run: range) -> list[str]:
    titles = [words_of(headers[at]) for at in run]
    label = set(titles[0]).intersection(*titles)
    return [" ".join(word for word in words if word not in label) for words in titles]


def _share_players(sheet: Sheet, runs: list[range]) -> bool:
    """The two sides' decks or partners stand in such runs too."""
    first, second = runs[0].start, runs[1].start
    if {sheet.kind(first), sheet.kind(second)} != {"name"} or _are_sides_of_one(sheet, runs):
        return False
    contents = Contents(sheet)
    named = [pair for pair in zip(*runs[:2], strict=True) if contents.kinds[pair[0]] == "name"]
    pool = {name for at, _ in named for name in contents.values[at]}
    rows = (zip(contents.cells[a], contents.cells[b], strict=True) for a, b in named)
    return any(one != other and other in pool for one, other in chain(*rows))


def _hold_matches(sheet: Sheet, runs: list[range]) -> bool:
    run = set(runs[0])
    if layout := layout_if_any(_headers(sheet, runs), None):
        outcome = set(layout.columns(*OUTCOMES))
        has_names = run & {*layout.named, *layout.columns("winner")}
        return bool(layout.pair and has_names and outcome <= run)
    shape = "".join(_LETTERS.get(sheet.kind(at), "") for at in runs[0])
    return shape in _MATCH_SHAPES and not _are_sides_of_one(sheet, runs)


def _are_sides_of_one(sheet: Sheet, runs: list[range]) -> bool:
    """The headers give one match, with a player at the start of each run."""
    layout = layout_if_any(sheet.headers, None)
    return layout is not None and {runs[0].start, runs[1].start} <= {*layout.named}


def _headers(sheet: Sheet, runs: list[range]) -> list[str]:
    """The first run's headers lose what tells the runs apart. The other runs' are left out."""
    headers = list(sheet.headers)
    for first, second in zip(runs[0], runs[1], strict=True):
        ours, theirs = (_NUMBER.split(sheet.headers[at]) for at in (first, second))
        shared = (part for part in ours if part in theirs or not _NUMBER.fullmatch(part))
        headers[first] = "".join(shared).strip(" _.-#:")
    ours, theirs = ([_letters(sheet.headers[at]) for at in run] for run in runs[:2])
    if ours != theirs:
        headers[runs[0].start : runs[0].stop] = _without_label(sheet.headers, runs[0])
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
