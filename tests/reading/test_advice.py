"""What is said of a file whose layout can't be told."""

import re
import shlex

import pytest

from tests.reading.support import read, refusal, told

DUELS = [("Ann", "Bob"), ("Cy", "Ann"), ("Bob", "Cy")] * 3
# A header, a row in which x beat y, and the first match.
LOGS = [
    ("Pvm,Voittaja,Häviäjä", "2026-01-3{n},{x},{y}", "Ann > Bob"),
    ("", "2026-01-3{n},{y},{x},0", "Ann > Bob"),
    ("", "{i},{y},{x},7,11", "Ann > Bob"),
    ("Hemma lag,Borta lag,Mål", "{y},{x},1-3", "Ann > Bob"),
    ("U,V,W", "{y},{x},{x}", "Ann > Bob"),
    ("U,V,W", "{y},{x},2", "Ann > Bob"),
    ("WO,WD,LO,LD", "{x},{x}2,{y},{y}2", "Ann+Ann2 > Bob+Bob2"),
    ("Kisa,Kuka,Sija", "{i},{y},2\n{i},{x},1", "Ann > Bob"),
    ("Kuka,Paras", "{y}/{x},{x}", "Ann > Bob"),
]


@pytest.mark.parametrize(("header", "row", "story"), LOGS)
def test_the_options_that_are_offered_read_the_file(header, row, story):
    rows = [row.format(i=i, n=i // 5, x=x, y=y) for i, (x, y) in enumerate(DUELS, 1)]
    lines = [header] * bool(header) + rows
    offered, first = re.search(r"probably do it:\n(.*)\n.*: (.*)", refusal(*lines)).groups()
    assert first == story.replace(" >", ",").replace("+", " & ")
    columns = dict(option.split("=") for option in shlex.split(offered)[1::2])
    stories = told(read(*lines, columns=columns))
    assert (stories[0], len(stories)) == (story, len(DUELS))


def test_the_columns_are_shown_with_their_first_values_and_nothing_is_made_up():
    message = refusal("Item,Price", *(f"Thing {letter},{ord(letter)}" for letter in "abcdefg"))
    assert "1 Item   Thing a | Thing b | Thing c\n   2 Price  97 | 98 | 99\n" in message
    assert "probably" not in message


def test_ratings_are_not_offered_as_scores():
    rows = (f"{x},1500,5,{y},1600,3" for x, y in DUELS)
    assert "score-a=3 --column score-b=6" in refusal("Koti,Elo,M,Vieras,Elo,M", *rows)


def test_the_first_side_is_not_offered_as_the_winner_beside_a_winner():
    rows = (f"{x},{y},{'Red' if x < y else 'Blue'}" for x, y in DUELS)
    assert "winner=U" not in refusal("U,V,Winner", *rows)


def test_a_time_of_day_is_not_offered_as_a_set():
    rows = (f"20:30,{x},{y},0-1" for x, y in DUELS)
    assert "'score=Mål'\n" in refusal("Klo,Koti,Vieras,Mål", *rows)


@pytest.mark.parametrize(
    "lines",
    [
        ("Fixture,Odds", "Hull vs York,1.5", "York vs Bath,2.5"),
        ("Opponent,H/A,GF,GA", "Hull,H,1,3", "York,A,3,0"),
        ("Night,Track,Ann,Bob,Cy", "1,Oval,10,20,30", "1,Loop,30,10,20"),
        ("U,V,W,Loser", *(f"{x},{y},{z},{x}" for x, y, z in ("xyz", "yzx", "zxy"))),
    ],
)
def test_no_options_are_offered_that_would_name_the_wrong_winner(lines):
    assert not re.search(r"do it:\n.*(winner=Loser|=Fixture|=H/A|=Track)", refusal(*lines))
