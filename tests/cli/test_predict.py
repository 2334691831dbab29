"""formbook predict"""

import pytest

K = ("--set", "k=20")


def test_chances_follow_the_elo_curve(formbook, club):
    ann, bob = formbook("predict", club, "ann", "Bob", *K, "--format", "json").json["sides"]
    chance = 1 / (1 + 10 ** (-20 / 400))
    assert (ann["side"], ann["win"], bob["win"]) == pytest.approx(("Ann", chance, 1 - chance))
    assert "52.9%" in formbook("predict", club, "Ann", "Bob", *K).out


def test_a_longer_match_favours_the_better_player_as_fibs_says(formbook, saved):
    file = saved("winner,loser,length\nAnn,Bob,1")
    done = formbook("predict", file, "Ann", "Bob", "--length=9", "--set=boost=1", "--format=json")
    assert done.json["sides"][0]["win"] == pytest.approx(1 / (1 + 10 ** (-4 * 3 / 2000)))


def test_a_team_is_written_with_a_plus(formbook, club):
    first, _ = formbook("predict", club, "Ann+Bob", "Cy+Di", "--format", "json").json["sides"]
    assert (first["side"], first["win"]) == ("Ann & Bob", pytest.approx(0.5))


def test_a_field_gets_chances_of_first_place(formbook, club):
    sides = formbook("predict", club, "Ann", "Bob", "Cy", "--format", "json").json["sides"]
    ann, bob, cy = (side["first"] for side in sides)
    assert ann + bob + cy == pytest.approx(1)
    assert ann == pytest.approx(cy)
    assert ann > bob
