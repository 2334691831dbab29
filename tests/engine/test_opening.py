from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import duels
from tests.systems.cases import every_system, random_duels


def test_a_player_starts_from_their_opening_rating():
    ratings = fb.rate(duels("ann Bob"), opening={"Ann": 1900, "Absent": 1700}, exact_names=False)
    assert ratings.table.select("player", "rating").rows() == [
        ("Ann", pytest.approx(1900 + 32 / 11)),
        ("Absent", 1700),
        ("Bob", pytest.approx(1500 - 32 / 11)),
    ]


@every_system
@pytest.mark.parametrize(
    "kept", [lambda old: old, dict, lambda old: old.table], ids=["ratings", "dict", "table"]
)
def test_one_season_opens_the_next(system, kept):
    rows, figures = random_duels(80), ["player", "rating", "deviation", "experience"]
    opening = kept(fb.rate(rows[:40], system))
    if system.name == "form" and isinstance(opening, pl.DataFrame):
        # A table lacks the rest of Form's figures, so it carries over only this much of Form.
        system = replace(system, form=0, learning=0, spread_doubt=0, pace_doubt=0)
        opening = kept(fb.rate(rows[:40], system))
    carried = fb.rate(rows[40:], system, opening=opening)
    whole = fb.rate(rows, system)
    assert_frame_equal(carried.table[figures], whole.table[figures], rel_tol=1e-12)


def test_fibs_refuses_a_rating_that_it_would_take_for_a_newcomers():
    with pytest.raises(fb.InputError, match="no experience"):
        fb.rate(duels("Ann Bob"), fb.Fibs(), opening={"Ann": 1500})
    assert fb.rate(duels("Ann Bob"), fb.Fibs(boost=1), opening={"Ann": 1500})["Ann"].rating == 1502


def test_two_spellings_of_one_player_are_refused():
    with pytest.raises(fb.InputError, match="twice"):
        fb.rate(duels("Ann Bob"), opening={"Ann": 1500, "ANN": 1600}, exact_names=False)


def test_other_ratings_bring_their_system():
    match = [{"winner": "Ann", "loser": "Bob"}]
    assert fb.rate(match, opening=fb.rate(match, fb.Elo(k=10))).system == fb.Elo(k=10)
