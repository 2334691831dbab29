"""formbook history"""

import pytest


@pytest.fixture
def log(saved):
    return saved("a,b,result\nAnn,Bob,1\nCy,Di,0.5\nCy,Ann,1\n")


def test_a_players_changes_follow_one_another(formbook, log):
    first, second = formbook("history", log, "ann", "--set=k=20", "--format=json").json["history"]
    assert (first["match"], first["before"], first["after"]) == (1, 1500, 1510)
    assert (second["match"], second["opponent"], second["before"]) == (3, "Cy", 1510)


def test_last_keeps_the_latest_rows_and_says_so(formbook, log):
    done = formbook("history", log, "Cy", "--last", "1")
    assert "won" in done.out
    assert "drew" not in done.out
    assert "The last 1 of 2 rows" in done.out


def test_a_field_shows_places(formbook, saved):
    log = saved("race,player,place\n1,Ann,1\n1,Bob,2\n1,Cy,3")
    assert "place 2" in formbook("history", log, "Bob").out


def test_the_arithmetic_ends_in_the_new_rating(formbook, log):
    done = formbook("history", log, "Bob", "--explain=1", "--set=k=20", "--format=json")
    assert done.json["steps"][-1]["value"] == 1490


def test_a_chart_needs_players(formbook, club, tmp_path):
    chart = tmp_path / "careers.svg"
    assert "1 to 5 players" in formbook("history", club, "--chart", chart).err
    assert formbook("history", club, "ann", "Di", "--chart", chart).code == 0
    assert "Ratings of Ann, Di" in chart.read_text(encoding="utf-8")
