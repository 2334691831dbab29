from math import hypot

import pytest

import formbook as fb
from tests.systems.cases import near

a_months_growth = pytest.mark.parametrize(
    ("system", "growth"),
    [(fb.Glicko(), 34.6), (fb.Glicko2(), 0.06 * 173.7178)],
    ids=["glicko", "glicko2"],
)


@a_months_growth
@pytest.mark.parametrize("days", [0, 0.5, 30, 120])
def test_variance_grows_in_step_with_idle_time(system, growth, days):
    idle = system.idle(system.rating(1700, 50), days)
    assert (idle.rating, idle.deviation) == near((1700, hypot(50, growth * (days / 30) ** 0.5)))


@pytest.mark.parametrize("system", [fb.Glicko(), fb.Glicko2()], ids=["glicko", "glicko2"])
@pytest.mark.parametrize(("before", "after"), [(50, 350), (500, 500)])
def test_growth_stops_at_a_newcomers_deviation(system, before, after):
    assert system.idle(system.rating(1700, before), 10**6).deviation == after


@a_months_growth
def test_an_opening_rating_ages_from_the_first_match(system, growth):
    rows = [
        {"date": "2025-01-01", "winner": "Ann", "loser": "Bob"},
        {"date": "2025-01-31", "winner": "Ann", "loser": "Late"},
    ]
    known = system.rating(1500, 50)
    ratings = fb.rate(rows, system, opening={"Absent": known, "Late": known})
    assert ratings["Absent"].deviation == near(hypot(50, growth))
    assert ratings.explain(2, "Late").before.deviation == near(hypot(50, growth))


def test_glicko_grows_between_periods_and_glicko2_within_one():
    player = fb.Rating(1500, 50)
    assert fb.Glicko().rate_period(player, []).deviation == 50
    assert fb.Glicko2().rate_period(player, []).deviation == near(hypot(50, 0.06 * 173.7178))


def test_a_period_is_a_whole_number_of_days():
    with pytest.raises(fb.InputError, match="period must be a whole number"):
        fb.Glicko(period=1.5)
