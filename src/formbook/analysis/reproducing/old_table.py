"""An old table, set beside the players of some results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array
from formbook.name_matching import near_twins, simplified
from formbook.names import fold
from formbook.systems.rating import Rating
from formbook.wording import listing

FEWEST_PLAYERS = 3
# Programs that follow one paper agree to about this share of the ratings' spread.
_AGREEMENT = 1e-4
_STEPS = (10, 5, 1, 0.1, 0.01, 0.001)
# Fewer whole numbers than this may all end in 0 or 5 by chance.
_FEWEST_TO_SHOW_FIVES = 6
_NOBODY = -1


@dataclass(frozen=True, eq=False)
class OldTable:
    """The rows whose players are in the results."""

    # As the table spells them, and as the results do.
    listed: pl.Series
    names: pl.Series
    # Their numbers in the results.
    players: Array
    ratings: Array
    # It is 0 where the table gives none.
    experience: Array
    # The table's other names.
    absent: list[str]

    @classmethod
    def of(cls, rows: Mapping[str, Rating], spellings: Sequence[tuple[int, str]]) -> Self:
        """`spellings` has each player's number and name, followed by any aliases."""
        known = pl.DataFrame(
            {"player": [each[0] for each in spellings], "name": [each[1] for each in spellings]},
            {"player": pl.Int64, "name": pl.String},
        )
        listed = pl.Series(list(rows), dtype=pl.String)
        players = _players_by_name(listed, known)
        found = players != _NOBODY
        absent = listed.filter(~found).to_list()
        if found.sum() < FEWEST_PLAYERS:
            missing = f" These are not: {listing(absent, 5)}." if absent else ""
            raise InputError(
                f"At least {FEWEST_PLAYERS} of the table's players must be in the results.{missing}"
            )
        ratings = np.array([each.rating for each in rows.values()])[found]
        if not np.ptp(ratings):
            raise InputError("Everyone in the table has the same rating, so it shows no settings.")
        experience = np.array([each.experience for each in rows.values()])[found]
        own = known.unique("player", keep="first")
        names = pl.Series(players[found]).replace_strict(own["player"], own["name"])
        return cls(listed.filter(found), names, players[found], ratings, experience, absent)

    def __len__(self) -> int:
        return len(self.players)

    @cached_property
    def step(self) -> float:
        """What the table rounds to, or 0 if it shows more digits than matter."""
        for step in _STEPS if len(self) >= _FEWEST_TO_SHOW_FIVES else _STEPS[2:]:
            steps = self.ratings / step
            if np.abs(steps - steps.round()).max() < 1e-6:
                return step
        return 0.0

    @cached_property
    def spread(self) -> float:
        return float(self.ratings.std())

    @cached_property
    def tolerance(self) -> float:
        """How far a rating may be from the table's and still be the same."""
        return max(self.step / 2, _AGREEMENT * self.spread) * (1 + 1e-9)


def _players_by_name(listed: pl.Series, known: pl.DataFrame) -> Array:
    """Pairs the same names, then those alike but for accents, then near twins.

    A name with two possible partners gets none. This only chooses which ratings to compare.
    """
    found = np.full(len(listed), _NOBODY)
    for pairs_of in (_same, _same_folded, _same_letters, _twins):
        mine = np.flatnonzero(found == _NOBODY)
        theirs = known.filter(~np.isin(known["player"], found))
        if not (len(mine) and len(theirs)):
            break
        pairs = pairs_of(listed.gather(mine), theirs["name"])
        pairs = pairs.with_columns(other=theirs["player"].gather(pairs["other"])).unique()
        sure = pairs.filter(pl.col("name").is_unique(), pl.col("other").is_unique())
        found[mine[sure["name"]]] = sure["other"]
    return found


def _same(names: pl.Series, others: pl.Series) -> pl.DataFrame:
    mine = names.to_frame("key").with_row_index("name").filter(pl.col("key") != "")
    return mine.join(others.to_frame("key").with_row_index("other"), on="key").drop("key")


def _same_folded(names: pl.Series, others: pl.Series) -> pl.DataFrame:
    return _same(fold(names), fold(others))


def _same_letters(names: pl.Series, others: pl.Series) -> pl.DataFrame:
    return _same(simplified(names), simplified(others))


def _twins(names: pl.Series, others: pl.Series) -> pl.DataFrame:
    return near_twins(simplified(names), simplified(others))
