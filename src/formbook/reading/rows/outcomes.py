"""Who won a two-sided match. A named winner outranks a result, and a result outranks scores."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from math import nan

import numpy as np

from formbook.matches import Array
from formbook.names import Names, fold
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text, per_value
from formbook.reading.columns.layout import Layout
from formbook.reading.options import Options, code_of
from formbook.reading.rows.facts import status_words, switch
from formbook.reading.rows.grounds import AWAY, grounds_in
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.weighting import with_fractions
from formbook.reading.rows.winners import Sides, marked_winners, results_from_winners, turned
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases
from formbook.wording import did_you_mean

# A role, its results with stand-ins, and what to say of one that is unreadable.
Evidence = tuple[str, Array, Callable[[int], str]]

SKIP = -1.0
_MEANT = {"win": 1.0, "draw": 0.5, "loss": 0.0, "skip": SKIP, "keep": nan}
# What a spreadsheet makes of 3-1.
_DATE = re.compile(
    r"(?i)\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{2,4}|\d\d?[-. ]+[a-zä]{3}|[a-z]{3}-\d\d?"
)
_RETIRED = r"(?i)\d.*\b(?:ret|retd|rtd|retired)\b"
CHESS = re.compile(r"(0|1|½|1/2) ?[-–:] ?(0|1|½|1/2)")
_TICKS = ("x", "✓", "✔", "✅")


def as_meant(sheet: Sheet, columns: list[int], options: Options) -> Array:
    """What the caller says that each row's code in these columns means: a result, SKIP or NaN."""
    meant = {code: _MEANT[outcome] for code, outcome in options.codes.items() if code}
    said = np.full(len(sheet), nan)
    for column in columns if meant else ():
        own = per_value(sheet.column(column), lambda text: meant.get(code_of(text), nan))
        said = np.where(np.isnan(said) | (own == SKIP), own, said)
    return said


def coded_columns(layout: Layout) -> list[int]:
    """Those to whose cells `means` applies."""
    roles = {"winner", "loser", "result", "score", "status", "variant"} - set(layout.pair)
    return layout.columns(*(role for role in layout.roles if role in roles))


def first_side_results(
    layout: Layout,
    sides: Sides,
    names: Names,
    options: Options,
    verdicts: Verdicts,
    both_named: Array,
) -> tuple[Array, dict[str, Array]]:
    """1, ½ or 0 on each row that gets no verdict. Then, by role, what the stating columns say."""
    sheet = verdicts.sheet
    if layout.winner_first:
        evidence = _beside_a_winner(verdicts, layout)
    else:
        evidence = _between_sides(verdicts, layout, sides, names, options)
    role, results, explain = next(evidence)
    consulted = [(role, results, explain)]
    while np.isnan(results.min(initial=0)) and (further := next(evidence, None)):
        blank = np.isnan(results)
        consulted.append((further[0], np.where(blank, further[1], nan), further[2]))
        results = np.where(blank, further[1], results)
    stated = {role: said for role, said, _ in consulted if role in ("winner", "loser", "result")}
    if "status" in layout:
        # A fixture list may stand at 0-0. With another score, it was played after all.
        status = status_words(sheet, layout)
        off = np.isnan(per_value(status, _remark)) | (cells.switches(status) == 0)
        verdicts.skip(off & (results == 0.5), "not played")
    if options.means:
        results = _with_codes(results, layout, options, verdicts)
    if "draw" in layout:
        results = np.where(switch(verdicts, layout["draw"], "draw") == 1, 0.5, results)
    if not (results.min(initial=0) >= 0 and both_named.all()):
        verdicts.skip(results == cells.FORFEIT, "a walkover is not rated")
        verdicts.skip(np.isnan(results), "not played")
        verdicts.skip(np.max([*sides[0], *sides[1]], axis=0) < 0, "no players")
        for side, columns in zip(sides, layout.sides, strict=False):
            nameless = f"it has no name under {sheet.title(columns[0])}"
            verdicts.reject(np.max(side, axis=0) < 0, nameless)
        _reject_unreadable(results == cells.UNREADABLE, consulted, layout, verdicts)
    return results, stated


def _with_codes(results: Array, layout: Layout, options: Options, verdicts: Verdicts) -> Array:
    sheet, codes = verdicts.sheet, options.codes
    said = as_meant(sheet, coded_columns(layout), options)
    for code, outcome in codes.items() if layout.scores else ():
        a, b = (sheet.numbers(side[0]) for side in layout.scores)
        # A pair of scores in two columns is the code that one cell would hold.
        if pair := re.fullmatch(r"(\d+)-(\d+)", code):
            is_open = (results == 0.5) | (outcome == "skip" and pair[1] != pair[2])
            said[(a == float(pair[1])) & (b == float(pair[2])) & is_open] = _MEANT[outcome]
        elif (code, outcome) == ("-1", "skip"):
            said[(a == -1) | (b == -1)] = SKIP
    if "" in codes:
        said[np.isnan(said) & np.isnan(results)] = _MEANT[codes[""]]
    return np.where(np.isnan(said), results, np.where(said == SKIP, nan, said))


