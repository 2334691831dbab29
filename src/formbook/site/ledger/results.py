"""What is said to have happened in one match, and how the ledger spells it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Generic, Self, TypeVar

import numpy as np
import polars as pl

from formbook.matches import Array

BETWEEN_SIDES, BETWEEN_MEMBERS = ";", ","


Player = TypeVar("Player")


@dataclass(frozen=True)
class Facts(Generic[Player]):
    date: date
    # The players on each side, and each side's place.
    sides: tuple[tuple[Player, ...], ...]
    places: tuple[int, ...]
    length: int = 1
    rated: bool = True
    # The first side was at home.
    advantage: bool = False

    @property
    def players(self) -> list[Player]:
        return [player for side in self.sides for player in side]

    @property
    def outcome(self) -> frozenset[tuple[frozenset[Player], int]]:
        """Who finished where, in whatever order they were listed."""
        return frozenset(zip(map(frozenset, self.sides), self.places, strict=True))


@dataclass(frozen=True)
class Result(Facts[int]):
    """With players by id."""

    def in_order(self) -> Self:
        """Places as 1, 2, 2, 4, and the best side first unless the first was at home."""
        places = [1 + sum(other < place for other in self.places) for place in self.places]
        order = sorted(range(len(places)), key=lambda side: 0 if self.advantage else places[side])
        return replace(
            self,
            sides=tuple(self.sides[side] for side in order),
            places=tuple(places[side] for side in order),
        )

    def as_columns(self) -> dict[str, object]:
        sides = BETWEEN_SIDES.join(BETWEEN_MEMBERS.join(map(str, side)) for side in self.sides)
        return vars(self) | {"sides": sides, "places": BETWEEN_SIDES.join(map(str, self.places))}


def parse_sides(text: str) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(map(int, side.split(BETWEEN_MEMBERS))) for side in text.split(BETWEEN_SIDES))


def parse_places(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(BETWEEN_SIDES)))


def has_player(player: int) -> pl.Expr:
    return pl.col("sides").str.contains(rf"\b{player}\b")


def with_players_replaced(rows: pl.DataFrame, by: Mapping[int, int]) -> pl.DataFrame:
    """All at once, so that two players can change places."""
    if not by:
        return rows
    # Brackets keep 7 from being found in 17.
    marked = pl.col("sides").str.replace_all(r"\d+", "<$0>")
    replaced = marked.str.replace_many({f"<{old}>": str(new) for old, new in by.items()})
    return rows.with_columns(replaced.str.replace_all("[<>]", ""))


def seats_of(rows: pl.DataFrame) -> tuple[Array, Array, Array, Array]:
    """For many rows: each one's number of players; and each seat's player, place and lead."""
    sides = rows["sides"].str.split(BETWEEN_SIDES).explode()
    heads = sides.str.count_matches(BETWEEN_MEMBERS, literal=True).to_numpy().astype(np.int64) + 1
    players = sides.str.split(BETWEEN_MEMBERS).explode().cast(pl.Int32).to_numpy()
    places = rows["places"].str.split(BETWEEN_SIDES).explode().cast(pl.Int16).to_numpy()
    leads = np.zeros(len(players), bool)
    leads[heads.cumsum() - heads] = True
    sizes = rows["sides"].str.count_matches(f"[{BETWEEN_SIDES}{BETWEEN_MEMBERS}]").to_numpy() + 1
    return sizes, players, np.repeat(places, heads), leads
