"""Scores that share a cell with a name, or stand period by period, and results in words."""

import pytest

from tests.reading.support import answered, days, question, read, refusal, skipped, told

DUELS = [("Ann", 21, "Bob", 15), ("Cy", 21, "Ann", 19), ("Bob", 21, "Cy", 7)]
WON = ["Ann > Bob", "Cy > Ann", "Bob > Cy"]


@pytest.mark.parametrize("form", ["{} {}", "{} ({})", "{}: {}", "{}  -  {}", "{}={}"])
def test_a_score_after_each_name_is_no_part_of_it(form):
    rows = [f"{form.format(*duel[:2])},{form.format(*duel[2:])}" for duel in DUELS]
    for header, choice in (("winner,loser", "their score"), ("home,away", "highest figure")):
        matches = answered([header, *rows], choice)
        assert told(matches) == WON
        assert matches.facts["score_b"].to_list() == [15, 19, 7]


def test_numbered_teams_that_never_meet_can_be_kept_apart():
    lines = ["winner,loser", "North 1,South 1", "South 2,North 2"]
    assert told(answered(lines, "they are two")) == ["North 1 > South 1", "South 2 > North 2"]


def test_numbered_players_who_meet_raise_no_question():
    assert len(read("winner,loser", "Team 1,Team 2", "Team 3,Team 1")) == 2


def test_a_field_with_scores_in_one_cell():
    lines = ["date,players", "2026-01-01,Ann: 10; Bob: -6; Cy: 15.5", "2026-01-02,Bob: 12; Ann: 6"]
    assert told(answered(lines, "highest figure")) == ["Cy > Ann > Bob", "Bob > Ann"]
    assert told(answered(lines, "lowest figure")) == ["Bob > Ann > Cy", "Ann > Bob"]


def test_a_ranking_keeps_its_order_whatever_the_figures():
    lines = ["1st,2nd,3rd", "Ann (50),Bob (50),Cy (33)", "Bob (12),Ann (41),Cy (60)"]
    assert told(answered(lines, "their score")) == ["Ann > Bob > Cy", "Bob > Ann > Cy"]


def test_a_player_with_no_figure_stops_the_run():
    lines = ["players,game", "Ann 10; Bob 6,x", "Ann 1; Bob 6; Cy 2,x", "Ann; Bob 6; Cy 3,x"]
    assert question(*lines, columns={"players": 1, "score": 1}).question.startswith("Line 4")


def test_a_score_between_names_in_one_cell_needs_no_question():
    rows = ["Schalke 04 2-1 (0-1) York", "York 0 - 3 1860 Munich", "Bath 6-3 2-6 1-6 Schalke 04"]
    lines = [f"2026-01-0{day},{row}" for day, row in enumerate([*rows, "York 1:0 Bath"] * 2, 1)]
    matches = read("date,match", *lines, columns={"fixture": 2, "score": 2})
    assert told(matches)[:4] == [
        "Schalke 04 > York", "1860 Munich > York", "Schalke 04 > Bath", "York > Bath"
    ]  # fmt: skip
    assert len(read("date,match", "2026-01-01,Hull 2-1 York", "2026-01-02,York 0-3 Hull")) == 2


def test_a_score_within_a_remark_is_not_read_unasked():
    question("date,report", "2026-01-01,won 3-1 at home", "2026-01-02,lost 0-2 in the rain")


HALVES = ["home,away,home score 1,away score 1,home score 2,away score 2", "Hull,York,3,0,0,1"]


def test_scores_that_may_add_up_are_asked_about():
    assert told(answered(HALVES, "add up")) == ["Hull > York"]
    assert told(answered(HALVES, "a set")) == ["Hull = York"]
    assert told(read(HALVES[0], "Hull,York,3,0,2,1")) == ["Hull > York"]
    assert told(read("a,b,a set 1,b set 1,a set 2,b set 2", "Ann,Bob,6,0,6,7")) == ["Ann = Bob"]


def test_quarters_without_a_total_are_offered():
    header = "home,away,home q1,home q2,home q3,away q1,away q2,away q3"
    matches = answered([header, "Hull,York,20,20,40,21,21,20", "York,Bath,9,8,7,9,9,9"], "add up")
    assert told(matches) == ["Hull > York", "Bath > York"]
    assert matches.facts["score_a", "score_b"].rows() == [(80, 62), (24, 27)]


