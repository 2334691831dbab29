"""Finding a sheet's layout: as the caller says, and otherwise as the headers do."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import polars as pl

from formbook.reading.cells import values as cells
from formbook.reading.columns.detection import blocks, is_league_table
from formbook.reading.columns.headers import is_a_stamp, meaning_of, role_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.layouts import Finder
from formbook.reading.columns.name_parts import as_whole_names, surname_columns
from formbook.reading.columns.roles import NoLayoutError, checked_roles, given_roles
from formbook.reading.columns.words import words_of
from formbook.reading.options import Columns
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases

SIDE_BY_SIDE = (
    "there are tables of results side by side. Put one below the other, or name one's columns."
)
_OUR_HEADERS = {"match", "date", "a", "b", "result", "score_a", "score_b", "sets", "note", "rated"}
_OUR_HEADERS |= {"player", "team", "place", "score", "length", "club", "context", "neutral"}
_DAY_WORDS = set(phrases("headers", "days"))


def find_layout(
    headers: Sequence[str], columns: Columns | None, figures: Sequence[int] | None = None
) -> Layout:
    """`figures` are as `figures_beside_names` finds them, once a sheet has been chosen.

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
    """Headers decide, with the first cell under each. So more rows never change a layout."""
    if not sheet.is_table:
        # Beside tables may stand files that have no columns to name. Roles can be turned off there.
        columns = {role: None for role, names in checked_roles(columns or {}).items() if not names}
    headers = _with_won_and_lost(sheet, _without_copies(sheet, columns))
    layout = find_layout(headers, columns, figures_beside_names(sheet))
    layout = _with_race_results(_with_only_players(layout, sheet), sheet)
    if layout.sides and sheet.is_table and "date" not in checked_roles(columns or {}):
        layout = _with_day_of_play(layout, sheet)
    layout = layout.without(
        *(role for role in layout.detected & layout.roles.keys() if _is_misled(sheet, layout, role))
    )
    tallies = [side[0] for side in layout.scores if "wins" in sheet.words(side[0]) and len(sheet)]
    if sorted(sheet.cell(0, at) for at in tallies) == ["", "1"]:
        # Where the loser's cell is blank, the 1 is a mark and no score.
        layout = replace(layout, marks=tallies)
    is_flag = "winner" in layout.detected and sheet.kind(layout["winner"]) == "answer"
    if is_flag and layout.has_opponents(sheet.headers) and "result" not in layout:
        # A yes can only be said of the player whose row it is.
        roles = layout.without("winner").roles | {"result": layout.roles["winner"]}
        layout = replace(layout, roles=roles, detected=layout.detected ^ {"winner", "result"})
    if "status" in layout.detected and words_of(sheet.headers[layout["status"]]) == ("notes",):
        layout = replace(layout, roles={"note": layout.roles["status"]} | layout.roles)
    return replace(layout.without("status"), is_ours=True) if _is_ours(sheet) else layout


def _without_copies(sheet: Sheet, columns: Columns | None) -> Sequence[str]:
    """The headers, but for scores that stand twice. As further sets they would change no winner."""
    meanings = list(map(meaning_of, sheet.headers))
    again = {
        at: meanings.index(one)
        for at, one in enumerate(meanings)
        if one and one.role in ("score", "side-score", "result") and one in meanings[:at]
        # Two numbers under "score" are one for each side.
        if one.side or sheet.kind(at) == "scores"
    }
    given = {at for named in given_roles(sheet.headers, columns or {}).values() for at in named}
    if given & again.keys() or not all(
        sheet.column(at).equals(sheet.column(again[at])) for at in again
    ):
        return sheet.headers
    return ["copy" if at in again else title for at, title in enumerate(sheet.headers)]


def _with_won_and_lost(sheet: Sheet, headers: Sequence[str]) -> Sequence[str]:
    """Over names, "won" and "lost" head the winner and the loser. Over figures, a record."""
    said = list(map(words_of, headers))
    if (
        ("won",) not in said
        or ("lost",) not in said
        or {"side", "player"} & {*map(role_of, headers)}
    ):
        return headers
    sides = {said.index(("won",)): "winner", said.index(("lost",)): "loser"}
    are_names = all(
        sheet.kind(at) == "name" and not cells.is_result(sheet.first(at)) for at in sides
    )
    return [sides.get(at, title) for at, title in enumerate(headers)] if are_names else headers


