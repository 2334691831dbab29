import random

import mpmath
import pytest
import trueskill
from scipy.integrate import quad
from scipy.stats import norm

import formbook as fb
from formbook.systems.trueskill import draw_correction, win_correction
from tests.systems.cases import figures, near, random_sides

SYSTEM = fb.TrueSkill()
NEW = SYSTEM.rating()


@pytest.mark.parametrize(
    ("sides", "ranks", "first"),
    [
        ([NEW, NEW], [1, 2], [29.395832, 7.171476]),
        ([NEW, NEW], [1, 1], [25, 6.457516]),
        ([[NEW, NEW], [NEW, NEW]], [1, 2], [28.108322, 7.774363]),
        ([NEW, NEW, NEW], [1, 2, 3], [31.675352, 6.655986]),
    ],
    ids=["duel", "draw", "two against two", "field of three"],
)
def test_newcomers(sides, ranks, first):
    assert figures(SYSTEM.update(sides, ranks))[:2] == near(first, 1e-6)


def test_newcomers_match_quality():
    assert SYSTEM.quality([NEW, NEW]) == near(0.447214, 1e-6)


def test_a_vast_upset_is_rated():
    after = SYSTEM.duel(SYSTEM.rating(-323.263, 2.965), SYSTEM.rating(-48.441, 2.190))
    assert figures(after) == near([-273.059902, 2.682781, -75.847577, 2.079893], 1e-6)


def test_a_draw_pulls_unequal_players_together():
    after = SYSTEM.duel(SYSTEM.rating(30, 4), SYSTEM.rating(20, 4), 0.5)
    assert figures(after)[::2] == near([27.608013, 22.391987], 1e-6)


def test_known_equals_draw_as_often_as_the_parameter_says():
    known = SYSTEM.rating(25, 0)
    assert fb.TrueSkill(draw_probability=0.3).chances(known, known) == near((0.35, 0.3, 0.35))


@pytest.mark.parametrize(("sides", "tolerance"), [(2, 1e-9), (3, 1e-4), (7, 1e-4)])
@pytest.mark.parametrize("partial_play", [False, True], ids=["whole", "partial"])
def test_random_matches_agree_with_the_trueskill_package(sides, tolerance, partial_play):
    for seed in range(60 // sides):
        chance = random.Random(seed)
        settings = {
            "beta": chance.uniform(3, 6),
            "tau": chance.uniform(0, 0.5),
            "draw_probability": chance.uniform(0.02, 0.4),
        }
        ours, peer = fb.TrueSkill(**settings), trueskill.TrueSkill(**settings, backend="scipy")
        teams = random_sides(ours, [chance.choice([1, 2, 2, 3]) for _ in range(sides)], seed)
        ranks = [chance.randint(1, sides) for _ in teams]
        weights = [[chance.uniform(0.2, 1) if partial_play else 1 for _ in team] for team in teams]
        # Where nobody played the whole match we depart from the package, on purpose.
        for team in weights:
            team[0] = 1
        groups = [[trueskill.Rating(*player[:2]) for player in team] for team in teams]

        theirs = peer.rate(groups, ranks, weights, min_delta=1e-8)
        expected = [x for team in theirs for player in team for x in (player.mu, player.sigma)]
        assert figures(ours.update(teams, ranks, weights=weights)) == near(expected, tolerance)
        assert ours.quality(teams, weights=weights) == pytest.approx(peer.quality(groups, weights))


def truncated_normal(low, high):
    """The mean of a standard normal between two bounds, and how much variance it has lost."""
    if low + high < 0:
        mean, lost = truncated_normal(-high, -low)
        return -mean, lost
    mass = mpmath.ncdf(-low) - mpmath.ncdf(-high)
    mean = (mpmath.npdf(low) - mpmath.npdf(high)) / mass
    return mean, mean**2 + (high * mpmath.npdf(high) - low * mpmath.npdf(low)) / mass


@pytest.mark.parametrize("lead", [-1e5, -300, -38.5, -20.1, -19.9, -6, -0.01, 0, 2, 19.9, 45, 1e5])
@pytest.mark.parametrize("margin", [0.001, 0.06, 2.5])
def test_far_tails_agree_with_exact_arithmetic(lead, margin):
    with mpmath.workdps(60):
        t, e = mpmath.mpf(lead), mpmath.mpf(margin)
        win, draw = truncated_normal(e - t, mpmath.mpf(10**7)), truncated_normal(-e - t, e - t)
    assert win_correction(lead, margin) == near(tuple(map(float, win)))
    assert draw_correction(lead, margin) == near(tuple(map(float, draw)), 1e-8)


def test_first_place_is_the_chance_of_the_best_performance():
    field = [SYSTEM.rating(30, 1), SYSTEM.rating(25, 8), SYSTEM.rating(18, 4)]
    curves = [(player.rating, (player.deviation**2 + SYSTEM.beta**2) ** 0.5) for player in field]

    def best_at(x, own, second, third):
        return norm.pdf(x, *own) * norm.cdf(x, *second) * norm.cdf(x, *third)

    exact = [quad(best_at, -40, 100, (*curves[i:], *curves[:i]))[0] for i in range(3)]
    assert SYSTEM.first_place(field) == near(exact, 1e-4)
