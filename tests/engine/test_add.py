"""`add` gives what a full replay gives."""

from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import ANY_SHAPE, duels, every_system, logs

OLD = duels("2025-01-05 Ann Bob", "2025-02-10 Bob Cy")
OPENING = {"Cy": fb.Rating(1600, 80), "Eve": fb.Rating(1400, 60)}


def assert_same(added, whole):
    assert_frame_equal(added.table, whole.table, rel_tol=1e-12, abs_tol=1e-12)
    assert_frame_equal(added.history.drop("line"), whole.history.drop("line"))


@every_system
@settings(max_examples=10)
@given(logs(ANY_SHAPE), st.integers(1, 6))
def test_a_log_added_piece_by_piece(system, matches, size):
    first, *rest = np.split(np.arange(len(matches)), range(size, len(matches), size))
    opening = {"P3": system.rating(deviation=system.deviation / 4)}
    ratings = fb.rate(matches.take(first), system, opening=opening)
    for piece in rest:
        ratings = ratings.add(matches.take(piece))
    assert_same(ratings, fb.rate(matches, system, opening=opening))


@pytest.mark.parametrize("system", [fb.Glicko(), fb.Glicko2(period=7)], ids=["glicko", "by period"])
@pytest.mark.parametrize(
    ("new", "in_order"),
    [
        ("2025-04-01 Cy Ann", [*OLD, *duels("2025-04-01 Cy Ann")]),
        ("2025-02-10 Cy Bob", [*OLD, *duels("2025-02-10 Cy Bob")]),
        ("2025-01-20 Cy Ann", [OLD[0], *duels("2025-01-20 Cy Ann"), OLD[1]]),
        ("2024-06-01 Cy Ann", [*duels("2024-06-01 Cy Ann"), *OLD]),
        ("Cy Ann", [*OLD, *duels("2025-02-10 Cy Ann")]),
        ("2025-04-01 Dee Eve", [*OLD, *duels("2025-04-01 Dee Eve")]),
    ],
    ids=["later", "same day", "earlier", "earliest", "undated", "new names"],
)
def test_one_more_match(system, new, in_order):
    added = fb.rate(OLD, system, opening=OPENING).add(duels(new))
    assert_same(added, fb.rate(in_order, system, opening=OPENING))


def test_dated_matches_after_undated_ones():
    undated = fb.read(duels("Bob Ann"))
    added = fb.rate(undated, "glicko", opening=OPENING).add(OLD)
    assert_same(added, fb.rate(fb.Matches.join([undated, fb.read(OLD)]), "glicko", opening=OPENING))


@pytest.mark.parametrize("hour", [8, 12, 20])
def test_a_time_of_day_places_a_match_within_its_day(hour):
    rows = [
        {"date": datetime(2025, 1, 5, at), "winner": winner, "loser": loser}
        for at, winner, loser in [(10, "Ann", "Bob"), (15, "Bob", "Cy"), (hour, "Cy", "Ann")]
    ]
    in_order = sorted(rows, key=lambda row: row["date"])
    assert_same(fb.rate(rows[:2]).add(rows[2:]), fb.rate(in_order))


def test_only_the_new_matches_are_played():
    totals = []
    ratings = fb.rate(OLD, progress=lambda done, total: totals.append(total))
    before = ratings.table
    totals.clear()
    assert ratings.add(duels("2025-04-01 Cy Ann")).table["wins"].sum() == 3
    assert set(totals) == {1}
    assert_frame_equal(ratings.as_of(date(2025, 4, 1)).table, before)


def test_two_exact_names_are_not_merged_into_a_player_against_themself():
    new = fb.read(duels("ann Ann"), exact_names=True)
    with pytest.raises(fb.InputError, match="exact_names"):
        fb.rate(OLD, exact_names=False).add(new)
