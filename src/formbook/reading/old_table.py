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
from formbook.reading.columns.header_row import first_header, headed
from formbook.reading.columns.name_parts import with_whole_names
from formbook.reading.formats.sources import open_sheets
from formbook.reading.options import Options
from formbook.reading.sheet import Header, Rows, Sheet, no_header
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
        counted = headed(sheet.headers, _EXPERIENCE)
        experience = np.zeros(len(sheet)) if counted is None else _figures(sheet, counted)
        figures, experience = _figures(sheet, rating), np.nan_to_num(experience)
        rows = np.flatnonzero(~np.isnan(figures) & (names != "").to_numpy())
        columns = (rows, names.to_numpy()[rows], figures[rows], experience[rows])
        for row, name, figure, played in zip(*(one.tolist() for one in columns), strict=True):
            try:
                if name in ratings:
                    raise InputError(f'"{name}" is listed twice.')
                ratings[name] = Rating(figure, 0.0, int(played))
            except InputError as error:
                raise InputError(f"{sheet.place(row)}: {error}") from None
    return ratings


def _rating(name: object, value: Any) -> Rating:
    if isinstance(value, Rating):
        return value
    return Rating(check_number(value, f'The rating of "{name}"'), 0.0)


def _header(rows: Rows) -> Header:
    """A table whose first row has a number, and no known header, begins with a player."""
    if rows and not any(map(_is_header, rows)) and any(re.match(r"\s*\d", c) for c in rows[0]):
        return no_header(rows)
    return first_header(rows, _is_header)


def _is_header(row: Sequence[str]) -> bool:
    return None not in (headed(row, _PLAYER), headed(row, _RATING))


def _player_and_rating(sheet: Sheet) -> tuple[int, int]:
    """Where no header says which column is meant, only one may fit."""
    match headed(sheet.headers, _PLAYER), headed(sheet.headers, _RATING):
        case int(names), int(ratings):
            return names, ratings
    figures = [_figures(sheet, column) for column in range(len(sheet.headers))]
    texts = [at for at, each in enumerate(figures) if np.isnan(each).all()]
    numbers = [at for at, each in enumerate(figures) if at not in texts and not _is_rank(each)]
    player, rating = (
        fitting if (at := headed(sheet.headers, patterns)) is None else [at]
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
