"""How each player finished, in a sheet with a row for each player."""

from typing import NamedTuple

import numpy as np

from formbook.matches import Array
from formbook.names import Names
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import number_values
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import as_option
from formbook.reading.options import Options
from formbook.reading.rows.players import number_players
from formbook.reading.rows.verdicts import Verdicts
from formbook.wording import either


class Winners(NamedTuple):
    """Masks of rows, from a column that marks or names each match's winner."""

    won: Array
    names_another: Array
    says_anything: Array


class Finishes(NamedTuple):
    # Lower is better.
    places: Array
    winners: Winners | None = None


def read_finishes(
    layout: Layout, options: Options, verdicts: Verdicts, players: Array, names: Names
) -> Finishes:
    """Places outrank all else. A marked winner is ahead of the rest, whom scores may rank."""
    role, places = _figures(layout, options, verdicts)
    if "winner" not in layout or role == "place":
        return Finishes(places)
    winners = _winners(layout, verdicts, players, names)
    if role:
        winners = winners._replace(says_anything=np.ones(len(places), bool))
    return Finishes(np.where(winners.won, cells.FIRST, places), winners)


def _figures(layout: Layout, options: Options, verdicts: Verdicts) -> tuple[str, Array]:
    sheet = verdicts.sheet
    roles = [role for role in ("place", "result", "score") if role in layout]
    for role in roles:
        column = layout[role]
        places = result_cells.standings(
            sheet.column(column), role, lower_wins=options.lower_wins, continental=sheet.continental
        )
        is_last_hope = role == roles[-1] and "winner" not in layout
        if is_last_hope or _means_it(role, places, layout):
            break
        verdicts.notes.append(f"{sheet.title(column)} holds no {role}s, and is not used.")
    else:
        return "", np.zeros(len(sheet))
    if not places.min(initial=0) > cells.FORFEIT:
        verdicts.skip(np.isnan(places), f"no {role}")
        verdicts.skip(places == cells.FORFEIT, "a walkover is not rated")
        others = either([as_option(other, [column]) for other in ("place", "score")])
        advice = f". For places or scores, pass {others}" if role == "result" else ""
        verdicts.reject(
            places == cells.UNREADABLE,
            lambda row: f'"{sheet.cell(row, column)}" is not a {role}{advice}',
        )
    return role, places


def _means_it(role: str, places: Array, layout: Layout) -> bool:
    """A position may be on the pitch, and a rank in the world. Among places, one is first."""
    if role != "place":
        return bool(2 * np.count_nonzero(places > cells.FORFEIT) > len(places))
    return role not in layout.doubtful or bool((places == 1).any())


def _winners(layout: Layout, verdicts: Verdicts, players: Array, names: Names) -> Winners:
    sheet = verdicts.sheet
    column = sheet.column(layout["winner"])
    marks = result_cells.marks(column)
    (codes,), values = number_values([column])
    marks[(values.str.to_lowercase() == "draw").to_numpy()[codes]] = 0.5
    if not (marks == cells.UNREADABLE).any():
        return Winners(marks == 1, np.zeros(len(marks), bool), ~np.isnan(marks))
    won = names.joined(Names(values))[1][codes] == players
    if "team" in layout:
        (named, teams), _, _ = number_players([column, sheet.column(layout["team"])], exact=False)
        won |= (named == teams) & (teams >= 0)
    return Winners(won, ~won & ~np.isnan(marks) & (marks != 0.5), ~np.isnan(marks))
