"""A season round by round, its stories, and what K trades."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import formbook as fb
from formbook.analysis.course import ranks
from formbook.analysis.league import League
from formbook.analysis.seasons import Seasons
from formbook.analysis.tradeoff import KS, Tradeoff


@given(st.lists(st.integers(0, 5), min_size=2, max_size=12))
def test_ranks_share_ties_as_scipy_does(values):
    assert (
        ranks(np.array([values], float))[0].tolist() == stats.rankdata(-np.array(values)).tolist()
    )


@pytest.mark.parametrize("story", [None, "improver", "newcomer", "two-clubs"])
@pytest.mark.parametrize("system", ["elo", "glicko", "trueskill"])
def test_each_round_is_the_table_as_of_that_day(system, story):
    run = fb.simulate(system, players=9, rounds=32, story=story, seed=4)
    ratings, course = fb.rate(run.matches, run.system), run.course
    for played in (1, 15, 32):
        table = ratings.as_of(
            np.datetime64("2000-01-01").item() + np.timedelta64(played - 1, "D").item()
        ).table
        for name, rating in table.select("player", "rating").iter_rows():
            assert course.ratings[played, 0, int(name[-1]) - 1] == pytest.approx(rating)
    assert course.rho[0, 0] == 0
    assert run.rho == pytest.approx(
        stats.spearmanr(course.ratings[-1, 0], course.strengths[-1, 0])[0]
    )


def test_the_improver_climbs_in_the_middle_third():
    truth = fb.simulate(story="improver", players=100, rounds=91, spread=100).course.strengths[
        1:, 0
    ]
    lead = truth[:, 0] - truth[:, 1]
    assert lead[30] == pytest.approx(lead[0])
    assert lead[60] - lead[30] == pytest.approx(250)
    assert lead[-1] == pytest.approx(lead[60])


def test_the_newcomer_joins_halfway_and_a_boost_finds_them_sooner():
    seats = fb.simulate(story="newcomer", rounds=40).matches.seats().filter(player="Player 01")
    assert (len(seats), str(seats["date"][0])) == (20, "2000-01-21")
    plain, boosted = (
        fb.simulate(fb.Elo(k=16, boost=boost), story="newcomer", rounds=40, seasons=30)
        .players.filter(player="Player 01")["rating"]
        .mean()
        for boost in (1, 3)
    )
    assert boosted > plain + 50


@pytest.mark.parametrize("players", [16, 14])
def test_two_clubs_meet_only_every_fifteenth_round(players):
    seats = fb.simulate(story="two-clubs", players=players, rounds=45).matches.seats()
    first_club = pl.col("player").str.tail(2).cast(int) <= players // 2
    mixed = seats.filter(first_club.n_unique().over("match") == 2)
    assert sorted(map(str, set(mixed["date"]))) == ["2000-01-15", "2000-01-30", "2000-02-14"]


def test_another_system_can_be_tried_on_the_same_games():
    elo = fb.simulate("elo", spread=150, seed=2)
    other = fb.simulate("fibs", matches_of="elo", spread=150, seed=2)
    assert other.matches.to_frame().equals(elo.matches.to_frame())
    # FIBS needs 2000 points for the odds that Elo gives 400.
    assert (other.players["strength"] - 1500).to_list() == pytest.approx(
        (5 * (elo.players["strength"] - 1500)).to_list()
    )
    assert other.system.spread == pytest.approx(750)


def _tradeoff(spread, rounds):
    league = League(16, spread, rounds, 1, 0, 0, 2, 1)
    return Tradeoff.of(Seasons.play(league, fb.Elo(), 0, 12, one_pool=True), fb.Elo())


def test_wobble_rises_with_k_and_lag_falls():
    wide = _tradeoff(200, 40)
    assert (np.diff(wide.wobble) > 0).all()
    assert (np.diff(wide.lag[: KS.index(48)]) < 0).all()
    assert _tradeoff(30, 40).best_k < wide.best_k


def test_settled_wobble_is_what_theory_gives():
    # Among equals a rating's variance settles at K / (2c), where c is ln 10 / 400.
    assert _tradeoff(1, 120).wobble[KS.index(48)] == pytest.approx(
        (48 * 200 / np.log(10)) ** 0.5, rel=0.12
    )
