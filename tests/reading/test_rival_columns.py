"""Files in which a second column could say who played or who won."""

import pytest

import formbook as fb
from tests.reading.support import answered, question, read, told

SCORES = "home,away,home score,away score"
# Each is a file, with bars between its lines, in which Ann beats Bob and then Cy does.
PLAIN = {
    "one side's wins": "home,away,pts_home,pts_away,home_team_wins|Ann,Bob,99,90,1|Bob,Cy,80,95,0",
    "red cards": "team,opponent,result,red|Ann,Bob,W,0|Bob,Cy,L,1",
    "a winner by header": "east,west,winner|Ann,Bob,east|Bob,Cy,west",
    "a winner by side": "local,visitante,resultado|Ann,Bob,Gana local|Bob,Cy,Gana visitante",
    "a winner run together": "heim,gast,ergebnis|Ann,Bob,Heimsieg|Bob,Cy,Auswärtssieg",
    "circles": "選手,対戦相手,結果|Ann,Bob,○|Bob,Cy,●",
    "numbered initials": "w_player1,l_player1|Ann,Bob|Cy,Bob",
    "figures under t": "team_1,team_2,t_1,t_2,winner|Ann,Bob,3,9,1|Bob,Cy,8,4,2",
    "penalties": f"{SCORES},home pk,away pk|Ann,Bob,2,1,,|Bob,Cy,1,1,3,4",
    "penalties in brackets": f"{SCORES}|Ann,Bob,2,1|Bob,Cy,1 (3),1 (4)",
    "a flag of play": f"{SCORES},is_finished|Ann,Bob,2,1,1|Bob,Cy,0,1,1|Ann,Cy,0,0,0",
    "dashes for a score": "a,b,score|Ann,Bob,2 - 1|Bob,Cy,0 - 1|Ann,Cy,- - -",
    "a flag of victory": "match,player,score,victory|1,Ann,1,1|1,Bob,5,0|2,Bob,4,0|2,Cy,3,1",
    "sets as records": '{"a":"Ann","b":"Bob","sets":[{"a":11,"b":5}]}|'
    '{"a":"Bob","b":"Cy","sets":[{"a":11,"b":0},{"a":9,"b":11},{"a":9,"b":11}]}',
}
# The same, with some words of the right answer.
ASKED = {
    "a season's wins": (
        "home,away,home wins,away wins,home pts,away pts|Ann,Bob,0,0,99,90|Bob,Cy,0,0,80,95",
        "by points",
    ),
    "extra time": (f"{SCORES},home et,away et|Ann,Bob,2,1,,|Bob,Cy,1,1,1,2", "Cy won"),
    "an unused result": (f"{SCORES},won the match|Ann,Bob,2,1,yes|Bob,Cy,9,8,no", "Cy won"),
    "a status at 0-0": (
        f"{SCORES},state|Ann,Bob,2,1,klar|Bob,Cy,0,1,klar|Ann,Cy,0,0,kommande",
        "No",
    ),
    "results by name": ('{"results":{"Ann":5,"Bob":3}}|{"results":{"Bob":1,"Cy":2}}', "highest"),
    "two players in a list": (
        '{"players":["Ann","Bob"],"result":"1-0"}|{"players":["Bob","Cy"],"result":"0-1"}',
        "names the two sides",
    ),
}


@pytest.mark.parametrize("case", PLAIN)
def test_what_the_file_says_outright_is_read(case):
    assert told(read(*PLAIN[case].split("|"))) == ["Ann > Bob", "Cy > Bob"]


@pytest.mark.parametrize("case", ASKED)
def test_a_rival_column_is_asked_about(case):
    text, choice = ASKED[case]
    assert told(answered(text.split("|"), choice)) == ["Ann > Bob", "Cy > Bob"]


def test_half_time_scores_and_a_toss_raise_no_question():
    lines = (f"{SCORES},home ht,away ht,toss won", "Ann,Bob,2,1,0,1,no", "Bob,Cy,1,1,1,0,yes")
    assert told(read(*lines)) == ["Ann > Bob", "Bob = Cy"]


def test_the_opponent_of_a_winner_is_the_loser():
    assert told(read("winner,opponent", "Ann,Bob", "Bob,Cy")) == ["Ann > Bob", "Bob > Cy"]


def test_a_log_of_opponents_and_winners_keeps_its_owners_losses():
    lines = ("opponent,winner", "Bob,Ann", "Bob,Bob", "Cy,Ann")
    assert "Whose log" in question(*lines).question


def test_a_tie_under_winner_and_loser_is_asked_about():
    lines = ("Winner/tie,Loser/tie,PtsW,PtsL", "Ann,Bob,21,20", "Bob,Cy,20,20")
    assert told(answered(lines, "draw")) == ["Ann > Bob", "Bob = Cy"]


def test_goals_beside_behinds_do_not_decide_unasked():
    question("home,away,home goals,home behinds,away goals,away behinds", "Ann,Bob,10,15,11,2")


def test_a_position_may_be_a_seat():
    lines = ("game,position,player,points", "1,1,Ann,8", "1,2,Bob,10", "1,3,Cy,5")
    lines += ("2,1,Bob,7", "2,2,Ann,4", "2,3,Cy,10")
    assert told(answered(lines, "highest")) == ["Bob > Ann > Cy", "Cy > Bob > Ann"]


def test_places_under_names_are_no_header():
    lines = ("track,Ann,Bob,Cy", "Moo,1st,2nd,3rd", "Ice,2nd,3rd,1st")
    assert told(answered(lines, "lowest figure")) == ["Ann > Bob > Cy", "Cy > Ann > Bob"]


def test_a_winner_among_several_may_be_given_by_header():
    assert told(read("p1,p2,p3,winner", "Ann,Bob,Cy,p2")) == ["Bob > Ann = Cy"]


def test_ids_under_a_pair_of_headers_are_players_if_a_winner_repeats_them():
    lines = ("first deck,second deck,winner", "26,29,29", "72,71,71", "19,66,19", "26,71,26")
    assert told(read(*lines)) == ["29 > 26", "71 > 72", "19 > 66", "26 > 71"]


@pytest.mark.parametrize("join", [" ", "_", "|", "、"])
def test_partners_who_change_are_asked_about_whatever_joins_them(join):
    lines = ["winners,losers", "Ann.Bob,Cy.Di", "Bob.Di,Cy.Ann", "Di.Ann,Bob.Cy"]
    matches = answered([line.replace(".", join) for line in lines], "A team")
    assert told(matches)[0] == "Ann+Bob > Cy+Di"


@pytest.mark.parametrize(
    "lines", [("home,away,hg,ag,hg,ag", "Ann,Bob,2,1,2,1"), ("a,b,score,score", "Ann,Bob,2-1,2-1")]
)
def test_scores_that_stand_twice_count_once(lines):
    assert read(*lines).facts["score_a", "score_b"].rows() == [(2, 1)]


def test_saved_ratings_are_pointed_to_load(tmp_path):
    games, path = [{"winner": "Ann", "loser": "Bob"}], tmp_path / "club.ratings"
    fb.rate(games).save(path)
    for call in (lambda: fb.rate(path), lambda: fb.rate(games, opening=path)):
        with pytest.raises(fb.InputError, match=r"saved ratings.*formbook\.load"):
            call()
    assert fb.rate(games, opening=fb.load(path).table).table["player"][0] == "Ann"
