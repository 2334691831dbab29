"""What `Ratings` and `Smoothed` share: a table of players who can be looked up by name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, overload

import polars as pl

from formbook.charts import careers, leaderboard
from formbook.charts.notebook import Chart, html_table
from formbook.errors import InputError
from formbook.matches import Matches
from formbook.systems.parameters import check_whole
from formbook.systems.rating import Rating
from formbook.systems.seating import members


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

    def plot(
        self, *players: str | int | Sequence[str | int], top: int = leaderboard.ON_A_LEADERBOARD
    ) -> Chart:
        """The careers of up to five players. With none, the `top` of the table with its bands."""
        if not players:
            table = self.table.head(check_whole(top, "top", 1))
            return Chart(leaderboard.leaderboard_chart(table, self._decimals))
        names = list(dict.fromkeys(self.name_of(one) for each in players for one in members(each)))
        careers.check_count(len(names))
        return Chart(careers.careers_chart(self._careers(names)))

    def _careers(self, names: list[str]) -> pl.DataFrame:
        """As `careers_chart` takes them."""
        raise NotImplementedError

    @property
    def _decimals(self) -> int:
        return 0

    def _html(self, caption: str, notes: Sequence[str] = ()) -> str:
        points, table = f".{self._decimals}f", self.table
        counts = ("matches", "wins", *["draws"] * bool(table["draws"].sum()), "losses")
        columns = {
            "rank": ("Rank", "d"),
            "player": ("Player", None),
            "rating": ("Rating", points),
            "margin": ("±", points),
            **{name: (name.title(), ",") for name in (*counts, "experience")},
            "best_rank": ("Best rank", "d"),
            "worst_rank": ("Worst rank", "d"),
            "last_played": ("Last played", ""),
            "provisional": ("", None),
        }
        marked = table.with_columns(provisional=pl.when("provisional").then(pl.lit("provisional")))
        return html_table(marked, columns, caption, notes)

    def _check_distinct(self, players: Iterable[str | int]) -> None:
        for name, times in Counter(map(self.name_of, players)).most_common(1):
            if times > 1:
                raise InputError(f'"{name}" is named twice.')
