"""What `Ratings` and `Smoothed` share: a table of players who can be looked up by name."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import polars as pl

from formbook.errors import InputError


class Rated:
    if TYPE_CHECKING:

        @property
        def table(self) -> pl.DataFrame: ...

    def name_of(self, player: str | int) -> str:
        """A player's name as the table spells it."""
        raise NotImplementedError

    def keys(self) -> list[str]:
        """The players' names, best first. So `dict(ratings)` holds each one's `Rating`."""
        return self.table["player"].to_list()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def _check_distinct(self, players: Iterable[str | int]) -> None:
        for name, times in Counter(map(self.name_of, players)).most_common(1):
            if times > 1:
                raise InputError(f'"{name}" is named twice.')
