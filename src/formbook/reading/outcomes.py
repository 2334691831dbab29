"""Who won a two-sided match. A named winner outranks a result, and a result outranks scores."""

from collections.abc import Callable, Iterator
from math import nan

import numpy as np
import polars as pl

from formbook.errors import did_you_mean
from formbook.matches import Array
from formbook.names import Names, fold
from formbook.reading import cells
from formbook.reading.facts import switch
from formbook.reading.headers import squashed
from formbook.reading.layout import Layout
from formbook.reading.numbering import number_values
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet
from formbook.reading.verdicts import Verdicts

# For each side, its columns of players' numbers.
Sides = list[list[Array]]
# Results with stand-ins, and what to say of one that is unreadable.
Evidence = tuple[Array, Callable[[int], str]]

_SIDE_WORDS = {
    "a": ({"1", "a", "first"}, {"2", "b", "second"}),
    "home": ({"1", "h", "home", "white"}, {"2", "a", "away", "black"}),
}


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
        evidence = _beside_a_winner(sheet, layout)
    else:
        evidence = _between_sides(sheet, layout, sides, names, options)
    results, explain = next(evidence)
    if results.min(initial=0) >= 0 and both_named.all() and "draw" not in layout:
        return results
    faults = [(results == cells.UNREADABLE, explain)]
    while (blank := np.isnan(results)).any() and (further := next(evidence, None)):
        results = np.where(blank, further[0], results)
        faults.append((blank & (results == cells.UNREADABLE), further[1]))
    if "draw" in layout:
        results = np.where(switch(verdicts, layout["draw"]) == 1, 0.5, results)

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


def _beside_a_winner(sheet: Sheet, layout: Layout) -> Iterator[Evidence]:
    """A win, unless another column calls it a draw or a walkover."""
    results = np.ones(len(sheet))
    if "result" in layout:
        said = cells.results(sheet.column(layout["result"]))
        results[said == 0.5], results[said == cells.FORFEIT] = 0.5, cells.FORFEIT
    for column in layout.roles.get("score", []):
        if sheet.column(column).dtype == pl.String:
            results[cells.leads_in_sets(sheet.column(column)) == cells.FORFEIT] = cells.FORFEIT
    yield results, str


def _between_sides(
    sheet: Sheet, layout: Layout, sides: Sides, names: Names, options: Options
) -> Iterator[Evidence]:
    if "winner" in layout:
        column = layout["winner"]
        yield (
            _named(sheet, layout, column, sides, names),
            lambda row: _no_such_winner(sheet, layout, row),
        )
    if "result" in layout:
        column = layout["result"]
        results = cells.results(sheet.column(column))
        if not sheet.column(column).dtype.is_numeric() and (results == cells.UNREADABLE).any():
            # Such a column may name the winner. But a lone 2 could as well be points for a win.
            named = _named(sheet, layout, column, sides, names, numbered=False)
            results = np.where(results == cells.UNREADABLE, named, results)
        yield (
            results,
            lambda row: (
                f'the result "{sheet.cell(row, layout["result"])}" is not one of '
                "1, 0.5, 0, W, D, L, "
                "a score such as 3-1, or a player's name"
            ),
        )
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
        leads = [cells.leads_in_sets(sheet.column(column)) for column in columns]
        yield (
            _from_leads(leads, sign),
            lambda row: f"the score {_quoted(sheet, row, columns)} is not of the form 3-1",
        )


def _lead(sheet: Sheet, column_a: int, column_b: int) -> Array:
    a, b = (
        cells.numbers(sheet.column(column), continental=sheet.continental)
        for column in (column_a, column_b)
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


def _named(
    sheet: Sheet, layout: Layout, column: int, sides: Sides, names: Names, *, numbered: bool = True
) -> Array:
    """Results from a column that names the winner, or the winner's side."""
    (codes,), values = number_values([sheet.column(column)])
    words = [
        set(side) - (set() if numbered else {"1", "2"}) for side in _SIDE_WORDS[layout.pair[0]]
    ]
    for said, columns in zip(words, layout.sides, strict=True):
        headers = {squashed(sheet.headers[column]) for column in columns} - {""}
        said |= {
            *headers,
            *(f"{kind}{word}" for kind in ("team", "player", "side") for word in said),
        }

    def by_word(text: str) -> float:
        word = squashed(text.removesuffix(".0"))
        if word in words[0] or word in words[1]:
            return float(word in words[0])
        return 0.5 if text in cells.DRAW_WORDS else cells.stand_in(text)

    _, players = names.joined(Names(values))
    known = players < len(names)
    # A player who is called "A" or "2" is that player, and never a side.
    spoken = np.array(
        [
            cells.UNREADABLE if is_name else by_word(text)
            for is_name, text in zip(known, fold(values), strict=True)
        ]
    )
    results, winners = spoken[codes], players[codes]
    for result, side in zip((1.0, 0.0), sides, strict=True):
        for members in side:
            results[members == winners] = result
    return results


def _no_such_winner(sheet: Sheet, layout: Layout, row: int) -> str:
    winner, columns = (
        sheet.cell(row, layout["winner"]),
        [column for side in layout.sides for column in side],
    )
    near = did_you_mean(winner, (sheet.cell(row, column) for column in columns))
    who = "neither player" if len(columns) == 2 else "none of the players"
    return f'the winner "{winner}" is {who} ({_quoted(sheet, row, columns)}).{near}'


def _quoted(sheet: Sheet, row: int, columns: list[int]) -> str:
    return ", ".join(f'"{sheet.cell(row, column)}"' for column in columns)
