"""Rows that each stand for many matches."""

import pytest

from tests.reading.support import answered, read, refusal, told


def test_a_count_repeats_its_row():
    lines = ("winner,loser,count", "Ann,Bob,2", "Bob,Cy,0", "Cy,Ann,")
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Ann > Bob", "Cy > Ann"]


@pytest.mark.parametrize(
    ("header", "choice"),
    [
        ("a,b,wins_a,draws,wins_b", "Each win"),
        ("player,opponent,wins,draws,losses", "count matches"),
    ],
)
def test_wins_draws_and_losses_are_spread_through_their_row(header, choice):
    matches = answered((header, "Ann,Bob,2,1,0", "Bob,Cy,0,0,1"), choice)
    assert told(matches) == ["Ann > Bob", "Ann = Bob", "Ann > Bob", "Cy > Bob"]


def test_a_few_wins_are_a_score_and_many_are_asked_about():
    assert told(read("a,b,wins_a,wins_b", "Ann,Bob,3,2")) == ["Ann > Bob"]
    lines = ("a,b,wins_a,wins_b", "Ann,Bob,30,20")
    assert told(answered(lines, "Each win")).count("Bob > Ann") == 20
    assert told(answered(lines, "one match")) == ["Ann > Bob"]


@pytest.mark.parametrize(
    ("count", "fault"),
    [("1.5", 'line 2: "1.5" is not'), ("many", '"many" is not'), ("1e300", "more than 1,000,000")],
)
def test_an_impossible_count_is_refused(count, fault):
    assert fault in refusal("winner,loser,n", f"Ann,Bob,{count}", columns={"counts": "n"})
