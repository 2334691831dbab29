"""`simulate`: how near a system's ratings come to strengths that are known."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from formbook.analysis.course import Course
from formbook.analysis.league import League
from formbook.analysis.seasons import Seasons, check_seasons
from formbook.analysis.workers import workers
from formbook.engine.replay import worth_compiling
from formbook.forks import check_polars_works
from formbook.matches import Array, Matches
from formbook.systems import as_system
from formbook.systems.system import System

_SEATS_IN_A_JOB = 500_000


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
    _first_season: Seasons = field(repr=False)

    @property
    def matches(self) -> Matches:
        """The first season's results, a round a day."""
        return self._first_season.matches

    @cached_property
    def course(self) -> Course:
        """The first season, round by round."""
        return Course.of(self._first_season, self.system)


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
    matches_of: System | type[System] | str | None = None,
    scheduler: str | None = None,
) -> Simulation:
    """Play seeded seasons, rate them, and compare the ratings with the truth.

    True strengths are normal around the system's start. `spread` is their standard deviation in
    the system's own points, by default a newcomer's deviation. `drift` is how far each wanders in a
    round, and `draws` how often equals draw. The system is told all three, unless `tell` is false.
    `story` is "improver", "newcomer" or "two-clubs".

    The matches depend on the seed and the scale, and never on K. With `matches_of`, they are those
    that this other system would get, and `spread` and `drift` are in its points.
    `scheduler` is the address of a Dask cluster to share the seasons out on.
    """
    check_polars_works()
    system = as_system(system)
    scale = system if matches_of is None else as_system(matches_of)
    spread = scale.deviation if spread is None else spread
    league = League(players, spread, rounds, length, draws, drift, sides, team_size, story)
    count = check_seasons(league, seasons)
    played = Seasons.play(league, scale, seed, 1)
    system = played.told(system) if tell else system
    # Jobs are cut by the size of a season alone, so the number of workers changes nothing.
    step = max(_SEATS_IN_A_JOB // (league.players * league.rounds), 1)
    compile = worth_compiling(system, played.matches, count) or None
    jobs = (
        (league, scale, seed, range(count)[first : first + step], system, compile)
        for first in range(0, count, step)
    )
    with workers(scheduler) as share_out:
        ends = share_out(_ends, jobs)
    end = Course(system, *(np.concatenate(parts, axis=1) for parts in zip(*ends, strict=True)))
    table = pl.DataFrame(
        {
            "season": np.repeat(np.arange(1, count + 1), league.players),
            "player": played.names.gather(np.tile(np.arange(league.players), count)),
            "strength": end.strengths.ravel(),
            "rating": end.ratings.ravel(),
            "margin": end.margins.ravel(),
        }
    )
    rho, margin, coverage = (float(figure.mean()) for figure in (end.rho, end.margins, end.held))
    return Simulation(end.system, rho, margin, coverage, table, played)


def _ends(
    league: League, scale: System, seed: int, seasons: range, system: System, compile: bool | None
) -> tuple[Array, Array, Array]:
    """The strengths, ratings and margins with which some of the seasons end."""
    played = Seasons.play(league, scale, seed, len(seasons), first=seasons.start)
    end = Course.of(played, system, every_round=False, compile=compile)
    return end.strengths, end.ratings, end.margins
