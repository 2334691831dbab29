"""Forecasts scored on win, draw and loss as three outcomes, as `Ratings.chances` gives them."""

from dataclasses import replace

import numpy as np

from formbook.analysis.trial import Trial, bounded
from formbook.engine.draws import share_for, two_sided
from formbook.engine.forecasts import expect_matches
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
from formbook.matches import Array
from formbook.systems.system import System, draw_chance

_FEWEST_BETWEEN_FITS = 10
# The share of draws is fitted to this many of the latest matches at most, which bounds its cost.
_MOST_FITTED = 50_000


def three_way_log_loss(trial: Trial, system: System, expected: Array, first: int) -> float | None:
    """Over the two-sided matches from number `first` on. None unless one of them was drawn."""
    chosen = np.flatnonzero(two_sided(trial.matches))
    expected, results = (each[trial.starts[chosen]] for each in (expected, trial.results))
    start = int(chosen.searchsorted(first))
    if not (results[start:] == 0.5).any():
        return None
    if system.has_draw_rule:
        draw = _own_draws(trial, system, chosen[start:])
    else:
        draw = _fitted_draws(expected, results, start)
    expected, results = expected[start:], results[start:]
    decided = np.where(results == 1, expected, 1 - expected) - draw / 2
    return float(-np.log(bounded(np.where(results == 0.5, draw, decided))).mean())


def _fitted_draws(expected: Array, results: Array, start: int) -> Array:
    """The share of draws comes from earlier matches only, and is fitted again as those double."""
    parts = []
    while start < len(results):
        earlier = slice(max(start - _MOST_FITTED, 0), start)
        # One draw in three even matches is added, so that no outcome starts out impossible.
        draws = int(np.count_nonzero(results[earlier] == 0.5)) + 1
        share = share_for(draws, np.append(expected[earlier], [0.5] * 3))
        end = start + max(start, _FEWEST_BETWEEN_FITS)
        parts.append(draw_chance(expected[start:end], share))
        start = end
    return np.concatenate(parts)


def _own_draws(trial: Trial, system: System, chosen: Array) -> Array:
    """Each seat stands for a player, whose state is the one that they brought to the match."""
    matches = trial.matches
    roster = Roster.opening(system, {}, exact=matches.names.exact)
    before = replay(roster, matches, history=True).before
    by_seat = replace(matches, players=np.arange(len(before), dtype=np.int32)).take(chosen)
    return expect_matches(system.for_replay(), before, by_seat)[1]
