"""Finding a sheet's layout: as the caller says, and otherwise as the headers do."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from formbook.reading.columns.detection import blocks, is_league_table
from formbook.reading.columns.headers import meaning_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.layouts import SIDE_BY_SIDE, Finder
from formbook.reading.columns.name_parts import as_whole_names, surname_columns
from formbook.reading.columns.roles import NoLayoutError, checked_roles, given_roles
from formbook.reading.columns.words import words_of
from formbook.reading.options import Columns
from formbook.reading.sheet import Sheet


def find_layout(
    headers: Sequence[str], columns: Columns | None, figures: Sequence[int] | None = None
) -> Layout:
    """`figures` are as `_figures_beside_names` finds them, once a sheet has been chosen.

    Only then is a layout allowed that a table of something else may fit too.
    """
    given = given_roles(headers, columns or {})
    for first, (last, _) in surname_columns(tuple(headers)).items():
        # Both halves of a name make one player, and no team.
        given |= {
            role: [at for at in given[role] if at != last] for role in given if first in given[role]
        }
    whole = as_whole_names(headers)
    ignored = _other_tables(whole, given)
    finder = Finder(whole, given, ignored.union(figures or ()))
    try:
        layout = finder.first_that_fits(last_resort=figures is not None)
    except NoLayoutError:
        if not figures:
            raise
        scored = [title + " score" * (at in figures) for at, title in enumerate(whole)]
        layout = Finder(scored, given, ignored).first_that_fits()
    for role in given:
        if given[role] and role not in layout:
            raise NoLayoutError(
                f"the column given for {role} has no use beside {layout.describe(headers)}."
            )
    return layout


def layout_of(sheet: Sheet, columns: Columns | None) -> Layout:
    """Beside tables may stand files that have no columns to name. Roles can be turned off there."""
    if not sheet.is_table:
        columns = {role: None for role, names in checked_roles(columns or {}).items() if not names}
    return _with_only_players(
        find_layout(sheet.headers, columns, _figures_beside_names(sheet)), sheet
    )


def _with_only_players(layout: Layout, sheet: Sheet) -> Layout:
    """Beside names, the figures under "home 1" or the yeses under "winner first" are no partner."""
    given = {at for role in layout.roles.keys() - layout.detected for at in layout.roles[role]}
    idle = set()
    for side in (side for side in layout.sides if len(side) > 1):
        others = {at for at in side if sheet.has_figures(at) or sheet.has_answers(at)}
        if any(map(sheet.has_names, set(side) - others)):
            idle |= others - given

    def without(columns: list[int]) -> list[int]:
        return [column for column in columns if column not in idle]

    roles = {role: without(columns) for role, columns in layout.roles.items()}
    return replace(layout, roles=roles, sides=list(map(without, layout.sides)))


def _figures_beside_names(sheet: Sheet) -> list[int]:
    """Numbers under "home" or "P1" are no players, beside names under "home team" or "player 1"."""
    sides = defaultdict(list)
    for column, meaning in enumerate(map(meaning_of, sheet.headers)):
        if meaning and meaning.role == "side" and meaning.side not in ("winner", "loser"):
            sides[meaning.side].append(column)
    return [
        column
        for columns in sides.values()
        for column in columns
        if len(columns) > 1
        and len(set(words_of(sheet.headers[column])) - {"p"}) == 1
        and sheet.has_figures(column)
        and any(sheet.has_names(at) and "name" not in words_of(sheet.headers[at]) for at in columns)
    ]


def layout_if_any(headers: Sequence[str], columns: Columns | None) -> Layout | None:
    try:
        return find_layout(headers, columns)
    except NoLayoutError:
        return None


def _other_tables(headers: Sequence[str], given: dict[str, list[int]]) -> set[int]:
    """The columns of a league table, or of more results, that stand beside the results."""
    runs, fitting = blocks(headers), []
    for run in runs if len(runs) > 1 else []:
        with suppress(NoLayoutError):
            Finder([headers[column] for column in run], {}, set()).first_that_fits()
            fitting.append(run)
    taken = {column for columns in given.values() for column in columns}
    ours = [run for run in fitting if taken.intersection(run)] or fitting
    if len(ours) > 1:
        raise NoLayoutError(SIDE_BY_SIDE)
    return {
        column
        for run in runs
        if ours
        and run not in ours
        and (run in fitting or is_league_table(headers[run[0] : run.stop]))
        for column in run
    }
