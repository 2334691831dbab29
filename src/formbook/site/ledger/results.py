"""The record of one match, from the form or file that brings it to the ledger that stores it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Generic, Self, cast

import numpy as np
import polars as pl
from typing_extensions import TypeVar

from formbook.matches import Array
from formbook.site.ledger.scores import Score, format_score, parse_score

BETWEEN_SIDES, BETWEEN_MEMBERS = ";", ","
# The facts that a result may lack at first, and gain later.
DETAILS = ("score", "context", "note")

# In the ledger a player is an id. On the way in they may still be a name.
Player = TypeVar("Player", default=int, covariant=True)
Other = TypeVar("Other")


@dataclass(frozen=True)
class Result(Generic[Player]):
    date: date
    # The players on each side, and each side's place.
    sides: tuple[tuple[Player, ...], ...]
    places: tuple[int, ...]
    length: int = 1
    rated: bool = True
    # The number of the side that was at home, had White or moved first.
    home: int | None = None
    score: Score = ()
    # Where or how it was played, such as a surface or a map.
    context: str = ""
    note: str = ""
    # Nobody gave a length, so it is its pairing's in an event, or else the club's usual one.
    length_assumed: bool = False

    @property
    def players(self) -> list[Player]:
        return [player for side in self.sides for player in side]

    @property
    def teams(self) -> frozenset[frozenset[Player]]:
        """Who played with whom, in whatever order they were listed."""
        return frozenset(map(frozenset, self.sides))

    @property
    def outcome(self) -> frozenset[tuple[frozenset[Player], int]]:
        """Who finished where, in whatever order they were listed."""
        return frozenset(zip(map(frozenset, self.sides), self.places, strict=True))

    def with_players(self, players: Iterable[Other]) -> "Result[Other]":
        """Return the same result, with these players in the order of `self.players`."""
        each = iter(players)
        sides = tuple(tuple(next(each) for _ in side) for side in self.sides)
        return replace(cast("Result[Other]", self), sides=sides)

    def with_outcome(
        self, sides: tuple[tuple[Other, ...], ...], places: tuple[int, ...]
    ) -> "Result[Other]":
        """Return the result with other players or places.

        The home side stays with its players, and the score with the places, unless those are no
        longer of the same kind.
        """
        result = replace(
            cast("Result[Other]", self), sides=sides, places=places, home=None, score=()
        )
        if self.home is not None:
            at_home, played = set(self.sides[self.home]), set(self.players)
            # If the home side itself was replaced, it is the one that is not an old away side.
            likeness = [(not at_home.isdisjoint(side), played.isdisjoint(side)) for side in sides]
            result = replace(result, home=likeness.index(max(likeness)))
        if (len(places), len(set(places))) == (len(self.places), len(set(self.places))):
            ranking = sorted(range(len(places)), key=places.__getitem__)
            score = (
                tuple(points[ranking.index(side)] for side in range(len(places)))
                for points in self.best_first().score
            )
            result = replace(result, score=tuple(score))
        return result

    def reordered(self, order: Sequence[int]) -> Self:
        """Return the same result, with its sides listed in another order."""
        return replace(
            self,
            sides=tuple(self.sides[side] for side in order),
            places=tuple(self.places[side] for side in order),
            score=tuple(tuple(points[side] for side in order) for points in self.score),
            home=None if self.home is None else order.index(self.home),
        )

    def best_first(self) -> Self:
        return self.reordered(sorted(range(len(self.sides)), key=self.places.__getitem__))

    def in_order(self) -> Self:
        """Return the result as the ledger stores it.

        Places run 1, 2, 2, 4, and the home side comes first, or else the best.
        """
        places = tuple(1 + sum(other < place for other in self.places) for place in self.places)
        ranked = replace(self, places=places)
        if self.home is None:
            return ranked.best_first()
        return ranked.reordered(sorted(range(len(places)), key=lambda side: side != self.home))

    def listed_like(self, other: "Result[Any]") -> Self:
        """Return the result with its sides in the order of another between the same teams."""
        numbers = {frozenset(side): number for number, side in enumerate(self.sides)}
        return self.reordered([numbers[frozenset(side)] for side in other.sides])

    @property
    def race_score(self) -> tuple[float, float] | None:
        """The loser's and the winner's points, unless there are sets, a level score or none."""
        points = self.score[0] if len(self.score) == 1 else ()
        return (min(points), max(points)) if len(points) == len(set(points)) == 2 else None

    @property
    def outruns_length(self) -> bool:
        """Whether the loser reached the length. A winner may pass it, or win on time before it."""
        return self.race_score is not None and self.length <= self.race_score[0]

    def completed_by(self, other: Self) -> Self:
        """Return this result, with the details that it lacks taken from another report."""
        other = other.listed_like(self)
        filled = replace(
            self, **{each: getattr(self, each) or getattr(other, each) for each in DETAILS}
        )
        if self.home is None:
            filled = replace(filled, home=other.home)
        if self.length_assumed and not other.length_assumed:
            filled = replace(filled, length=other.length, length_assumed=False)
        return filled.in_order()

    def as_columns(self) -> dict[str, Any]:
        result = self.in_order()
        sides = (BETWEEN_MEMBERS.join(map(str, side)) for side in result.sides)
        columns = vars(result) | {
            "sides": BETWEEN_SIDES.join(sides),
            "places": BETWEEN_SIDES.join(map(str, result.places)),
            "score": format_score(result.score),
            "advantage": result.home is not None,
        }
        del columns["home"]
        return columns


def from_columns(row: Mapping[str, Any]) -> Result:
    """Build a result from what `Result.as_columns` gave. Other columns are ignored."""
    return Result(
        row["date"],
        parse_sides(row["sides"]),
        parse_places(row["places"]),
        row["length"],
        row["rated"],
        0 if row["advantage"] else None,
        parse_score(row["score"]),
        row["context"],
        row["note"],
        row["length_assumed"],
    )


def results_of(rows: pl.DataFrame) -> list[Result]:
    return list(map(from_columns, rows.iter_rows(named=True)))


def parse_sides(text: str) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(map(int, side.split(BETWEEN_MEMBERS))) for side in text.split(BETWEEN_SIDES))


def parse_places(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(BETWEEN_SIDES)))


def has_player(player: int) -> pl.Expr:
    return pl.col("sides").str.contains(rf"\b{player}\b")


def with_players_replaced(rows: pl.DataFrame, by: Mapping[int, int]) -> pl.DataFrame:
    """Replace players in a frame all at once, so that two can change places."""
    if not by:
        return rows
    # Brackets keep 7 from being found in 17.
    marked = pl.col("sides").str.replace_all(r"\d+", "<$0>")
    replaced = marked.str.replace_many({f"<{old}>": str(new) for old, new in by.items()})
    return rows.with_columns(replaced.str.replace_all("[<>]", ""))


def seats_of(rows: pl.DataFrame) -> tuple[Array, Array, Array, Array]:
    """Return each row's number of players, and each seat's player, place and lead."""
    sides = rows["sides"].str.split(BETWEEN_SIDES).explode()
    heads = sides.str.count_matches(BETWEEN_MEMBERS, literal=True).to_numpy().astype(np.int64) + 1
    players = sides.str.split(BETWEEN_MEMBERS).explode().cast(pl.Int32).to_numpy()
    places = rows["places"].str.split(BETWEEN_SIDES).explode().cast(pl.Int16).to_numpy()
    leads = np.zeros(len(players), bool)
    leads[heads.cumsum() - heads] = True
    sizes = rows["sides"].str.count_matches(f"[{BETWEEN_SIDES}{BETWEEN_MEMBERS}]").to_numpy() + 1
    return sizes, players, np.repeat(places, heads), leads
