from datetime import date, datetime

import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import duels, every_system

ROWS = duels("2025-01-05 Ann Bob", "2025-02-10 Bob Cy", "2025-02-10 Cy Ann", "2025-06-01 Dee Ann")


@every_system
@pytest.mark.parametrize(
    "day", ["2025-02-10", date(2025, 2, 10), datetime(2025, 2, 10, 9)], ids=repr
)
def test_a_past_table_holds_the_matches_to_the_end_of_that_day(system, day):
    expected = fb.rate(ROWS[:3], system).table
    assert_frame_equal(fb.rate(ROWS, system).as_of(day).table, expected)
    assert_frame_equal(fb.rate(ROWS, system, as_of=day).table, expected)


def test_deviations_grow_to_the_day_asked_for():
    ratings = fb.rate(ROWS, "glicko")
    later = ratings.as_of("2025-07-01")
    assert (ratings.day, later.day) == (date(2025, 6, 1), date(2025, 7, 1))
    assert later["Ann"].deviation ** 2 == pytest.approx(ratings["Ann"].deviation ** 2 + 34.6**2)


@pytest.mark.parametrize("first", ["2020-01-01", "2025-01-31", "2030-01-01"])
def test_a_second_as_of_can_go_either_way(first):
    ratings = fb.rate(ROWS, "glicko")
    assert_frame_equal(
        ratings.as_of(first).as_of("2025-03-01").table, ratings.as_of("2025-03-01").table
    )


def test_matches_added_to_a_past_table_replace_what_came_later():
    instead = duels("2025-03-01 Bob Ann")
    branch = fb.rate(ROWS).as_of("2025-01-31").add(instead)
    assert_frame_equal(branch.as_of("2026-01-01").table, fb.rate([ROWS[0], *instead]).table)


def test_before_the_first_match_there_are_only_opening_ratings():
    early = fb.rate(ROWS, opening={"Bob": 1600}).as_of("2020-01-01")
    assert early.table.select("player", "rating", "matches").rows() == [("Bob", 1600, 0)]
    assert early.history.is_empty()


def test_a_player_who_joined_later_is_not_there_yet():
    past = fb.rate(ROWS).as_of("2025-03-01")
    assert "Dee" not in past
    with pytest.raises(fb.InputError, match="no rated match by 2025-03-01"):
        past["Dee"]


def test_a_day_needs_dates_and_must_be_one():
    with pytest.raises(fb.InputError, match="no dates"):
        fb.rate(duels("Ann Bob")).as_of("2025-01-01")
    with pytest.raises(fb.InputError, match="not a date"):
        fb.rate(ROWS).as_of("3/4/25")
