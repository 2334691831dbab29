"""Files whose headers fit a layout, and whose cells say something else."""

import pytest

from tests.reading.support import answered, days, read, skipped, told


def test_counts_of_players_are_not_taken_for_the_sides():
    lines = ("Home,Away,Score,Home players,Away players", "Hull,York,2-1,9,11")
    assert told(answered(lines, "Hull beat York")) == ["Hull > York"]
    assert told(read(*lines, columns={"home": 4, "away": 5})) == ["9 > 11"]


def test_numbers_with_no_names_beside_them_are_players():
    assert told(read("Home players,Away players,Score,Venue", "9,11,2-1,Hull")) == ["9 > 11"]


def test_games_between_members_of_two_teams():
    lines = (
        "home team,away team,winner name,loser name",
        *(f"Crown,Swan,{name},Bob" for name in ("Ann", "Cy", "Di", "Ed")),
    )
    assert told(read(*lines))[:2] == ["Ann > Bob", "Cy > Bob"]


@pytest.mark.parametrize(
    "rows",
    [
        ("Ann (1850),Bob (1700),Ann (1850)", "Bob (1692),Ann (1858),Bob"),
        ("Ann [1],Bob,Ann [1]", "Bob [4],Ann,Bob"),
    ],
)
def test_a_rating_or_a_seed_does_not_split_a_player(rows):
    lines = ("player 1,player 2,winner", *rows)
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Bob > Ann"]
    assert len(read("winner,loser,note", *rows, exact_names=True).names) == 4


@pytest.mark.parametrize("namesake", ["Ann (2)", "Ann (#123)"])
def test_a_number_that_tells_namesakes_apart_is_kept(namesake):
    assert told(read("winner,loser", "Ann,Bob", f"{namesake},Bob"))[1] == f"{namesake} > Bob"


@pytest.mark.parametrize(
    ("header", "counts", "does_not"),
    [
        ("deleted", "false", "0,2,true"),
        ("deleted_at", "", "0,2,2026-01-31"),
        ("Forfeit", "no", "0,2,Ann"),
        ("status", "FINISHED", "0,0,NOT_STARTED"),
        ("status", "final", "0,2,live"),
        ("Match status", "ok", "0,2,rejected"),
        ("Statut", "terminé", "0,0,à venir"),
    ],
)
def test_a_match_marked_as_not_counting(header, counts, does_not):
    matches = read(f"a,b,score a,score b,{header}", f"Ann,Bob,1,1,{counts}", f"Ann,Bob,{does_not}")
    assert (told(matches), list(skipped(matches))) == (["Ann = Bob"], [3])


def test_a_date_spread_over_three_columns():
    matches = read("Year,Month,Day,Winner,Loser", "2024,2,3,Ann,Bob", "2023,Dec,4,Bob,Cy")
    assert days(matches) == ["2023-12-04", "2024-02-03"]


def test_timestamps_as_in_the_name_of_a_file():
    rows = ("2020-10-26_22-24-26,Ann,Bob", "20201026_091500,Bob,Cy", "2020-10-27_01-00-00,Cy,Di")
    assert told(read("date,winner,loser", *rows)) == ["Bob > Cy", "Ann > Bob", "Cy > Di"]


def test_a_column_without_any_date_can_be_turned_off():
    assert len(answered(("date,winner,loser", "spring meeting,Ann,Bob"), "Do without")) == 1


def test_each_players_own_goals_do_not_rank_the_teams():
    rows = ("1,Ann,red,9,0", "1,Bob,red,0,0", "1,Cy,blue,4,1", "1,Di,blue,6,1")
    assert told(read("game,player,team,goals,won", *rows)) == ["Cy+Di > Ann+Bob"]


def test_a_cross_under_won_is_a_win():
    assert told(read("player,opponent,won", "Ann,Bob,x", "Ann,Cy,")) == ["Ann > Bob", "Cy > Ann"]
    scored = read("player,opponent,score,won", "Ann,Bob,3-1,X", "Ann,Cy,1-3,", "Ann,Di,,")
    assert told(scored) == ["Ann > Bob", "Cy > Ann"]


