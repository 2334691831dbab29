"""Who won a two-sided match. A named winner outranks a result, and a result outranks scores."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from math import nan

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import Names, fold
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text, per_value
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import as_option
from formbook.reading.columns.words import words_of
from formbook.reading.options import Options
from formbook.reading.rows.facts import status_words, switch
from formbook.reading.rows.sets import results_from_scores
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import Sides, marked_winners, results_from_winners
from formbook.reading.sheet import Sheet
from formbook.wording import did_you_mean

# Results with stand-ins, and what to say of one that is unreadable.
Evidence = tuple[Array, Callable[[int], str]]

# What a spreadsheet makes of 3-1.
_DATE = re.compile(
    r"(?i)\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{2,4}|\d\d?[-. ]+[a-zä]{3}|[a-z]{3}-\d\d?"
)
_RETIRED = r"(?i)\d.*\b(?:ret|retd|rtd|retired)\b"


def first_side_results(
    layout: Layout,
    sides: Sides,
    names: Names,
    options: Options,
    verdicts: Verdicts,
    both_named: Array,
) -> Array:
    """1, ½ or 0 on each row that gets no verdict."""
    sheet = verdicts.sheet
    if layout.pair == ("winner", "loser"):
        evidence = _beside_a_winner(verdicts, layout)
    else:
        evidence = _between_sides(verdicts, layout, sides, names, options)
    results, explain = next(evidence)
    if "status" in layout:
        # A fixture list may stand at 0-0. With another score, it was played after all.
        status = status_words(sheet, layout)
        off = np.isnan(per_value(status, _remark)) | (cells.switches(status) == 0)
        verdicts.skip(off & (results == 0.5), "not played")
    if results.min(initial=0) >= 0 and both_named.all() and "draw" not in layout:
        return results
    faults = [(results == cells.UNREADABLE, explain)]
    while (blank := np.isnan(results)).any() and (further := next(evidence, None)):
        decided = (results >= 0) & (further[0] >= 0)
        if layout.may_be_standings and (results != further[0])[decided].any():
            break
        results = np.where(blank, further[0], results)
        faults.append((blank & (results == cells.UNREADABLE), further[1]))
    if "draw" in layout:
        results = np.where(switch(verdicts, layout["draw"], "draw") == 1, 0.5, results)

    verdicts.skip(results == cells.FORFEIT, "a walkover is not rated")
    verdicts.skip(np.isnan(results), "not played")
    if not both_named.all():
        verdicts.skip(np.max([*sides[0], *sides[1]], axis=0) < 0, "no players")
        verdicts.reject(
            ~both_named, f"it has a result, but no name for one of {' and '.join(layout.pair)}"
        )
    for column in layout.roles.get("score", []) + layout.roles.get("result", []):
        if (unread := results == cells.UNREADABLE).any():
            retired = as_text(sheet.column(column)).str.contains(_RETIRED).fill_null(False)
            verdicts.skip(unread & retired.to_numpy(), "a retirement with no winner named")
    for rows, reason in faults:
        verdicts.reject(rows & (results == cells.UNREADABLE), reason)
    return results


def _beside_a_winner(verdicts: Verdicts, layout: Layout) -> Iterator[Evidence]:
    """A win, unless another column calls it a draw or a walkover, or says that it was off."""
    sheet = verdicts.sheet
    results = np.ones(len(sheet))
    scores = [sheet.column(column) for column in layout.roles.get("score", [])]
    scores = [column for column in scores if not column.dtype.is_numeric()]
    said = [sheet.column(layout["result"])] if "result" in layout else []
    for column in said:
        results[result_cells.results(column) == 0.5] = 0.5
    notes = [status_words(sheet, layout)] if "status" in layout else []
    for column in said + scores + notes:
        remarks = per_value(column, _remark)
        results = np.where(remarks == 0, results, remarks)
    if len(scores) == 1 and "draw" not in layout:
        level = (result_cells.leads_in_sets(scores[0]) == 0) & (results == 1)
        verdicts.remark(level, "A level score counts as a win for the side named as the winner")
    yield results, str


def _remark(text: str) -> float:
    """What a cell beside a winner makes of the match, or 0 if it changes nothing."""
    text = text.lower()
    if text in cells.CALLED_OFF:
        return nan
    if text in cells.DRAW_WORDS and len(text) > 1:
        return 0.5
    return cells.FORFEIT if cells.stand_in(text) == cells.FORFEIT else 0


def _between_sides(
    verdicts: Verdicts, layout: Layout, sides: Sides, names: Names, options: Options
) -> Iterator[Evidence]:
    sheet = verdicts.sheet
    if role := next((role for role in ("winner", "loser") if role in layout), None):
        named = results_from_winners(sheet, layout, layout[role], sides, names)
        yield named if role == "winner" else _turned(named), partial(_neither, sheet, layout, role)
    if "result" in layout:
        yield _results(sheet, layout, sides, names), lambda row: _no_such_result(sheet, layout, row)
    if won := marked_winners(sheet, layout):
        yield np.where(won[0] != won[1], won[0], nan), str
    if layout.scores or "score" in layout:
        results = results_from_scores(layout, verdicts, lower_wins=options.lower_wins)
        yield results, partial(_no_such_score, sheet, layout)
    if "status" in layout:
        yield np.where(per_value(status_words(sheet, layout), _remark) == 0.5, 0.5, nan), str


def _turned(results: Array) -> Array:
    """As the other side saw them."""
    return np.where(results >= 0, 1 - results, results)


def _results(sheet: Sheet, layout: Layout, sides: Sides, names: Names) -> Array:
    column = sheet.column(layout["result"])
    if column.dtype.is_numeric():
        results = result_cells.results(column)
    else:
        codes, values = sheet.distinct(layout["result"])
        if _are_ticks(sheet.headers[layout["result"]], values):
            blank = nan if layout.scores or "score" in layout else 0.0
            return np.where((fold(values) == "").to_numpy(), blank, 1.0).take(codes)
        results = result_cells.results(values).take(codes)
    if layout.away_first:
        results = _turned(results)
    if column.dtype.is_numeric() or not (results == cells.UNREADABLE).any():
        return results
    # It may name the winner. But a 2 could be points for a win, except in the pools' 1, X and 2.
    used = set(fold(as_text(column).drop_nulls().unique()))
    pools = "x" in used and "0" not in used
    named = results_from_winners(sheet, layout, layout["result"], sides, names, numbered=pools)
    unread = results == cells.UNREADABLE
    # A draw names nobody, so it leaves the other cells as they were read.
    names_winners = (unread & (named >= 0) & (named != 0.5)).any()
    return np.where(unread | (names_winners & (named >= 0)), named, results)


def _are_ticks(header: str, values: pl.Series) -> bool:
    """Under "won", an x is no draw."""
    if not {"won", "win"} & set(words_of(header)):
        return False
    marks = set(fold(values)) - {""}
    return bool(marks) and marks <= {"x", "✓", "✔", "✅"}


def _no_such_result(sheet: Sheet, layout: Layout, row: int) -> str:
    result = sheet.cell(row, layout["result"])
    option = as_option("winner", layout.roles["result"])
    advice = f". If it is the winning side's number, pass {option}"
    return (
        f'the result "{result}" is not one of 1, 0.5, 0, W, D, L, a score such as 3-1, '
        f"or a player's name{advice * (result == '2')}"
    ) + _if_a_date(sheet, row, [layout["result"]])


def _if_a_date(sheet: Sheet, row: int, columns: list[int]) -> str:
    if not any(_DATE.fullmatch(sheet.cell(row, column)) for column in columns):
        return ""
    return (
        ". A spreadsheet has made a date of it, and 3-1 can't be told from 1-3 any more. "
        "Format the column as text, and type it again"
    )


def _no_such_score(sheet: Sheet, layout: Layout, row: int) -> str:
    if layout.scores:
        columns = [column for pair in zip(*layout.scores, strict=True) for column in pair]
        return f"the scores {_quoted(sheet, row, columns)} are not a number for each side"
    columns = layout.roles["score"]
    cause = f"the score {_quoted(sheet, row, columns)} is not of the form 3-1"
    return cause + _if_a_date(sheet, row, columns)


def _neither(sheet: Sheet, layout: Layout, role: str, row: int) -> str:
    name, columns = sheet.cell(row, layout[role]), layout.named
    advice = did_you_mean(name, (sheet.cell(row, column) for column in columns))
    if name == "0" and role == "winner":
        advice = f" If 1 is a win and 0 a loss, pass {as_option('result', layout.roles[role])}."
    elif not advice and role == "winner" and layout.losers:
        # In a league of teams, each row may be a game between two of their members.
        pair = as_option(role, layout.roles[role]), as_option("loser", layout.losers)
        advice = f" To rate the winners and losers as they are named, pass {' '.join(pair)}."
    who = "neither player" if len(columns) == 2 else "none of the players"
    return f'the {role} "{name}" is {who} ({_quoted(sheet, row, columns)}).{advice}'


def _quoted(sheet: Sheet, row: int, columns: list[int]) -> str:
    return ", ".join(f'"{sheet.cell(row, column)}"' for column in columns)
