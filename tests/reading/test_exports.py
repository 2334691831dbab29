"""Results as forms, apps and services save them."""

import json

import pandas as pd
import pytest

import formbook as fb
from tests.reading.support import answered, days, read, skipped, told

BOB_BEAT_ANN = [
    ("Student 1,Student 2,Who won", "Ann,Bob,Bob"),
    ("competitor_1,competitor_2,outcome", "Ann,Bob,0"),
    ("Player A,Player X,Winner", "Ann,Bob,Bob"),
    ("Mandante;Gols;x;Gols;Visitante", "Ann;1;x;2;Bob"),
    ("Hemmalag;Bortalag;Resultat", "Ann;Bob;0 - 3"),
    ("Gospodarz;Gość;Wynik", "Ann;Bob;0:3"),
    ("Heim;Gast;Spiele", "Ann;Bob;4:9"),
    ("Heim;Gast;Spiele;Sätze", "Ann;Bob;7:9;30:29"),
    ("a,b,Points,Sets", "Ann,Bob,50-48,2-3"),
    ("a,b,1st Game,2nd Game,3rd Game", "Ann,Bob,11-2,9-11,9-11"),
    ("Draw,Team 1,Team 2,Score", "MS,Ann,Bob,15-21 18-21"),
    ("Home Team,Away Team,Home,Away", "Ann,Bob,1,2"),
    ("Player 1,Player 2,P1,P2", "Ann,Bob,5,11"),
    ("Player 1,Player 2,P1,P2,Winner", "Ann,Bob,5,11,Bob"),
    ("Red attack,Red defence,Blue attack,Blue defence,Red,Blue", "Ann,,Bob,,6,10"),
    ("p1 username,p1 name,p2 username,p2 name,winner", "a77,Ann,,Bob,Bob"),
    ("a,b,a score,b score,a won,b won", "Ann,Bob,70,70,0,1"),
    ("white,black,white result,black result", "Ann,Bob,resigned,win"),
    ("a,b,result 1,result 2", "Ann,Bob,1,3"),
    ("Home,Away,Home goals,Away goals,Home pens,Away pens", "Ann,Bob,1,1,3,4"),
    ("Home,Away,Result", "Ann,Bob,Away win"),
    ("Home,Away,Result", "Ann,Bob,Bob won by 5 wickets"),
    ("a,b,Result", "Ann,Bob,Bob won 2-1-0"),
    ("White,Rating,Res,Black,Rating,Res", "Ann,1800,0,Bob,1700,1"),
    ("strHomeTeam,strAwayTeam,intHomeScore,intAwayScore", "Ann,Bob,1,2"),
    ("home name,home winner,away name,away winner", "Ann,false,Bob,true"),
    ("Winner,Loser,Winner first?,Loser home", "Bob,Ann,yes,no"),
    ("Home,Away,Home 1,Away 1,Home 2,Away 2,Winner", "Ann,Bob,15,21,10,21,Bob"),
    ("Player 1,Player 2,First player,Winner", "Ann,Bob,Bob,Bob"),
    ("White,Black,Result", "Ann,Bob,0-1 (time)"),
    ("game id,team id,team name,pts", "1,7,Ann,98\n1,8,Bob,123"),
    ("Race,Rank,HelmName", "R1,2,Ann\nR1,1,Bob"),
    ("game,username,name,score", "1,a77,Ann,2\n1,b12,Bob,3"),
]


@pytest.mark.parametrize("lines", BOB_BEAT_ANN)
def test_bob_beat_ann(lines):
    assert told(read(*lines)) == ["Bob > Ann"]


@pytest.mark.parametrize(
    "lines",
    [
        ("white,black,winner,status", "Ann,Bob,,stalemate"),
        ("white,black,white result,black result", "Ann,Bob,repetition,repetition"),
        ("white,black,result", "Ann,Bob,Draw by agreement"),
        ("a,b,result", "Ann,Bob,Match drawn"),
        ("a,b,result", "Ann,Bob,1-1-1 Draw"),
        ("a,b,a score,b score,a won,b won", "Ann,Bob,70,70,0,0"),
    ],
)
def test_a_draw(lines):
    assert told(read(*lines)) == ["Ann = Bob"]


