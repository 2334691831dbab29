"""Simulated seasons as one list of matches, which any system can then be tried on."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from formbook.analysis.league import League, Season
from formbook.errors import InputError
from formbook.matches import Array, Matches
from formbook.names import Names
from formbook.systems.parameters import check_whole
from formbook.systems.system import System

MOST_SEATS = 100_000_000
MOST_SEASONS = 100_000
FIRST_DAY = date(2000, 1, 1)


def check_seasons(league: League, seasons: int) -> int:
    seasons = check_whole(seasons, "seasons", 1, MOST_SEASONS)
    if league.players * league.rounds * seasons > MOST_SEATS:
        raise InputError(f"players × rounds × seasons can be at most {MOST_SEATS:,}.")
    return seasons


@dataclass(frozen=True, eq=False)
class Seasons:
    league: League
    # The system in whose points the league's spread and drift are given.
    scale: System
    each: tuple[Season, ...]

    @classmethod
    def play(
        cls,
        league: League,
        scale: System,
        seed: int,
        seasons: int,
        *,
        first: int = 0,
        one_pool: bool = False,
    ) -> Self:
        """With `one_pool`, all seasons have the first one's strengths, and only luck differs."""
        seed, seasons = check_whole(seed, "seed", 0, 2**53), check_seasons(league, seasons)
        played = (
            league.play(scale, (seed, number), 0 if one_pool else None)
            for number in range(first, first + seasons)
        )
        return cls(league, scale, tuple(played))

    def points_for(self, system: System) -> float:
        """How many of a system's points are worth one of the scale's."""
        return self.league.log_odds_per_point(self.scale) / self.league.log_odds_per_point(system)

    def told(self, system: System) -> System:
        """The system, told the spread, the drift and the draws."""
        points = self.points_for(system)
        return system.suited_to(
            self.league.spread * points, self.league.drift * points, self.league.draws
        )

    @cached_property
    def names(self) -> pl.Series:
        """The players of any one season."""
        numbers = pl.int_range(1, self.league.players + 1, eager=True).cast(pl.String)
        return "Player " + numbers.str.zfill(len(str(self.league.players)))

    @cached_property
    def rounds(self) -> Array:
        """By match, from 0."""
        return np.nonzero(self._played)[0]

    @cached_property
    def matches(self) -> Matches:
        """A round a day. Seasons share no player, so one replay rates them all."""
        league, count = self.league, len(self.each)
        players = np.hstack(
            [season.players + index * league.players for index, season in enumerate(self.each)]
        )
        places = np.hstack([season.places for season in self.each])
        facts = pl.DataFrame({"date": np.datetime64(FIRST_DAY) + self.rounds}).with_row_index(
            "line", 1
        )
        if league.length != 1:
            facts = facts.with_columns(length=pl.lit(league.length, pl.Int32))
        names = (
            self.names
            if count == 1
            else pl.int_range(league.players * count, eager=True).cast(pl.String)
        )
        leads = np.arange(league.seats) % league.team_size == 0
        return Matches.of_sides(
            Names(names), players[self._played], places[self._played], leads, facts
        )

    @cached_property
    def _played(self) -> Array:
        return np.hstack([season.played for season in self.each])
