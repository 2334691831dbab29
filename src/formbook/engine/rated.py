"""What `Ratings` and `Smoothed` share: a table of players who can be looked up by name."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, overload

import polars as pl

from formbook.errors import InputError
from formbook.matches import Matches
from formbook.systems.rating import Rating


class Rated:
    if TYPE_CHECKING:

        @property
        def table(self) -> pl.DataFrame: ...
        @property
        def matches(self) -> Matches: ...
        def __getitem__(self, player: str | int) -> Rating: ...
        def __contains__(self, player: str | int) -> bool: ...

    def name_of(self, player: str | int) -> str:
        """A player's name as the table spells it."""
        raise NotImplementedError

    @overload
    def get(self, player: str | int, default: None = None) -> Rating | None: ...
    @overload
    def get(self, player: str | int, default: Rating) -> Rating: ...
    def get(self, player: str | int, default: Rating | None = None) -> Rating | None:
        """A player's rating, or `default` if they have none."""
        return self[player] if player in self else default  # noqa: SIM401

    def keys(self) -> list[str]:
        """The players' names, best first. So `dict(ratings)` holds each one's `Rating`."""
        return self.table["player"].to_list()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def _check_distinct(self, players: Iterable[str | int]) -> None:
        for name, times in Counter(map(self.name_of, players)).most_common(1):
            if times > 1:
                raise InputError(f'"{name}" is named twice.')
