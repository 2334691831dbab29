"""Paths, folders and several files at once."""

import io

import polars as pl
import pytest

import formbook as fb
from tests.reading.support import told


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.csv").write_text("date,winner,loser\n2024-01-01,Ann,Bob\n2024-03-01,Ann,Cy\n")
    later = {"date": ["2024-02-01"], "home": ["BOB"], "away": ["Cy"], "result": [0]}
    pl.DataFrame(later).write_parquet(tmp_path / "b.parquet")
    (tmp_path / "README.md").write_text("Our results.")
    return tmp_path


def test_files_of_different_layouts_are_merged_by_date(folder):
    stories = ["Ann > Bob", "Cy > Bob", "Ann > Cy"]
    assert told(fb.read([folder / "a.csv", str(folder / "b.parquet")])) == stories
    assert told(fb.read(folder)) == stories


def test_a_file_with_only_a_header_adds_nothing(folder):
    (folder / "0.csv").write_text("date,winner,loser\n")
    (folder / "c.csv").write_text("game,player,place\n")
    assert len(fb.read(folder)) == 3


def test_a_missing_file_offers_a_near_name(folder):
    with pytest.raises(fb.InputError, match=r'no such file\. Did you mean "a\.csv"'):
        fb.read(folder / "aa.csv")


def test_an_unknown_option_is_refused(folder):
    with pytest.raises(fb.InputError, match='Did you mean "skip_bad"'):
        fb.read(folder, skipbad=True)


PGN = '[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n\n1. e4 1-0\n'


def test_a_file_is_known_by_what_it_holds(tmp_path):
    contents = [PGN, "Cy beat Di\n", '{"winner": "Ed", "loser": "Fay"}', "winner,loser\nGus,Hal"]
    for number, content in enumerate(contents):
        (tmp_path / f"{number}.txt").write_text(content)
    assert told(fb.read(tmp_path)) == ["Ann > Bob", "Cy > Di", "Ed > Fay", "Gus > Hal"]


def test_notes_and_settings_in_a_folder_are_passed_over_and_listed(folder):
    before = told(fb.read(folder))
    (folder / "notes.txt").write_text("We meet on Tuesdays")
    (folder / "settings.json").write_text('{"k": 32}')
    matches = fb.read(folder)
    assert told(matches) == before
    assert [row.source[-5:] for row in matches.skipped] == ["s.txt", ".json"]
    with pytest.raises(fb.InputError, match="who played"):
        fb.read(folder / "notes.txt")


def test_a_table_may_quote_a_record_and_its_columns_are_not_asked_of_one():
    table = 'W,L,moves\nCy,Di,"' + ("\n" + PGN).replace('"', '""') + '"\n'
    files = [io.StringIO(table), io.StringIO(PGN)]
    assert told(fb.read(files, columns={"winner": "W", "loser": "L"})) == ["Cy > Di", "Ann > Bob"]


def test_reading_options_are_refused_for_matches_that_are_read_already():
    rows = [{"winner": "Ann", "loser": "Bob"}]
    with pytest.raises(fb.InputError, match=r"Give aliases to formbook\.read"):
        fb.rate(fb.read(rows), aliases={"Bob": "Rob"})
    assert len(fb.rate(rows, aliases={"Bob": "Rob"}).add(fb.read(rows))) == 2


def test_a_copy_among_the_files_is_pointed_out(tmp_path):
    rows = [{"winner": "Ann", "loser": f"Rival {number}"} for number in range(6)]
    pl.DataFrame(rows).write_csv(tmp_path / "club.csv")
    pl.DataFrame(rows[::-1]).write_csv(tmp_path / "other.csv")
    assert "same matches" not in str(fb.read(tmp_path).notes)
    fb.read(rows).to_frame().write_csv(tmp_path / "converted.csv")
    assert "converted.csv seems to hold the same matches as" in str(fb.read(tmp_path).notes)


def test_an_error_names_the_python_keyword_for_an_option():
    with pytest.raises(fb.InputError) as caught:
        fb.read([{"a": "Ann", "b": "Bob", "result": result} for result in ("1", "seven")])
    assert "skip_bad=True" in str(caught.value)
    assert "--" not in str(caught.value)
