"""Scores that stand in the players' cells, or period by period, as columns of their own."""

from dataclasses import replace

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.names import tidy
from formbook.reading.cells.numbering import as_text, number_values
from formbook.reading.cells.results import with_sets_added_up
from formbook.reading.cells.values import FORFEIT
from formbook.reading.columns.roles import SCORE_ROLES, SIDES, Columns, given_roles
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet

# As in "Ann 21", "Ann: 21" and "Ann (21)". The second group is what leads to the next name.
AFTER_A_NAME = r"(?: ?[:=(\[] ?| (?:- )?)(-?\d+(?:\.\d+)?)[)\]]? ?($|[,;|>]| (?:vs?\.?|[-–—x]) )"
# As in "Hull 2-1 York", "Hull 2-1 (0-0) York" and "Ann 6-3 6-4 Bob".
BETWEEN_NAMES = r" ((?:\d+ ?[-–:x] ?\d+[ ,]{0,2}){1,7}(?:\([^()]{1,20}\))?) "
_OF_PLAYERS = (*SIDES, "players", "ranking", "fixture")


def out_of_names(sheet: Sheet, options: Options) -> tuple[Sheet, Options]:
    """A column that is given for players and for a score holds both."""
    # A note may be given for a column that a fixture is still to be split into.
    given = given_roles(sheet.headers, {**options.roles, "note": None})
    named = {at for role in _OF_PLAYERS for at in given.get(role, [])}
    roles = [role for role in SCORE_ROLES if given.get(role) and named.issuperset(given[role])]
    if not roles:
        return sheet, options
    names, columns = {}, dict(options.roles)
    scores: dict[str, pl.Series] = {}
    for role in roles:
        start = len(sheet.headers) + len(scores) + 1
        # A ranking gives the places itself.
        columns[role] = [] if given.get("ranking") else [*range(start, start + len(given[role]))]
        for at in given[role]:
            text, title = as_text(sheet.column(at)), f"the figure in {sheet.title(at)}"
            names[at], scores[title] = _parted(text, is_fixture=at in given.get("fixture", []))
    return sheet.with_columns(scores).with_cells(names), replace(options, columns=columns)


def _parted(text: pl.Series, *, is_fixture: bool) -> tuple[pl.Series, pl.Series]:
    text = tidy(text)
    names = text.str.replace_all(AFTER_A_NAME, "$2")
    figures = text.str.extract_all(AFTER_A_NAME).list.eval(pl.element().str.extract(AFTER_A_NAME))
    if not is_fixture:
        return names, figures.list.join(";")
    between = text.str.extract(BETWEEN_NAMES)
    # Beside a score between them, a figure belongs to a name such as "Schalke 04".
    names = text.str.replace(BETWEEN_NAMES, " v ").zip_with(between.is_not_null(), names)
    return names, between.fill_null(figures.list.join("-"))


def added_up(sheet: Sheet, options: Options) -> tuple[Sheet, Options]:
    """With each side's total. A period that is blank, or has an x, was not played."""
    given = given_roles(sheet.headers, options.roles)
    periods = given["periods"]
    if given.get("player"):
        totals = {"score": _sum(sheet, periods)}
    elif any(sheet.kind(at) == "scores" for at in periods):
        (codes,), values = number_values([_as_written(sheet, periods)])
        sums = pl.Series(list(map(with_sets_added_up, values)), dtype=pl.String)
        totals = {"score": sums.gather(codes)}
    elif len(periods) % 2:
        raise InputError("The role periods takes an even number of columns, each side's in turn.")
    else:
        totals = {"score-a": _sum(sheet, periods[::2]), "score-b": _sum(sheet, periods[1::2])}
    positions = {role: [at] for at, role in enumerate(totals, len(sheet.headers) + 1)}
    added = {f"the sum for {role}": total for role, total in totals.items()}
    columns: Columns = {**options.roles, "periods": [], **positions}
    return sheet.with_columns(added), replace(options, columns=columns)


def _sum(sheet: Sheet, columns: list[int]) -> pl.Series:
    """Where a cell is no figure, the cells are left as they are, for an error to quote."""
    is_idle = [_played(sheet, at).is_null() for at in columns]
    figures = np.where(is_idle, np.nan, [*map(sheet.numbers, columns)])
    total = pl.Series(np.nansum(figures.clip(-1e300), axis=0)).cast(pl.String)
    return total.zip_with(pl.Series(np.fmin.reduce(figures) > FORFEIT), _as_written(sheet, columns))


def _as_written(sheet: Sheet, columns: list[int]) -> pl.Series:
    texts = [_played(sheet, at) for at in columns]
    return pl.select(pl.concat_str(texts, separator=" ", ignore_nulls=True)).to_series()


def _played(sheet: Sheet, column: int) -> pl.Series:
    return as_text(sheet.column(column)).replace(["x", "X"], None)
