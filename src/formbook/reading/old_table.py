"""A club's published table, to be compared with ratings.

No result or rating comes of it, so it is read more freely than a table of opening ratings.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array
from formbook.names import tidy
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.header_row import first_header
from formbook.reading.columns.name_parts import as_whole_names, with_whole_names
from formbook.reading.columns.words import squashed
from formbook.reading.formats.sources import open_sheets
from formbook.reading.options import Options
from formbook.reading.sheet import Header, Rows, Sheet
from formbook.systems.parameters import check_number
from formbook.systems.rating import Rating

# For each column, the likeliest header comes first.
_PLAYER = ("player|name|playername", "team|member|user|username")
_RATING = (
    "rating|elo|mu|rtg",
    "(current|new|elo|fibs|glicko2?)(rating|elo)|rating(elo|fibs|glicko2?)|fibs|glicko2?|trueskill",
    "skill|points|pts|score",
)
_EXPERIENCE = ("experience|exp", "games|matches|played")
# Such as the ? of a provisional rating, or its ±.
_MARKS = r"(\d)\s*(?:[?*]+|[pP]\d*|\(.*\)|(?:±|\+/?-).*)\s*$"


def read_old_table(source: Any, encoding: str | None = None) -> dict[str, Rating]:
    """Each player's rating and any experience, by name. A row with no rating is passed over."""
    if isinstance(source, Mapping) and not _is_header(list(map(str, source))):
        return {str(name): _rating(name, value) for name, value in source.items()}
    ratings: dict[str, Rating] = {}
    for sheet in open_sheets(source, Options(encoding=encoding), _header):
        player, rating = _player_and_rating(sheet)
        names = tidy(as_text(with_whole_names(sheet, [player]).column(player)).fill_null(""))
        counted = _headed(sheet.headers, _EXPERIENCE)
        experience = np.zeros(len(sheet)) if counted is None else _figures(sheet, counted)
        figures, experience = _figures(sheet, rating), np.nan_to_num(experience)
        rows = np.flatnonzero(~np.isnan(figures) & (names != "").to_numpy())
        for row, name in zip(rows.tolist(), names.gather(rows).to_list(), strict=True):
            if name in ratings:
                raise InputError(f'{sheet.place(row)}: "{name}" is listed twice.')
            ratings[name] = _rating(name, figures[row], int(experience[row]))
    return ratings


def _rating(name: object, value: Any, experience: int = 0) -> Rating:
    if isinstance(value, Rating):
        return value
    return Rating(check_number(value, f'The rating of "{name}"'), 0.0, experience)


def _header(rows: Rows) -> Header:
    """A table whose first row has a number, and no known header, begins with a player."""
    if rows and not any(map(_is_header, rows)) and any(re.match(r"\s*\d", c) for c in rows[0]):
        return Header([""] * max(map(len, rows)), range(0))
    return first_header(rows, _is_header)


def _is_header(row: Sequence[str]) -> bool:
    return None not in (_headed(row, _PLAYER), _headed(row, _RATING))


def _headed(headers: Sequence[str], patterns: Sequence[str]) -> int | None:
    words = [squashed(header) for header in as_whole_names(headers)]
    found = (at for each in patterns for at, word in enumerate(words) if re.fullmatch(each, word))
    return next(found, None)


def _player_and_rating(sheet: Sheet) -> tuple[int, int]:
    """Where no header says which column is meant, only one may fit."""
    match _headed(sheet.headers, _PLAYER), _headed(sheet.headers, _RATING):
        case int(names), int(ratings):
            return names, ratings
    figures = [_figures(sheet, column) for column in range(len(sheet.headers))]
    texts = [at for at, each in enumerate(figures) if np.isnan(each).all()]
    numbers = [at for at, each in enumerate(figures) if at not in texts and not _is_rank(each)]
    player, rating = (
        fitting if (headed := _headed(sheet.headers, patterns)) is None else [headed]
        for patterns, fitting in ((_PLAYER, texts), (_RATING, numbers))
    )
    if len(player) != 1 or len(rating) != 1:
        known = f" Its columns are: {', '.join(sheet.headers)}." if any(sheet.headers) else ""
        raise InputError(
            f"{sheet.source}: an old table needs the columns player and rating.{known}"
        )
    return player[0], rating[0]


def _is_rank(figures: Array) -> bool:
    return bool(figures[0] == 1 and (np.diff(figures) >= 0).all() and figures[-1] <= len(figures))


def _figures(sheet: Sheet, column: int) -> Array:
    """A column's numbers, with NaN for whatever is not one."""
    values = sheet.column(column)
    if values.dtype == pl.String:
        values = values.str.replace(_MARKS, "$1")
    figures = cells.numbers(values, continental=sheet.continental)
    return np.where(figures > cells.FORFEIT, figures, np.nan)
