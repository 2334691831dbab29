"""Rows that look like results and may be none: formulas' output, totals, examples and defaults."""

import pytest

from tests.reading.support import answered, read, told

PLAYED = ["Ann > Bob", "Di > Cy"]


@pytest.mark.parametrize("scores", ["Score 1,Score 2", "A,B"])
@pytest.mark.parametrize("fallback", ["Draw", "Di"])
def test_a_formula_names_a_winner_where_nobody_has_played(scores, fallback):
    lines = (f"Player 1,Player 2,{scores},Winner", "Ann,Bob,3,1,Ann", "Cy,Di,2,3,Di")
    lines += (f"Ann,Di,,,{fallback}",)
    assert told(answered(lines, "only rows with a score")) == PLAYED
    assert len(answered(lines, "Yes")) == 3


def test_winners_on_either_side_without_scores_are_no_formulas():
    assert len(read("A,B,Score,Winner", "Ann,Bob,3-1,Ann", "Cy,Di,,Di", "Ann,Di,,Ann")) == 3


@pytest.mark.parametrize(
    "row",
    [
        "Total,Hull,1-0,York,",
        ",Hull,2½-1½,York,",
        "3,Gus,1-0,Default,",
        "3,Gus,1-0,Hal,a tavolino",
        "3,Gus,1-0,Hal,弃权",
        "3,e.g. Gus,1-0,e.g. Hal,",
        "3,Gus,1-0,Hal,Example",
    ],
)
def test_a_row_that_may_be_no_match_is_asked_about(row):
    lines = ("Board,White,Result,Black,Notes", "1,Ann,1-0,Bob,", "2,Cy,0-1,Di,", row)
    assert told(answered(lines, "doesn't count" if "½" in row else "No")) == PLAYED


def test_a_bye_in_dutch():
    assert told(read("Wit;Zwart;Uitslag", "Ann;Bob;1-0", "Wim;oneven;1-0")) == PLAYED[:1]


def test_a_level_score_under_winner_and_loser_may_be_a_draw():
    lines = ("Winner,Loser,Score", "Ann,Bob,6:5", "Di,Cy,1:1")
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Cy = Di"]
    assert told(answered(lines, "the winner won")) == PLAYED


def test_a_comment_with_a_comma_is_no_match():
    assert told(read("Winner,Loser", "Ann,Bob", "# Week 2, at the pub", "Di,Cy")) == PLAYED
    lines = ("#our fights, armed or not, since May", "Ann,Bob", "Di,Cy", "Ann,Cy")
    assert told(answered(lines, "always under column 1")) == [*PLAYED, "Ann > Cy"]


@pytest.mark.parametrize(
    "heading", ["Friendlies (not rated)", "Void matches", "These do not count"]
)
def test_a_heading_may_say_that_its_matches_do_not_count(heading):
    lines = ("Winner,Loser", "Ann,Bob", ",", f"{heading},", "Bob,Cy", "League,", "Di,Cy")
    assert told(answered(lines, "No")) == PLAYED
    assert len(answered(lines, "Yes")) == 3


def test_a_verb_between_the_names_is_not_passed_over():
    lines = ("Player 1,,Player 2,Score", "Bob,lost to,Ann,3-1", "Cy,lost to,Di,3-0")
    assert told(answered(lines, "as column 2 says")) == PLAYED


def test_an_example_of_a_date_is_no_match():
    lines = ("Date,Winner,Loser", "e.g. 01/01/2026,Joe,Jane", "14/03/2026,Ann,Bob")
    assert told(answered(lines, "Skip")) == PLAYED[:1]
