"""A league's outlook, against chances that can be worked out by hand."""

from math import asin, log, pi, sqrt

import polars as pl
import pytest

import formbook as fb


def chances(outlook):
    return {(player, place): chance for player, place, chance in outlook.rows()}


def known(deviation=0, **ratings):
    opening = {name: fb.Rating(rating, deviation) for name, rating in ratings.items()}
    return fb.rate([], fb.Elo(), opening=opening)


@pytest.mark.parametrize("deviation", [0, 200])
def test_one_match_keeps_its_forecast(deviation):
    found = known(deviation, Ann=1900, Bob=1500).outlook([("Bob", "Ann")], seasons=40_000)
    assert found["player"].to_list() == ["Ann", "Ann", "Bob", "Bob"]
    assert found["chance"].to_list() == pytest.approx([10 / 11, 1 / 11, 1 / 11, 10 / 11], abs=0.006)


@pytest.mark.parametrize("deviation", [0, 200])
def test_doubt_makes_a_run_of_wins_likelier(deviation):
    """Bob needs both wins to draw level and go to lots. Sheppard's formula gives that chance."""
    slope = log(10) / 400 / 4 * sqrt(2 * pi)
    doubt = 2 * (slope * deviation) ** 2
    both = 1 / 4 + asin(doubt / (1 + doubt)) / (2 * pi)
    found = known(deviation, Ann=1500, Bob=1500).outlook(
        [("Ann", "Bob"), ("Bob", "Ann")],
        played=[{"winner": "Ann", "loser": "Bob"}] * 2,
        seasons=40_000,
    )
    assert chances(found)["Bob", 1] == pytest.approx(both / 2, abs=0.006)


@pytest.mark.parametrize(("points", "first"), [((3, 1, 0), "Ann"), ((3, 2, 0), "Cy")])
def test_the_points_rule_decides_between_a_win_and_two_draws(points, first):
    season = [("Ann", "Bob", 1), ("Cy", "Bob", 0.5), ("Cy", "Di", 0.5)]
    season = pl.DataFrame(season, ["a", "b", "result"], orient="row")
    assert chances(known().outlook(season, points=points))[first, 1] == 1


def test_a_seasons_file_holds_its_results_and_its_fixtures(tmp_path):
    (file := tmp_path / "season.csv").write_text(
        "home,away,score\nAnn,Bob,2-0\nAnn,Cy,1-0\nBob,Cy,\n"
    )
    found = chances(known(Ann=1500, Bob=1900, Cy=1500).outlook(file))
    assert found["Ann", 1] == 1
    assert found["Bob", 2] == pytest.approx(10 / 11, abs=0.01)


def test_draws_earn_their_points():
    """Ann is a point behind, so only a win lifts her. Equals known exactly draw 40% of the time."""
    system = fb.TrueSkill(draw_probability=0.4)
    ratings = fb.rate([], system, opening=dict.fromkeys(["Ann", "Bob"], system.rating(25, 0)))
    played = [{"a": "Bob", "b": "Cy", "result": 0.5}]
    found = ratings.outlook([("Ann", "Bob")], played=played, points=(3, 1, 0), seasons=40_000)
    assert chances(found)["Ann", 1] == pytest.approx(0.3, abs=0.008)


def test_partners_earn_alike_and_a_seed_repeats():
    ratings, doubles = known(50, Ann=1900, Bob=1900), [{"a": ["Ann", "Bob"], "b": ["Cy", "Di"]}]
    found = ratings.outlook(doubles)
    assert chances(found)["Ann", 1] == pytest.approx(5 / 11, abs=0.015)
    assert found.equals(ratings.outlook(doubles))
    assert not found.equals(ratings.outlook(doubles, seed=1))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"points": (3, 1)}, "a win, a draw and a loss"),
        ({"points": (0, 1, 3)}, "must fall"),
        ({"points": (3, float("nan"), 0)}, "points"),
        ({"seasons": 0}, "seasons"),
        ({"seed": -1}, "seed"),
        ({"played": [{"ranking": ["Ann", "Bob", "Cy"]}]}, "over two sides"),
        ({"fixtures": []}, "no fixture"),
        ({"fixtures": [(f"a{n}", f"b{n}") for n in range(1001)]}, "at most 2,000 players"),
    ],
)
def test_bad_input_is_named(given, message):
    with pytest.raises(fb.InputError, match=message):
        known(Ann=1500, Bob=1500).outlook(**{"fixtures": [("Ann", "Bob")]} | given)