def test_a_period_may_be_unplayed_but_not_unreadable():
    given = {"columns": {"periods": [3, 4, 5, 6]}}
    matches = read(HALVES[0], "Hull,York,3,0,x,1", "York,Bath,,,,", **given)
    assert (told(matches), skipped(matches)) == (["Hull > York"], {3: "not played"})
    assert "3 two" in str(question(*HALVES, "York,Bath,3,0,two,1", **given))
    assert "even number" in refusal(*HALVES, columns={"periods": [3, 4, 5]})


def test_a_column_of_sentences_takes_each_rows_date():
    lines = ["day,result", "2026-01-02,Ann beat Bob", "2026-01-03,", "2026-01-05,Bob lost to Cy"]
    matches = answered(lines, "says so")
    assert (told(matches), days(matches)) == (
        ["Ann > Bob", "Cy > Bob"],
        ["2026-01-02", "2026-01-05"],
    )
    assert matches.facts["line"].to_list() == [2, 4]
    bad = question(*lines, "2026-01-06,Ann beat Bob 3-7", columns={"sentence": 2})
    assert bad.question.startswith("Line 5")


def test_a_question_quotes_the_row_as_it_was_written():
    lines = ("round,match", "1,Hull 2-1 York", "2,York 0-0 Ely", "3,Ely 1-3 Hull")
    assert question(*lines).question.startswith("Line 3 says: 2, York 0-0 Ely. ")


def test_no_break_spaces_round_a_score():
    lines = ("round,match", "1,Hull 2-1 York", "2,York 1-0 Ely", "3,Ely 1-3 Hull")
    matches = read(*(line.replace(" ", "\N{NO-BREAK SPACE}") for line in lines))
    assert told(matches) == ["Hull > York", "York > Ely", "Hull > Ely"]


@pytest.mark.parametrize(
    "lines",
    [
        ["home,away,score", "Ann,Bob,0-1 0-1 5-0", "Bob,Cy,2-1 1-1 0-0"],
        ["home,away,result", "Ann,Bob,0:1 0:1 5:0", "Bob,Cy,1-0 0-1 0-0 (4-3 pens)"],
        ["home,away,Q1,Q2,Q3", "Ann,Bob,10-15,20-21,30-10", "Bob,Cy,20-10,20-10,10-11"],
        ["home,Q1,Q2,Q3,away,Q1,Q2,Q3", "Ann,10,20,30,Bob,15,21,10", "Bob,20,20,10,Cy,10,10,11"],
    ],
)
def test_periods_add_up_wherever_they_stand(lines):
    assert told(answered(lines, "add up")) == ["Ann > Bob", "Bob > Cy"]


def test_sets_that_end_when_the_match_is_won_raise_no_question():
    assert told(read("a,b,score", "Ann,Bob,6-0 6-7 5-7")) == ["Bob > Ann"]


def test_a_players_own_games_may_add_up():
    lines = ["date,player,game 1,game 2", "2026-01-13,Ann,150,100", "2026-01-13,Bob,140,190"]
    assert told(answered(lines, "added up")) == ["Bob > Ann"]
    assert told(answered(lines, '"game 1"')) == ["Ann > Bob"]


@pytest.mark.parametrize(
    "lines",
    [
        ["a,b,game 1,game 2,game 3,Total", "Ann,Bob,150-149,150-149,100-200,400-498"],
        ["a,b,score a,score b,Total a,Total b", "Ann,Bob,50,40,50,60"],
        ["match,player,score,bonus,Total", "1,Ann,50,0,50", "1,Bob,40,20,60"],
    ],
)
def test_a_total_that_gives_another_winner_raises_a_question(lines):
    assert told(answered(lines, 'by "Total')) == ["Bob > Ann"]
    assert told(answered(lines, "the other scores")) == ["Ann > Bob"]


def test_a_total_that_agrees_raises_no_question():
    assert told(read("a,b,game 1,game 2,total", "Ann,Bob,9-5,9-7,18-12")) == ["Ann > Bob"]


def test_a_net_score_may_decide_a_round_of_golf():
    lines = ["round,player,score,handicap,net", "1,Ann,80,2,78", "1,Bob,90,20,70"]
    assert told(answered(lines, "The lowest", 'by "net"')) == ["Bob > Ann"]


@pytest.mark.parametrize("form", ["{} {} pts", "{1} {0}", "{} 21-{}", "{} (+{})", "{} (21:{})"])
def test_a_figure_beside_the_winner_alone_makes_no_new_player(form):
    lines = ["winner,loser", *(f"{form.format(a, score)},{b}" for a, _, b, score in DUELS)]
    assert told(answered(lines, "Yes")) == WON


