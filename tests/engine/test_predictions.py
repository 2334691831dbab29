from dataclasses import replace

import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import duels, every_system

ROWS = duels("Ann Bob", "Ann Cy", "Dee Bob", "Ann Dee")


@every_system
def test_predictions_by_name_are_the_systems_own(system):
    ratings = fb.rate(ROWS, system)
    ann, bob, cy, new = ratings["Ann"], ratings["Bob"], ratings["Cy"], system.rating()
    level = {"length": 7, "neutral": True}
    assert ratings.predict("ann", "Bob", length=7) == system.predict(ann, bob, **level)
    assert ratings.chances(["Ann", new], "Cy", length=7) == system.chances([ann, new], cy, **level)
    field = ratings.first_place(["Ann", "Bob", "Cy"], length=7)
    assert field == system.first_place([ann, bob, cy], **level)


@every_system
def test_a_layout_with_the_winner_first_gets_no_advantage(system):
    assert_frame_equal(
        fb.rate(ROWS, system).table, fb.rate(ROWS, replace(system, advantage=0)).table
    )


@every_system
def test_the_home_side_gets_the_advantage_except_on_neutral_ground(system):
    rows = [
        {"home": "Ann", "away": "Bob", "result": 0.5, "neutral": False},
        {"home": "Cy", "away": "Dee", "result": 0.5, "neutral": True},
    ]
    ratings = fb.rate(rows, system)
    assert ratings["Ann"].rating < ratings["Cy"].rating == system.start < ratings["Bob"].rating
    assert ratings.predict("Cy", "Dee") > ratings.predict("Cy", "Dee", neutral=True) == 0.5


def test_draws_are_as_common_as_in_the_results():
    rows = [{"a": "Ann", "b": "Bob", "result": result} for result in (1, 0, 0.5, 1, 0)]
    chances = fb.rate(rows, fb.Elo(k=0)).chances("Ann", "Bob")
    assert chances == pytest.approx((0.4, 0.2, 0.4), abs=1e-5)


def test_match_quality_is_for_the_systems_that_define_it():
    ratings = fb.rate(ROWS, "weng-lin")
    assert 1 > ratings.quality(["Ann", "Dee"]) > ratings.quality(["Ann", "Bob"]) > 0
    with pytest.raises(fb.InputError, match="TrueSkill and Weng-Lin"):
        fb.rate(ROWS).quality(["Ann", "Bob"])


def test_nobody_plays_on_both_sides():
    with pytest.raises(fb.InputError, match='"Ann" is named twice'):
        fb.rate(ROWS).predict(["Ann", "Bob"], "ANN")
