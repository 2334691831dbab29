"""Headers say who played and who won."""

import pytest

from tests.reading.support import answered, read, refusal, skipped, told


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("winner,loser", "Bob,Ann"),
        ("Loser,Winner", "Ann,Bob"),
        ("a,b,result", "Ann,Bob,0"),
        ("White,Black,Result", "Ann,Bob,0-1"),
        ("Player 1,Player 2,Winner", "Ann,Bob,Bob"),
        ("Player 1,Player 2,Winner", "Ann,Bob,2"),
        ("HomeTeam,AwayTeam,home_score,away_score", "Ann,Bob,9,10"),
        ("team1name,team2name,team1wins,team2wins", "Ann,Bob,0,2"),
        ("Player,Opponent,Result", "Ann,Bob,L"),
        ("Player,Opponent,Won", "Ann,Bob,no"),
        ("Player,Opponent,Won,Lost", "Ann,Bob,1,2"),
        ("Player,Opponent,Score,Opponent Score", "Ann,Bob,1,2"),
        ("p1,p2,p1_won", "Ann,Bob,0"),
        ("Player,Score,Player,Score", "Ann,1,Bob,3"),
        ("Home,Score,Score,Away", "Ann,1,3,Bob"),
        ("a,b,set1,set2,set3", "Ann,Bob,6-0,6-7,5-7"),
        ("a,b,game1,game2,game3", "Ann,Bob,11-0,9-11,9-11"),
        ("a,b,a_set1,b_set1,a_set2,b_set2,a_set3,b_set3", "Ann,Bob,6,0,6,7,5,7"),
    ],
)
def test_every_layout_of_a_duel_finds_the_winner(header, row):
    assert told(read(header, row)) == ["Bob > Ann"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("winner_id,winner_name,winner_rank,loser_id,loser_name,loser_rank", "7,Bob,9,8,Ann,1"),
        ("winner,winner_team,loser,loser_team", "Bob,Reds,Ann,Blues"),
        ("winner,loser,winner_score,loser_score", "Bob,Ann,12,16"),
        ("Player 1,Team 1,Player 2,Team 2,Score 1,Score 2", "Ann,Ajax,Bob,Roma,0,1"),
        ("Player 1,Player 2,First,Result", "Ann,Bob,Bob,0"),
        ("Player 1,Player 2,Result 1,Result 2", "Ann,Bob,1,3"),
        ("Player 1,Player 2,Result 1,Result 2", "Ann,Bob,L,W"),
        ("Round,Time,Team,Position,Points,Winner,Loser", "1,19:00,Reds,2,7,Bob,Ann"),
        ("home,away,home goals,away goals,home points,away points", "Ann,Bob,1,2,0,3"),
        ("home,away,home_score,away_score,home_score_1,away_score_1,home_score_2,away_score_2",
         "Ann,Bob,2,3,1,0,1,0"),
        ("a,b,score,set1,set2", "Ann,Bob,1-2,6-0,0-6"),
    ],
)  # fmt: skip
def test_a_misleading_header_adds_no_player_and_turns_no_result(header, row):
    assert told(read(header, row)) == ["Bob > Ann"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Away,Home,Score", "Bob,Ann,3-1"),
        ("Away,Home,Result", "Bob,Ann,3-1"),
        ("Away,Home,Result", "Bob,Ann,A"),
        ("Visitor,PTS,Home,PTS", "Bob,101,Ann,99"),
        ("Black,White,Result", "Bob,Ann,0-1"),
    ],
)
def test_the_away_side_listed_first_keeps_its_own_score(header, row):
    matches = read(header, row)
    assert told(matches) == ["Bob > Ann"]
    assert matches.to_frame().select("a", "neutral").row(0) == ("Ann", False)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("winner1,winner2,loser1,loser2", "Cy,Di,Ann,Bob"),
        ("Winner,Winner partner,Loser,Loser partner", "Cy,Di,Ann,Bob"),
        ("playerA1,playerA2,playerB1,playerB2,scoreA,scoreB", "Ann,Bob,Cy,Di,9,21"),
        ("Team 1 Front,Team 1 Back,Team 2 Front,Team 2 Back,Winner", "Ann,Bob,Cy,Di,Team 2"),
        ("Player,Partner,Opponent 1,Opponent 2,Result", "Ann,Bob,Cy,Di,L"),
        ("Player 1,Partner,Player 2,Partner,Result", "Ann,Bob,Cy,Di,L"),
        ("Team 1,Team 1 partner,Team 2,Team 2 partner,Result", "Ann,Bob,Cy,Di,L"),
        ("t1p1,t1p2,t2p1,t2p2,t1score,t2score", "Ann,Bob,Cy,Di,1,2"),
        ("Team A,A1,A2,Team B,B1,B2,Result", "Reds,Ann,Bob,Blues,Cy,Di,0"),
    ],
)
def test_several_columns_make_a_team(header, row):
    assert told(read(header, row)) == ["Cy+Di > Ann+Bob"]


def test_a_team_may_be_a_player_short():
    matches = read("winner1,winner2,loser1,loser2", "Ann,,Bob,Cy", "Ann,Ann,Bob,Cy")
    assert told(matches) == ["Ann > Bob+Cy"] * 2


def test_a_field_may_stand_in_one_row_with_an_empty_seat():
    header = "player1,score1,player2,score2,player3,score3"
    matches = read(header, "Ann,5,Bob,9,Cy,5", "Ann,5,,,Cy,4")
    assert told(matches) == ["Bob > Ann = Cy", "Ann > Cy"]


def test_only_home_and_away_give_an_advantage():
    assert read("home,away,result", "Ann,Bob,1").has_advantage
    assert not read("a,b,result", "Ann,Bob,1").has_advantage
    assert not read("winner,loser,neutral", "Ann,Bob,no").has_advantage


def test_a_log_that_tells_every_match_from_both_sides_counts_it_once():
    matches = read("team,opponent,result", "Ann,Bob,W", "Ann,Bob,W", "Bob,Ann,L", "Bob,Ann,L")
    assert told(matches) == ["Ann > Bob"] * 2
    assert list(skipped(matches)) == [4, 5]


def test_a_rematch_told_from_the_other_side_still_counts():
    matches = answered(("player,opponent,result", "Ann,Bob,W", "Bob,Ann,L", "Ann,Cy,W"), "No")
    assert told(matches) == ["Ann > Bob", "Ann > Bob", "Ann > Cy"]


def test_a_league_table_is_not_taken_for_results():
    message = refusal("Player,Won,Lost", "Ann,3,1", "Bob,1,3")
    assert "1 Player  Ann" in message
    assert "columns=" in message
