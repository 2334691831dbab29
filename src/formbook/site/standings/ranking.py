"""Who is on a table, in what order and with what ranks. Figures are fetched for the rows shown."""

from dataclasses import dataclass
from math import isnan
from typing import Self

import numpy as np

from formbook.matches import Array


@dataclass(frozen=True, eq=False)
class Ranking:
    ids: Array
    # NaN for a player without a rank.
    ranks: Array
    # The places gained in a week, or NaN, and who had no rank then.
    moved: Array | None = None
    is_new: Array | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | Array) -> Self:
        columns = vars(self).items()
        return type(self)(**{name: each[rows] for name, each in columns if each is not None})

    @property
    def ranked(self) -> int:
        """The number of players who have a rank."""
        return int(np.count_nonzero(self.ranks > 0))

    def position_of(self, player: int | None) -> int | None:
        if player is None:
            return None
        found = np.flatnonzero(self.ids == player)
        return int(found[0]) if len(found) else None

    def rank_at(self, position: int) -> int | None:
        return whole_numbers(self.ranks[[position]])[0]


def ranks_among(ratings: Array, rivals: Array) -> Array:
    """Return each rating's rank among the rivals. Level players share one."""
    ranks: Array = 1.0 + np.sort(-rivals).searchsorted(-ratings)
    return ranks


def whole_numbers(numbers: Array) -> list[int | None]:
    return [None if isnan(number) else int(number) for number in numbers.tolist()]
