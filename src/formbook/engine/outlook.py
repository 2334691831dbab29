"""The rest of a league, played many times.

Each season draws one error for each player's rating, and each match adds its own luck. The sum is
a standard normal, which is cut where the match's forecast says. So every match keeps the chances
that `forecast` gives it, and a player who is underrated is so all season.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import ndtri

from formbook.engine.forecasts import Forecast
from formbook.engine.loop import outcome_of
from formbook.engine.replay import states_on
from formbook.errors import InputError
from formbook.events.outlook.ordering import least_first
from formbook.matches import Array, Matches
from formbook.names import numbered_among
from formbook.systems.parameters import check_number, check_whole
from formbook.systems.rating import DEVIATIONS_IN_BAND
from formbook.systems.system import System

MOST_PLAYERS = 2000
MOST_SEASONS = 10_000_000
MOST_MATCHES_IN_ALL = 10**10
# So many stay in the processor's cache.
_MATCHES_AT_ONCE = 1 << 17
_FEWEST_SEASONS_AT_ONCE = 8
# Totals that are this close are level, however their points were added up.
_DECIMALS = 6


def place_chances(
    forecast: Forecast,
    played: Matches,
    day: date | None,
    points: Sequence[float],
    seasons: int,
    seed: int,
) -> pl.DataFrame:
    """A row for each player and final place, with the best mean place first."""
    by_outcome = _checked_points(points)
    seasons = check_whole(seasons, "seasons", 1, MOST_SEASONS)
    random = np.random.default_rng(check_whole(seed, "seed", 0, 2**63))
    matches = forecast.matches
    names, numbers = numbered_among(matches.names, played.names)
    everyone = np.concatenate([matches.players, numbers[played.players]])
    # Players are numbered in no fixed order, so only their names make a seed repeat.
    league, seats = np.unique(everyone, return_inverse=True)
    by_name = names.shown.gather(league).arg_sort().to_numpy()
    league, seats, count = league[by_name], np.argsort(by_name)[seats], len(league)
    _check_size(count, len(matches), seasons)
    coming, past = np.split(seats, [len(matches.players)])
    so_far = np.bincount(past, by_outcome[_outcomes(played)], count)

    match = np.repeat(np.arange(len(matches)), matches.sizes)
    is_first = matches.leads.cumsum() % 2 == 1
    sway, *cuts = luck_cuts(forecast, day)
    win_above, loss_below = (cut.astype(np.float32)[:, None] for cut in cuts)

    def by_seat(first: Array | float, second: Array | float) -> csr_array:
        values = np.where(is_first, first, second).astype(np.float32)
        return csr_array((values, (match, coming)), shape=(len(matches), count))

    swayed, firsts, seconds = by_seat(sway, -sway), by_seat(1, 0).T.tocsr(), by_seat(0, 1).T.tocsr()
    for_loss, for_draw, for_win = by_outcome
    if_all_drawn = so_far + for_draw * np.bincount(coming, minlength=count)
    tally = np.zeros(count * count, np.int32)
    at_once = max(_MATCHES_AT_ONCE // max(len(matches), count), _FEWEST_SEASONS_AT_ONCE)
    for start in range(0, seasons, at_once):
        some = min(at_once, seasons - start)
        lead = random.standard_normal((len(matches), some), np.float32)
        lead += swayed @ random.standard_normal((count, some), np.float32)
        won, lost = (lead > win_above).astype(np.float32), (lead < loss_below).astype(np.float32)
        totals = (
            if_all_drawn[:, None]
            + (for_win - for_draw) * (firsts @ won + seconds @ lost).astype(float)
            + (for_loss - for_draw) * (firsts @ lost + seconds @ won).astype(float)
        ).T
        order = least_first([-totals.round(_DECIMALS)], random)
        np.add.at(tally, (order * count + np.arange(count)).ravel(), np.int32(1))

    chances, places = tally.reshape(count, count) / seasons, np.arange(1, count + 1)
    best_first = np.argsort(chances @ places, kind="stable")
    return pl.DataFrame(
        {
            "player": names.shown.gather(np.repeat(league[best_first], count)),
            "place": np.tile(places, count),
            "chance": chances[best_first].ravel(),
        }
    )


def luck_cuts(forecast: Forecast, day: date | None) -> tuple[Array, Array, Array]:
    """By seat, how far the rating's error sways a match. By match, where a win and a loss begin."""
    matches = forecast.matches
    side = matches.leads.cumsum() - 1
    sway = _slopes(forecast.roster.system, matches, side) * _deviations(forecast, day)
    match = np.repeat(np.arange(len(matches)), matches.sizes)
    spread = np.sqrt(1 + np.bincount(match, sway * sway, len(matches)))
    win, loss = (ndtri(chance.clip(0, 1)) for chance in (forecast.win, forecast.loss))
    return sway, -spread * win, spread * loss


