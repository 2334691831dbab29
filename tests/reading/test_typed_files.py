"""A text file of typed results."""

import pytest

from formbook.reading.typed import is_typed
from tests.reading.support import days, notes, read, refusal, skipped, told


def test_a_notebook_with_a_title_headings_and_doubles():
    matches = read(
        *("Club ladder, spring", "", "5 March 2024", "Ann beat Bob 7-3", "cy lost to ann", ""),
        *("12 March 2024", "Ann/Cy d. Bob/Di", "Di beat Cy w/o", "Bob drew with Di"),
    )
    assert told(matches) == ["Ann > Bob", "Ann > cy", "Ann+cy > Bob+Di", "Bob = Di"]
    assert days(matches) == ["2024-03-05"] * 2 + ["2024-03-12"] * 2
    assert matches.facts["line"].to_list() == [4, 5, 8, 10]
    assert skipped(matches) == {1: 'not a result: "Club ladder, spring"', 9: "not rated"}


def test_the_usual_length_is_the_commonest_given():
    matches = read("Ann beat Bob 5", "Ann beat Bob", "Ann 7 Bob 3", "Bob beat Ann, 7 points")
    assert matches.facts["length"].to_list() == [5, 7, 7, 7]
    assert "it is 7" in notes(matches)


@pytest.mark.parametrize(
    "lines",
    [
        ["Ann beat Bob"],
        ["Ann 1-0 Bob"],
        ["Ann d. Bob 6-3 4-6 7-5", "Cy d. Di 6-1"],
        ["Ann 3-1 Bob", "Cy 2-2 Di"],
    ],
)
def test_games_that_are_not_played_to_a_length(lines):
    matches = read(*lines)
    assert told(matches)[0] == "Ann > Bob"
    assert "length" not in matches.facts


def test_a_level_score_does_not_undo_a_stated_length():
    assert read("Ann beat Bob, 7 points", "Cy 2-2 Di").facts["length"].to_list() == [7, 7]


def test_a_question_stops_the_run_at_its_line():
    lines = "Ann beat Bob", "Ann v Cy", "Cy beat Bob"
    assert 'line 2: "Ann v Cy": Who won?' in refusal(*lines)
    matches = read(*lines, skip_bad=True)
    assert told(matches) == ["Ann > Bob", "Cy > Bob"]
    assert list(skipped(matches)) == [2]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Ann beat Bob", "Cy beat Bob Tuesdy"], 'line 2: "Cy beat Bob Tuesdy": Is "Bob Tuesdy"'),
        (["ann beat bob handsomely", "cy beat bob"], "line 1"),
        (["Hope Ann beats Bob", "Ann beat Cy"], "line 1"),
        (["Jon D beat Jon L", "Ann beats Jon"], 'Is "Jon" Jon D, Jon L or a new player?'),
        (["Ann beat Bob", "Ann baet Cy"], "line 2"),
        (["I beat Bob"], "Who is writing?"),
        (["Ann beat Bob yesterday"], 'Which day was "yesterday"?'),
        (["Ann beat Bob 3-7"], "disagree"),
        (["Ann beat Bob", "Correct the Ann/Bob game"], "Make it in the file"),
    ],
)
def test_lines_that_are_asked_about(lines, words):
    assert words in refusal(*lines)


def test_quotes_once_make_a_longer_name_a_player_of_its_own():
    matches = read("Ann beat Bob", '"Ann Lee" beat Bob', "Ann Lee beat Ann")
    assert told(matches) == ["Ann > Bob", "Ann Lee > Bob", "Ann Lee > Ann"]


def test_names_that_are_also_words():
    matches = read("Will beat Hope", "May d. Drew", "Tom Day lost to Jim Close")
    assert told(matches) == ["Will > Hope", "May > Drew", "Jim Close > Tom Day"]


@pytest.mark.parametrize(
    "title", ["Division 1 Group 2", "Ladder - Season 25-26", "5 March 2024, Crown Inn, Leeds"]
)
def test_a_title_is_never_a_match(title):
    assert told(read(title, "Ann beat Bob", skip_bad=True)) == ["Ann > Bob"]


def test_what_is_no_result_is_listed():
    matches = read("Ann beat Bob", "Ann beat Ann", "# Cy beat Di", "Did Ann beat Bob?")
    assert told(matches) == ["Ann > Bob"]
    assert list(skipped(matches)) == [2, 3, 4]


def test_the_order_of_day_and_month_comes_from_the_file_or_the_caller():
    assert days(read("3/4/2024 Ann beat Bob", "25/4/2024 Cy beat Di"))[0] == "2024-04-03"
    assert days(read("3/4/2024 Ann beat Bob", dates="mdy")) == ["2024-03-04"]
    assert "4 March 2024 or 3 April 2024" in refusal("3/4/2024 Ann beat Bob")


def test_a_typed_list_has_the_winner_first():
    assert told(read("2024-02-21, Ann, Bob, 7", "2024-02-22, Cy, Ann, 5")) == [
        "Ann > Bob",
        "Cy > Ann",
    ]


@pytest.mark.parametrize(
    "text",
    ["Ann,Bob,7,3", "Ann Lee;Bob Ray;3 - 1", "2024-02-21, Ann, Bob, 2", "Dear Sir\nThank you", ""],
)
def test_tables_and_letters_are_not_typed_results(text):
    assert not is_typed(text.encode())


def test_fields_alone_and_among_duels():
    field = "1st Ann, 2nd Bob, 3rd Cy"
    assert told(read(field, "Cy 1st, Ann 2nd, Di 2nd")) == ["Ann > Bob > Cy", "Cy > Ann = Di"]
    assert told(read("Di beat Bob", field)) == ["Di > Bob", "Ann > Bob > Cy"]


@pytest.mark.parametrize(
    ("headings", "dates"),
    [
        (["5 March 2019", "12 March"], ["2019-03-05", "2019-03-12"]),
        (["20 Dec 2019", "Tue 7 Jan", "1 Sep"], ["2019-12-20", "2020-01-07", "2020-09-01"]),
        (["20 Dec", "5 Jan 2019"], ["2018-12-20", "2019-01-05"]),
        (["5 Jan 2019", "20 Dec"], ["2018-12-20", "2019-01-05"]),
        (["Ladder 2019\n5 Feb", "1 Oct"], ["2019-02-05", "2019-10-01"]),
        (["Winter league 2019/20\n5 Oct", "1 Feb"], ["2019-10-05", "2020-02-01"]),
    ],
)
def test_a_date_without_a_year_takes_it_from_the_rest_of_the_file(headings, dates):
    assert days(read(*(f"{heading}\nAnn beat Bob" for heading in headings))) == dates
