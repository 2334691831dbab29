import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest

import formbook as fb
from formbook.systems import all_systems

CLUB = Path(__file__).parents[2] / "examples" / "club.csv"


def test_evaluate_compares_every_system_and_gives_a_verdict(formbook):
    done = formbook("evaluate", CLUB)
    assert "The last 135 of 450 matches" in done.out
    assert "No clear winner" in done.out
    assert [kind.title for kind in all_systems().values() if kind.title not in done.out] == []


def test_its_json_is_the_librarys_answer(formbook):
    answer = formbook("evaluate", CLUB, "--system", "elo", "--tune", "--format", "json").json
    (score,), (row,) = fb.evaluate(CLUB, "elo", tune=True).scores, answer["systems"]
    assert (answer["scored"], row["system"], row["parameters"]["k"]) == (135, "elo", score.system.k)
    figures = (row["log_loss"], row["brier"], row["accuracy"])
    assert figures == pytest.approx((score.log_loss, score.brier, score.accuracy), rel=1e-11)


def test_a_sweep_tries_each_value_in_the_systems_that_take_it(formbook):
    sweep = "--system elo --system glicko --set k=8,16 --set start=1,2 --format csv"
    rows = csv.DictReader(formbook("evaluate", CLUB, *sweep.split()).out.splitlines())
    assert {row["parameters"] for row in rows} == {
        *(f"start={start} k={k}" for start in (1, 2) for k in (16, 8)),
        *(f"start={start}" for start in (1, 2)),
    }


def test_the_chart_is_saved(formbook, tmp_path):
    assert formbook("evaluate", CLUB, "--chart", tmp_path / "chart.svg").code == 0
    assert ElementTree.parse(tmp_path / "chart.svg").findall(".//{*}circle")


def test_tune_prints_only_options_that_the_other_commands_take(formbook):
    done = formbook("tune", CLUB, "--system", "glicko")
    assert "Tuned Glicko on the first 315 matches" in done.err
    rated = formbook("rate", CLUB, *done.out.split(), "--format", "json").json
    assert fb.Glicko(**rated["parameters"]) == fb.tune(CLUB, "glicko") != fb.Glicko()


def test_a_parameter_set_to_its_default_is_held_too(formbook):
    answer = formbook("tune", CLUB, "--system", "elo", "--set", "K=32", "--format", "json").json
    assert answer["parameters"]["k"] == 32
    assert (answer["tuned_on"], answer["scored"]) == (315, 135)
    on_all = formbook("tune", CLUB, "--scored", 0, "--format", "json").json
    assert (on_all["system"], on_all["tuned_on"], "after" in on_all) == ("fibs", 450, False)


def test_predict_takes_a_context(formbook, saved):
    results = saved("winner,loser,context\n" + "Ann,Bob,clay\nBob,Ann,grass\n" * 30)
    ask = ("predict", results, "Ann", "Bob", "--format", "json", "--context")
    clay, grass = (formbook(*ask, each, "--system", "form").json for each in ("clay", "grass"))
    assert clay["sides"][0]["win"] > 0.5 > grass["sides"][0]["win"]
    assert "Elo takes no account of contexts" in formbook(*ask, "clay").err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set kk=3", 'None of the systems has a parameter "kk"'),
        ("--system elo --set kk=3", 'Elo has no parameter "kk"'),
        ("--set k", 'has no "="'),
        ("--scored 30", "from 0 to 1"),
        (f"--set k={','.join(map(str, range(600)))}", "at most 200"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_option_names_its_cause(formbook, options, cause):
    done = formbook("evaluate", CLUB, *options.split())
    assert (done.code, done.out) == (1, "")
    assert cause in done.err


def test_a_terminal_is_shown_the_search(formbook, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    done = formbook("tune", CLUB, "--system", "elo")
    assert "Tuning Elo: step" in done.err
    assert done.out.startswith("--system elo --set k=")
