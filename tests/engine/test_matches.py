import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import ANY_SHAPE, DUELS, SYSTEMS, duels, logs


@settings(max_examples=30)
@given(st.one_of(logs(DUELS), logs(ANY_SHAPE), logs(ANY_SHAPE, partial_play=True)))
def test_matches_written_as_a_frame_read_back_to_the_same_ratings(matches):
    again = fb.read(matches.to_frame())
    tables = (fb.rate(source, SYSTEMS["weng-lin"]).table for source in (matches, again))
    assert_frame_equal(*tables)


def test_matches_are_played_by_date_and_then_as_listed():
    rows = duels("2025-02-01 C x", "2025-01-01 A x", "2025-02-01 D x", "2025-01-01 B x")
    assert fb.read(rows).to_frame()["a"].to_list() == ["A", "B", "C", "D"]


@pytest.mark.parametrize(
    ("shown", "typed"),
    [("Ann Lee", " ann  LEE"), ("José", "JOSE\u0301"), ("Strauß", "STRAUSS"), ("O'Neil", "O’Neil")],
)
def test_spellings_of_one_name_are_one_player(shown, typed):
    ratings = fb.rate([{"winner": shown, "loser": "Bob"}], exact_names=False)
    ratings = ratings.add([{"winner": typed, "loser": "Bob"}])
    assert ratings.name_of(typed) == shown
    assert ratings[typed].experience == 2


def test_accents_and_exact_names_keep_players_apart():
    assert len(fb.rate(duels("José Jose"))) == 2
    assert list(fb.rate(duels("ann Ann"), exact_names=True)) == ["ann", "Ann"]