@pytest.mark.parametrize(
    ("played", "fixture", "is_a_draw"),
    [
        ("2,1", "2999-01-20,Ann,Cy,0,0", False),
        ("11,5", "2024-01-20,Ann,Cy,-1,-1", False),
        ("11,11", "2024-01-20,Ann,Cy,0,0", True),
    ],
)
def test_a_fixture_that_stands_at_nil_nil(played, fixture, is_a_draw):
    matches = read("date,a,b,score a,score b", f"2024-01-13,Ann,Bob,{played}", fixture)
    assert told(matches)[1:] == ["Ann = Cy"] * is_a_draw


def test_matches_listed_from_both_sides_count_once_beside_a_visitors():
    rows = ("Ann,Bob,W", "Bob,Ann,L", "Ann,Cy,L", "Cy,Ann,W", "Cy,Guest,W")
    assert told(answered(("player,opponent,result", *rows), "Yes")) == [
        "Ann > Bob",
        "Cy > Ann",
        "Cy > Guest",
    ]


def test_rated_and_deleted_side_by_side():
    lines = ("winner,loser,rated,deleted", "Ann,Bob,yes,no", "Ann,Cy,no,no", "Ann,Di,yes,yes")
    assert told(read(*lines)) == ["Ann > Bob"]
    assert len(read(*lines, columns={"rated": None})) == 3


def test_the_ranks_that_two_sides_hold_are_not_first_and_second_place():
    lines = (
        "rank1,ringname1,result1,win1,win2,rank2,ringname2,result2",
        "M3e,Ann,0-1 (5-10),0,1,M2w,Bob,1-0 (8-4-3)",
        "M1e,Cy,1-0 (7-8),1,0,M1w,Di,0-1 (9-6)",
    )
    assert told(answered(lines, "Bob beat Ann")) == ["Bob > Ann", "Cy > Di"]
    assert told(read("rank 1,rank 2,venue", "Ann,Bob,Hull")) == ["Ann > Bob"]


def test_minus_one_against_nothing_may_be_a_forfeit():
    lines = ["a,b,score a,score b", "Ann,Bob,-1,0", "Ann,Cy,2,1"]
    assert told(answered(lines, "a forfeit")) == ["Ann > Cy"]
    assert told(answered(lines, "a score")) == ["Bob > Ann", "Ann > Cy"]
    assert len(read(*lines, "Bob,Cy,-4,2")) == 3


def test_letters_or_figures_may_mark_the_teams():
    lines = ["A1,B1,A2,B2,Score 1,Score 2", "Ann,Bob,Cy,Di,10,5"]
    assert told(answered(lines, "Ann & Bob against")) == ["Ann+Bob > Cy+Di"]
    assert told(read("A1,B1,A2,B2,Score A,Score B", lines[1])) == ["Ann+Cy > Bob+Di"]


def test_two_players_beside_an_opponent_may_be_partners():
    lines = ["player 1,player 2,result,opponents", "Ann,Bob,W,Hull"]
    assert told(answered(lines, "against Hull")) == ["Ann+Bob > Hull"]
    assert told(answered(lines, "Ann against Bob")) == ["Ann > Bob"]


def test_pairs_of_names_with_dots_are_no_paths():
    lines = ["winner,loser", "ann.lee/bob.ray,cy.fox/di.orr"]
    assert told(answered(lines, "A team")) == ["ann.lee+bob.ray > cy.fox+di.orr"]


def test_a_ranking_may_be_the_only_column():
    assert told(read("Ranking", "Ann > Bob > Cy", "Cy > Ann")) == ["Ann > Bob > Cy", "Cy > Ann"]


def test_a_method_may_say_that_neither_won():
    lines = ["winner,loser,method", "Ann,Bob,KO", "Ann,Cy,No Contest", "Bob,Cy,Split Draw"]
    assert told(answered(lines, "No", "Yes")) == ["Ann > Bob", "Bob = Cy"]
    assert told(answered(lines, "Yes", "the winner won")) == ["Ann > Bob", "Ann > Cy", "Bob > Cy"]
    assert len(read("winner,loser,stage", "Ann,Bob,Main draw")) == 1


