"""Finding a sheet's layout: as the caller says, and otherwise as the headers do."""

from collections.abc import Sequence
from contextlib import suppress

from formbook.reading.detection import blocks, is_league_table
from formbook.reading.finder import SIDE_BY_SIDE, Finder
from formbook.reading.layout import Layout
from formbook.reading.options import Columns
from formbook.reading.roles import NoLayoutError, checked_roles, given_roles
from formbook.reading.sheet import Sheet
from formbook.reading.surnames import as_whole_names, surname_columns


def find_layout(headers: Sequence[str], columns: Columns | None) -> Layout:
    given = given_roles(headers, columns or {})
    for first, (last, _) in surname_columns(tuple(headers)).items():
        # Both halves of a name make one player, and no team.
        given |= {
            role: [at for at in given[role] if at != last] for role in given if first in given[role]
        }
    whole = as_whole_names(headers)
    layout = Finder(whole, given, _other_tables(whole, given)).first_that_fits()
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
    return find_layout(sheet.headers, columns)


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
