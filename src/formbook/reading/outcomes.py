"""Who won a two-sided match. A named winner outranks a result, and a result outranks scores."""

import re
from collections.abc import Callable, Iterator
from math import nan

import numpy as np

from formbook.errors import did_you_mean
from formbook.matches import Array
from formbook.names import Names, fold
from formbook.reading import cells, result_cells
from formbook.reading.facts import status_words, switch
from formbook.reading.layout import Layout
from formbook.reading.numbering import as_text, per_value
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet
from formbook.reading.verdicts import Verdicts
from formbook.reading.winners import Sides, results_from_winners

# Results with stand-ins, and what to say of one that is unreadable.
Evidence = tuple[Array, Callable[[int], str]]

_DECIDER = r"^\W*\d\d? *[-–:] *\d\d?\W*$"
# What a spreadsheet makes of 3-1.
_DATE = re.compile(
    r"(?i)\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{2,4}|\d\d?[-. ]+[a-zä]{3}|[a-z]{3}-\d\d?"
)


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
        evidence = _between_sides(sheet, layout, sides, names, options)
    results, explain = next(evidence)
    if len(layout.roles.get("score", [])) > 1 and "score" in layout.detected:
        _reject_missed_deciders(layout, results, verdicts)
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
        results = np.where(switch(verdicts, layout, "draw") == 1, 0.5, results)

    verdicts.skip(results == cells.FORFEIT, "a walkover is not rated")
    verdicts.skip(np.isnan(results), "not played")
    if not both_named.all():
        verdicts.skip(np.max([*sides[0], *sides[1]], axis=0) < 0, "no players")
        verdicts.reject(
            ~both_named, f"it has a result, but no name for one of {' and '.join(layout.pair)}"
        )
    for rows, reason in faults:
        verdicts.reject(rows & (results == cells.UNREADABLE), reason)
    return results


def _reject_missed_deciders(layout: Layout, results: Array, verdicts: Verdicts) -> None:
    """One set each is no draw if a column such as "tiebreak" holds a further score."""
    sheet, level = verdicts.sheet, results == 0.5
    if not level.any():
        return
    for column in sorted(set(range(len(sheet.headers))) - layout.used):
        sets = ",".join(str(index + 1) for index in [*layout.roles["score"], column])
        scored = as_text(sheet.column(column)).str.contains(_DECIDER).fill_null(False)
        verdicts.reject(
            level & scored.to_numpy(),
            f"the sets are level, and {sheet.title(column)} may hold one more. Name the sets, "
            f"with it or without: --column score={sets}",
        )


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
    sheet: Sheet, layout: Layout, sides: Sides, names: Names, options: Options
) -> Iterator[Evidence]:
    if "winner" in layout:
        column = layout["winner"]
        yield (
            results_from_winners(sheet, layout, column, sides, names),
            lambda row: _no_such_winner(sheet, layout, row),
        )
    if "result" in layout:
        yield _results(sheet, layout, sides, names), lambda row: _no_such_result(sheet, layout, row)
    sign = -1 if options.lower_wins else 1
    if layout.scores:
        leads = [_lead(sheet, *pair) for pair in zip(*layout.scores, strict=True)]
        columns = [column for pair in zip(*layout.scores, strict=True) for column in pair]
        yield (
            _from_leads(leads, sign),
            lambda row: f"the scores {_quoted(sheet, row, columns)} are not a number for each side",
        )
    elif "score" in layout:
        columns = layout.roles["score"]
        leads = [result_cells.leads_in_sets(sheet.column(column)) for column in columns]
        yield (
            _from_leads(leads, -sign if layout.away_first else sign),
            lambda row: (
                f"the score {_quoted(sheet, row, columns)} is not of the form 3-1"
                + _if_a_date(sheet, row, columns)
            ),
        )


def _results(sheet: Sheet, layout: Layout, sides: Sides, names: Names) -> Array:
    column = sheet.column(layout["result"])
    if column.dtype.is_numeric():
        results = result_cells.results(column)
    else:
        codes, values = sheet.distinct(layout["result"])
        results = result_cells.results(values).take(codes)
    if layout.away_first:
        results = np.where(results >= 0, 1 - results, results)
    if column.dtype.is_numeric() or not (results == cells.UNREADABLE).any():
        return results
    # It may name the winner. But a 2 could be points for a win, except in the pools' 1, X and 2.
    used = set(fold(as_text(column).drop_nulls().unique()))
    pools = "x" in used and "0" not in used
    named = results_from_winners(sheet, layout, layout["result"], sides, names, numbered=pools)
    names_winners = ((results == cells.UNREADABLE) & (named >= 0)).any()
    return np.where(named >= 0, named, results) if names_winners else results


def _no_such_result(sheet: Sheet, layout: Layout, row: int) -> str:
    result = sheet.cell(row, layout["result"])
    advice = f". If it is the winning side's number, pass --column winner={layout['result'] + 1}"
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


def _lead(sheet: Sheet, column_a: int, column_b: int) -> Array:
    a, b = (
        cells.scores(sheet.column(column), sheet.numbers(column)) for column in (column_a, column_b)
    )
    lead: Array = (a > b).astype(float) - (a < b)
    lowest = np.minimum(a, b)
    if not (lowest > cells.FORFEIT).all():
        lead[np.isnan(lowest)] = cells.UNREADABLE
        lead[np.isnan(a) & np.isnan(b)] = nan
        lead[lowest == cells.UNREADABLE] = cells.UNREADABLE
        lead[(a == cells.FORFEIT) | (b == cells.FORFEIT)] = cells.FORFEIT
    return lead


def _from_leads(leads: list[Array], sign: int) -> Array:
    """The side that took more sets wins. Blank sets were not needed."""
    worst = np.fmin.reduce(leads)
    total = leads[0] if len(leads) == 1 else np.nansum(np.clip(leads, -1e6, 1e6), axis=0)
    return np.where(worst > cells.FORFEIT, 0.5 + 0.5 * sign * np.sign(total), worst)


def _no_such_winner(sheet: Sheet, layout: Layout, row: int) -> str:
    winner, columns = (
        sheet.cell(row, layout["winner"]),
        [column for side in layout.sides for column in side],
    )
    near = did_you_mean(winner, (sheet.cell(row, column) for column in columns))
    if winner == "0":
        near = f" If 1 is a win and 0 a loss, pass --column result={layout['winner'] + 1}."
    who = "neither player" if len(columns) == 2 else "none of the players"
    return f'the winner "{winner}" is {who} ({_quoted(sheet, row, columns)}).{near}'


def _quoted(sheet: Sheet, row: int, columns: list[int]) -> str:
    return ", ".join(f'"{sheet.cell(row, column)}"' for column in columns)
