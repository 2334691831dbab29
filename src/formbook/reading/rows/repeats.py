"""Rows that have two sides and a result, and stand for no further match."""

import datetime as dt

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import Sides

# Where winners usually score this much, no match ends 0-0.
_HIGH_SCORE = 7


def skip_placeholders(results: Array, facts: pl.DataFrame, verdicts: Verdicts) -> None:
    """Programs write 0-0, or -1 for each side, until a fixture is played."""
    a, b = facts["score_a"].to_numpy(), facts["score_b"].to_numpy()
    nil = (results == 0.5) & (a == b) & ((a == 0) | (a == -1))
    if not nil.any():
        return
    if "date" in facts:
        to_come = (facts["date"] > dt.date.today()).fill_null(False).to_numpy()
        verdicts.skip(nil & to_come, "not played")
    others = ~nil & ~verdicts.dropped & ~np.isnan(a)
    never_level = others.any() and not (results[others] == 0.5).any()
    if never_level and np.median(np.maximum(a, b)[others]) >= _HIGH_SCORE:
        verdicts.skip(nil, "not played")


def skip_mirror_images(
    sides: Sides, results: Array, facts: pl.DataFrame, verdicts: Verdicts
) -> None:
    """A log of "player" and "opponent" may hold its matches twice, once for each of them."""
    a, b = sides[0][0], sides[1][0]
    rows = pl.DataFrame(
        {"low": np.minimum(a, b), "high": np.maximum(a, b), "turned": a > b}
        | {"result": np.where(a > b, 1 - results, results)}
    ).hstack(facts.select("^date$").get_columns())
    kept = ~verdicts.dropped
    turned, match = pl.col("turned"), [name for name in rows.columns if name != "turned"]
    rows = rows.filter(kept).select(
        paired=(2 * turned.sum() == pl.len()).over(match),
        second=(turned != turned.first()).over(match),
    )
    # Those who keep no rows of their own, such as visitors, leave some without a twin.
    if 4 * rows["paired"].sum() >= 3 * len(rows):
        kept[kept] = (rows["paired"] & rows["second"]).to_numpy()
        verdicts.skip(kept, "the same match, as the opponent saw it")
