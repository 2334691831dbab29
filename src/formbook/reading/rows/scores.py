"""Each side's score in a two-sided match, for systems that care by how much it was won."""

from functools import cache
from itertools import starmap

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.layout import Layout
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet


def scores_by_match(
    sheet: Sheet, layout: Layout, options: Options, results: Array
) -> list[pl.Series]:
    """The facts `score_a` and `score_b` on every row, or nothing if no row has them."""
    if layout.scores:
        a, b = (_total([_figures(sheet, at) for at in columns]) for columns in layout.scores)
        is_unsure = layout.may_be_standings
        disagree = is_unsure and (np.sign(a - b) != np.sign(results - 0.5))[results >= 0].any()
        return [] if disagree else _as_facts(a, b, options)
    sets = []
    for column in layout.columns("score") or layout.columns("result"):
        if sheet.column(column).dtype.is_numeric():
            continue
        codes, values = sheet.distinct(column)
        totals = result_cells.totals_of_sets(values)
        # 1-0 and ½-½ under "result" say nothing of a margin.
        if (~np.isnan(totals[0]) & (("score" in layout) | (totals[0] + totals[1] != 1))).any():
            sets.append(totals[:, codes])
    if not sets:
        return []
    first, second, lead = map(_total, zip(*sets, strict=True))
    # In one cell, people often put the winner's score first, whichever side that was.
    ahead = np.sign(results - 0.5) * lead * (-1 if options.lower_wins else 1)
    turned = np.where(ahead == 0, layout.away_first, ahead < 0)
    return _as_facts(np.where(turned, second, first), np.where(turned, first, second), options)


def sets_by_match(sheet: Sheet, layout: Layout, facts: pl.DataFrame) -> list[pl.Series]:
    """The fact `sets`, such as "6-4 3-6 7-5", where several sets add up to the two scores."""
    if layout.scores and len(layout.scores[0]) > 1:
        pairs = zip(*layout.scores, strict=True)
        columns = [as_text(sheet.column(a)) + "-" + as_text(sheet.column(b)) for a, b in pairs]
    else:
        columns = [
            as_text(sheet.column(at)) for at in layout.columns("score") or layout.columns("result")
        ]
    if not columns or "score_a" not in facts:
        return []

    def written(text: str, *totals: float | None) -> str | None:
        sets = result_cells.sets_in(text)
        for turned in (sets, [pair[::-1] for pair in sets]):
            if len(sets) > 1 and tuple(map(sum, zip(*turned, strict=True))) == totals:
                return " ".join(f"{first:g}-{second:g}" for first, second in turned)
        return None

    texts = pl.select(pl.concat_str(columns, separator=" ", ignore_nulls=True)).to_series()
    rows = zip(texts, facts["score_a"], facts["score_b"], strict=True)
    return [pl.Series("sets", list(starmap(cache(written), rows)), pl.String)]


def scores_by_player(
    scores: Array, starts: Array, leads: Array, options: Options
) -> list[pl.Series]:
    """The same, from a score on each seat. Teammates who differ have only their own."""
    firsts = np.flatnonzero(leads)
    side_starts = np.searchsorted(firsts, starts)
    two_sided = np.diff(side_starts) == 2
    if not two_sided.any():
        return []
    low, high = np.minimum.reduceat(scores, firsts), np.maximum.reduceat(scores, firsts)
    by_side = np.append(np.where((low == high) & (low > cells.FORFEIT), low, np.nan), np.nan)
    a, b = (np.where(two_sided, by_side[side_starts[:-1] + side], np.nan) for side in (0, 1))
    return _as_facts(a, b, options)


def _figures(sheet: Sheet, column: int) -> Array:
    values = sheet.numbers(column)
    if values.min(initial=0) > cells.FORFEIT:
        return values
    return np.where(values > cells.FORFEIT, values, np.nan)


def _total(sets: list[Array] | tuple[Array, ...]) -> Array:
    if len(sets) == 1:
        return sets[0]
    return np.where(np.isnan(sets).all(axis=0), np.nan, np.nansum(sets, axis=0))


def _as_facts(a: Array, b: Array, options: Options) -> list[pl.Series]:
    missing = np.isnan(a) | np.isnan(b)
    if missing.all():
        return []
    facts = []
    for name, values in (("score_a", a), ("score_b", b)):
        column = pl.Series(name, 0 - values if options.lower_wins else values)
        facts.append(column.set(pl.Series(missing), None) if missing.any() else column)
    return facts
