"""The volatility is a root of the paper's f, however extreme the period."""

from itertools import product
from math import isfinite

import pytest
from mpmath import exp, log, mp, mpf, pi, sqrt

import formbook as fb

SCALE = mpf("173.7178")
CEILING = 2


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
        [0, 700, 3000, 1e6], [1, 350], [1e-4, 0.06, 1.5], [1, 10, 200], [0, 0.5, 1]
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