def _is_ours(sheet: Sheet) -> bool:
    """As `convert` and the site's export write their tables."""
    headers = list(sheet.headers)
    if not _OUR_HEADERS.issuperset(headers):
        return False
    if {"a", "b", "result"} <= set(headers) and len(sheet):
        return sheet.cell(0, headers.index("result")) in ("1.0", "0.5", "0.0")
    return {"match", "player", "team", "place"} <= set(headers) and "note" in headers


def _is_misled(sheet: Sheet, layout: Layout, role: str) -> bool:
    """The column for an optional role holds something else than its header suggests."""
    at = layout[role]
    if role == "draw":
        # It may hold a tournament's event or the odds, or number a cup's ties before the players.
        first = sheet.first(at)
        numbers_ties = first == "1" and sheet.words(at) == {"tie"} and at < min(layout.named)
        return numbers_ties or bool(cells.switches(pl.Series([first]))[0] < 0)
    if role == "tiebreak":
        return sheet.kind(at) in ("name", "answer")
    is_chess = "white" in sheet.words(layout.named[0])
    if role == "length":
        # A game of chess is so many moves long.
        return is_chess and "game" in sheet.words(at)
    return role == "variant" and not is_chess


def _with_only_players(layout: Layout, sheet: Sheet) -> Layout:
    """Beside names, the figures under "home 1" or the yeses under "winner first" are no partner."""
    idle = set()
    for side in (side for side in layout.sides if len(side) > 1):
        kinds = {at: sheet.kind(at) for at in side}
        if "name" in kinds.values():
            idle |= {at for at in side if kinds[at] in ("number", "answer")} - layout.given

    def without(columns: list[int]) -> list[int]:
        return [column for column in columns if column not in idle]

    roles = {role: without(columns) for role, columns in layout.roles.items()}
    return replace(layout, roles=roles, sides=list(map(without, layout.sides)))


def _with_day_of_play(layout: Layout, sheet: Sheet) -> Layout:
    """A header such as "Night" or "When did you play?" is the date's, if dates stand under it."""
    if "date" in layout and not is_a_stamp(sheet.headers[layout["date"]]):
        return layout
    taken = layout.without(*layout.detected & {"status"}).used
    for at in range(len(sheet.headers)):
        words = sheet.words(at)
        if words and words <= _DAY_WORDS and at not in taken and sheet.kind(at) == "date":
            others = layout.without("status") if layout.columns("status") == [at] else layout
            roles, doubtful = others.roles | {"date": [at]}, layout.doubtful | {"date"}
            return replace(others, roles=roles, doubtful=doubtful)
    return layout


def _with_race_results(layout: Layout, sheet: Sheet) -> Layout:
    """With a row for each runner, "Result" may hold a time or a place."""
    if layout.sides or "result" not in layout.detected or "place" in layout:
        return layout
    column, others = layout.roles["result"], layout.without("result", "score").roles
    first, second = (*sheet.column(column[0]).head(2).cast(pl.String).fill_null(""), "", "")[:2]
    if cells.ORDINAL.fullmatch(first):
        return replace(layout, roles=others | {"place": column})
    # Where one side has 21:19, the other has 19:21.
    if cells.TIME.fullmatch(first) and first.split(":") != second.split(":")[::-1]:
        return replace(layout, roles=others | {"score": column}, lower_wins=True)
    return layout


def figures_beside_names(sheet: Sheet) -> list[int]:
    """Numbers under "home" or "P1" are no players, beside names under "home team" or "player 1"."""
    sides = defaultdict(list)
    for column, meaning in enumerate(map(meaning_of, sheet.headers)):
        if meaning and meaning.role == "side" and meaning.side not in ("winner", "loser"):
            sides[meaning.side].append(column)
    if all(len(columns) == 1 for columns in sides.values()):
        return []
    kinds = {at: sheet.kind(at) for columns in sides.values() for at in columns}
    bare = [at for at in kinds if len(sheet.words(at) - {"p", "t"}) == 1]
    return [at for at in bare if kinds[at] == "number" and "name" in kinds.values()]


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
    tables = [run for run in runs if run in fitting or is_league_table(headers[run[0] : run.stop])]
    return {column for run in tables if ours and run not in ours for column in run}
