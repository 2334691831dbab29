import pickle
from datetime import date

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import duels

ROWS = duels("2025-01-05 Ann Bob", "2025-02-10 Bob Cy", "2025-03-01 Ann Cy")


def test_level_players_share_a_rank_and_are_listed_by_name():
    table = fb.rate(duels("Zoe Yan", "Ann Bob")).table
    assert table.select("rank", "player", "rating").rows() == [
        (1, "Ann", 1516),
        (1, "Zoe", 1516),
        (3, "Bob", 1484),
        (3, "Yan", 1484),
    ]


def test_a_first_place_is_a_win_unless_everyone_tied():
    races = [(1, 1, 3), (2, 2, 2), (1, 2, 2), (2, 1, 3)]
    rows = [
        {"match": match, "player": player, "place": place}
        for match, places in enumerate(races)
        for player, place in zip(["Ann", "Bob", "Cy"], places, strict=True)
    ]
    table = fb.rate(rows).table.sort("player")
    tallies = table.select("matches", "wins", "draws", "losses").rows()
    assert tallies == [(4, 2, 1, 1), (4, 2, 1, 1), (4, 0, 1, 3)]


def test_last_played_is_each_players_own_or_blank():
    table = fb.rate(ROWS, opening={"Dee": 1500}).table.sort("player")
    march, february = date(2025, 3, 1), date(2025, 2, 10)
    assert table["last_played"].to_list() == [march, february, march, None]
    assert fb.rate(duels("Ann Bob")).table["last_played"].to_list() == [None, None]


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_frames_give_the_same_table(frame):
    assert_frame_equal(fb.rate(frame(ROWS)).table, fb.rate(ROWS).table)


def test_the_default_system_suits_the_results():
    assert fb.rate(ROWS).system == fb.Elo()
    assert fb.rate([{**row, "length": 5} for row in ROWS]).system == fb.Fibs()


def test_ratings_are_looked_up_like_a_dict():
    ratings = fb.rate(ROWS)
    assert list(ratings) == ["Ann", "Bob", "Cy"]
    assert (len(ratings), "Ann" in ratings, "Dee" in ratings) == (3, True, False)
    assert dict(ratings)["Ann"] == ratings["ann"]
    assert ratings["Ann"][:2] == ratings.table.select("rating", "deviation").row(0)
    with pytest.raises(fb.InputError, match='Did you mean "Ann"'):
        ratings["Anne"]


def test_ratings_can_be_pickled_and_carried_on():
    restored = pickle.loads(pickle.dumps(fb.rate(ROWS[:1], "glicko2").add(ROWS[1:2])))
    assert_frame_equal(restored.add(ROWS[2:]).table, fb.rate(ROWS, "glicko2").table)


def test_a_clubs_table_ranks_its_players_on_ratings_from_all_clubs():
    clubs = ["North", "South", "North"]
    ratings = fb.rate(
        [{**row, "club": club} for row, club in zip(ROWS, clubs, strict=True)],
        opening={"Dee": 1900},
    )
    expected = ratings.table.filter(pl.col("player").is_in(["Bob", "Cy"]))
    south = ratings.club_table("south")
    assert_frame_equal(south.drop("rank"), expected.drop("rank"))
    assert south["rank"].to_list() == [1, 2]
    with pytest.raises(fb.InputError, match='Did you mean "North"'):
        ratings.club_table("Nort")
    with pytest.raises(fb.InputError, match=r'"South" by 2020-01-01\.$'):
        ratings.as_of("2020-01-01").club_table("South")
    with pytest.raises(fb.InputError, match="name no clubs"):
        fb.rate(ROWS).club_table("North")