def test_penalties_that_may_have_been_during_play_are_asked_about():
    header = "Home,Away,Score,Home penalties,Away penalties"
    lines = (header, "Ann,Bob,9-9,3,1", "Ann,Cy,9-3,3,1")
    assert told(answered(lines, "draw")) == ["Ann = Bob", "Ann > Cy"]


def test_no_result_is_skipped():
    matches = read("a,b,winner,legs", "Ann,Bob,Bob,5", "Ann,Cy,no result,5", "Bob,Cy,,5")
    assert (told(matches), list(skipped(matches))) == (["Bob > Ann"], [3, 4])


def test_a_mark_breaks_a_tie_in_a_field_whose_length_is_in_minutes():
    header = ",".join(f"player {n} name,player {n} score,player {n} win" for n in "123")
    matches = read(f"length,{header}", "45,Ann,70,0,Bob,70,1,Cy,40,0")
    assert told(matches) == ["Bob > Ann > Cy"]
    assert "length" not in matches.facts


def test_teams_of_three_with_commas_that_are_always_in_one_order():
    rows = ('"Ann, Bob, Cy","Di, Ed, Flo"', '"Ann, Cy, Ed","Di, Bob, Flo"')
    assert told(answered(("winners,losers", *rows), "A team")) == [
        "Ann+Bob+Cy > Di+Ed+Flo",
        "Ann+Cy+Ed > Di+Bob+Flo",
    ]


def test_users_in_numbered_teams():
    rows = ("1,5,100,false", "1,6,100,false", "1,7,200,true", "1,8,200,true")
    assert told(read("game_id,user_id,team_id,win", *rows)) == ["7+8 > 5+6"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Start time", "1/14/25 12:31:05"),
        ("ts", "1736856000000"),
        ("created_at,completed_at", "2025-01-10,2025-01-14"),
        ("Start time,Day", "19:00,2025-01-14"),
    ],
)
def test_the_day_of_play(header, row):
    assert days(read(f"{header},winner,loser", f"{row},Ann,Bob")) == ["2025-01-14"]


def test_dates_in_an_index_without_a_name():
    index = pd.to_datetime(["2025-01-14"])
    assert days(fb.read(pd.DataFrame({"winner": "Ann", "loser": "Bob"}, index))) == ["2025-01-14"]


@pytest.mark.parametrize(
    "record",
    [
        {"match": {"player1": "Ann", "player2": "Bob", "winner": "Bob"}},
        {
            "players": {
                "white": {"user": {"name": "Ann", "id": "a7"}},
                "black": {"user": {"name": "Bob", "id": "b1"}},
            },
            "winner": "black",
        },
    ],
)
def test_nested_records(record):
    assert told(read(json.dumps([record, record]))) == ["Bob > Ann"] * 2


def test_a_forfeit_in_a_list_of_pairings_warns_of_nothing(recwarn):
    matches = read("Name,Pts,Result,Pts,Name", "Ann,0,0-1,0,Bob", "Cy,0,+ - -,0,Di")
    assert (told(matches), len(recwarn)) == (["Bob > Ann"], 0)


@pytest.mark.parametrize("header", ["Result", "Winner"])
@pytest.mark.parametrize("said", ["Bob won by forfeit", "Bob wins by default", "Bob won (w/o)"])
def test_a_win_that_was_not_played_is_a_walkover(header, said):
    matches = read(f"Home,Away,{header}", "Ann,Bob,Ann won on time", f"Ann,Bob,{said}")
    assert (told(matches), skipped(matches)) == (["Ann > Bob"], {3: "a walkover is not rated"})
