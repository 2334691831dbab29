"""The volatility is a root of the paper's f, however extreme the period."""

from itertools import product
from math import isfinite

import numpy as np
import polars as pl
import pytest
from mpmath import exp, log, mp, mpf, pi, sqrt

import formbook as fb

SCALE = mpf("173.7178")
CEILING = 0.15


def papers_f(player, opponent, games, result, tau):
    """For `games` games against one opponent, all with one result."""
    g = 1 / sqrt(1 + 3 * (opponent.deviation / SCALE) ** 2 / pi**2)
    odds = exp(g * (player.rating - opponent.rating) / SCALE)
    v = (1 + odds) ** 2 / (games * g**2 * odds)
    delta = v * games * g * (result - odds / (1 + odds))
    known = (player.deviation / SCALE) ** 2 + v

    def f(volatility):
        square = mpf(volatility) ** 2
        pull = square * (delta**2 - known - square) / (2 * (known + square) ** 2)
        return pull - log(square / mpf(player.volatility) ** 2) / tau**2

    return f


@pytest.mark.parametrize("tau", [0.01, 0.5, 1.2, 10])
def test_the_iteration_converges_and_stays_finite(tau):
    system, opponent = fb.Glicko2(tau=tau), fb.Rating(0, 30)
    for gap, deviation, volatility, games, result in product(
        [0, 700, 3000, 1e6], [1, 350], [1e-4, 0.06, 0.14], [1, 10, 200], [0, 0.5, 1]
    ):
        player = fb.Rating(gap, deviation, volatility=volatility)
        after = system.rate_period(player, [(opponent, result)] * games)
        assert all(map(isfinite, after))
        assert 0 < after.volatility <= CEILING
        with mp.workdps(40):
            f = papers_f(player, opponent, games, result, tau)
            assert f(after.volatility * (1 - 1e-6)) > 0, (player, games, result)
            assert after.volatility == CEILING or f(after.volatility * (1 + 1e-6)) < 0


def test_a_long_run_of_upsets_never_passes_the_ceiling():
    system = fb.Glicko2(tau=10)
    player = system.rating()
    for turn in range(300):
        player, _ = system.duel(player, system.rating(1e6 * (-1) ** turn, 30), (turn + 1) % 2)
        assert all(map(isfinite, player))
        assert player.volatility <= CEILING


@pytest.mark.parametrize("kind", [fb.Glicko, fb.Glicko2])
@pytest.mark.parametrize("deviation", [50, 350])
@pytest.mark.parametrize("losses", [29, 1000])
def test_a_period_of_upsets_leaves_a_believable_rating(kind, deviation, losses):
    system = kind()
    after = system.rate_period(system.rating(2200, deviation), [(fb.Rating(1500, 50), 0)] * losses)
    assert 1100 < after.rating < 2000


def test_equals_who_flip_coins_for_ever_stay_near_each_other():
    wins = np.random.default_rng(0).integers(0, 2, 400_000)
    history = fb.rate(pl.DataFrame({"a": "Ann", "b": "Bob", "result": wins}), "glicko2").history
    assert history["after"].tail(100_000).std() < 70
    assert history["deviation"].tail(100_000).max() < 120


def test_foregone_matches_never_widen_a_deviation_past_500():
    system = fb.Glicko2(volatility=0.3)
    giant = system.rating(1e5)
    for _ in range(100):
        giant, _ = system.duel(giant, system.rating())
    assert giant.deviation == pytest.approx(500)
