"""Tables that are set out with spaces."""

from tests.reading.support import answered, days, read, refusal, skipped, told

TABLE = (
    "Spring ladder",
    "",
    "Date        Winner     Loser      Length",
    "----------  ---------  ---------  ------",
    "2024-01-13  Lee, Ann   Bob Ray         7",
    "            Cy         Lee, Ann       11",
)


def test_cells_are_found_by_the_gaps_and_blanks_by_position():
    matches = read(*TABLE)
    assert told(matches) == ["Lee, Ann > Bob Ray", "Cy > Lee, Ann"]
    assert days(matches) == ["2024-01-13"] * 2
    assert matches.facts["length"].to_list() == [7, 11]
    assert skipped(matches) == {4: "rule row"}


def test_names_that_run_together_are_refused():
    assert "line 7" in refusal(*TABLE, "2024-01-14  Di Marshal Bob Ray         7")


def test_single_spaces_will_do_where_names_have_none():
    lines = ("white black result", "Ann Bob 1-0", "Cy Ann 0-1")
    assert told(read(*lines)) == ["Ann > Bob", "Ann > Cy"]
    assert "line 4" in refusal(*lines, "Ann Lee Bob 1-0")


def test_without_a_header_the_columns_are_offered():
    lines = ("Ann Bob 11 5", "Cy Ann 3 11")
    assert told(answered(lines, "higher score")) == ["Ann > Bob", "Ann > Cy"]
    columns = {"a": 1, "b": 2, "score-a": 3, "score-b": 4}
    assert told(read(*lines, columns=columns)) == ["Ann > Bob", "Ann > Cy"]


def test_sentences_that_line_up_are_still_sentences():
    assert told(read("Ann  lost to  Bob", "Cy   beat     Ann")) == ["Bob > Ann", "Cy > Ann"]
    assert told(read("Winner: Ann Loser: Bob", "Winner: Cy Loser: Di")) == ["Ann > Bob", "Cy > Di"]