def _reject_unreadable(
    unread: Array, consulted: list[Evidence], layout: Layout, verdicts: Verdicts
) -> None:
    if not unread.any():
        return
    for column in layout.columns("score", "result"):
        retired = as_text(verdicts.sheet.column(column)).str.contains(_RETIRED).fill_null(False)
        verdicts.skip(unread & retired.to_numpy(), "a retirement with no winner named")
    for role, said, reason in consulted:
        verdicts.reject(unread & (said == cells.UNREADABLE), reason, role)


def _beside_a_winner(verdicts: Verdicts, layout: Layout) -> Iterator[Evidence]:
    """A win, unless another column calls it a draw or a walkover, or says that it was off."""
    sheet = verdicts.sheet
    results = np.ones(len(sheet))
    scores = [
        one for one in map(sheet.column, layout.columns("score")) if not one.dtype.is_numeric()
    ]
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
    yield "winner", results, str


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
        named = results_from_winners(sheet, layout, layout[role], sides, names, numbered=True)
        explain = partial(_neither, sheet, layout, role)
        yield role, named if role == "winner" else turned(named), explain
    scores = partial(results_from_scores, layout, verdicts, lower_wins=options.lower_wins)
    if "result" in layout:
        results = _for_black(_results(sheet, layout, sides, names), sheet, layout, "result")
        if options.owner and not layout.has_opponents(sheet.headers):
            owner = names.number_of(options.owner)
            is_first, is_second = (np.any([seat == owner for seat in side], 0) for side in sides)
            is_theirs = is_first if layout.away_first else is_second
            is_theirs &= is_worded(sheet, layout["result"])
            results = np.where(is_theirs, turned(results), results)
        if options.weighted:
            results = with_fractions(results, layout, sheet)
        said = results[~np.isnan(results)] if layout.scores else results[:0]
        if len(said) and said[0] == cells.UNREADABLE and not layout.may_be_standings:
            # It says how each match ended, and leaves who won to the scores.
            is_left = (results == cells.UNREADABLE) & (abs(scores() - 0.5) == 0.5)
            results = np.where(is_left, nan, results)
        yield "result", results, partial(_no_such_result, sheet, layout)
    if won := marked_winners(sheet, layout):
        yield "", np.where(won[0] != won[1], won[0], nan), str
    if {"score", "score-a", "margin"} & layout.roles.keys() and not layout.may_be_standings:
        results = _for_black(scores(), sheet, layout, "score")
        if "tiebreak" in layout and sheet.kind(at := layout["tiebreak"]) == "name":
            named = results_from_winners(sheet, layout, at, sides, names)
            results = np.where((results == 0.5) & (named >= 0), named, results)
        yield "score", results, partial(_no_such_score, sheet, layout)
    if "status" in layout:
        status = status_words(sheet, layout).str.to_lowercase()
        timed_out = status.is_in(phrases("cells", "drawn-without-a-winner")).fill_null(False)
        is_drawn = (per_value(status, _remark) == 0.5) | timed_out.to_numpy()
        yield "", np.where(is_drawn, 0.5, nan), str


def _for_black(results: Array, sheet: Sheet, layout: Layout, role: str) -> Array:
    """A chess result is White's, also in a log that gives the first side's colour in a column."""
    colours = grounds_in(sheet, ["colour"]) if layout.pair[0] == "a" and role in layout else None
    if colours is None:
        return results
    is_chess = per_value(sheet.column(layout[role]), lambda text: bool(CHESS.fullmatch(text)), bool)
    return np.where(is_chess & (colours == AWAY), turned(results), results)


def is_worded(sheet: Sheet, column: int) -> Array:
    """The rows with a word such as "won" or "L", which doesn't say whose result it is."""
    codes, values = sheet.distinct(column)
    return np.array([text.isalpha() and cells.is_result(text) for text in fold(values)])[codes]


def _results(sheet: Sheet, layout: Layout, sides: Sides, names: Names) -> Array:
    at = layout["result"]
    if sheet.column(at).dtype.is_numeric():
        results = result_cells.results(sheet.column(at))
        return turned(results) if layout.away_first else results
    codes, values = sheet.distinct(at)
    said = fold(values)
    if {"won", "win"} & sheet.words(at) and said.is_in(["", *_TICKS]).all():
        # Under "won", an x is no draw.
        blank = nan if layout.scores or "score" in layout else 0.0
        return np.where((said == "").to_numpy(), blank, 1.0).take(codes)
    read = result_cells.results(values)
    results = (turned(read) if layout.away_first else read).take(codes)
    is_player = names.keys_of(values).is_in(names.keys.implode()) & said.str.contains(r"\p{L}{2}")
    if not (read == cells.UNREADABLE).any() and not is_player.any():
        return results
    # It may name the winner. But a 2 could be points for a win, except in the pools' 1, X and 2.
    pools = "x" in said and "0" not in said
    named = results_from_winners(sheet, layout, at, sides, names, numbered=pools)
    is_name = (is_player | (said.is_in(["1", "w"]) & pools)).to_numpy()[codes]
    return np.where((results == cells.UNREADABLE) | (is_name & (named >= 0)), named, results)


