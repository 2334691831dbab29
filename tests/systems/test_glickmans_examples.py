import pytest

import formbook as fb
from tests.systems.cases import figures, near

PAPER = (1500, 200), [(1400, 30, 1), (1550, 100, 0), (1700, 300, 0)]
# Ten upsets move the volatility enough to expose a wrong iteration.
COLLAPSE = (2200, 50), [(1500, 50, 0)] * 10


def by_rate_period(kind, player, games):
    system = kind()
    games = [(system.rating(rating, deviation), result) for rating, deviation, result in games]
    return system.rate_period(system.rating(*player), games)


def by_rate(kind, player, games):
    system = kind(period=30)
    opening, rows = {"Ann": system.rating(*player)}, []
    for day, (rating, deviation, result) in enumerate(games, 1):
        opening[f"P{rating}"] = system.rating(rating, deviation)
        rows.append({"date": f"2025-01-{day:02}", "a": "Ann", "b": f"P{rating}", "result": result})
    return fb.rate(rows, system, opening=opening)["Ann"]


@pytest.mark.parametrize("rate", [by_rate_period, by_rate])
class TestOnePeriod:
    def test_glicko(self, rate):
        assert figures(rate(fb.Glicko, *PAPER)) == near([1464.106463, 151.398902], 1e-5)

    def test_glicko2(self, rate):
        after = rate(fb.Glicko2, *PAPER)
        assert figures(after) == near([1464.050671, 151.516524], 1e-5)
        assert after.volatility == near(0.05999598, 1e-7)

    def test_glicko2_after_ten_upsets(self, rate):
        after = rate(fb.Glicko2, *COLLAPSE)
        assert figures(after) == near([2056.332420, 50.736775], 1e-5)
        assert after.volatility == near(0.06129636, 1e-7)
