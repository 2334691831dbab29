"""formbook rate. Between newcomers, Elo with k=20 moves each rating by 10."""

import csv
import io
import sys

import pytest

K = ("--set", "k=20")
KEYS = "rank player rating deviation matches wins draws losses experience provisional last_played"


def ratings(done):
    return {row["player"]: row["rating"] for row in done.json["players"]}


def test_json_holds_the_documented_keys(formbook, club):
    document = formbook("rate", club, *K, "--format", "json").json
    assert (document["system"], document["matches"]) == ("elo", 2)
    assert [row["line"] for row in document["skipped"]] == [3]
    first = document["players"][0]
    assert set(KEYS.split()) <= set(first)
    assert (first["player"], first["rating"], first["last_played"]) == ("Ann", 1510, "2024-01-05")


def test_json_is_not_rounded(formbook, saved):
    done = formbook("rate", saved("winner,loser\nAnn,Bob\nAnn,Bob"), *K, "--format", "json")
    assert ratings(done)["Ann"] == pytest.approx(1510 + 20 / (1 + 10 ** (20 / 400)), abs=1e-9)


def test_lengths_choose_fibs_and_the_table_says_so(formbook, saved):
    assert formbook("rate", saved("winner,loser,length\nAnn,Bob,5")).out.startswith("FIBS ratings")


def test_the_table_goes_to_standard_output_and_remarks_to_standard_error(formbook, club):
    done = formbook("rate", club, *K)
    assert done.out.splitlines()[5].split()[:2] == ["1", "Ann"]
    assert "Skipped" not in done.out
    assert 'line 3: "Cy" is on both sides' in done.err
    assert "\x1b" not in done.out + done.err


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--club", "south"], {"Cy": 1510, "Di": 1490}),
        (["--as-of", "2024-01-31"], {"Ann": 1510, "Bob": 1490}),
        (["--top", "1"], {"Ann": 1510}),
        (["--column", "winner=loser", "--column", "loser=2", "--top", "1"], {"Bob": 1510}),
    ],
)
def test_options_choose_what_is_listed(formbook, club, options, expected):
    assert ratings(formbook("rate", club, *K, *options, "--format", "json")) == expected


def test_opening_ratings_are_the_start(formbook, club, saved):
    opening = saved("player,rating\nann,1800\nBob,1800", "opening.csv")
    found = ratings(formbook("rate", club, *K, "--opening", opening, "--format", "json"))
    assert sorted(found.values()) == [1490, 1510, 1790, 1810]


def test_a_dash_is_standard_input(formbook, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"winner,loser\nAnn,Bob")))
    assert ratings(formbook("rate", "-", *K, "--format", "json")) == {"Ann": 1510, "Bob": 1490}


@pytest.mark.parametrize("command", ["rate", "history", "convert"])
def test_no_name_in_csv_is_a_formula(formbook, saved, command):
    done = formbook(command, saved("winner,loser\n=1+1,@SUM(A1)\n+x,-y"), "--format", "csv")
    cells = {cell for row in csv.reader(io.StringIO(done.out)) for cell in row}
    names = {"=1+1", "@SUM(A1)", "+x", "-y"}
    assert not cells & names
    assert {f"'{name}" for name in names} <= cells


def test_a_chart_has_the_clubs_players(formbook, club, tmp_path):
    assert formbook("rate", club, "--club", "North", "--chart", tmp_path / "top.svg").code == 0
    chart = (tmp_path / "top.svg").read_text(encoding="utf-8")
    assert (">Ann<" in chart, ">1516 ±" in chart, ">Cy<" in chart) == (True, True, False)
