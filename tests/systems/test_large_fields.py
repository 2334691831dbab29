"""Fields too large to rate pair by pair, or by a formula that was made for a handful of sides."""

import random
from itertools import pairwise
from math import log, pi

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

import formbook as fb
from tests.systems.cases import figures, near, random_sides

SIDES = 600


def field(system, size=1, sides=SIDES):
    """Teams, their ranks with many ties, and each one's result against each other."""
    chance = random.Random(1)
    ranks = np.array([chance.randint(1, sides // 3) for _ in range(sides)])
    results = (ranks[:, None] < ranks) + 0.5 * (ranks[:, None] == ranks)
    return random_sides(system, [size] * sides), ranks.tolist(), results


def mean_over_rivals(pairs):
    return (pairs.sum(axis=1) - pairs.diagonal()) / (len(pairs) - 1)


def columns(teams):
    return np.array(figures(teams)).reshape(-1, 2).T


def test_elo_is_the_mean_over_all_pairs():
    teams, ranks, results = field(fb.Elo())
    teams[0] = [fb.Rating(1e6, 50)]
    (ratings, deviations), c = columns(teams), log(10) / 400
    expected, v = expit(c * (ratings[:, None] - ratings)), deviations**2
    q = mean_over_rivals(expected * (1 - expected) / np.sqrt(1 + pi / 4 * c**2 * (v[:, None] + v)))
    new, new_deviations = columns(fb.Elo().update(teams, ranks))
    assert new == near(ratings + 32 * mean_over_rivals(results - expected), 0.001)
    assert new_deviations == near(np.sqrt((1 - 32 * c * q) ** 2 * v + 32**2 * q / 3), 0.05)


def test_glicko_and_its_forecasts_are_means_over_all_pairs():
    system, q = fb.Glicko(), log(10) / 400
    teams, ranks, results = field(system)
    ratings, deviations = columns(teams)
    gaps, v = ratings[:, None] - ratings, deviations**2

    def g(variance):
        return 1 / np.sqrt(1 + 3 * q**2 * variance / pi**2)

    expected = expit(q * g(v) * gaps)
    variance = 1 / (1 / v + q**2 * mean_over_rivals(g(v) ** 2 * expected * (1 - expected)))
    change = q * variance * mean_over_rivals(g(v) * (results - expected))
    explained = system.explain(teams, ranks)
    assert [each.change for each in explained] == near(change, 0.02)
    assert [each.after.deviation for each in explained] == near(np.sqrt(variance), 0.02)
    assert [each.result for each in explained] == near(mean_over_rivals(results))
    forecasts = mean_over_rivals(expit(q * g(v[:, None] + v) * gaps))
    assert [each.expected for each in explained] == near(forecasts, 0.003)


def test_a_field_of_teams_is_rated_much_as_one_side_fewer_is():
    teams, ranks, _ = field(fb.Glicko2(), size=2, sides=501)
    large, paired = (
        columns(fb.Glicko2().update(teams[:count], ranks[:count]))[:, :1000] for count in (501, 500)
    )
    changes = paired - columns(teams[:500])
    assert np.abs(large - paired).mean() < 0.03 * np.abs(changes).mean()


@pytest.mark.parametrize("sides", [33, SIDES])
def test_weng_lin_uses_the_papers_model_of_pairs(sides):
    system = fb.WengLin()
    teams, ranks, results = field(system, sides=sides)
    ratings, deviations = columns(teams)
    v = deviations**2 + system.tau**2
    c = np.sqrt(v[:, None] + v + 2 * system.beta**2)
    p, duels = expit((ratings[:, None] - ratings) / c), 3 * (sides - 1) / (sides + 1)
    omega = duels * v * mean_over_rivals((results - p) / c)
    delta = duels * v**1.5 * mean_over_rivals(p * (1 - p) / c**3)
    new, new_deviations = columns(system.update(teams, ranks))
    assert new == near(ratings + omega, 0.02)
    assert new_deviations == near(np.sqrt(v * (1 - delta)), 0.1)


def test_trueskills_winner_of_a_thousand_is_near_the_exact_posterior():
    system = fb.TrueSkill()
    best = quad(lambda x: x * 1000 * norm.pdf(x) * norm.cdf(x) ** 999, 0, 8)[0]
    variance = system.deviation**2 + system.tau**2
    exact = 25 + best * variance / (variance + system.beta**2) ** 0.5
    assert system.update([system.rating()] * 1000)[0].rating == near(exact, 0.3)


def test_trueskills_winner_gains_more_from_a_larger_field():
    system = fb.TrueSkill()
    winners = [system.update([system.rating()] * n)[0].rating for n in (19, 20, 21, 25, 40, 200)]
    assert all(fewer < more for fewer, more in pairwise(winners))


@pytest.mark.parametrize("name", ["elo", "fibs", "glicko", "glicko2", "trueskill", "weng-lin"])
def test_a_field_with_half_tied_last_keeps_its_order_and_its_scale(name):
    system = fb.rate([{"winner": "A", "loser": "B"}], name).system
    new = system.rating()
    after = columns(system.update([new] * 1000, [min(rank, 500) for rank in range(1000)]))[0]
    assert (np.diff(after[:501]) < 0).all()
    assert after[500:] == near(after[500], 0.01 * system.deviation)
    duel = system.duel(new, new)[0].rating
    assert duel - 1e-6 <= after[0] < system.start + 3.5 * system.deviation
