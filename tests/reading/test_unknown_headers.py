"""Headers that the reader doesn't know, in files that still say who won."""

import json

import pytest

from tests.reading.support import answered, question, read, told

_RESULTS = ["Ann > Bob", "Cy > Bob", "Ann = Cy"]


@pytest.mark.parametrize(
    "header",
    [
        "north,south,north points,south points",
        "echipa_nordica,echipa_sudica,goluri_nordice,goluri_sudice",
    ],
)
def test_the_sides_own_words_say_whose_scores_they_are(header):
    assert told(read(header, "Ann,Bob,3,1", "Bob,Cy,0,2", "Cy,Ann,1,1")) == _RESULTS


def test_scores_follow_their_words_and_not_their_order():
    lines = ("north,south,south points,north points", "Ann,Bob,1,3", "Bob,Cy,2,0", "Cy,Ann,1,1")
    assert told(read(*lines)) == _RESULTS


def test_figures_that_are_not_called_scores_are_asked_about():
    lines = ("north,south,north foo,south foo", "Ann,Bob,3,1", "Bob,Cy,0,2", "Cy,Ann,1,1")
    assert question(*lines).answers


def test_a_score_after_the_only_two_columns_of_rivals():
    assert told(read("pip,pop,score", "Ann,Bob,3-1", "Bob,Cy,0-2", "Cy,Ann,1-1")) == _RESULTS


def test_two_ways_to_name_the_same_sides_are_one_reading():
    rows = ("Ann vs Bob,3-1,Ann,Bob", "Bob vs Cy,0-2,Bob,Cy", "Cy vs Ann,1-1,Cy,Ann")
    assert told(read("title,result,pip,pop", *rows)) == _RESULTS


def test_two_pairs_of_columns_with_different_names_are_asked_about():
    rows = ("Ann,Bob,Elves,Orcs,3-1", "Bob,Cy,Orcs,Imps,0-2", "Cy,Ann,Imps,Elves,1-1")
    assert question("pip,pop,fizz,buzz,score", *rows).answers


def test_a_yes_or_no_for_the_first_side():
    lines = ("clip1,clip2,clip1 wins", "Ann,Bob,True", "Bob,Cy,False")
    assert told(read(*lines)) == _RESULTS[:2]


def test_a_side_beside_its_score():
    lines = ("Aff,Neg,Win", "Ann,Bob,3-0 AFF", "Bob,Cy,2-1 NEG", "Cy,Ann,Neg (2-1)")
    matches = read(*lines, columns={"a": "Aff", "b": "Neg"})
    assert told(matches) == ["Ann > Bob", "Cy > Bob", "Ann > Cy"]


def test_sets_with_slashes_are_offered_as_scores():
    lines = ("09/21/16,Ann,Bob,3/1", "09/22/16,Bob,Cy,2/3", "09/23/16,Cy,Ann,0/3")
    assert told(answered(lines, "the higher score")) == ["Ann > Bob", "Cy > Bob", "Ann > Cy"]


@pytest.mark.parametrize("form", ["{}Score", "{}'s points", "pts_{}"])
def test_a_player_named_over_their_scores(form):
    header = ",".join(["turns", *map(form.format, ("Ann", "Bob", "Victor"))])
    matches = answered((header, "9,61,70,55", "12,80,,91"), "the highest score")
    assert told(matches) == ["Bob > Ann > Victor", "Victor > Ann"]


def test_a_day_without_its_year_keeps_the_order():
    assert told(read("winner,loser,date", "Ann,Bob,10-12", "Cy,Bob,10-11")) == _RESULTS[:2]


def test_paths_are_not_teams():
    rows = ("/u/ann,/u/bob", "/u/cy,/u/bob", "/u/ann,/u/cy")
    assert told(read("winner,loser", *rows))[0] == "/u/ann > /u/bob"


def test_numbered_games_with_sides_swapped_are_no_mirror_images():
    rows = [
        f"{number},{pair},{winner}"
        for winner, pairs in (("Ann", ("Ann,Bob", "Bob,Ann")), ("Cy", ("Bob,Cy", "Cy,Bob")))
        for number, pair in enumerate(pairs * 2, 1)
    ]
    assert len(read("game,player 1,player 2,winner", *rows)) == 8
    assert "one match?" in question("row,player 1,player 2,winner", *rows).question


def test_teams_under_numbered_headers():
    lines = ("id,q1,q2,q3,z1,z2,z3", "7,Ann,Bob,Cy,Di,Ed,Flo", "9,Ann,Di,Gus,Bob,Ed,Hal")
    matches = answered(lines, "Ann & Bob & Cy against", "Ann & Bob & Cy beat Di & Ed & Flo")
    assert told(matches) == ["Ann+Bob+Cy > Di+Ed+Flo", "Ann+Di+Gus > Bob+Ed+Hal"]


def test_colons_between_many_cells():
    lines = ("20260321:Hull:Ann:Bob:4:2", "20260322:York:Bob:Cy:0:1", "20260323:Bath:Cy:Ann:1:1")
    assert told(answered(lines, "Ann against Bob", "the higher score under column 5")) == _RESULTS


def test_empty_columns_are_not_the_sides():
    lines = ("opponent,home,away,outcome", "Bob,,,win", "Cy,,,loss")
    assert told(answered(lines, "One player's")) == ["Me > Bob", "Cy > Me"]


def test_one_bad_row_of_four_is_named():
    rows = ("Ann,Bob,3,1", "Bob,Cy,,2", "Cy,Ann,1,1", "Ann,Cy,4,2")
    doubt = question("north,south,north points,south points", *rows)
    assert doubt.question.startswith("Line 3: the scores")


