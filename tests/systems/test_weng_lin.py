import random
from itertools import permutations
from math import exp, sqrt

import numpy as np
import pytest
from openskill.models import PlackettLuce

import formbook as fb
from tests.systems.cases import figures, near, random_sides

SYSTEM = fb.WengLin()
NEW = SYSTEM.rating()


def means(sides, ranks):
    return figures(SYSTEM.update(sides, ranks))[::2]


def by_openskill(teams, ranks, **settings):
    peer = PlackettLuce(**settings)
    after = peer.rate([[peer.rating(*player[:2]) for player in team] for team in teams], ranks)
    return [x for team in after for player in team for x in (player.mu, player.sigma)]


def test_the_winner_of_a_duel_of_newcomers():
    assert figures(SYSTEM.duel(NEW, NEW)[0]) == near([27.635389, 8.065901], 1e-6)


def test_newcomers_who_draw_stay_where_they_are():
    assert means([NEW, NEW], [1, 1]) == [25, 25]


def test_a_field_of_four_newcomers():
    assert means([NEW] * 4, [1, 2, 3, 4]) == near([27.7953, 26.5529, 24.6894, 20.9624], 5e-5)


@pytest.mark.parametrize("sides", [2, 3, 8])
def test_random_matches_without_ties_agree_with_openskill(sides):
    for seed in range(60):
        chance = random.Random(seed)
        settings = {"beta": chance.uniform(2, 6), "tau": chance.uniform(0.01, 0.5)}
        teams = random_sides(SYSTEM, [chance.randint(1, 4) for _ in range(sides)], seed)
        ranks = chance.sample(range(1, sides + 1), sides)
        ours = fb.WengLin(**settings).update(teams, ranks)
        assert figures(ours) == near(by_openskill(teams, ranks, **settings))


def test_joint_seconds_share_second_and_third():
    expected = [27.666827, 26.277854, 24.055499, 26.277854, 20.721966]
    assert means([NEW] * 5, [1, 2, 3, 2, 4]) == near(expected, 1e-6)


def test_a_draw_pulls_unequal_players_together():
    pair = [SYSTEM.rating(30, 4), SYSTEM.rating(20, 4)]
    assert means(pair, [1, 1]) == near([29.465498, 20.534502], 1e-6)


def test_joint_winners_get_the_mean_over_the_orders_they_could_have_had():
    orders = [by_openskill([[NEW]] * 6, [*top, 4, 5, 6])[::2] for top in permutations([1, 2, 3])]
    assert means([NEW] * 6, [1, 1, 1, 4, 5, 6]) == near(np.mean(orders, axis=0).tolist())


def by_the_tie_rule(players, ranks):
    """The rule as the manual gives it, with no care for overflow."""
    variances = [player.deviation**2 + SYSTEM.tau**2 for player in players]
    c = sqrt(sum(variances) + len(players) * SYSTEM.beta**2)
    e = np.array([exp(player.rating / c) for player in players])
    omega, delta, ranks = np.ones(len(e)), np.zeros(len(e)), np.array(ranks)
    for rank in set(ranks):
        tied, lower = ranks == rank, ranks > rank
        m, total, rest = tied.sum(), e[tied].sum(), e[lower].sum()
        for k in range(m):
            f = 1 - k / m
            p = lower * e / (rest + f * total)
            p[tied] = e[tied] / (rest + e[tied] + (total - e[tied]) * (m - 1 - k) / max(1, m - 1))
            w = tied * f + lower
            p /= w @ p
            omega -= w * p
            delta += w * p * (1 - p)
    return [
        figure
        for player, v, o, d in zip(players, variances, omega, delta, strict=True)
        for figure in (player.rating + v / c * o, sqrt(v * (1 - (v / c**2) ** 1.5 * d)))
    ]


def test_random_ties_follow_the_rule():
    for seed in range(150):
        chance = random.Random(seed)
        (players,) = random_sides(SYSTEM, [chance.randint(3, 9)], seed)
        ranks = [chance.randint(1, 4) for _ in players]
        assert figures(SYSTEM.update(players, ranks)) == near(by_the_tie_rule(players, ranks))


def test_win_probability_is_the_models_own_logistic():
    c = sqrt(3**2 + 4**2 + 2 * (25 / 6) ** 2)
    chance = SYSTEM.predict(SYSTEM.rating(30, 3), SYSTEM.rating(20, 4))
    assert chance == near(1 / (1 + exp(-10 / c)))


def test_forecasts_of_real_tennis_score_a_log_loss_of_062(real_data):
    history = fb.rate(real_data / "sport" / "atp.csv", SYSTEM).history
    assert -history.filter(result=1)["expected"].log().mean() == near(0.62, 0.005)


def test_a_long_career_in_large_fields_is_not_provisional():
    short, long = (
        fb.rate(fb.simulate(players=20, sides=20, rounds=rounds).matches, fb.WengLin()).table
        for rounds in (29, 30)
    )
    assert short["provisional"].all()
    assert not long["provisional"].any()
