"""Rows that hold several matches."""

import pytest

from tests.reading.support import answered, days, question, read, refusal, told

SEVERAL = {
    "winner 1,loser 1,winner 2,loser 2 | Ann,Bob,Cy,Di": "Ann > Bob; Cy > Di",
    "player,opponent 1,result 1,opponent 2,result 2 | Ann,Bob,W,Cy,L": "Ann > Bob; Cy > Ann",
    "a,b,game 1 winner,game 2 winner,game 3 winner | Ann,Bob,Bob,Bob,": "Bob > Ann; Bob > Ann",
    "Match 1 Player 1,Match 1 Player 2,Match 1 Winner,Match 2 Player 1,Match 2 Player 2,"
    "Match 2 Winner | Ann,Bob,Bob,Cy,Di,Cy": "Bob > Ann; Cy > Di",
    "home,score,away,,home,score,away,,home,score,away | A,1-0,B,,C,2-2,D,,E,0-3,F": (
        "A > B; C = D; F > E"
    ),
    "Winner,Loser,Winner.1,Loser.1 | Ann,Bob,Cy,Di": "Ann > Bob; Cy > Di",
}
ONE = {
    "winner 1,winner 2,loser 1,loser 2 | Ann,Bob,Cy,Di": "Ann+Bob > Cy+Di",
    "t1p1,t1p2,t1 score,t2p1,t2p2,t2 score | Ann,Bob,3,Cy,Di,4": "Cy+Di > Ann+Bob",
    "p1,score1,p2,score2,p3,score3,p4,score4 | Ann,1,Bob,2,Cy,3,Di,4": "Di > Cy > Bob > Ann",
    "a,b,a set 1,b set 1,a set 2,b set 2 | Ann,Bob,6,1,6,2": "Ann > Bob",
}


@pytest.mark.parametrize("log", SEVERAL)
def test_a_run_of_columns_that_repeats_is_asked_about(log):
    assert "; ".join(told(answered(log.split(" | "), "Several", header=True))) == SEVERAL[log]


@pytest.mark.parametrize("log", ONE)
def test_teams_fields_and_sets_raise_no_question(log):
    assert told(read(*log.split(" | "))) == [ONE[log]]
    assert told(read(*log.split(" | "), side_by_side=True)) == [ONE[log]]


def test_the_runs_may_be_two_teams():
    lines = ("winner 1,loser 1,winner 2,loser 2", "Ann,Bob,Cy,Di")
    assert told(answered(lines, "One match")) == ["Ann+Cy > Bob+Di"]


def test_a_rows_matches_share_its_date_and_an_empty_run_is_none():
    lines = ("winner,loser,winner,loser,date", "A,B,C,D,2026-01-30", "D,A,,,2026-01-31")
    matches = read(*lines, side_by_side=True)
    assert told(matches) == ["A > B", "C > D", "D > A"]
    assert days(matches) == ["2026-01-30", "2026-01-30", "2026-01-31"]
    assert not matches.skipped


def test_tables_that_share_no_column_are_read_in_turn():
    matches = read("winner,loser,,winner,loser", "A,B,,C,D", "B,C,,D,A", side_by_side=True)
    assert told(matches) == ["A > B", "B > C", "C > D", "D > A"]


def test_without_a_header_the_winner_is_asked_about_next():
    lines = ("Ann,Bob,3,1,Cy,Di,2,0", "Ann,Cy,0,1,Bob,Di,2,4", "Ann,Di,5,1,Bob,Cy,2,4")
    assert "one match, or several" in question(*lines).question
    stories = told(answered(lines, "Several", "the higher score"))
    assert stories == ["Ann > Bob", "Cy > Ann", "Ann > Di", "Cy > Di", "Di > Bob", "Cy > Bob"]


def test_a_bad_match_is_named_by_its_line():
    lines = ("a,b,winner,a,b,winner", "Ann,Bob,Ann,Cy,Di,Di", "Ann,Cy,Cy,Bob,Di,Zed")
    assert "line 3" in refusal(*lines, side_by_side=True)


@pytest.mark.parametrize(
    "header",
    [
        "Morning winner,Morning loser,Evening winner,Evening loser",
        "Winner,Loser,Rematch winner,Rematch loser",
        "Sieger Einzel A,Verlierer Einzel A,Sieger Einzel B,Verlierer Einzel B",
    ],
)
def test_runs_that_differ_by_a_label(header):
    matches = answered(
        [f"Date,{header}", "2026-01-13,Ann,Bob,Cy,Di", "2026-01-14,Bob,Cy,Ann,Di"], "Several"
    )
    assert told(matches) == ["Ann > Bob", "Cy > Di", "Bob > Cy", "Ann > Di"]


def test_the_sides_decks_are_no_second_match():
    lines = ["winner,loser,winner deck,loser deck", "Ann,Bob,Elves,Orcs", "Bob,Cy,Orcs,Elves"]
    assert told(read(*lines)) == ["Ann > Bob", "Bob > Cy"]


def test_labelled_runs_with_a_blank_column_between():
    lines = ["Winner,Loser,,Rematch winner,Rematch loser", "Ann,Bob,,Bob,Ann"]
    assert told(answered(lines, "Several")) == ["Ann > Bob", "Bob > Ann"]


def test_runs_under_unknown_headers_are_known_by_their_cells():
    lines = ["up,down,pts,in,out,fig", "Ann,Bob,2-1,Cy,Di,0-1", "Cy,Ann,3-0,Di,Bob,1-2"]
    matches = answered(lines, "Several", header=True)
    assert told(matches) == ["Ann > Bob", "Cy > Ann", "Di > Cy", "Bob > Di"]
