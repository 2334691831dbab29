"""Seeded seasons of play among players whose true strengths are known."""

from dataclasses import dataclass

import numpy as np

from formbook.errors import InputError
from formbook.matches import Array
from formbook.systems.lineup import MOST_PLAYERS_IN_A_MATCH, Lineup
from formbook.systems.parameters import check_number, check_whole
from formbook.systems.seating import check_draws, check_length
from formbook.systems.system import System, draw_chance

MOST_ROUNDS = 1_000_000


@dataclass(frozen=True)
class Season:
    # By player, at the end.
    strengths: Array
    # By round, match and seat.
    players: Array
    places: Array


@dataclass(frozen=True)
class League:
    """Each round everyone plays once, drawn at random. Those left over sit the round out."""

    players: int
    spread: float
    rounds: int
    length: int
    draws: float
    drift: float
    sides: int
    team_size: int

    def __post_init__(self) -> None:
        for name, least, most in (
            ("players", 2, 10_000_000),
            ("rounds", 1, MOST_ROUNDS),
            ("sides", 2, MOST_PLAYERS_IN_A_MATCH),
            ("team_size", 1, MOST_PLAYERS_IN_A_MATCH),
        ):
            object.__setattr__(self, name, check_whole(getattr(self, name), name, least, most))
        object.__setattr__(self, "spread", check_number(self.spread, "spread", 1e-6, 1e6))
        object.__setattr__(self, "drift", check_number(self.drift, "drift", 0, 1e6))
        object.__setattr__(self, "draws", check_draws(self.draws))
        object.__setattr__(self, "length", int(check_length(self.length)))
        if self.seats > self.players:
            raise InputError(
                f"{self.sides} sides of {self.team_size} need {self.seats:,} players, "
                f"and there are {self.players:,}."
            )
        check_whole(self.seats, "sides times team_size", 2, MOST_PLAYERS_IN_A_MATCH)
        if self.draws and self.sides > 2:
            raise InputError("Draws are simulated only between two sides.")

    @property
    def seats(self) -> int:
        """The players in one match."""
        return self.sides * self.team_size

    def play(self, system: System, seed: np.random.SeedSequence) -> Season:
        """One season. The system sets only the scale: its start, and what a point is worth."""
        # A stream for each purpose, so that a longer season begins with the same games.
        field, walk, draw, luck = (np.random.default_rng(stream) for stream in seed.spawn(4))
        steps = np.zeros((self.rounds, self.players))
        steps[0] = field.normal(0, self.spread, self.players)
        if self.drift:
            steps[1:] = walk.normal(0, self.drift, steps[1:].shape)
        strengths = steps.cumsum(axis=0)
        strengths -= strengths.mean(axis=1, keepdims=True)

        everyone = np.tile(np.arange(self.players, dtype=np.int32), (self.rounds, 1))
        players = draw.permuted(everyone, axis=1)[:, : self.players // self.seats * self.seats]
        teams = np.take_along_axis(strengths, players, axis=1).reshape(
            -1, self.sides, self.team_size
        )
        places = self._places(teams.mean(axis=2) * self._log_odds_per_point(system), luck)
        shape = (self.rounds, -1, self.seats)
        places = np.repeat(places, self.team_size, axis=1)
        return Season(system.start + strengths[-1], players.reshape(shape), places.reshape(shape))

    def _log_odds_per_point(self, system: System) -> float:
        """For a point of a side's mean strength, when all strengths are known."""
        one_point = system.to_state(system.rating(1, 0))
        bounds = list(range(0, self.seats + 1, self.team_size))
        lineup = Lineup.of([one_point] * self.seats, [1.0] * self.seats, bounds, [0.0] * self.sides)
        system.gather(lineup, self.sides, 0.0)
        slope = system.log_odds_per_point(sum(lineup.variances), self.sides, self.length)
        return slope * lineup.ratings[0]

    def _places(self, log_odds: Array, luck: np.random.Generator) -> Array:
        if self.sides > 2:
            # With Gumbel luck, every pair in the field follows the same logistic curve as a duel.
            return (
                (-log_odds - luck.gumbel(size=log_odds.shape)).argsort().argsort().astype(np.int16)
            )
        expected = 0.5 + 0.5 * np.tanh((log_odds[:, 0] - log_odds[:, 1]) / 2)
        half_draw = draw_chance(expected, self.draws) / 2 if self.draws else 0
        roll = luck.random(len(expected))
        return np.stack([roll >= expected + half_draw, roll < expected - half_draw], axis=1).view(
            np.int8
        )
