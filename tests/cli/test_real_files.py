"""Real clubs' files, through the command line."""

import csv
import json
import re

import pytest


def test_every_club_file_behaves_as_expected(formbook, real_data):
    entries = json.loads((real_data / "expected.json").read_text(encoding="utf-8"))
    entries = [entry for entry in entries if not entry["file"].startswith("sport/")]
    assert entries
    for entry in entries:
        command = ("rate", real_data / entry["file"], "--format", "json")
        runs = [formbook(*command)]
        if entry["reads"] != "as it is" and runs[0].code:
            refused = runs.pop()
            assert refused.code == 1, entry["file"]
            assert not refused.out or json.loads(refused.out)["answers"], entry["file"]
            assert re.search("--column|--skip-bad|no match to rate: ", refused.err), entry["file"]
        if entry["reads"] == "with options":
            runs.append(formbook(*command, *entry["options"]))
        assert bool(runs) == (entry["reads"] != "refused"), entry["file"]
        for done in runs:
            players = done.json["players"]
            counts = (done.json["matches"], len(players), max(row["wins"] for row in players))
            assert counts == (entry["matches"], entry["players"], entry["most_wins"]), entry["file"]
            if "winner" in entry:
                assert [row["player"] for row in players if row["wins"]] == [entry["winner"]]


def test_a_backgammon_clubs_published_table_is_reproduced(formbook, real_data):
    folder = real_data / "backgammon"
    lines = (folder / "club-ratings.md").read_text(encoding="utf-8").splitlines()[2:]
    rows = [line.split("|") for line in lines if line.startswith("|")]
    published = {row[2]: (int(row[3].replace(",", "")), int(row[5])) for row in rows}
    settings = ("--set", "start=1800", "--set", "boost=1")
    done = formbook("rate", folder / "club-matches.md", *settings, "--format", "json")
    ours = {
        row["player"]: (round(row["rating"]), row["experience"]) for row in done.json["players"]
    }
    assert len(published) == 71
    assert ours == published


def test_a_chess_ladders_published_ratings_are_reproduced(formbook, real_data):
    folder = real_data / "chess-ladder"
    with (folder / "ratings.csv").open(encoding="utf-8") as file:
        published = {row["player"]: float(row["rating"]) for row in csv.DictReader(file)}
    columns = (f"--column={pair}" for pair in ("date=1", "a=2", "b=3", "result=4"))
    done = formbook("rate", folder / "games.csv", *columns, "--set=k=32", "--format=json")
    ours = {row["player"]: row["rating"] for row in done.json["players"]}
    assert ours == pytest.approx(published, abs=1e-4)
