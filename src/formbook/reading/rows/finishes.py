"""How each player finished, in a sheet with a row for each player."""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import Names
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.columns.layout import Layout
from formbook.reading.options import Options
from formbook.reading.rows.outcomes import as_meant
from formbook.reading.rows.players import number_players
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import names_in


class Winners(NamedTuple):
    """Masks of rows, from a column that marks or names each match's winner."""

    won: Array
    names_another: Array
    says_anything: Array


def read_finishes(
    layout: Layout, options: Options, verdicts: Verdicts, players: Array, names: Names
) -> tuple[Array, Winners | None]:
    """Lower is better. Plain places outrank a marked winner, who is ahead of whom scores rank."""
    role, places = _figures(layout, options, verdicts)
    if "winner" not in layout or (role == "place" and "place" not in layout.doubtful):
        return places, None
    won, names_another, said = _winners(layout, options, verdicts, players, names)
    is_ranked = (places < cells.UNFINISHED) & bool(role)
    return np.where(won, cells.FIRST, places), Winners(won, names_another, said | is_ranked)


def _figures(layout: Layout, options: Options, verdicts: Verdicts) -> tuple[str, Array]:
    sheet = verdicts.sheet
    roles = [role for role in ("place", "result", "score") if role in layout]
    standings = partial(result_cells.standings, options.lower_wins, sheet.continental)
    for role in roles:
        column = layout[role]
        if role == roles[-1] and "winner" not in layout:
            break
        # A position may be on the pitch, and a rank of 0 is none.
        first = standings(pl.Series([sheet.first(column)]), role)[0]
        if first > (0 if role == "place" and role in layout.doubtful else cells.FORFEIT):
            break
        verdicts.notes.append(f"{sheet.title(column)} holds no {role}s, and is not used.")
    else:
        return "", np.zeros(len(sheet))
    places = standings(sheet.column(column), role)
    if role == "result":
        said = as_meant(sheet, [column], options)
        places = np.where(said >= 0, -said, places)
    if "winner" in layout and not (role == "place" and role not in layout.doubtful):
        # The winner is known all the same, and these only rank the others.
        is_ranked = (places > cells.FORFEIT) & ((places != 0) | (role != "place"))
        return role, np.where(is_ranked, places, cells.UNFINISHED)
    if not places.min(initial=0) > cells.FORFEIT:
        verdicts.skip(np.isnan(places), f"no {role}")
        verdicts.skip(places == cells.FORFEIT, "a walkover is not rated")
        reason = f'"{{cell}}" is not a {role}'
        verdicts.reject_cells(places == cells.UNREADABLE, column, reason, role)
    return role, places


def _winners(
    layout: Layout, options: Options, verdicts: Verdicts, players: Array, names: Names
) -> Winners:
    sheet = verdicts.sheet
    column = sheet.column(layout["winner"])
    marks = result_cells.marks(column)
    codes, values = sheet.distinct(layout["winner"])
    marks[(values.str.to_lowercase() == "draw").to_numpy()[codes]] = 0.5
    said = as_meant(sheet, [layout["winner"]], options)
    marks = np.where(said >= 0, said, marks)
    if not (marks == cells.UNREADABLE).any():
        return Winners(marks == 1, np.zeros(len(marks), bool), ~np.isnan(marks))
    bare, is_loss = names_in(values)
    spellings = (values, values.zip_with(is_loss, bare))
    won = np.any([names.joined(Names(one))[1][codes] == players for one in spellings], axis=0)
    if "team" in layout:
        (named, teams), _, _ = number_players([column, sheet.column(layout["team"])], exact=False)
        won |= (named == teams) & (teams >= 0)
    return Winners(won, ~won & ~np.isnan(marks) & (marks != 0.5), ~np.isnan(marks))
