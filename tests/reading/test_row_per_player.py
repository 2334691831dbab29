"""Files with a row for each player in each match."""

import pytest

from tests.reading.support import answered, read, refusal, skipped, told


def test_places_may_be_shared_and_the_unfinished_tie_for_last():
    rows = ("1,Ann,DNF", "1,Bob,1st", "1,Cy,=2", "1,Di,T2", "1,Eve,DQ")
    assert told(read("race,driver,position", *rows)) == ["Bob > Cy = Di > Ann = Eve"]


def test_rows_of_a_match_need_not_stand_together():
    matches = read("game,player,score", "1,Ann,3", "2,Ann,1", "1,Bob,2", "2,Cy,4")
    assert told(matches) == ["Ann > Bob", "Cy > Ann"]


def test_a_key_and_a_date_may_be_written_once():
    rows = ("2024-01-01,Cup,Ann,1", ",,Bob,2", "2024-02-01,Cup,Ann,2", ",,Bob,1")
    assert told(read("date,race,player,place", *rows)) == ["Ann > Bob", "Bob > Ann"]


def test_teams_are_gathered():
    rows = ("1,Ann,red,L", "1,Bob,blue,W", "1,Cy,red,L", "1,Di,blue,W")
    assert told(read("match,player,team,result", *rows)) == ["Bob+Di > Ann+Cy"]


def test_teammates_who_finish_apart_are_refused_until_the_team_is_ignored():
    lines = ("race,player,team,place", "1,Ann,Red,1", "1,Bob,Red,3", "1,Cy,Blue,2")
    assert told(answered(lines, "Do without")) == ["Ann > Cy > Bob"]
    assert told(read("race,driver,team,place", *lines[1:])) == ["Ann > Cy > Bob"]


@pytest.mark.parametrize(
    "marks", [("0", "1", "0"), ("", "x", ""), ("no", "yes", "no"), ("Bob",) * 3, ("", "Bob", "")]
)
def test_a_winner_column_needs_no_loser(marks):
    rows = (f"1,{name},{mark}" for name, mark in zip(("Ann", "Bob", "Cy"), marks, strict=True))
    assert told(read("game,player,winner", *rows)) == ["Bob > Ann = Cy"]


def test_a_winner_may_be_a_team():
    rows = ("1,Ann,red,blue", "1,Bob,blue,blue", "1,Cy,blue,blue")
    assert told(read("game,player,team,winner", *rows)) == ["Bob+Cy > Ann"]


def test_a_marked_winner_breaks_a_tie_on_score():
    rows = ("1,Ann,10,", "1,Bob,10,x", "1,Cy,4,")
    assert told(read("game,player,score,winner", *rows)) == ["Bob > Ann > Cy"]


def test_a_game_without_a_winner_is_unplayed_unless_it_is_a_draw():
    matches = read("game,player,winner", "1,Ann,", "1,Bob,", "2,Ann,draw", "2,Bob,draw")
    assert told(matches) == ["Ann = Bob"]
    assert skipped(matches) == {2: "not played", 3: "not played"}


def test_a_winner_who_did_not_play_is_refused():
    assert "line 2: the winner" in refusal("game,player,winner", "1,Ann,Cy", "1,Bob,Cy")


@pytest.mark.parametrize(
    ("header", "ann", "bob"),
    [("rank,place", "15,1", "12,2"),
     ("position,points", "GK,5", "FW,3"), ("position,points", "1,0", "2,9"),
     ("rank,winner", "15,yes", "12,no")],
)  # fmt: skip
def test_a_rank_or_position_counts_only_if_it_is_a_place(header, ann, bob):
    assert told(read(f"game,player,{header}", f"1,Ann,{ann}", f"1,Bob,{bob}")) == ["Ann > Bob"]


def test_a_bad_row_takes_its_whole_match_with_it():
    rows = ("1,Ann,l", "1,Bob,2", "1,Cy,3", "2,Ann,1", "2,Bob,2")
    matches = read("game,player,place", *rows, skip_bad=True)
    assert (told(matches), list(skipped(matches))) == (["Ann > Bob"], [2, 3, 4])


def test_a_total_under_a_match_is_no_player():
    matches = read("game,player,score", "1,Ann,1", "1,Bob,2", ",Total,3", "2,Total,5", "2,Ann,1")
    assert (told(matches), skipped(matches)) == (["Bob > Ann", "Total > Ann"], {4: "totals row"})


def test_a_player_twice_in_a_match_asks_for_a_better_key():
    rows = ("Go,x,Ann,1", "Go,x,Bob,2", "Go,y,Ann,2", "Go,y,Bob,1")
    matches = answered(("game,board,player,place", *rows), '"board"')
    assert told(matches) == ["Ann > Bob", "Bob > Ann"]
    assert told(answered(("game,board,player,place", *rows), "comes again")) == told(matches)


def test_a_rank_that_is_no_place_is_asked_about():
    rows = ("1,Ann,1500,30", "1,Bob,1200,5", "2,Ann,1500,3", "2,Bob,1200,5")
    matches = answered(("game,player,rank,score", *rows), 'highest under "score"')
    assert told(matches) == ["Ann > Bob", "Bob > Ann"]