def test_sides_joined_by_vs_and_a_winner_given_by_number():
    lines = [
        "matchup,winner",
        "greedy_vs_deep,agent2",
        "deep_vs_plain,agent1",
        "deep_vs_plain,draw",
    ]
    assert told(answered(lines, "names the two sides")) == [
        "deep > greedy", "deep > plain", "deep = plain"
    ]  # fmt: skip


def test_a_list_of_places_beside_a_list_of_players():
    lines = ["game|who|order", "Uno|Ann;Bob;Cy|1;0;1", "Go|Cy;Ann|0;1", "Uno|Bob;Cy|1;0"]
    assert told(answered(lines, "lowest figure")) == ["Bob > Ann = Cy", "Cy > Ann", "Cy > Bob"]


def test_a_yes_under_winner_is_said_of_the_side_that_has_an_opponent():
    lines = ["team,opponent,winner", "Ann,Bob,True", "Ann,Cy,False"]
    assert told(read(*lines)) == ["Ann > Bob", "Cy > Ann"]


def test_each_sides_character_and_rating_are_no_second_match():
    lines = ["p1,c1,new1,diff1,p2,c2,new2,diff2,winner", "Ann,Fox,1030,30,Bob,Link,970,-30,p1"]
    assert told(read(*lines)) == ["Ann > Bob"]


@pytest.mark.parametrize("colon", [" : ", ": "])
def test_a_date_and_a_colon_before_a_list_of_scores(colon):
    games = ["Ann 10, Bob 6", "Bob 10, Cy 7, Ann 4", "Cy 10, Di 8, Ann 5, Bob 2"]
    lines = [f"2026-01-1{day}{colon}{game}" for day, game in enumerate(games)]
    assert told(answered(lines, "highest figure")) == [
        "Ann > Bob", "Bob > Cy > Ann", "Cy > Di > Ann > Bob"
    ]  # fmt: skip


def test_a_winners_name_shows_which_columns_are_the_sides():
    header = "Stage,Hosts,Outsiders,Winner,Referee"
    lines = [header, "A,Peru,Chad,Peru,Ito", "B,Mali,Fiji,Fiji,Roy", "C,Oman,Laos,Oman,Kim"]
    assert told(read(*lines)) == ["Peru > Chad", "Fiji > Mali", "Oman > Laos"]


def test_a_teams_players_may_stand_under_an_unknown_header():
    rows = ["1,Red,W,Ann", "1,Red,W,Bob", "1,Blue,L,Cy", "1,Blue,L,Di"]
    assert told(answered(["match,team,result,handle", *rows], '"handle"')) == ["Ann+Bob > Cy+Di"]


def test_a_track_names_its_race_and_a_drivers_team_raises_no_question():
    rows = ["Spa,1,Ann,Red", "Spa,2,Bob,Red", "Spa,3,Cy,Blue", "Spa,4,Di,Blue"]
    assert told(read("Track,Position,Driver,Team", *rows)) == ["Ann > Bob > Cy > Di"]


def test_a_result_printed_as_a_member_of_an_enum():
    lines = ["player,opponent,result", "Ann,Bob,Result.Victory", "Ann,Cy,GameResult.DEFEAT"]
    assert told(read(*lines)) == ["Ann > Bob", "Cy > Ann"]


def test_won_by_names_the_winner_unless_another_column_does():
    assert told(read("a,b,won by", "Ann,Bob,Bob")) == ["Bob > Ann"]
    assert told(read("a,b,winner,won by", "Ann,Bob,Ann,2")) == ["Ann > Bob"]


def test_a_flag_for_each_side_may_be_headed_winner():
    lines = ["player_a,player_a_winner,player_b,player_b_winner", "Ann,False,Bob,True"]
    assert told(read(*lines, "Cy,True,Ann,False")) == ["Bob > Ann", "Cy > Ann"]


def test_a_flag_for_each_side_leaves_room_for_a_draw():
    lines = ["Matchup,X Wins,O Wins", "Ann vs Bob,1,0", "Ann vs Cy,0,1", "Bob vs Cy,0,0"]
    assert told(answered(lines, "neither marks a draw")) == ["Ann > Bob", "Cy > Ann", "Bob = Cy"]


def test_a_table_of_mahjong_in_japanese():
    assert told(read("試合No,選手名,着順", "1,林,2着", "1,森,1着", "1,原,3着")) == ["森 > 林 > 原"]


def test_a_list_that_raises_a_question_may_be_left_out():
    squad = [{"name": name, "position": "Back", "born": "Wales"} for name in ("Di", "Ed", "Flo")]
    file = json.dumps({"club": {"squad": squad}, "games": [{"winner": "Hull", "loser": "York"}]})
    assert told(answered([file], "holds no results")) == ["Hull > York"]


def test_a_written_list_of_ids():
    lines = ["PlayerIDs,WinnerID", '"[0,1]",1', '"[0, 2, 1]",2']
    assert told(read(*lines)) == ["1 > 0", "2 > 0 = 1"]


def test_a_winners_name_shows_whose_the_scores_are():
    lines = ["Round,Player_Score,CPU_Score,Winner", "1,8,14,CPU", "2,9,9,Tie", "3,11,10,Player"]
    assert told(answered(lines, "highest")) == ["CPU > Player", "CPU = Player", "Player > CPU"]


def test_each_players_row_may_name_the_winner_under_an_unknown_header():
    rows = ["a,Ann,Bob wins", "a,Bob,Bob wins", "b,Ann,Ann wins", "b,Bob,Ann wins"]
    matches = answered(["Trial,Player,Ending", *rows], "names the winner")
    assert told(matches) == ["Bob > Ann", "Ann > Bob"]