def _checked_points(points: Sequence[float]) -> Array:
    """They are returned in the order of `outcome_of`: loss, draw, win."""
    if isinstance(points, str) or not hasattr(points, "__len__") or len(points) != 3:
        raise InputError(
            f"points must be those for a win, a draw and a loss, such as (3, 1, 0), not {points!r}."
        )
    win, draw, loss = (check_number(each, "Each of the points") for each in points)
    if not win >= draw >= loss or win == loss:
        raise InputError(f"points must fall from a win to a draw to a loss, unlike {points!r}.")
    return np.array([loss, draw, win])


def _check_size(players: int, matches: int, seasons: int) -> None:
    if not players:
        raise InputError("There is no fixture to play, and no result so far.")
    if players > MOST_PLAYERS:
        raise InputError(f"A league can have at most {MOST_PLAYERS:,} players, not {players:,}.")
    if max(matches, players) * seasons > MOST_MATCHES_IN_ALL:
        most = MOST_MATCHES_IN_ALL // max(matches, players)
        raise InputError(f"A league of this size can be played for at most {most:,} seasons.")


def _outcomes(played: Matches) -> Array:
    """By seat."""
    if not len(played):
        return np.zeros(0, int)
    if (fields := played.side_counts > 2).any():
        line = played.facts["line"][int(fields.argmax())]
        raise InputError(f"The result on line {line} has over two sides, so it earns no points.")
    best, worst = (
        np.repeat(end.reduceat(played.places, played.starts[:-1]), played.sizes)
        for end in (np.minimum, np.maximum)
    )
    outcomes: Array = outcome_of(played.places, best, worst)
    return outcomes


def _deviations(forecast: Forecast, day: date | None) -> Array:
    """By seat, the doubt about the player's rating half-way through the fixtures."""
    roster, matches = forecast.roster, forecast.matches
    dates = matches.facts.get_column("date", default=pl.Series()).drop_nulls().sort()
    middle = max(dates[len(dates) // 2], day or date.min) if len(dates) else day
    players, seats = np.unique(matches.players, return_inverse=True)
    states = states_on(replace(roster, surroundings=None), middle, players)
    margins: Array = roster.system.margin(states[:, 0], states[:, 1])
    return margins[seats] / DEVIATIONS_IN_BAND


def _slopes(system: System, matches: Matches, side: Array) -> Array:
    """By seat, how far one point of the player's rating moves a match, in deviations of luck."""
    sizes, lengths = np.bincount(side)[side], np.repeat(matches.fact("length"), matches.sizes)
    shape = (sizes.max(initial=0) + 1, lengths.max(initial=0) + 1)
    distinct, kind = np.unique(np.ravel_multi_index((sizes, lengths), shape), return_inverse=True)
    step = (system.deviation or 1.0) / 1000
    even, ahead = system.rating(system.start, 0), system.rating(system.start + step, 0)
    expected = [
        system.predict([ahead, *[even] * (size - 1)], [even] * size, length=length, neutral=True)
        for size, length in np.transpose(np.unravel_index(distinct, shape)).tolist()
    ]
    slopes: Array = ndtri(np.array(expected, float))[kind] / step
    return slopes
