from math import nan

import pytest
from polars.testing import assert_frame_equal
from scipy.stats import spearmanr

import formbook as fb


def games(*system, **league):
    return fb.simulate(*system, **league).matches.to_frame()


def test_the_seed_decides_everything():
    assert_frame_equal(
        fb.simulate(seed=5, seasons=3).players, fb.simulate(seed=5, seasons=3).players
    )
    assert not games(seed=5).equals(games(seed=6))


def test_the_games_are_the_same_for_any_k():
    assert_frame_equal(games(fb.Elo(k=8)), games(fb.Elo(k=64)))


def test_a_longer_run_begins_with_the_same_games():
    assert_frame_equal(games(rounds=30, seasons=3).head(8 * 10), games(rounds=10))


@pytest.mark.parametrize(
    ("league", "playing"),
    [({"players": 16}, 16), ({"players": 7}, 6), ({"players": 14, "sides": 3, "team_size": 2}, 12)],
)
def test_nobody_plays_twice_in_a_round(league, playing):
    rounds = fb.simulate(rounds=5, **league).matches.seats().partition_by("date")
    assert [(len(day), day["player"].n_unique()) for day in rounds] == [(playing, playing)] * 5


def test_strengths_are_centred_on_the_start_with_the_spread_given():
    strengths = fb.simulate(fb.Elo(start=1000), players=4000, spread=120, rounds=1).players[
        "strength"
    ]
    assert strengths.mean() == pytest.approx(1000)
    assert strengths.std() == pytest.approx(120, rel=0.04)


def test_equals_draw_as_often_as_asked():
    results = games(players=200, rounds=50, spread=0.001, draws=0.3)["result"]
    assert (results == 0.5).mean() == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("name", ["fibs", "glicko2", "weng-lin"])
def test_the_figures_are_those_of_rating_its_matches(name):
    run = fb.simulate(name, length=5, draws=0.1, drift=0.5)
    table = fb.rate(run.matches, run.system).table.sort("player")
    truth = run.players["strength"]
    assert_frame_equal(
        run.players["player", "rating", "margin"], table["player", "rating", "margin"]
    )
    assert run.rho == pytest.approx(spearmanr(table["rating"], truth).statistic)
    assert run.margin == pytest.approx(table["margin"].mean())
    assert run.coverage == ((table["rating"] - truth).abs() <= table["margin"]).mean()


@pytest.mark.parametrize(("spread", "rho"), [(200, 0.90), (50, 0.54)])
def test_elo_finds_the_order_of_a_wide_field_but_not_of_a_tight_one(spread, rho):
    assert fb.simulate(fb.Elo(k=32), spread=spread, seasons=200).rho == pytest.approx(
        rho, abs=0.025
    )


@pytest.mark.parametrize(
    ("league", "cause"),
    [
        ({"players": 1}, "players"),
        ({"rounds": 2.5}, "rounds"),
        ({"spread": nan}, "spread"),
        ({"seed": -1}, "seed"),
        ({"seasons": 0}, "seasons"),
        ({"players": 3, "team_size": 2}, "need 4 players"),
        ({"sides": 3, "draws": 0.1}, "two sides"),
        ({"players": 10**6, "rounds": 10**6}, "at most"),
    ],
)
def test_an_impossible_league_is_refused(league, cause):
    with pytest.raises(fb.InputError, match=cause):
        fb.simulate(**league)
