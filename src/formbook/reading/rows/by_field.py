"""How each side finished, where a row holds a whole field."""

from functools import partial, reduce
from itertools import cycle

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import Names
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.lists import listed
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import NoLayoutError
from formbook.reading.options import Options
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import Sides, marked_winners, named_players
from formbook.reading.sheet import Sheet
from formbook.wording import did_you_mean


def field_places(
    layout: Layout, sides: Sides, names: Names, options: Options, verdicts: Verdicts
) -> tuple[list[Array], list[Array] | None]:
    """Each side's places, and whether a winner column names it. Places outrank that."""
    count = len(verdicts.sheet)
    if "ranking" in layout:
        return [np.full(count, float(place)) for place in range(len(sides))], None
    role = "place" if "place" in layout else "score"
    present = [reduce(np.maximum, side) >= 0 for side in sides]
    places = [np.zeros(count) for _ in sides]
    unplayed = np.ones(count, bool)
    if role in layout:
        places = _figures(layout, role, len(sides), options, verdicts)
        unplayed = np.logical_and.reduce(np.isnan(places))
    marked = marked_winners(verdicts.sheet, layout)
    if ("winner" not in layout and not marked) or role == "place":
        verdicts.skip(unplayed, "not played")
        _reject_missing(layout, role, places, present, verdicts)
        return places, None
    if "winner" in layout:
        won, said = _winners(layout, sides, names, verdicts)
    else:
        won, said = marked, np.logical_or.reduce(marked)
    verdicts.skip(unplayed & ~said, "not played")
    if role in layout:
        _reject_missing(layout, role, places, [there & ~unplayed for there in present], verdicts)
    return [
        np.where(first, cells.FIRST, np.where(unplayed, 0, place))
        for first, place in zip(won, places, strict=True)
    ], won


def _figures(
    layout: Layout, role: str, sides: int, options: Options, verdicts: Verdicts
) -> list[Array]:
    sheet = verdicts.sheet
    columns = [sheet.column(column) for column in layout.roles[role]]
    if len(columns) == 1:
        cell = columns[0]
        is_pair = sheet.kind(layout[role]) == "scores" and cell.dtype == pl.String
        columns = listed(cell.str.replace_all(r"(\d) ?[-–:] ?", "$1;") if is_pair else cell)
        if len(columns) != sides:
            raise NoLayoutError(f"{sheet.title(layout[role])} doesn't list a {role} for each side.")
    standings = partial(result_cells.standings, options.lower_wins, sheet.continental)
    return [standings(column, role) for column in columns]


def _reject_missing(
    layout: Layout, role: str, places: list[Array], present: list[Array], verdicts: Verdicts
) -> None:
    reason = '{title} holds "{cell}", which is not a ' + role
    for column, place, there in zip(cycle(layout.roles[role]), places, present):
        verdicts.reject_cells(there & ~(place > cells.FORFEIT), column, reason, role)


def _winners(
    layout: Layout, sides: Sides, names: Names, verdicts: Verdicts
) -> tuple[list[Array], Array]:
    """For each side, the rows that name it; and the rows that name anyone, or call a draw."""
    sheet = verdicts.sheet
    won = [np.zeros(len(sheet), bool) for _ in sides]
    said = np.zeros(len(sheet), bool)

    def cause(column: int, row: int) -> str:
        winner = sheet.cell(row, column)
        playing = [names.shown[int(seat[row])] for side in sides for seat in side if seat[row] >= 0]
        near = did_you_mean(winner, playing)
        return f'the winner "{winner}" is none of the players ({", ".join(playing)}).{near}'

    for column in layout.roles["winner"]:
        meant = cells.per_word(sheet.column(column), cells.winner_word)
        strangers = np.zeros(len(sheet), bool)
        for winners in named_players(_by_name(sheet, layout, column, names), names):
            hits = [reduce(np.logical_or, (seat == winners for seat in side)) for side in sides]
            hits = [hit & (winners >= 0) for hit in hits]
            won = [before | hit for before, hit in zip(won, hits, strict=True)]
            strangers |= (winners >= 0) & ~np.logical_or.reduce(hits)
        verdicts.skip(strangers & (meant == cells.FORFEIT), "a walkover is not rated")
        verdicts.reject(strangers & (meant == cells.UNREADABLE), partial(cause, column), "winner")
        said |= ~np.isnan(meant)
    return won, said


def _by_name(sheet: Sheet, layout: Layout, column: int, names: Names) -> pl.Series:
    """A winner may be given by the header over their name, such as "p2"."""
    winners = sheet.column(column)
    for at in layout.named if winners.dtype == pl.String and not layout.names_in_header else ():
        if sheet.headers[at] and names.number_of(sheet.headers[at]) is None:
            is_header = (winners == sheet.headers[at]).fill_null(False)
            winners = as_text(sheet.column(at)).zip_with(is_header, winners)
    return winners
