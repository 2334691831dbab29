"""Where the first side played, in a log that says so in a column: at home, or with White."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.columns.words import squashed
from formbook.reading.rows.players import NOBODY
from formbook.reading.rows.winners import Sides
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases

HOME, AWAY, NEUTRAL = 1, 2, 3
_GROUNDS = {"open": 0, "home": HOME, "away": AWAY, "neutral": NEUTRAL}


def grounds_in(sheet: Sheet, kinds: Sequence[str] = ("venue", "colour")) -> Array | None:
    """Each row's ground, or 0 where it is blank. None if no column says."""
    for kind in kinds:
        known = {word: code for key, code in _GROUNDS.items() for word in phrases(kind, key)}
        for at, header in enumerate(sheet.headers):
            if squashed(header) not in phrases(kind, "headers"):
                continue
            codes, values = sheet.distinct(at)
            said = values.str.strip_chars().str.to_lowercase()
            # Among courts A, B and C, the first is not an away ground.
            if said.is_in([*known, "", header.strip().lower()]).all():
                return np.array([known.get(word, 0) for word in said], np.int8)[codes]
    return None


def home_side_first(sides: Sides, away: Array) -> Sides:
    seats = list(zip_longest(*sides, fillvalue=np.full_like(sides[0][0], NOBODY)))
    return [
        [np.where(away, second, first) for first, second in seats],
        [np.where(away, first, second) for first, second in seats],
    ]


def home_score_first(facts: pl.DataFrame, away: Array) -> pl.DataFrame:
    if "score_a" not in facts:
        return facts
    a, b, turned = facts["score_a"], facts["score_b"], pl.Series(away)
    return facts.with_columns(score_a=b.zip_with(turned, a), score_b=a.zip_with(turned, b))
