"""Matches between two sides that take more than one row."""

from collections import defaultdict
from functools import reduce
from itertools import zip_longest

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import OUTCOMES
from formbook.reading.rows.players import NOBODY
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import Sides
from formbook.reading.sheet import Sheet


def mirror_images(sides: Sides, results: Array, facts: pl.DataFrame, among: Array) -> Array:
    """A mask of the rows that tell an earlier row's match again, from its other side."""
    a, b = (np.maximum.reduce(side)[among] for side in sides)
    turned = pl.col("turned")
    rows = pl.DataFrame({"low": np.minimum(a, b), "high": np.maximum(a, b), "turned": a > b})
    rows = rows.with_columns(result=np.where(a > b, 1 - results[among], results[among]))
    facts = facts.select("^(line|date|score_a|score_b)$").filter(among)
    rows = rows.hstack(facts.select("^date$").get_columns())
    if "score_a" in facts:
        rows = rows.with_columns(total=facts["score_a"] + facts["score_b"])
    match = [name for name in rows.columns if name != "turned"]
    ours, theirs = turned.cum_sum().over(match), (~turned).cum_sum().over(match)
    found = np.zeros(len(among), bool)
    found[among] = rows.select(
        pl.when(turned).then(ours <= theirs).otherwise(theirs <= ours)
    ).to_series()
    return found


def keys_of(columns: list[int], facts: pl.DataFrame, sheet: Sheet) -> Array:
    """For each row, a number that it shares with the rows of its key and date."""
    keys = pl.DataFrame({str(at): sheet.distinct(at)[0] for at in columns})
    return keys.hstack(facts.select("^date$").get_columns()).hash_rows().to_numpy()


def joined_above(layout: Layout, sheet: Sheet) -> Array:
    """The rows whose sides, or whose outcome, are merged with the row above."""
    merged = {at: np.isin(sheet.lines, sheet.merged.get(at, [])) for at in layout.used}
    outcomes = (merged[at] for at in layout.columns(*OUTCOMES) if at not in layout.named)
    joined: Array = np.all([merged[at] for at in layout.named], axis=0)
    return reduce(np.logical_or, outcomes, joined)


def merge_rows(
    layout: Layout, sides: Sides, results: Array, facts: pl.DataFrame, verdicts: Verdicts
) -> tuple[Sides, Array, pl.DataFrame]:
    """Rows with one key, or merged ones, are one match. The side that won more of them won it."""
    if "match" in layout:
        keys = keys_of(layout.roles["match"], facts, verdicts.sheet)
        codes, values = verdicts.sheet.distinct(layout["match"])
        keyless = (values == "").to_numpy()[codes]
    else:
        keys, keyless = np.cumsum(~joined_above(layout, verdicts.sheet)), np.zeros(len(facts), bool)
    first_rows: dict[int, int] = {}
    side_of: dict[int, dict[int, int]] = defaultdict(dict)
    leads, later, mixed = np.zeros(len(keys)), np.zeros(len(keys), bool), np.zeros(len(keys), bool)
    for row in np.flatnonzero(~verdicts.dropped).tolist():
        first = row if keyless[row] else first_rows.setdefault(keys[row], row)
        known = side_of[first]
        seats = [
            (int(one[row]), at) for at, side in enumerate(sides) for one in side if one[row] >= 0
        ]
        turned = any(known.get(player, at) != at for player, at in seats)
        mixed[first] |= any(known.setdefault(one, at ^ turned) != at ^ turned for one, at in seats)
        leads[first] += (results[row] - 0.5) * (-1 if turned else 1)
        later[row] = row != first
    verdicts.skip(later, "a further row of its match")
    verdicts.reject(mixed, "the rows of this match have a player on both sides", "match")

    def members(side: int) -> list[Array]:
        teams = (
            [one for one, at in side_of[row].items() if at == side] for row in range(len(keys))
        )
        found = [np.array(seat, np.int32) for seat in zip_longest(*teams, fillvalue=NOBODY)]
        return found or sides[side]

    # Each row may have been one set, so the first row's scores need not be the match's.
    facts = facts.drop("score_a", "score_b", strict=False)
    return [members(0), members(1)], 0.5 + np.sign(leads) / 2, facts
