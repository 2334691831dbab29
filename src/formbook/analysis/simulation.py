"""`simulate`: how near a system's ratings come to strengths that are known."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from formbook.analysis.course import Course
from formbook.analysis.games import Games
from formbook.analysis.seasons import League
from formbook.matches import Matches
from formbook.systems import as_system
from formbook.systems.system import System


@dataclass(frozen=True, eq=False)
class Simulation:
    """Figures are taken at each season's end, and averaged over the seasons."""

    # As it was run, after being told the spread.
    system: System
    # Spearman's rank correlation of ratings with true strengths.
    rho: float
    # The mean ± of the 95% band, and the share of bands that held the truth.
    margin: float
    coverage: float
    # A row for each player in each season: `season`, `player`, `strength`, `rating`, `margin`.
    players: pl.DataFrame = field(repr=False)
    _games: Games = field(repr=False)

    @property
    def matches(self) -> Matches:
        """The first season's results, a round a day."""
        return self._first_season.matches

    @cached_property
    def course(self) -> Course:
        """The first season, round by round."""
        return Course.of(self._first_season, self.system)

    @cached_property
    def _first_season(self) -> Games:
        return replace(self._games, seasons=self._games.seasons[:1])


def simulate(
    system: System | type[System] | str = "elo",
    *,
    players: int = 16,
    spread: float | None = None,
    rounds: int = 30,
    seasons: int = 1,
    seed: int = 0,
    length: int = 1,
    draws: float = 0,
    drift: float = 0,
    sides: int = 2,
    team_size: int = 1,
    story: str | None = None,
    tell: bool = True,
    games_of: System | type[System] | str | None = None,
) -> Simulation:
    """Play seeded seasons, rate them, and compare the ratings with the truth.

    True strengths are normal around the system's start. `spread` is their standard deviation in
    the system's own points, by default a newcomer's deviation. `drift` is how far each wanders in a
    round, and `draws` how often equals draw. The system is told all three, unless `tell` is false.
    `story` is "improver", "newcomer" or "two-clubs".

    The games depend on the seed and the scale, and never on K. With `games_of`, they are those
    that this other system would get, and `spread` and `drift` are in its points.
    """
    system = as_system(system)
    scale = system if games_of is None else as_system(games_of)
    spread = scale.deviation if spread is None else spread
    league = League(players, spread, rounds, length, draws, drift, sides, team_size, story)
    games = Games.play(league, scale, seed, seasons)
    end = Course.of(games, games.told(system) if tell else system, every_round=False)
    count = len(games.seasons)
    table = pl.DataFrame(
        {
            "season": np.repeat(np.arange(1, count + 1), league.players),
            "player": games.names.gather(np.tile(np.arange(league.players), count)),
            "strength": end.strengths.ravel(),
            "rating": end.ratings.ravel(),
            "margin": end.margins.ravel(),
        }
    )
    rho, margin, coverage = (float(figure.mean()) for figure in (end.rho, end.margins, end.held))
    return Simulation(end.system, rho, margin, coverage, table, games)
