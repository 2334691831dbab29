"""`simulate`: how near a system's ratings come to strengths that are known."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from formbook.analysis.seasons import League, Season
from formbook.engine.replay import replay, states_on
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.matches import Matches
from formbook.names import Names
from formbook.systems import as_system
from formbook.systems.parameters import check_whole
from formbook.systems.rating import DEVIATIONS_IN_BAND
from formbook.systems.system import System

MOST_GAMES = 100_000_000
MOST_SEASONS = 100_000
FIRST_DAY = date(2000, 1, 1)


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
    _league: League = field(repr=False)
    _first_season: Season = field(repr=False)

    @cached_property
    def matches(self) -> Matches:
        """The first season's results, a round a day."""
        return _as_matches(self._league, [self._first_season], _names(self._league.players))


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
    tell: bool = True,
) -> Simulation:
    """Play seeded seasons, rate them, and compare the ratings with the truth.

    True strengths are normal around the system's start. `spread` is their standard deviation in
    the system's own points, by default a newcomer's deviation. `drift` is how far each wanders in a
    round, and `draws` how often equals draw. The system is told all three, unless
    `tell` is false. The games depend on the seed and the scale, and never on K.
    """
    system = as_system(system)
    spread = system.deviation if spread is None else spread
    league = League(players, spread, rounds, length, draws, drift, sides, team_size)
    seasons = check_whole(seasons, "seasons", 1, MOST_SEASONS)
    if league.players * league.rounds * seasons > MOST_GAMES:
        raise InputError(f"players × rounds × seasons can be at most {MOST_GAMES:,}.")
    if tell:
        system = system.suited_to(league.spread, league.drift, league.draws)

    seeds = np.random.SeedSequence(check_whole(seed, "seed", 0, 2**53)).spawn(seasons)
    played = [league.play(system, seed) for seed in seeds]
    # Seasons share no player, so one replay rates them all.
    everyone = Names(pl.int_range(league.players * seasons, eager=True).cast(pl.String))
    roster = replay(
        Roster.opening(system, {}, exact=True), _as_matches(league, played, everyone)
    ).roster
    states = states_on(roster, None)
    table = pl.DataFrame(
        {
            "season": np.repeat(np.arange(1, seasons + 1), league.players),
            "player": _names(league.players).shown.gather(
                np.tile(np.arange(league.players), seasons)
            ),
            "strength": np.concatenate([season.strengths for season in played]),
            "rating": states[:, 0],
            "margin": DEVIATIONS_IN_BAND * np.sqrt(states[:, 1]),
        }
    )
    by_season = table.group_by("season", maintain_order=True).agg(
        # Ratings that are all level have no rank order.
        rho=pl.corr("rating", "strength", method="spearman").fill_nan(0),
        margin=pl.col("margin").mean(),
        coverage=((pl.col("rating") - pl.col("strength")).abs() <= pl.col("margin")).mean(),
    )
    rho, margin, coverage = (float(column.to_numpy().mean()) for column in by_season.drop("season"))
    return Simulation(system, rho, margin, coverage, table, league, played[0])


def _names(count: int) -> Names:
    numbers = pl.int_range(1, count + 1, eager=True).cast(pl.String)
    return Names("Player " + numbers.str.zfill(len(str(count))))


def _as_matches(league: League, seasons: list[Season], names: Names) -> Matches:
    """Round by round, with each season's players numbered after those of the one before."""
    players = np.hstack(
        [season.players + index * league.players for index, season in enumerate(seasons)]
    )
    places = np.hstack([season.places for season in seasons])
    rounds, matches_a_round, seats = players.shape
    days = np.datetime64(FIRST_DAY) + np.arange(rounds)
    facts = pl.DataFrame({"date": np.repeat(days, matches_a_round)}).with_row_index("line", 1)
    if league.length != 1:
        facts = facts.with_columns(length=pl.lit(league.length, pl.Int32))
    leads = np.arange(seats) % league.team_size == 0
    return Matches.of_sides(
        names, players.reshape(-1, seats), places.reshape(-1, seats), leads, facts
    )
