"""What people write beside a name or a result."""

import pytest

from tests.reading.support import answered, days, question, read, refusal, skipped, told

PLAIN = ["winner,loser", "Ann,Bob", "Cy,Di"]


@pytest.mark.parametrize(
    ("cell", "times"),
    [("Bob (twice)", 2), ("Bob x2", 2), ("Bob (3x)", 3), ("Bob twice", 2), ("Bob - 12 times", 12)],
)
def test_a_count_after_a_name_makes_so_many_matches(cell, times):
    matches = answered([*PLAIN, f"Cy,{cell}"], f"stands for {times} matches")
    assert told(matches) == ["Ann > Bob", "Cy > Di", *["Cy > Bob"] * times]


@pytest.mark.parametrize(
    "cell", ["Di (won on pens)", "Di (Won)", "Di (W)", "Di [late]", "Di again", "Di - injured"]
)
def test_a_remark_makes_no_new_player_unasked(cell):
    lines = [*PLAIN, f"{cell},Ann"]
    assert told(answered(lines, "changes no result"))[-1] == "Di > Ann"
    assert told(answered(lines, "it is a name"))[-1] == f"{cell} > Ann"


@pytest.mark.parametrize(
    "name",
    ["Ann (B)", "Ann (D)", "Ann D", "Ann II", "Ann (Leeds)", "Ann (jr)", "Ann van Dam", "Ann Won",
     "Eve (late)"],
)  # fmt: skip
def test_a_longer_name_raises_no_question(name):
    assert told(read(*PLAIN, f"{name},Cy"))[-1] == f"{name} > Cy"


def test_a_count_in_brackets_is_asked_about_on_a_newcomer_too():
    assert told(answered([*PLAIN, "Eve (twice),Cy"], "2 matches"))[2:] == ["Eve > Cy"] * 2
    assert told(read(*PLAIN, "BMW X5,Cy"))[-1] == "BMW X5 > Cy"


def test_a_winners_cell_may_repeat_the_remark():
    lines = ["a,b,winner", "Ann,Bob,Ann", "Cy,Bob (late),Bob (late)"]
    assert told(answered(lines, "changes no result")) == ["Ann > Bob", "Bob > Cy"]


def test_names_that_meet_are_two_players_and_hide_no_other_remark():
    lines = [*PLAIN, "Ann (reserves),Ann"]
    assert told(read(*lines))[-1] == "Ann (reserves) > Ann"
    assert '"Cy x2"' in question(*lines, "Cy x2,Bob").question


def test_womens_teams_are_not_marked_as_winners():
    lines = ["home,away,score", "Hull,York,1-0", "Hull (W),York (W),0-2"]
    assert told(read(*lines)) == ["Hull > York", "York (W) > Hull (W)"]
    assert told(answered([*lines, "York (late),Hull,1-1"], "Yes"))[1] == "York (W) > Hull (W)"


def test_a_remark_may_decide_a_level_score_and_is_asked_about_first():
    lines = ["home,away,score", "Ann,Di,2-1", "Ann (late),Di,0-1", "Ann,Di (won on pens),1-1"]
    matches = answered(lines, "say who won", "changes no result")
    assert told(matches) == ["Ann > Di", "Di > Ann", "Di > Ann"]


@pytest.mark.parametrize(
    ("lines", "options", "last"),
    [
        (["race,player,place", "1,Ann,1", "1,Bob,2", "2,Bob (fell),2", "2,Cy,1"], {}, "Cy > Bob"),
        (["w1,w2,l1,l2", "A,Bob,C,D", "A,C,Bob (late),D"],
         {"columns": {"winner": "w1,w2", "loser": "l1,l2"}}, "A+C > Bob+D"),
        (["game,score", "Ann v Bob,1-0", "Bob (late) v Cy,2-0"],
         {"columns": {"fixture": "game", "score": "score"}}, "Bob > Cy"),
        (["ranking", "Ann > Bob > Cy", "Bob (late) > Cy > Ann"], {}, "Bob > Cy > Ann"),
    ],
)  # fmt: skip
def test_remarks_in_other_layouts(lines, options, last):
    assert told(answered(lines, "changes no result", **options))[-1] == last


def test_a_column_of_notes_is_kept_beside_remarks():
    lines = ["winner,loser,notes", "Ann,Bob,close", "Ann,Bob x2,wet"]
    assert answered(lines, "Yes", details=True).facts["note"].to_list() == ["close", "wet", "wet"]


@pytest.mark.parametrize("header", ["player 1,player 2", "home,away", "left deck,right deck"])
def test_marks_after_the_names_may_be_all_that_says_who_won(header):
    lines = [header, "Alice (W),Bob (L)", "Cy (L),Alice (W)", "Bob,Cy (w)", "Bob (D),Alice (D)"]
    matches = answered(lines, "the mark after a name", header=True)
    assert told(matches) == ["Alice > Bob", "Alice > Cy", "Cy > Bob", "Alice = Bob"]


