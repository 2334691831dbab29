"""The ways of writing who won."""

import pytest

from tests.reading.support import answered, notes, read, refusal, skipped, told

WON, DREW, LOST = "Ann > Bob", "Ann = Bob", "Bob > Ann"


@pytest.mark.parametrize(
    ("story", "spellings"),
    [
        (WON, ["1", "1.0", "W", "win", "TRUE", "1-0", "3:1", "2–1", "ann", "2-1 (0-1)", "2-1 aet"]),
        (DREW, ["0.5", ".5", "0,5", "½", "D", "draw", "½-½", "1/2-1/2", "2-2", "1½-1½"]),
        (LOST, ["0", "L", "lost", "0-1", "9-10", "Bob", "6-0 6-7(3) 5-7"]),
    ],
)
def test_spellings_of_a_result(story, spellings):
    matches = read("a;b;result", *(f"Ann;Bob;{spelling}" for spelling in spellings))
    assert told(matches) == [story] * len(spellings)


@pytest.mark.parametrize(
    ("header", "letters"),
    [("home,away,result", "HDA"), ("home,away,result", "1X2"), ("white,black,result", "WDB")],
)
def test_a_result_may_name_the_winning_side(header, letters):
    assert told(read(header, *(f"Ann,Bob,{letter}" for letter in letters))) == [WON, DREW, LOST]


def test_a_two_that_could_be_points_or_a_side_is_asked_about():
    lines = ("a,b,result", "Ann,Bob,1", "Ann,Bob,2")
    assert told(answered(lines, "Ann won")) == [WON, LOST]
    assert told(answered(lines, "Bob won")) == [LOST, WON]


def test_a_winner_of_zero_is_asked_about():
    assert told(answered(("a,b,winner", "Ann,Bob,1", "Ann,Bob,0"), "Bob won")) == [LOST, WON]


def test_a_winner_whose_name_is_a_result_word_is_that_player():
    assert told(read("a,b,result", "Ann,Won,Won", "Ann,Bob,Ann")) == ["Won > Ann", WON]


@pytest.mark.parametrize(
    ("separator", "low", "high"),
    [(";", "9,5", "10"), (";", "950", "1.200"), (",", "950", '"1,200"'), (",", "−3", "-2"),
     (",", "９", "１０"), (",", "2", "2½")],
)  # fmt: skip
def test_scores_are_compared_as_numbers(separator, low, high):
    rows = (["a", "b", "score_a", "score_b"], ["Ann", "Bob", low, high], ["Ann", "Bob", high, low])
    assert told(read(*map(separator.join, rows))) == [LOST, WON]


def test_the_lower_score_can_win():
    assert told(read("a,b,score_a,score_b", "Ann,Bob,70,72", lower_wins=True)) == [WON]


def test_a_named_winner_outranks_the_score_and_a_blank_one_leaves_it_to_the_score():
    assert told(read("a,b,winner,score", "Ann,Bob,Bob,3-1", "Ann,Bob,,2-2")) == [LOST, DREW]


def test_a_draw_can_stand_under_winner_and_loser():
    matches = read("winner,loser,result", "Ann,Bob,1/2-1/2", "Ann,Bob,draw", "Ann,Bob,resigned")
    assert told(matches) == [DREW, DREW, WON]


def test_a_level_score_beside_a_winner_is_pointed_out():
    matches = read("winner,loser,score", "Ann,Bob,2-1", "Ann,Bob,6-3 3-6")
    assert told(matches) == [WON, WON]
    assert "level score" in notes(matches)
    assert "line 3" in notes(matches)


def test_a_cancelled_match_has_no_winner():
    matches = read("winner,loser,result", "Ann,Bob,cancelled", "Ann,Bob,")
    assert (told(matches), skipped(matches)) == ([WON], {2: "not played"})


