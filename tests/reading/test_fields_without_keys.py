"""Races, quizzes and score pads, in which no column numbers the matches."""

import re

import pytest

from tests.reading.support import answered, notes, read, refusal, skipped, told


def test_rows_with_one_date_are_one_match():
    rows = ("2025-01-14,Owls,8,22", "2025-01-14,Bats,7,25", "2025-01-21,Owls,1,27", ",Bats,9,21")
    matches = read("Quiz Date,Team Name,Round 1,Total", *rows)
    assert told(matches) == ["Bats > Owls", "Owls > Bats"]
    assert "same date are read as one match" in notes(matches)


def test_a_week_will_do_for_a_date():
    rows = ("1,Owls,30", "1,Bats,35", "2,Owls,40", "2,Bats,31")
    assert told(read("Week,Team,Points", *rows)) == ["Bats > Owls", "Owls > Bats"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Spring 5K", "", "Pos,Name,Chip Time", "2,Bob,19:10", "1,Ann,18:02", "3,Cy,21:00"),
        ("Name,Time", "Bob,19:10", "Cy,1:01:00", "Ann,18:02"),
    ],
)
def test_one_race(lines):
    assert told(read(*lines)) == ["Ann > Bob > Cy"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Rank,Player,Points", "1,Ann,9", "2,Bob,6"),
        ("Date,Rank,Player,Rating", "2025-01-14,1,Ann,1600", "2025-01-14,2,Bob,1400"),
        ("Date,Player,Result", "2025-01-14,Ann,W", "2025-01-14,Bob,L"),
        ("Date,Name,Score,Who", *(f"2025-01-14,{row}" for row in ("Ann,9,Bob", "Bob,4,Ann"))),
    ],
)
def test_a_league_table_or_a_log_of_duels_is_no_field(lines):
    assert re.search("don't say who played|Who won", refusal(*lines))


def test_tracks_tell_an_evenings_races_apart():
    rows = ("Oval,Ann,2", "Oval,Bob,1", "Loop,Ann,1", "Loop,Bob,2")
    matches = read("Date,Track,Racer,Place", *(f"2025-01-14,{row}" for row in rows))
    assert told(matches) == ["Bob > Ann", "Ann > Bob"]


@pytest.mark.parametrize(("second", "is_the_venue"), [("Hull", True), ("", True), ("York", False)])
def test_a_runners_club_is_not_where_the_race_was(second, is_the_venue):
    matches = read("Name,Club,Time", "Ann,Hull,18:02", f"Bob,{second},19:10")
    assert ("club" in matches.facts) == is_the_venue


def test_golf_is_asked_about():
    lines = ("Date,Player,Total,Hole 1", "2025-01-14,Ann,72,4", "2025-01-14,Bob,80,5")
    assert told(answered(lines, "highest")) == ["Bob > Ann"]
    assert told(read(*lines, lower_wins=True)) == ["Ann > Bob"]
    assert told(read(*lines, columns={"score": 3})) == ["Bob > Ann"]


@pytest.mark.parametrize(
    ("rows", "role"),
    [(("10,7,8,", "55,61,-,70"), "score"), (("1,3,2,", "3,2,,1"), "place")],
)
def test_a_column_for_each_player(rows, role):
    lines = ("Date,Game,Ann,Bob,Cy,Di", *(f"2025-01-14,Azul,{row}" for row in rows))
    choice = "highest" if role == "score" else "lowest"
    assert told(answered(lines, choice)) == ["Ann > Cy > Bob", "Di > Bob > Ann"]


@pytest.mark.parametrize("labels", [("",) * 5, ("Game,", "Go,", "Go,", "Go,", "Go,")])
def test_a_match_that_happens_to_sum_those_above_it_is_no_total(labels):
    lines = map(str.__add__, labels, ("Ann,Bob", "2,0", "0,2", "2,2", "3,1"))
    matches = read(*lines, columns={"score": ["Ann", "Bob"]})
    assert (len(matches), skipped(matches)) == (4, {})


@pytest.mark.parametrize("totals", [",15,17", "Average,7.5,8.5"])
def test_a_score_pads_totals_are_no_match(totals):
    matches = read("Game,Ann,Bob", "Azul,10,7", "Go,5,10", totals, columns={"score": [2, 3]})
    assert (told(matches), skipped(matches)) == (["Ann > Bob", "Bob > Ann"], {4: "totals row"})


def test_a_named_winner_breaks_a_tie_on_a_score_pad():
    matches = read("Ann,Bob,Cy,Winner", "9,9,4,Bob", columns={"score": "Ann,Bob,Cy"})
    assert told(matches) == ["Bob > Ann > Cy"]
