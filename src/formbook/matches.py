"""Matches: validated results in playing order, whatever their source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.names import Names
from formbook.systems.lineup import result_of
from formbook.wording import plural

Array = NDArray[Any]

# What a missing fact stands for.
_ABSENT = {"length": 1, "advantage": False, "weight": 1.0}
_SCORES = ("score_a", "score_b")
# A covariate's fact has this before its name.
COVARIATE = "covariate:"


class Skipped(NamedTuple):
    """A row that was not rated. In a frame or a Parquet file, `line` counts rows from 1."""

    source: str
    line: int
    reason: str


def constant(value: object, count: int, dtype: type) -> Array:
    """`count` copies of a value, in the memory of one."""
    return np.broadcast_to(np.array(value, dtype), count)


@dataclass(frozen=True, eq=False, repr=False)
class Matches:
    """Results, as `formbook.read` returns them.

    Each player in each match has a seat. Match `m` holds the seats from `starts[m]` up to
    `starts[m + 1]`, one side after another. It has at least two sides, and no player twice.
    """

    names: Names
    starts: Array
    # By seat: the index into `names`; the side's place, where lower is better; whether the seat
    # is the first of its side; and the share of the match played.
    players: Array
    places: Array
    leads: Array
    weights: Array
    # By match: `line`, and any of `date`, `time`, `length`, `club`, `context` and `advantage`
    # (the first side had it). `score_a` and `score_b` are the scores of a two-sided match's first
    # and second side, over all sets. Higher is better, but the winner's may be the lower.
    # Only `smooth` uses `weight`, `category`, the covariates, and `fraction`: a result such as
    # 0.75, or null where the places say it all.
    facts: pl.DataFrame
    skipped: tuple[Skipped, ...] = field(default=())
    # How the source was read, in sentences.
    notes: tuple[str, ...] = field(default=())

    @classmethod
    def of_sides(
        cls, names: Names, players: Array, places: Array, leads: Array, facts: pl.DataFrame
    ) -> Self:
        """From a row of players for each match. A player of -1 is an empty seat.

        `places` has the same shape. `leads` marks the columns that begin a side.
        """
        count, width = players.shape
        if players.min(initial=0) >= 0:
            starts = np.arange(0, (count + 1) * width, width)
            seats, places = players.ravel(), places.ravel()
            leads = constant(True, len(seats), bool) if leads.all() else np.tile(leads, count)
        else:
            taken = players >= 0
            starts = np.concatenate([[0], taken.sum(axis=1).cumsum()])
            seats, places = players[taken], places[taken]
            sides = np.broadcast_to(leads.cumsum(), players.shape)[taken]
            leads = np.diff(sides, prepend=0) != 0
            leads[starts[:-1]] = True
        return cls(names, starts, seats, places, leads, constant(1, len(seats), float), facts)

    @classmethod
    def empty(cls, names: Names) -> Self:
        seats = (np.empty(0, kind) for kind in (np.int32, np.int8, bool, float))
        players, places, leads, weights = seats
        facts = pl.DataFrame(schema={"line": pl.Int64})
        return cls(names, np.zeros(1, np.int64), players, places, leads, weights, facts)

    @classmethod
    def join(cls, parts: Sequence[Self], *, by_date: bool = True) -> Self:
        """The matches of all the parts. Within a day, an earlier part comes first."""
        if len(parts) == 1:
            return parts[0]
        names, players = parts[0].names, [parts[0].players]
        for part in parts[1:]:
            names, numbers = names.joined(part.names)
            players.append(numbers[part.players])
        facts = pl.concat([part.facts for part in parts], how="diagonal_relaxed")
        facts = facts.with_columns(
            pl.col(name).fill_null(value) for name, value in _ABSENT.items() if name in facts
        )
        if any("time" not in part.facts for part in parts if len(part)):
            facts = facts.drop("time", strict=False)
        joined = cls(
            names,
            np.concatenate([[0], *(part.sizes for part in parts)]).cumsum(),
            np.concatenate(players),
            np.concatenate([part.places for part in parts]),
            np.concatenate([part.leads for part in parts]),
            np.concatenate([part.weights for part in parts]),
            facts,
            tuple(row for part in parts for row in part.skipped),
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        )
        return joined.by_date() if by_date else joined

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __repr__(self) -> str:
        return f"<Matches: {plural(len(self), 'match')} among {plural(len(self.names), 'player')}>"

    @property
    def sizes(self) -> Array:
        """How many players each match has."""
        return np.diff(self.starts)

    @property
    def side_counts(self) -> Array:
        return np.add.reduceat(self.leads, self.starts[:-1], dtype=np.int64)

    @property
    def all_duels(self) -> bool:
        return len(self.players) == 2 * len(self)

    @cached_property
    def has_partial_play(self) -> bool:
        return bool((self.weights[: None if self.weights.strides[0] else 1] != 1).any())

    @property
    def has_advantage(self) -> bool:
        return "advantage" in self.facts and self.facts["advantage"].any()

    @property
    def covariates(self) -> list[str]:
        named = (name for name in self.facts.columns if name.startswith(COVARIATE))
        return [name.removeprefix(COVARIATE) for name in named]

    def unweighted(self) -> Self:
        """These matches, for a caller that would otherwise pass over what only `smooth` uses."""
        for what, is_there in (
            ("weights", "weight" in self.facts),
            ("results such as 0.75", "fraction" in self.facts),
            ("covariates", self.covariates),
            ("categories", "category" in self.facts),
        ):
            if is_there:
                raise InputError(f"These matches have {what}, which only smooth can use.")
        return self

    @cached_property
    def span(self) -> tuple[date, date] | None:
        """The first and last dates, if any match has one."""
        dates = self.facts.get_column("date", default=pl.Series())
        dates = dates.drop_nulls() if dates.has_nulls() else dates
        return (dates[0], dates[-1]) if len(dates) else None

    def fact(self, name: str) -> Array:
        """`length`, `advantage` or `weight` for each match, whether or not the source gave it."""
        if name in self.facts:
            return self.facts[name].to_numpy()
        return constant(_ABSENT[name], len(self), type(_ABSENT[name]))

    def take(self, indices: Array) -> Self:
        """The matches at these positions, in that order."""
        sizes = self.sizes[indices]
        starts = np.concatenate([[0], sizes.cumsum()])
        seats = np.repeat(self.starts[indices] - starts[:-1], sizes) + np.arange(starts[-1])
        return self._with_seats(starts, seats, self.facts[indices])

    def until(self, day: date) -> Self:
        """The matches played on or before a day. Undated ones at the start count as earlier."""
        dates = self.facts["date"]
        count = dates.null_count() + int(dates.drop_nulls().search_sorted(day, side="right"))
        seats = slice(self.starts[count])
        return self._with_seats(self.starts[: count + 1], seats, self.facts.head(count))

    def _with_seats(self, starts: Array, seats: Array | slice, facts: pl.DataFrame) -> Self:
        players = self.players[seats]
        leads, weights = (
            column[seats] if column.strides[0] else np.broadcast_to(column[:1], len(players))
            for column in (self.leads, self.weights)
        )
        places = self.places[seats]
        return replace(
            self,
            starts=starts,
            players=players,
            places=places,
            leads=leads,
            weights=weights,
            facts=facts,
        )

    def by_date(self) -> Self:
        """Sorted by date, then time, then position. A blank date is that of the match before."""
        if "date" not in self.facts:
            return self
        facts = self.facts
        if facts["date"].has_nulls():
            facts = facts.with_columns(pl.col("^(date|time)$").forward_fill())
        dated = replace(self, facts=facts)
        keys = [name for name in ("date", "time") if name in facts]
        if all(facts[key].is_sorted() for key in keys):
            return dated
        return dated.take(
            facts.select(pl.arg_sort_by(keys, maintain_order=True)).to_series().to_numpy()
        )

    def seats(self) -> pl.DataFrame:
        """A row for each player in each match. `match`, `side` and `place` count from 1.

        `result` is the share of the other sides that were beaten, a tie counting half.
        """
        check_polars_works()
        match = np.repeat(np.arange(len(self), dtype=np.uint32), self.sizes)
        leads = np.ascontiguousarray(self.leads)
        side = leads.cumsum() - 1
        if self.all_duels:
            own = self.places.reshape(-1, 2)
            place = 1 + (own > own[:, ::-1]).ravel()
            result = result_of(own, own[:, ::-1]).ravel()
        else:
            rank, sides = pl.col("place").rank, pl.len().over("match")
            ranked = pl.DataFrame({"match": match[leads], "place": self.places[leads]}).select(
                place=rank("min").over("match"),
                result=(sides - rank("average").over("match")) / (sides - 1),
            )
            place, result = (column.to_numpy()[side] for column in ranked)
        return pl.DataFrame(
            {
                "match": match.astype(np.int64) + 1,
                "player": self.names.shown.gather(self.players),
                "side": (side - side[self.starts[:-1]][match] + 1).astype(np.int32),
                "place": place.astype(np.int32),
                "result": result,
            }
        ).hstack(self.facts.drop("time", *_SCORES, strict=False)[match])

    def to_frame(self) -> pl.DataFrame:
        """The results as a table that `formbook.read` reads back to the same matches.

        Duels take a row each. Anything else takes a row for each player.
        """
        check_polars_works()
        facts = [
            *(
                pl.col(name)
                for name in ("length", "club", "context", "weight")
                if name in self.facts
            ),
            *([(~pl.col("advantage")).alias("neutral")] if self.has_advantage else []),
        ]
        dates = ["date"] if "date" in self.facts else []
        if self.all_duels and not self.has_partial_play:
            first, second = self.places[::2], self.places[1::2]
            results = pl.Series("result", result_of(first, second))
            return self.facts.select(
                *dates,
                self.names.shown.gather(self.players[::2]).alias("a"),
                self.names.shown.gather(self.players[1::2]).alias("b"),
                pl.coalesce("^fraction$", results).alias("result"),
                *(name for name in _SCORES if name in self.facts),
                *facts,
            )
        partial = [pl.Series("partial_play", self.weights)] if self.has_partial_play else []
        team = pl.col("side").alias("team")
        seats, scores = self.seats(), []
        if "score_a" in self.facts:
            a, b = (self.facts[name].gather(seats["match"] - 1) for name in _SCORES)
            scores = [a.zip_with(seats["side"] == 1, b).alias("score")]
        return seats.select("match", *dates, "player", team, "place", *scores, *partial, *facts)


@dataclass(frozen=True, eq=False)
class Fixtures:
    """A list of fixtures, as it was read."""

    # These have two sides and no places, and keep the order of their rows, whatever their dates.
    coming: Matches
    # The rows that have a result already, if those were wanted apart.
    played: Matches
