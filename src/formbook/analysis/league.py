"""Seeded seasons of play among players whose true strengths are known."""

from dataclasses import dataclass

import numpy as np

from formbook.analysis.stories import STORIES, Story
from formbook.errors import InputError
from formbook.matches import Array
from formbook.systems.lineup import MOST_PLAYERS_IN_A_MATCH, Lineup
from formbook.systems.parameters import check_number, check_whole
from formbook.systems.seating import check_draws, check_length
from formbook.systems.system import System, draw_chance
from formbook.wording import gettext

MOST_ROUNDS = 1_000_000


@dataclass(frozen=True)
class Season:
    # By round and player, in points above the mean.
    strengths: Array
    # By round, match and seat.
    players: Array
    places: Array
    # By round and match: whether it took place.
    played: Array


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
    story: str | None = None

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
        if self.story not in (None, *STORIES):
            raise InputError(
                gettext('There is no story "%(name)s". They are %(stories)s.')
                % {"name": self.story, "stories": ", ".join(STORIES)}
            )
        if self.draws and self.sides > 2:
            raise InputError("Draws are simulated only between two sides.")

    @property
    def seats(self) -> int:
        """The players in one match."""
        return self.sides * self.team_size

    def play(self, scale: System, seed: tuple[int, int], pool_of: int | None = None) -> Season:
        """One season, from a seed and its number. `scale` sets only what a point is worth.

        With `pool_of`, the strengths are those of the season of that number.
        """
        entropy, number = seed
        # A stream for each purpose, so that a longer season begins with the same matches.
        numbers = (number if pool_of is None else pool_of,) * 2 + (number,) * 2
        pool, walk, draw, luck = (
            np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(season, purpose)))
            for purpose, season in enumerate(numbers)
        )
        story = STORIES.get(self.story or "", Story)(self.players, self.rounds, self.spread)
        strengths = pool.normal(0, self.spread, (1, self.players))
        if self.drift:
            steps = walk.normal(0, self.drift, (self.rounds - 1, self.players))
            strengths = np.vstack([strengths, steps]).cumsum(axis=0)
        strengths = story.strengths(strengths)
        strengths -= strengths.mean(axis=1, keepdims=True)
        strengths = np.broadcast_to(strengths, (self.rounds, self.players))

        everyone = np.tile(np.arange(self.players, dtype=np.int32), (self.rounds, 1))
        players = story.arranged(draw.permuted(everyone, axis=1), self.seats)
        players = players[:, : self.players // self.seats * self.seats]
        teams = np.take_along_axis(strengths, players, axis=1).reshape(
            -1, self.sides, self.team_size
        )
        places = self._places(teams.mean(axis=2) * self.log_odds_per_point(scale), luck)
        shape = (self.rounds, -1, self.seats)
        players, places = (
            players.reshape(shape),
            np.repeat(places, self.team_size, axis=1).reshape(shape),
        )
        return Season(strengths, players, places, story.played(players))

    def log_odds_per_point(self, system: System) -> float:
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
                (-log_odds - luck.gumbel(size=log_odds.shape)).argsort().argsort().astype(np.int32)
            )
        expected = 0.5 + 0.5 * np.tanh((log_odds[:, 0] - log_odds[:, 1]) / 2)
        half_draw = draw_chance(expected, self.draws) / 2 if self.draws else 0
        roll = luck.random(len(expected))
        return np.stack([roll >= expected + half_draw, roll < expected - half_draw], axis=1).view(
            np.int8
        )