@pytest.mark.parametrize("mark", ["〃", '""""', "ditto"])
def test_a_ditto_mark_repeats_the_cell_above(mark):
    matches = read(
        "date,winner,loser", "2026-01-13,Ann,Bob", f"{mark},{mark},Cy", f"2026-01-14,Bob,{mark}"
    )
    assert told(matches) == ["Ann > Bob", "Ann > Cy", "Bob > Cy"]
    assert days(matches) == ["2026-01-13", "2026-01-13", "2026-01-14"]


@pytest.mark.parametrize(
    "said", ["Ann lost", "Ann resigned", "Ann lost on time", "Bob by fall", "'1-4", "1-1 (1-2 aet)"]
)
def test_more_ways_to_say_that_the_second_side_won(said):
    assert told(read("a,b,result", "Cy,Ann,1", f"Ann,Bob,{said}")) == ["Cy > Ann", "Bob > Ann"]


@pytest.mark.parametrize("said", ["Ann lost by forfeit", "Bob by walkover"])
def test_a_walkover_in_words_is_not_rated(said):
    assert told(read("a,b,result", "Cy,Ann,1", f"Ann,Bob,{said}")) == ["Cy > Ann"]


def test_a_disqualification_puts_a_score_in_doubt_but_not_a_named_winner():
    lines = ["a,b,score,notes", "Ann,Bob,3-1,Ann disqualified", "Bob,Cy,3-1,"]
    assert told(answered(lines, "No")) == ["Bob > Cy"]
    assert told(read("winner,loser,notes", "Bob,Ann,Ann disqualified")) == ["Bob > Ann"]


@pytest.mark.parametrize(
    ("score", "story"),
    [("0(3)-0(5)", "Bob > Ann"), ("1 (5) : 1 (3)", "Ann > Bob"), ("2(1)-2(0)", "Ann = Bob")],
)
def test_brackets_after_each_level_score_hold_a_shoot_out_or_the_half_time_score(score, story):
    assert told(read("a,b,score", f"Ann,Bob,{score}")) == [story]


@pytest.mark.parametrize("score", ["1-1 (4)", "3(3)-3(2)"])
def test_a_level_score_with_an_unclear_figure_is_never_taken_for_a_draw(score):
    assert score in refusal("a,b,score", "Ann,Bob,2-1", f"Ann,Bob,{score}")


def test_a_tie_break_in_brackets_decides_between_level_sets():
    lines = ["a,b,score", "Ann,Bob,6-4 3-6 (8-10)", "Cy,Ann,4-6 7-5 (10-3)"]
    assert told(read(*lines)) == ["Bob > Ann", "Cy > Ann"]
    assert told(read("a,b,score,tiebreak", "Ann,Bob,6-0 4-6,8-10")) == ["Bob > Ann"]
    assert "6-7 (5-7)" in refusal(*lines, "Cy,Bob,6-4 6-7 (5-7)")


@pytest.mark.parametrize(
    "rows",
    [['1,",Cy', '2,",Di'], ['1,Cy,"', '2,Di,"'], ['",Cy,Di', '",Di,Cy'], ['",",Cy'], ['1,",",7']],
)
def test_bare_quotation_marks_for_dittos_stop_the_run(rows):
    assert "line 3" in refusal("board,winner,loser", "0,Ann,Bob", *rows, "3,Bob,Cy")


def test_games_headed_by_a_letter_are_not_passed_over_for_their_totals():
    header = "home,away,home g1,away g1,home g2,away g2,home g3,away g3,home total,away total"
    lines = [header, "Ann,Bob,11,9,2,11,11,9,24,29"]
    assert told(answered(lines, "the other scores")) == ["Ann > Bob"]


def test_a_note_may_say_who_won_at_a_level_score():
    lines = ["a,b,score,notes", "Ann,Bob,1-1,Bob won 4-3 on penalties", "Cy,Ann,2-0,wet pitch"]
    lines += ["Bob,Cy,2-2,Bob won 4-3 on penalties", "Ann,Cy,1-1,"]
    assert told(answered(lines, "Bob won")) == ["Bob > Ann", "Cy > Ann", "Bob > Cy", "Ann = Cy"]
    assert told(answered(lines, "a draw"))[0] == "Ann = Bob"


def test_quarters_in_one_cell_under_an_unknown_header_may_add_up():
    lines = ["home,away,quarters", "Ann,Bob,20-18 20-19 22-20 10-30", "Cy,Ann,9-1 9-1 9-1 9-1"]
    assert told(answered(lines, "add up")) == ["Bob > Ann", "Cy > Ann"]


def test_periods_in_brackets_after_a_shoot_outs_mark():
    assert told(read("a,b,score", 'Ann,Bob,"3:2 SO (0:0, 0:1, 2:1)"')) == ["Ann > Bob"]
