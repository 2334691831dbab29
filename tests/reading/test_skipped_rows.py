"""A row that is no result is listed. A row that may be one is never passed over."""

import pytest

from tests.reading.support import read, refusal, skipped, told

HEADER, ROW = "date,a,b,score_a,score_b", "2024-01-05,Ann,Bob,2,1"


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("", "blank row"),
        (",,,,", "blank row"),
        ("---,---,---,---,---", "rule row"),
        ("DATE,A,B,Score_A,Score_B", "the header again"),
        ("\ufeff" + HEADER, "the header again"),
        ("Total,,,4,2", "totals row"),
        ("Total:,12,13,4,2", "totals row"),
        (",Total,2 games,4,2", "totals row"),
        ("Week 2,,,,", 'not a result: "Week 2"'),
        ("# exported, with thanks", 'not a result: "# exported"'),
        ("2024-01-05,Ann,Cy,,", "not played"),
        ("2024-01-05,Ann,Cy,NA,NA", "not played"),
        ("2024-01-05,Ann,BYE,1,0", "a bye"),
        ("2024-01-05,Ann,Cy,w/o,", "a walkover is not rated"),
        ("2024-01-05,Ann,Ann,2,1", '"Ann" is on both sides'),
    ],
)
def test_a_row_that_is_no_result_is_skipped_and_listed(row, reason):
    matches = read(HEADER, ROW, row, ROW)
    assert (told(matches), skipped(matches)) == (["Ann > Bob"] * 2, {3: reason})
    assert sorted(matches.names.shown) == ["Ann", "Bob"]


@pytest.mark.parametrize("row", ["Count Dracula,,1", "#1 Seeds,,1", "Total,Bob,?!", ",Bob,1"])
def test_half_a_result_is_not_taken_for_a_note(row):
    assert "line 3" in refusal("a,b,result", "Ann,Bob,1", row)


@pytest.mark.parametrize("header", ["loser,winner", "Player,Rating"])
def test_a_second_table_is_not_read_under_the_first_header(header):
    lines = ("winner,loser", "Ann,Bob", "", header, "Cy,1500", "winner,loser", "Di,Ann")
    assert "line 4: this belongs to a second table" in refusal(*lines)
    assert told(read(*lines, skip_bad=True)) == ["Ann > Bob", "Di > Ann"]


def test_a_result_sorted_above_the_header_is_listed():
    assert skipped(read(ROW, HEADER, ROW)) == {1: "above the header"}


def test_a_file_without_a_match_says_why():
    assert "not played (2 rows)" in refusal("a,b,result", "Ann,Bob,", "Cy,Di,")
    assert "it has no rows" in refusal("a,b,result")


def test_skipping_every_row_is_an_error():
    assert "line 2" in refusal("a,b,result", "Ann,Bob,who knows", skip_bad=True)


def test_every_one_of_very_many_bad_rows_is_listed():
    matches = read("a,b,result", "Ann,Bob,1", *["Ann,,1"] * 10_005, skip_bad=True)
    assert list(skipped(matches)) == list(range(3, 10_008))
