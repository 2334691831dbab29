"""Glicko against its paper's formulas, and Glicko-2 against glicko2-py."""

import random
from datetime import date, timedelta
from math import log, pi, sqrt

import pytest
from glicko2.math import update_rating

import formbook as fb
from tests.systems.cases import figures, near, random_duels, random_sides

Q = log(10) / 400
SCALE = 173.7178


def paper_glicko(player, games):
    information = surprise = 0
    for opponent, result in games:
        g = 1 / sqrt(1 + 3 * Q**2 * opponent.deviation**2 / pi**2)
        expected = 1 / (1 + 10 ** (-g * (player.rating - opponent.rating) / 400))
        information += Q**2 * g**2 * expected * (1 - expected)
        surprise += g * (result - expected)
    variance = 1 / (1 / player.deviation**2 + information)
    return fb.Rating(player.rating + Q * variance * surprise, sqrt(variance))


def peer_glicko2(player, games):
    def scaled(rating):
        return (rating.rating - 1500) / SCALE, rating.deviation / SCALE

    games = [(*scaled(opponent), result) for opponent, result in games]
    new = update_rating(*scaled(player), player.volatility, games, tau=0.5)
    return fb.Rating(1500 + new.mu * SCALE, new.phi * SCALE, volatility=new.sigma)


def assert_same(ours, theirs, tolerance):
    assert figures(ours) == near(figures(theirs), tolerance)
    assert (ours.volatility or 0) == near(theirs.volatility or 0, tolerance / 20)


both = pytest.mark.parametrize(
    ("kind", "oracle", "tolerance"),
    [(fb.Glicko, paper_glicko, 1e-9), (fb.Glicko2, peer_glicko2, 1e-5)],
    ids=["glicko", "glicko2"],
)


@both
def test_random_periods(kind, oracle, tolerance):
    system = kind()
    for seed in range(200):
        chance = random.Random(seed)
        (player,), opponents = random_sides(system, [1, chance.randint(1, 15)], seed)
        games = [(opponent, chance.choice([0, 0.5, 1])) for opponent in opponents]
        assert_same(system.rate_period(player, games), oracle(player, games), tolerance)


@both
def test_a_duel_is_a_period_of_one_game(kind, oracle, tolerance):
    system = kind()
    for seed in range(100):
        (a,), (b,) = random_sides(system, [1, 1], seed)
        result = seed % 3 / 2
        new_a, new_b = system.duel(a, b, result)
        assert_same(new_a, oracle(a, [(b, result)]), tolerance)
        assert_same(new_b, oracle(b, [(a, 1 - result)]), tolerance)


@both
def test_a_season_in_which_players_miss_periods(kind, oracle, tolerance):
    system, rows = kind(period=7), []
    (players,) = random_sides(kind(deviation=150), [12])
    opening = now = {f"P{number}": rating for number, rating in enumerate(players)}
    for week in range(8):
        duels = [] if week == 3 else random_duels(5, seed=week)
        for day, row in enumerate(duels):
            rows.append({"date": date(2025, 1, 1) + timedelta(7 * week + day), **row})
        if kind is fb.Glicko and week:
            now = {name: fb.Rating(r, sqrt(rd**2 + 34.6**2)) for name, (r, rd, *_) in now.items()}
        games = {name: [] for name in now}
        for row in duels:
            games[row["a"]].append((now[row["b"]], row["result"]))
            games[row["b"]].append((now[row["a"]], 1 - row["result"]))
        now = {name: oracle(now[name], games[name]) for name in now}

    ratings = fb.rate(rows, system, opening=opening)
    for name, theirs in now.items():
        assert_same(ratings[name], theirs, tolerance)
