"""Logs that say in a column where their first side played, or with which colour."""

from tests.reading.support import read, told

LOG = ("team,opponent,venue,gf,ga", "Ann,Bob,H,2,1", "Ann,Cy,A,3,0", "Ann,Di,N,0,1", "Ann,Ed,,1,0")


def test_the_home_side_is_put_first_with_its_score_and_its_advantage():
    frame = read(*LOG).to_frame()
    assert frame["a", "b", "result", "score_a", "score_b", "neutral"].rows() == [
        ("Ann", "Bob", 1, 2, 1, False),
        ("Cy", "Ann", 0, 0, 3, False),
        ("Ann", "Di", 0, 0, 1, True),
        ("Ann", "Ed", 1, 1, 0, True),
    ]


def test_sets_are_turned_with_their_sides():
    matches = read("player,opponent,H/A,score", "Ann,Bob,Away,6-1 6-2", details=True)
    assert (told(matches), matches.facts["sets"][0]) == (["Ann > Bob"], "1-6 2-6")


def test_courts_are_no_grounds_and_the_advantage_can_be_turned_off():
    assert "advantage" not in read("a,b,result,venue", "Ann,Bob,1,A", "Ann,Bob,1,B").facts
    assert "advantage" not in read(*LOG, columns={"neutral": None}).facts


def test_under_home_and_away_a_venue_can_only_be_neutral():
    matches = read("home,away,score,venue", "Ann,Bob,1-0,Neutral", "Ann,Bob,1-0,Away")
    assert matches.to_frame()["a", "neutral"].rows() == [("Ann", True), ("Ann", False)]


def test_beside_a_colour_a_chess_result_is_whites_and_a_word_the_owners():
    lines = ("colour,opponent,result", "White,Bob,1-0", "Black,Cy,1-0", "Black,Di,won")
    matches = read(*lines, owner="Ann")
    assert told(matches) == ["Ann > Bob", "Cy > Ann", "Ann > Di"]
    assert matches.to_frame()["a"].to_list() == ["Ann", "Cy", "Di"]