def test_a_kick_off_time_is_not_an_away_win():
    matches = answered(("home,away,score", "Ann,Bob,2-1", "Ann,Bob,19:45"), "still to come")
    assert (told(matches), list(skipped(matches))) == ([WON], [3])
    assert told(read("home,away,score", "Ann,Bob,31:22", "Ann,Bob,19:45")) == [WON, LOST]


@pytest.mark.parametrize("score", ["1-1 (4)", "03-Jan", "3"])
def test_a_score_that_does_not_say_who_won_is_refused(score):
    assert f'line 3: the score "{score}"' in refusal("a,b,score", "Ann,Bob,1-0", f"Ann,Bob,{score}")


def test_a_mistyped_winner_stops_the_run_with_place_cause_and_way_out():
    lines = ("a,b,winner", "Mia,Ann,Ann", "Jon D,Mia,Jon")
    assert refusal(*lines) == (
        'The file, line 3: the winner "Jon" is neither player ("Jon D", "Mia"). '
        'Did you mean "Jon D"?\n'
        "  Skip what can't be read, and rate the other 1 match\n      skip_bad=True\n"
        "None of these? Fix the line."
    )
    matches = read(*lines, skip_bad=True)
    assert (told(matches), list(skipped(matches))) == (["Ann > Mia"], [3])
    assert len(matches.names) == 2


def test_lengths_may_have_a_unit():
    matches = read("winner,loser,length", *(f"A,B,{n}" for n in ("7pt", "11 points", "DMP", "")))
    assert matches.facts["length"].to_list() == [7, 11, 1, 1]
    assert "blank length" in notes(matches)


@pytest.mark.parametrize("length", ["-1", "2.5", "12:30", "inf"])
def test_a_length_that_is_no_whole_number_is_refused(length):
    assert "columns={'length': None}" in refusal("winner,loser,length", f"Ann,Bob,{length}")


def test_level_sets_beside_an_unknown_decider_are_not_called_a_draw():
    lines = ("a,b,set1,set2,extra", "Ann,Bob,6-1,6-1,", "Ann,Bob,6-1,1-6,8-10")
    assert told(answered(lines, "Bob won")) == [WON, LOST]
    assert told(read(*lines, columns={"score": "3,4,5"})) == [WON, LOST]
    assert told(read(*lines, columns={"score": "3,4"})) == [WON, DREW]


@pytest.mark.parametrize(
    "lines",
    [
        ("a,b,set1,set2,Match Tiebreak", "Ann,Bob,7-6,6-1,7-5", "Ann,Bob,6-1,1-6,[8-10]"),
        ("a,b,Game 1,Game 2,Decider", "Ann,Bob,11-6,11-1,", "Ann,Bob,11-1,9-11,8-11"),
        (
            "a,b,set 1 a,set 1 b,set 2 a,set 2 b,tiebreak a,tiebreak b",
            *("Ann,Bob,6,1,6,1,,", "Ann,Bob,6,1,4,6,8,10"),
        ),
    ],
)
def test_a_tie_break_decides_between_level_sets(lines):
    matches = read(*lines)
    assert told(matches) == [WON, LOST]
    assert "the tie-break decides: 1 line" in notes(matches)


def test_a_tie_break_within_a_set_is_not_one_more_set():
    assert told(read("a,b,set1,set2,set3,tb", "Ann,Bob,7-6,4-6,3-6,7-5")) == [LOST]


@pytest.mark.parametrize("score", ["5:4 i.E.", "3:2 n.V.", "2-1 a.p.", "3-2 d.t.s.", "4-3 SO"])
def test_a_score_after_extra_time(score):
    assert told(read("a,b,score", f"Ann,Bob,{score}")) == [WON]


def test_a_loser_named_beside_two_sides():
    rows = ("Ann,Bob,Bob", "Ann,Bob,Ann", "Ann,Bob,draw")
    assert told(read("player 1,player 2,loser", *rows)) == [WON, LOST, DREW]
    assert 'the loser "Cyril" is neither player' in refusal("a,b,loser", "Ann,Bob,Cyril")