def test_marks_that_clash_stop_the_run_and_a_forfeit_is_not_rated():
    lines, columns = ["red,blue", "Ann (W),Bob"], {"a": 1, "b": 2, "winner": [1, 2]}
    assert "line 3" in refusal(*lines, "Ann (W),Cy (W)", columns=columns)
    assert list(skipped(read(*lines, "Ann,Cy (won by forfeit)", columns=columns))) == [3]


@pytest.mark.parametrize("word", ["same", "Same", "IDEM", " as above", "Ditto."])
def test_a_word_for_the_same_repeats_the_cell_above(word):
    matches = read("date,winner,loser", "2026-01-13,Ann,Bob", f"{word},{word},Cy")
    assert (told(matches), days(matches)) == (["Ann > Bob", "Ann > Cy"], ["2026-01-13"] * 2)


@pytest.mark.parametrize(
    "lines",
    [
        ["winner,loser,rematch winner", "Ann,Bob,", "Cy,Di,Cy"],
        ["winner,loser,evening winner", "Ann,Bob,Ann", "Cy,Di,Di"],
        ["a,b,result,rematch", "Ann,Bob,W,", "Cy,Di,W,Di"],
        ["a,b,score,rematch winner", "Ann,Bob,2-1,", "Cy,Di,1-0,Cy"],
        ["a,b,score,return score", "Ann,Bob,2-1,", "Cy,Di,1-0,0-3"],
    ],
)
def test_a_column_that_may_tell_of_a_further_match_is_asked_about(lines):
    assert question(*lines).question.startswith("Line 3")
    assert told(answered(lines, "each row is one match")) == ["Ann > Bob", "Cy > Di"]


@pytest.mark.parametrize(
    "extra", ["toss winner:Bob:Cy", "rematch:yes:no", "winner country:UK:FR", "set 1 winner:Bob:Di"]
)
def test_other_columns_about_winners_raise_no_question(extra):
    lines = map(",".join, zip(PLAIN, extra.split(":"), strict=True))
    assert told(read(*lines)) == ["Ann > Bob", "Cy > Di"]


@pytest.mark.parametrize("header", ["home,away,score", "away,home,score", "a,b,result"])
def test_bare_brackets_after_a_level_score_take_one_question(header):
    lines = [header, "Ann,Bob,2-2 (4-3)", "Cy,Di,0:0 aet (2:4)", "Di,Ann,3-3 (3-2)", "Cy,Ann,2-0"]
    won = ["Ann > Bob", "Di > Cy", "Di > Ann", "Cy > Ann"]
    assert told(answered(lines, "Ann won, as the brackets")) == won
    assert [" = " in one for one in told(answered(lines, "a draw"))] == [True, True, True, False]


def test_a_cups_ties_are_no_draws():
    assert told(read("Tie,Winner,Loser", "1,Ann,Bob", "2,Cy,Di")) == ["Ann > Bob", "Cy > Di"]
    flags = ["Tie,Winner,Loser", "1,Ann,Bob", "0,Cy,Di"]
    assert told(answered(flags, "Yes")) == ["Ann = Bob", "Cy > Di"]
    assert told(read("Winner,Loser,Tie", "Ann,Bob,1", "Cy,Di,0")) == ["Ann = Bob", "Cy > Di"]


def test_skipping_bad_rows_does_not_make_the_first_tie_a_draw():
    lines = ["Winner,Loser,Tie", "Ann,Bob,1", "Cy,Di,2"]
    assert told(answered(lines, "Do without", skip_bad=True)) == ["Ann > Bob", "Cy > Di"]


@pytest.mark.parametrize(
    "said", ["Cy won easily", "Cy won narrowly 3-2", "Cy wins again", "Di lost badly",
             "Cy won against Di"],
)  # fmt: skip
def test_a_result_may_say_how_it_was_won(said):
    assert told(read("a,b,result", f"Di,Cy,{said}")) == ["Cy > Di"]


@pytest.mark.parametrize("said", ["Cy won the toss", "Cy nearly won"])
def test_other_words_round_a_win_are_not_passed_over(said):
    assert said in refusal("a,b,result", "Di,Cy,Di", f"Di,Cy,{said}")


def test_with_a_row_per_player_a_winner_is_named_in_the_same_words():
    rows = [f"1,{name},Bob won easily" for name in ("Ann", "Bob")]
    assert told(read("game,player,winner", *rows)) == ["Bob > Ann"]


def test_a_remark_after_a_surname_in_its_own_column():
    rows = ["1,Ann,Lee,1", "1,Bob,Ray,2", "2,Ann,Lee (fell),2", "2,Bob,Ray,1"]
    matches = answered(["race,first name,last name,place", *rows], "changes no result")
    assert told(matches) == ["Ann Lee > Bob Ray", "Bob Ray > Ann Lee"]
