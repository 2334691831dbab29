"""Today is Wednesday 11 March 2026."""

import pytest

from tests.sentences.support import question, told


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("today", "03-11"),
        ("this evening", "03-11"),
        ("last night", "03-10"),
        ("yesterday", "03-10"),
        ("on Wednesday", "03-11"),
        ("last Wed", "03-04"),
        ("on Thursday", "03-05"),
        ("3 days ago", "03-08"),
        ("on the 12th", "02-12"),
        ("5 March", "03-05"),
        ("March 5th, 2024", "2024-03-05"),
        ("on the 12th of March", "2025-03-12"),
        ("29 Feb", "2024-02-29"),
        ("Tue 10 Mar", "03-10"),
        ("on 25/2", "02-25"),
        ("on 2/25/26", "02-25"),
        ("25.02.2026", "02-25"),
        ("2026-02-25 19:30", "02-25"),
        ("on Monday 3/2", "03-02"),
    ],
)
def test_dates(text, reading):
    assert told(f"Ann beat Bob {text}").removeprefix("Ann > Bob on ") == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("last week", 'Which day was "last week"?'),
        ("in 2019", "Which day"),
        ("30 February", "is not a date"),
        ("12 March 2026", "still to come"),
        ("on Monday 10 March", "is a Tuesday"),
        ("yesterday, on 5 March", "two dates"),
        ("7 Mar 5", "more than one way"),
    ],
)
def test_dates_that_are_asked_about(text, reading):
    assert reading in question(f"Ann beat Bob {text}").question


def test_day_and_month_either_way_round_need_an_order():
    assert question("3/2: Ann beat Bob").choices == ("3 February 2026", "2 March 2026")
    assert told("3/2: Ann beat Bob", dates="dmy") == "Ann > Bob on 02-03"
    assert told("3/2: Ann beat Bob", dates="mdy") == "Ann > Bob on 03-02"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Yesterday I beat Bob and lost to Cy", "Sam > Bob on 03-10; Cy > Sam on 03-10"),
        ("I beat Bob and lost to Cy yesterday", "Sam > Bob on 03-10; Cy > Sam on 03-10"),
        ("I beat Bob, and yesterday I lost to Cy", "Sam > Bob; Cy > Sam on 03-10"),
        ("I beat Bob on Monday and lost to Cy today", "Sam > Bob on 03-09; Cy > Sam on 03-11"),
    ],
)
def test_a_date_among_several_results(text, reading):
    assert told(text) == reading
