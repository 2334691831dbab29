"""Patterns that reach the program unexpanded, as they do on Windows."""

import pytest


@pytest.fixture(autouse=True)
def _files(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved("winner,loser\nCy,Ann\n", "[2024] b.csv")
    saved("winner,loser\nAnn,Bob\n", "[2024] a.csv")
    saved("winner,loser\nDi,Who?\n", "other.tsv.txt")
    saved("Excel's own", "~$open.csv")


@pytest.mark.parametrize("pattern", ["*.csv", "[2024] ?.csv"])
def test_a_pattern_is_its_files_in_order_of_name(formbook, pattern):
    rows = formbook("history", pattern, "--format", "json").json["history"]
    assert [row["player"] for row in rows] == ["Ann", "Bob", "Cy", "Ann"]


def test_patterns_are_told_from_the_names_after_them(formbook):
    rows = formbook("history", "*.txt", "*.csv", "Cy", "Who?", "--format", "json").json["history"]
    assert [row["player"] for row in rows] == ["Who?", "Cy"]


def test_a_file_with_that_very_name_is_read_alone(formbook, saved):
    saved("winner,loser\nEve,Fay\n", "*.csv")
    assert formbook("rate", "*.csv", "--format", "json").json["matches"] == 1
