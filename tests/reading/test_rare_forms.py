"""Headers, cells and faults that few files have."""

import json

import polars as pl
import pytest

import formbook as fb
from tests.reading.support import answered, question, read, refusal, skipped, told

READ = {
    "a,b,result | Ann,Bob,1.00 | Ann,Bob,0.50": "Ann > Bob; Ann = Bob",
    "a,b,score,tiebreak | Ann,Bob,1-1,yes": "Ann = Bob",
    "a,b,result,variant | Ann,Bob,1,long | Bob,Ann,1,short": "Ann > Bob; Bob > Ann",
    "a,b,result,status | Ann,Bob,1,done | Ann,Bob,1,duplicate": "Ann > Bob",
    "red attack,red defender,blue attack,blue defender,score | A,B,C,D,3-5": "C+D > A+B",
    "player 1 team 1,player 2 team 1,player 1 team 2,player 2 team 2,score | A,B,C,D,3-5": (
        "C+D > A+B"
    ),
    "deck,opponent deck,score | Elves,Orcs,2-1 | Orcs,Imps,0-2": "Elves > Orcs; Imps > Orcs",
    "date,winner,loser | 2026-01-02T10:00:00,Ann,Bob | 2026-01-03,Bob,Cy": "Ann > Bob; Bob > Cy",
}
GRID = "name,1,2,3 | Ann,x,1,1 | Bob,0,x,1"
REFUSED = [
    ("a,b,margin | A,B,3 | A,B,lots", {"margin": "margin"}, 'margin "lots" is not a number'),
    ("a,b,result | A,B,1 | A,B,0.75", {}, "Only smooth takes a share"),
    (GRID, {"player": "name", "opponents": [2, 3, 4]}, "more opponents than players"),
]


@pytest.mark.parametrize("log", READ)
def test_a_rare_form_is_read(log):
    assert "; ".join(told(read(*log.split(" | ")))) == READ[log]


@pytest.mark.parametrize(("log", "columns", "cause"), REFUSED)
def test_a_rare_fault_is_named(log, columns, cause):
    assert cause in refusal(*log.split(" | "), columns=columns, header=True)


def test_a_markdown_row_with_a_cell_too_many_stops_the_run():
    assert "more cells" in refusal("|winner|loser|", "|-|-|", "|Ann|Bob|", "|Cy|Di|Eve|")


def test_b_is_not_the_second_side_where_blue_is_the_first():
    assert "Who won?" in question("blue,green,winner", "Ann,Bob,Ann", "Cy,Di,B").question


def test_a_match_id_may_come_again_far_below():
    rows = [f"{number},P{number},Q{number}" for number in (1, 2, 3, 4, 5, 6, 1)]
    assert len(answered(["match id,winner,loser", *rows], "Yes")) == 6


def test_one_match_with_a_player_twice_may_be_skipped():
    rows = [f"{race},{name}" for race in range(1, 7) for name in ("Ann,1", "Bob,2")]
    matches = answered(["race,player,place", *rows, "6,Ann,3"], "skip the matches")
    assert (len(matches), list(skipped(matches))) == (5, [12, 13, 14])


def test_times_under_an_unknown_header_are_offered():
    lines = ["race,runner,mark", "1,Ann,19:32", "1,Bob,18:07", "2,Ann,17:41", "2,Bob,18:59"]
    assert told(answered(lines, "the lowest")) == ["Bob > Ann", "Ann > Bob"]


def test_json_lists_one_after_another_are_one_list():
    pages = (json.dumps([{"winner": name, "loser": "Cy"}]) for name in ("Ann", "Bob"))
    assert told(read(*pages)) == ["Ann > Cy", "Bob > Cy"]


def test_a_frame_may_hold_teams_as_arrays_and_lengths_as_floats():
    team = pl.Array(pl.String, 2)
    frame = pl.DataFrame(
        {"winner": [["A", "B"]], "loser": [["C", "D"]], "length": [7.0]},
        schema_overrides={"winner": team, "loser": team},
    )
    matches = fb.read(frame)
    assert (told(matches), matches.facts["length"][0]) == (["A+B > C+D"], 7)


def test_sets_in_columns_are_kept_as_details():
    matches = read("a,b,a set 1,b set 1,a set 2,b set 2", "Ann,Bob,6,4,7,5", details=True)
    assert matches.facts["sets"][0] == "6-4 7-5"


@pytest.mark.parametrize(
    "lines",
    [
        ("White,Black,Result", "Ann,Bob,0-1 (Black wins)"),
        ("选手1,选手2,比分", "Ann,Bob,1：3"),
        ("Name,Player 1,Player 2,Games won by Player 1,Games won by Player 2", "Cy,Ann,Bob,1,3"),
    ],
)
def test_results_as_forms_collect_them(lines):
    assert told(read(*lines)) == ["Bob > Ann"]


