"""Tables of ratings to start from."""

import io

import pytest

import formbook as fb
from formbook.reading.opening import read_opening


def opening(*lines, system=None):
    return read_opening(io.StringIO("\n".join(lines)), system or fb.Glicko())


def test_figures_are_read_as_a_spreadsheet_writes_them():
    ann = opening("Spring list", "Name;Rating;RD;Exp", "Ann;1.650,5;80;1.200")["Ann"]
    assert (ann.rating, ann.deviation, ann.experience) == (1650.5, 80, 1200)


def test_a_published_markdown_table_is_read():
    ratings = opening("| |Name|Rating|+/-|Exp|", "|-|-|-|-|-|", "|1|Ann|2,043|+4.2|2789|")
    assert (ratings["Ann"].rating, ratings["Ann"].experience) == (2043, 2789)


def test_a_sum_is_no_player_but_someone_called_total_is():
    rows = ("player,rating", "Ann,1600", "Bob,1400")
    assert list(opening(*rows, "Total,3000")) == ["Ann", "Bob"]
    assert list(opening(*rows, "Total,1450")) == ["Ann", "Bob", "Total"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bob,high", 'line 3: the rating "high" is not a number'),
        ("Bob,", "line 3: a player and a rating"),
        ("Ann,1500", "line 3: .* listed twice"),
        ("Bob,1,500", "line 3: it has more cells"),
    ],
)
def test_a_row_that_cannot_be_used_is_refused(row, cause):
    with pytest.raises(fb.InputError, match=cause):
        opening("player,rating", "Ann,1600", row)


def test_fibs_asks_for_experience():
    with pytest.raises(fb.InputError, match="no experience column"):
        opening("player,rating", "Ann,1600", system=fb.Fibs())


def test_an_average_below_the_table_is_no_player():
    assert list(opening("Name,Rating", "Ann,1700", "Bob,1500", "Average,1600")) == ["Ann", "Bob"]


def test_names_may_stand_in_two_columns():
    found = opening("Name,Surname,Rating", "Ann,Lee,1700", "Ann,Fox,1500")
    assert list(found) == ["Ann Lee", "Ann Fox"]


def test_ratings_on_another_systems_scale_are_refused():
    lines = ("player,rating", "Ann,31", "Bob,25", "Cy,20")
    with pytest.raises(fb.InputError, match="around 25, and Glicko starts a newcomer at 1500"):
        opening(*lines)
    assert len(opening(*lines, system=fb.Glicko(start=0))) == 3
