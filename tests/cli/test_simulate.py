from xml.etree import ElementTree

import pytest

import formbook as fb


def test_json_has_the_librarys_figures(formbook):
    done = formbook(
        "simulate",
        "--players",
        "16",
        "--spread",
        "200",
        "--rounds",
        "30",
        "--seasons",
        "40",
        "--set",
        "k=24",
        "--seed",
        "5",
        "--format",
        "json",
    )
    run = fb.simulate(fb.Elo(k=24), players=16, spread=200, rounds=30, seasons=40, seed=5)
    figures = done.json
    assert (figures["rho"], figures["margin"], figures["coverage"]) == (
        run.rho,
        run.margin,
        run.coverage,
    )
    assert figures["rho"] == pytest.approx(0.89, abs=0.03)


def test_the_saved_season_rates_to_the_same_table(formbook, tmp_path):
    season, chart = tmp_path / "season.csv", tmp_path / "season.svg"
    done = formbook(
        "simulate",
        "--sides",
        "3",
        "--output",
        str(season),
        "--chart",
        str(chart),
        "--format",
        "json",
    )
    ratings = fb.rate(season)
    for row in done.json["players"]:
        assert ratings[row["player"]].rating == pytest.approx(row["rating"])
    # A line for each of 16 players, and the truth for three.
    assert len(ElementTree.parse(chart).findall(".//{*}polyline")) == 19


def test_a_setting_that_the_season_overrules_is_named(formbook):
    assert "sets spread" in formbook("simulate", "--spread=200", "--set", "spread=100").err
    assert "spread=100" in formbook("simulate", "--spread=200", "--set=spread=100", "--untold").out


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--players=1", "players"), ("--story=x", "no story"), ("--set=k=nan", "k must")],
)
def test_a_bad_season_is_refused(formbook, option, cause):
    done = formbook("simulate", option)
    assert (done.code, done.out) == (1, "")
    assert cause in done.err