@pytest.mark.parametrize("loser", ["Forfeit", "Cy (w/o)", "No show"])
def test_a_forfeit_may_stand_where_a_name_does(loser):
    assert told(answered(["winner,loser", "Ann,Bob", f"Ann,{loser}"], "No")) == ["Ann > Bob"]


@pytest.mark.parametrize("marked", ["Bob (ret.)", "Bob*", "Bob (WC)"])
def test_a_mark_after_a_name_makes_no_new_player(marked):
    lines = ["winner,loser", "Ann,Bob", f"Cy,{marked}"]
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Cy > Bob"]


def test_a_column_that_groups_a_matchs_rows_is_asked_about():
    lines = ["round,court,player,score", "1,x,Ann,9", "1,x,Bob,7", "1,y,Cy,4", "1,y,Di,8"]
    assert told(answered(lines, "of their own")) == ["Ann > Bob", "Di > Cy"]
    assert told(answered(lines, "Neither")) == ["Ann > Di > Bob > Cy"]
    teams = ["round,colour,player,score", "1,x,Ann,9", "1,x,Bob,9", "1,y,Cy,4", "1,y,Di,4"]
    assert told(answered(teams, "team")) == ["Ann+Bob > Cy+Di"]
    mixed = ["round,sex,player,place", "1,f,Ann,1", "1,m,Bob,2", "1,m,Cy,3", "1,f,Di,4"]
    assert len(read(*mixed)) == 1


def test_numbered_sets_may_make_one_match():
    rows = ["1,Ann,Bob,11,5", "2,Ann,Bob,9,11", "3,Ann,Bob,11,5", "1,Cy,Bob,3,11"]
    lines = ["set,player 1,player 2,score 1,score 2", *rows]
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Bob > Cy"]
    assert len(answered(lines, "each row")) == 4


@pytest.mark.parametrize("header", ["confirmed", "is_ranked", "Valid?"])
def test_a_flag_may_keep_a_match_out(header):
    lines = [f"winner,loser,{header}", "Ann,Bob,true", "Cy,Bob,false"]
    assert told(answered(lines, "No")) == ["Ann > Bob"]
    assert len(answered(lines, "Yes")) == 2


def test_several_losers_are_asked_about_however_seldom():
    lines = ["winner,loser,loser 2", "Ann,Bob,Cy", "Cy,Bob,", "Cy,Di,"]
    assert told(answered(lines, "alone"))[0] == "Ann > Bob = Cy"


def test_a_letter_before_the_score_decides():
    lines = ["team,opponent,score", "Hull,York,W 3-1", "Hull,Bath,L 3-1", "Hull,Ely,D 1-1"]
    assert told(answered(lines, "the letter")) == ["Hull > York", "Bath > Hull", "Ely = Hull"]


def test_a_score_that_climbs_from_row_to_row_is_asked_about():
    goals = ("Hull,York,1,0", "Hull,York,1,1", "Hull,York,2,1", "Ely,Hull,0,1", "Ely,Hull,0,2")
    lines = ("home,away,home score,away score", *goals)
    assert len(answered(lines, "final scores")) == 5
    assert len(read(lines[0], *goals[::-1])) == 5


def test_their_score_beside_two_players_and_no_opponent_is_asked_about():
    lines = ("player 1,player 2,our score,their score", "Ann,Bob,21,10")
    assert told(answered(lines, "Ann against Bob")) == ["Ann > Bob"]
    assert told(read("player,opponent,our score,their score", "Ann,Bob,2,10")) == ["Bob > Ann"]


@pytest.mark.parametrize(("slow", "fast"), [("2:39:340", "2:39:099"), ("1'23\"456", "1'23\"45")])
def test_a_racing_games_times(slow, fast):
    assert told(read("race;driver;time", f"1;Ann;{slow}", f"1;Bob;{fast}")) == ["Bob > Ann"]