def results_from_scores(layout: Layout, verdicts: Verdicts, *, lower_wins: bool) -> Array:
    """1, ½ or 0 for the first side, with stand-ins. The side that took more sets wins."""
    sheet, sign = verdicts.sheet, -1 if lower_wins else 1
    from_the_left = -sign if layout.away_first else sign
    if layout.scores:
        leads = [lead_under(sheet, list(pair)) for pair in zip(*layout.scores, strict=True)]
    elif "margin" in layout:
        leads = [sheet.numbers(layout["margin"])]
    else:
        leads, sign = [lead_under(sheet, [at]) for at in layout.roles["score"]], from_the_left
    results = _from_leads(leads, sign)
    if "tiebreak" in layout:
        # Only between level sets, since elsewhere it may be the tie-break within a set.
        decider = lead_under(sheet, layout.roles["tiebreak"])
        decided = (results == 0.5) & (decider > cells.FORFEIT)
        what = "sets" if len(leads) > 1 else "scores"
        verdicts.remark(decided, f"Where the {what} are level, the tie-break decides")
        results = np.where(decided, _from_leads([decider], from_the_left), results)
    return results


def lead_under(sheet: Sheet, columns: list[int]) -> Array:
    """The first side's lead in sets, with stand-ins, from both scores in one column or in two."""
    if len(columns) == 1:
        return result_cells.leads_in_sets(sheet.column(columns[0]))
    a, b = (cells.scores(sheet.column(column), sheet.numbers(column)) for column in columns[:2])
    lead: Array = (a > b).astype(float) - (a < b)
    lowest = np.minimum(a, b)
    if not lowest.min(initial=0) >= 0:
        lead[np.isnan(lowest)] = cells.UNREADABLE
        # Some programs write -1 for each side until a fixture is played.
        lead[(np.isnan(a) & np.isnan(b)) | ((a == -1) & (b == -1))] = nan
        lead[lowest == cells.UNREADABLE] = cells.UNREADABLE
        lead[(a == cells.FORFEIT) | (b == cells.FORFEIT)] = cells.FORFEIT
    return lead


def _from_leads(leads: list[Array], sign: int) -> Array:
    """Blank sets were not needed."""
    worst = np.fmin.reduce(leads)
    total = leads[0] if len(leads) == 1 else np.nansum(np.clip(leads, -1e6, 1e6), axis=0)
    return np.where(worst > cells.FORFEIT, 0.5 + 0.5 * sign * np.sign(total), worst)


def _no_such_result(sheet: Sheet, layout: Layout, row: int) -> str:
    if 0 < cells.number(cell := sheet.cell(row, layout["result"]), "") < 1:
        return f'the result "{cell}" is not one of 1, 0.5 and 0. Only smooth takes a share of a win'
    return (
        f'the result "{sheet.cell(row, layout["result"])}" is not one of 1, 0.5, 0, W, D, L, '
        f"a score such as 3-1, or a player's name{_if_a_date(sheet, row, [layout['result']])}"
    )


def _no_such_score(sheet: Sheet, layout: Layout, row: int) -> str:
    if layout.scores:
        columns = [column for pair in zip(*layout.scores, strict=True) for column in pair]
        return f"the scores {_quoted(sheet, row, columns)} are not a number for each side"
    if "margin" in layout:
        return f"the margin {_quoted(sheet, row, layout.roles['margin'])} is not a number"
    columns = layout.roles["score"]
    cause = f"the score {_quoted(sheet, row, columns)} is not of the form 3-1"
    return cause + _if_a_date(sheet, row, columns)


def _if_a_date(sheet: Sheet, row: int, columns: list[int]) -> str:
    return any(_DATE.fullmatch(sheet.cell(row, column)) for column in columns) * (
        ". A spreadsheet has made a date of it, and 3-1 can't be told from 1-3 any more. "
        "Format the column as text, and type it again"
    )


def _neither(sheet: Sheet, layout: Layout, role: str, row: int) -> str:
    name, columns = sheet.cell(row, layout[role]), layout.named
    advice = did_you_mean(name, (sheet.cell(row, column) for column in columns))
    who = "neither player" if len(columns) == 2 else "none of the players"
    return f'the {role} "{name}" is {who} ({_quoted(sheet, row, columns)}).{advice}'


def _quoted(sheet: Sheet, row: int, columns: list[int]) -> str:
    return ", ".join(f'"{sheet.cell(row, column)}"' for column in columns)
