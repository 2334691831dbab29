"""A season's list and prizes, from the club's rated matches between two dates."""

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.site.clubs.models import Season
from formbook.site.standings.log import day_number
from formbook.site.standings.scale import slope
from formbook.site.standings.standings import Standings
from formbook.site.standings.totals import seats_frame, totals

# Each prize, and the figure that wins it.
PRIZES = {"Most improved": "change", "Best performance": "performance", "Most active": "matches"}

# However short the season, a newcomer's three lucky wins take no prize.
_FEWEST_WHILE_PROVISIONAL = 4
_HALVINGS = 40
# In log-odds, beyond the weakest and strongest opponents.
_WIDEST_LEAD = 20

_PLACING = pl.Schema(
    {
        "id": int,
        "matches": int,
        "wins": int,
        "draws": int,
        "losses": int,
        # From the season's matches alone.
        "change": float,
        # After their last one.
        "rating": float,
        "provisional": bool,
        "performance": float,
    }
)


def placings(standings: Standings, season: Season) -> pl.DataFrame:
    """Return a season's frozen list, or else its present one, the most improved first."""
    if season.final is not None:
        return pl.DataFrame(season.final, _PLACING)
    log = standings.log
    days = log.matches["day"]
    first = days.searchsorted(day_number(season.first_day))
    end = days.searchsorted(day_number(season.last_day), side="right")
    indices = first + np.flatnonzero(log.matches["club"][first:end] == season.club_id)
    if not len(indices):
        return _PLACING.to_frame()
    seats = seats_frame(log, indices)
    played = log.as_matches().take(indices).seats().select("match", "side", "result", "length")
    figures = (
        totals(seats)
        .sort("id")
        .with_columns(
            matches=pl.sum_horizontal("wins", "draws", "losses"),
            provisional=log.roster.is_provisional(pl.col("variance"), pl.col("experience")),
            performance=_performances(standings, played.hstack(seats["id", "before"])),
        )
        .select(_PLACING.names())
    )
    hidden = [player for club, player in standings.directory.hidden if club == season.club_id]
    listed = figures.filter(~pl.col("id").is_in(hidden))
    return listed.sort(-pl.col("change"), "id")


def is_eligible(season: Season) -> pl.Expr:
    fewest = _FEWEST_WHILE_PROVISIONAL * pl.col("provisional")
    return pl.col("matches") >= pl.max_horizontal(season.fewest_matches, fewest)


def prize_winners(rows: pl.DataFrame, season: Season) -> dict[str, pl.DataFrame]:
    """Return each prize's winners among the eligible players. Level players share a prize."""
    eligible = rows.filter(is_eligible(season))
    winners = {
        prize: eligible.filter(pl.col(figure) == pl.col(figure).max())
        for prize, figure in PRIZES.items()
    }
    winners["Most improved"] = winners["Most improved"].filter(pl.col("change") > 0)
    return winners


def _performances(standings: Standings, played: pl.DataFrame) -> Array:
    """Return, by player id, the rating that would have expected just their score.

    One draw against their average opponent is added, or a clean sweep would be infinite.
    """
    rating, sides = pl.col("before"), ("match", "side")
    others = (rating.sum().over("match") - rating.sum().over(sides)) / (
        pl.len().over("match") - pl.len().over(sides)
    )
    slopes = {length: slope(standings.system, length) for length in played["length"].unique()}
    meetings = played.select(
        "id",
        "result",
        # A strong partner makes the opposition easier.
        opposition=others + rating - rating.mean().over(sides),
        slope=pl.col("length").replace_strict(slopes, return_dtype=pl.Float64),
    )
    draws = meetings.group_by("id").mean().with_columns(result=0.5)
    ids, result, opposition, steepness = (each.to_numpy() for each in pl.concat([meetings, draws]))
    players, player = np.unique(ids, return_inverse=True)
    reach = _WIDEST_LEAD / steepness.min()
    low, high = (np.full(len(players), at) for at in (opposition.min(), opposition.max()))
    low, high = low - reach, high + reach
    for _ in range(_HALVINGS):
        middle: Array = (low + high) / 2
        expected = (1 + np.tanh(steepness * (middle[player] - opposition) / 2)) / 2
        too_low = np.bincount(player, result - expected) > 0
        low, high = np.where(too_low, middle, low), np.where(too_low, high, middle)
    return middle
