"""Any name is a player, and spellings of one name are one player."""

import pytest

import formbook as fb
from tests.reading.support import notes, read, refusal, told

ODD = ["A", "B", "Total", "Draw", "NA", "None", "Null", "1", "007", "Winner", "<b>Zoë</b>",
       "=1+1", "O'Neil, Jr", "李雷", "#1 Seeds"]  # fmt: skip


@pytest.mark.parametrize("name", ODD)
def test_an_odd_name_is_a_player(name):
    cell = f'"{name}"'
    matches = read("a,b,winner", f"{cell},Ann,{cell}", f"Ann,{cell},{cell}", f"{cell},Ann,Ann")
    assert told(matches) == [f"{name} > Ann", f"{name} > Ann", f"Ann > {name}"]


def test_players_named_like_headers_and_totals_may_meet():
    matches = read("a,b,winner", "A,B,B", "B,A,B", "Total,A,Total", "Total,1,1", "1,B,1")
    assert told(matches) == ["B > A", "B > A", "Total > A", "1 > Total", "1 > B"]


def test_a_draw_is_still_a_draw_when_someone_else_is_called_that():
    assert told(read("a,b,winner", "Draw,Bob,Draw", "Ann,Bob,Draw")) == ["Draw > Bob", "Ann = Bob"]


def test_a_winner_who_plays_elsewhere_is_not_taken_for_a_side():
    assert "neither player" in refusal("a,b,winner", "A,B,A", "B,C,A")


def test_spellings_are_joined_and_shown_as_first_written():
    matches = read("winner,loser", "José  Li,Bob", "Bob,JOSE\u0301 LI ", "josé li,Bob")
    assert sorted(matches.names.shown) == ["Bob", "José Li"]
    assert "exact_names=True" in notes(matches)


def test_exact_names_keeps_spellings_apart():
    assert told(read("winner,loser", "ann,Ann", exact_names=True)) == ["ann > Ann"]


def test_a_programs_word_for_an_empty_seat_is_no_player():
    matches = read("winner1,winner2,loser1,loser2", "Ann,nan,Nan,NULL")
    assert told(matches) == ["Ann > Nan"]


@pytest.mark.parametrize("padded", ["Ann\0", "\x1b[32mAnn\x1b[0m", "A\u200bnn"])
def test_marks_that_cannot_be_seen_make_no_second_player(padded):
    table = fb.rate(read("winner,loser", f"{padded},Bob", "Ann,Bob")).table
    assert table.select("player", "wins").rows() == [("Ann", 2), ("Bob", 0)]