def test_lengths_under_an_unknown_header_are_asked_about():
    lines = ("Winner,Loser,Hossz", "Ann,Bob,7", "Cy,Di,5", "Ann,Di,11")
    assert answered(lines, "Yes").facts["length"].to_list() == [7, 5, 11]
    assert "length" not in read("Winner,Loser,Best of", *lines[1:]).facts


def test_scores_that_happen_to_rise_are_still_a_players():
    lines = ("Date,Ann,Bob,Cy", "2026-02-03,10,7,8", "2026-02-10,55,71,60", "2026-02-17,3,80,92")
    matches = answered((*lines, "Total,68,158,160"), "highest score")
    assert told(matches) == ["Ann > Cy > Bob", "Bob > Cy > Ann", "Cy > Bob > Ann"]


def test_a_date_that_is_the_key_still_orders_the_matches():
    rows = ("2026-01-20,Ann,104", "2026-01-20,Bob,30", "2026-01-13,Ann,45", "2026-01-13,Bob,102")
    matches = read("Date,Player,Score", *rows, columns={"match": "Date"})
    assert told(matches) == ["Bob > Ann", "Ann > Bob"]


def test_the_games_won_may_decide_a_card_with_a_row_for_each_player():
    lines = ("Match,Player,G1,G2,G3,Games", "1,Cy,11,9,9,1", "1,Di,1,11,11,2")
    assert told(answered(lines, '"Games"')) == ["Di > Cy"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Name,1,2,3", "Ann,X,1,0", "Bob,0,X,1", "Cy,1,0,X"),
        (",Ann,Bob,Cy,Total", "Ann,X,3,1,4", "Bob,2,X,3,5", "Cy,3,0,X,3"),
    ],
)
def test_cross_tables_with_numbered_columns_or_games_in_their_cells(lines):
    assert sorted(told(answered(lines, "cross-table"))) == ["Ann > Bob", "Bob > Cy", "Cy > Ann"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Home,Away,Score,Home/Away", "Ann,Bob,0-1,Home"),
        ("White,Black,White score", "Ann,Bob,0"),
        ("matchup,winner", "Ann_vs_Bob,agent2", "Ann_vs_Bob,agent2", "Ann_vs_Bob,agent2"),
    ],
)
def test_headers_that_say_it_between_them(lines):
    assert told(read(*lines)) == ["Bob > Ann"] * (len(lines) - 1)


def test_a_column_of_wins_for_each_player():
    lines = ("Ann_win,Bob_win,Tie,Total moves", "0,1,0,8", "1,0,0,7", "0,0,1,9")
    assert told(answered(lines, "highest score")) == ["Bob > Ann", "Ann > Bob", "Ann = Bob"]


def test_a_flag_does_not_hide_that_the_winners_may_come_first():
    lines = (
        "w1,w2,l1,l2,red_won",
        "Ann,Bob,Cy,Di,True",
        "Cy,Ann,Bob,Di,False",
        "Di,Cy,Ann,Bob,True",
    )
    wins = ["Ann+Bob > Cy+Di", "Cy+Ann > Bob+Di", "Di+Cy > Ann+Bob"]
    assert told(answered(lines, '"w1" and "w2" played')) == wins


def test_a_vote_in_the_words_of_the_headers_needs_no_question():
    lines = ("left_model,right_model,choice", "wren,tern,right", "tern,kite,left", "kite,wren,tie")
    assert told(read(*lines)) == ["tern > wren", "tern > kite", "kite = wren"]
    assert "Who" in refusal(*(line.replace("choice", "kickoff") for line in lines))


def test_two_spellings_of_a_name_with_a_dash_are_no_partners():
    lines = ("Home,Away,Score", "Aix - Ouest,Pau,2-1", "Pau,Aix-Ouest,1-0", "Pau,Gap,3-0")
    assert len(read(*lines)) == 3


def test_points_beside_a_named_winner_may_be_the_length():
    lines = ("Player 1,Player 2,Pts,Winner", "Ann,Bob,7,Ann", "Cy,Di,5,Di")
    assert answered(lines, "Yes").facts["length"].to_list() == [7, 5]


def test_a_form_that_is_filled_in_next_morning_keeps_its_order():
    rows = ("2026-03-14 21:00,2026-03-14,Ann,Bob", "2026-03-15 08:00,2026-03-14,Di,Cy")
    assert told(read("Start time,Date of match,Winner,Loser", *rows)) == ["Ann > Bob", "Di > Cy"]


def test_a_draw_in_the_first_row_does_not_make_it_a_header():
    lines = ("Ann;Bob;Empate", "Cy;Ann;Cy", "Bob;Cy;Cy", "Ann;Di;Ann")
    wins = ["Cy > Ann", "Cy > Bob", "Ann > Di"]
    assert told(answered(lines, "names the winner")) == ["Ann = Bob", *wins]
