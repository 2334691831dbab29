"""formbook forecast and formbook outlook"""

import pytest

# Between newcomers one win moves Elo by 16 each way.
FAVOURITE = 1 / (1 + 10 ** (-32 / 400))


@pytest.fixture
def results(saved):
    return saved("winner,loser\nAnn,Bob\n")


def test_forecast_names_newcomers_and_skipped_rows(formbook, results, saved):
    done = formbook("forecast", results, saved("a,b\nann,Bob\nAnne,Cy\nDi,bye\n", "next.csv"))
    assert f"Ann   Bob      {FAVOURITE:.1%}" in done.out
    assert '"Anne". Did you mean "Ann"?' in done.err
    assert "line 4: a bye" in done.err


def test_the_fixtures_have_columns_of_their_own(formbook, results, saved):
    roles = ["--fixture-column", "a=y", "--fixture-column", "b=x", "--format", "json"]
    (row,) = formbook("forecast", results, saved("x,y\nBob,Ann\n", "n.csv"), *roles).json[
        "fixtures"
    ]
    assert row["win"] == pytest.approx(FAVOURITE)


def test_a_lone_file_holds_results_and_fixtures(formbook, saved):
    season = saved("home,away,score\nAnn,Bob,2-1\nBob,Ann,\n")
    (row,) = formbook("forecast", season, "--format", "json").json["fixtures"]
    assert (row["line"], row["loss"]) == (3, pytest.approx(FAVOURITE))
    first = formbook("outlook", season, "--format", "json").json["places"][0]
    chance = pytest.approx(FAVOURITE + (1 - FAVOURITE) / 2, abs=0.015)
    assert first == {"player": "Ann", "place": 1, "chance": chance}


def test_outlook_counts_what_was_played(formbook, results, saved):
    fixtures = saved("a,b\nAnn,Cy\n", "next.csv")
    assert (
        "1 played and 1 to play" in formbook("outlook", results, fixtures, "--played", results).out
    )
    assert "Pass --played" in formbook("outlook", results, fixtures).out


def test_bad_points_are_named(formbook, results):
    done = formbook("outlook", results, "--points", "3-1-0")
    assert done.code == 1
    assert '"3-1-0"' in done.err
