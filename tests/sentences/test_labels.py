"""A result's home side, context and note."""

from datetime import date
from io import BytesIO

import pytest

import formbook as fb
from formbook.sentences import Kind, Roster, Setting, read_typed

NAMES = ["Ann Lee", "Bob Ray", "Cy White", "Di Fox"]
SHAPES = {"has_draws": True, "has_teams": True, "has_fields": True}


def read(text, **setting):
    roster = Roster((number, name, []) for number, name in enumerate(NAMES))
    return read_typed(text, roster, Setting(today=date(2026, 3, 11), sender=0, **SHAPES, **setting))


def only(text, **setting):
    (verdict,) = read(text, **setting)
    assert verdict.text == text.replace("\n", " ")
    (result,) = verdict.results
    return result


@pytest.mark.parametrize(
    ("text", "winner", "at_home"),
    [
        ("Ann (white) beat Bob 1-0", 0, 0),
        ("Ann (Black) beat Bob", 0, 1),
        ("Ann (black) beat Bob (white)", 0, 1),
        ("Bob (home) lost to Ann 1-3", 0, 1),
        ("Bob (white) v Ann 0-1", 0, 1),
        ("Bob (away) v Ann (home) 3-1", 1, 0),
        ("Ann L. (white) 0 Bob 1", 1, 0),
        ("I (moved first) beat Bob", 0, 0),
        ("lost to Bob (black)", 1, 0),
        ("Ann & Di beat Bob & Cy (home)", 0, 1),
        ("2nd Bob (home), 1st Ann, 3rd Cy", 0, 1),
        ("Ann beat Cy White", 0, None),
    ],
)
def test_the_home_side(text, winner, at_home):
    result = only(text)
    assert result.sides[0][0] == winner
    assert (None if result.home is None else result.sides[result.home][0]) == at_home


@pytest.mark.parametrize(
    ("labels", "context", "note"),
    [
        (" (context: clay)", "clay", ""),
        (", Context: Red clay.", "Red clay", ""),
        (", note: club final", "", "club final"),
        (" (note: club final), context: clay", "clay", "club final"),
        (
            ", context: clay, note: close, 6-5 up at 21:30 (Tuesday)",
            "clay",
            "close, 6-5 up at 21:30 (Tuesday)",
        ),
        (", note: Bob (white) overslept, context: blitz", "blitz", "Bob (white) overslept"),
        (', context: "5, rapid", note: "a friendly crowd"', "5, rapid", "a friendly crowd"),
    ],
)
@pytest.mark.parametrize("new_players", [False, True])
def test_a_context_and_a_note(labels, context, note, new_players):
    result = only(f"Ann beat Bob 7-3{labels}", new_players=new_players)
    assert (result.sides, result.score, result.date) == (((0,), (1,)), ((7, 3),), None)
    assert (result.context, result.note, result.home, result.rated) == (context, note, None, True)


def test_a_detail_on_the_next_line_is_not_part_of_the_note():
    result = only("Ann (white) beat Bob, note: final\nIt was a 9 pointer")
    assert (result.note, result.length, result.home) == ("final", 9, 0)


@pytest.mark.parametrize(
    "text",
    [
        "Ann beat Bob on clay",
        "Ann beat Bob with white",
        "Ann (white) beat Bob (white)",
        "Ann beat Bob 7-3 (home)",
        "Ann (black) v Bob (white) 1-0",
        "1st Ann (away), 2nd Bob, 3rd Cy",
        "Ann beat Bob and lost to Cy, note: cup",
        "Ann beat Bob (context: clay) (context: grass)",
        "Ann beat Bob, note: walkover",
        "Ann beat Bob, note: close, Cy beat Di",
        "Ann beat Bob, note: sorry, I meant Cy",
        "Ann beat Bob, note:",
    ],
)
def test_nothing_is_guessed(text):
    assert [verdict.kind for verdict in read(text)] == [Kind.ASKED]


def test_a_result_after_the_word_note_is_not_lost():
    (verdict,) = read("Hi Tom, note: Ann beat Bob")
    assert verdict.kind != Kind.NOT_A_RESULT


def test_a_text_file_keeps_the_home_side_and_the_context():
    text = b"Ann beat Bob (white), context: blitz\nCy (white) beat Ann, note: final\nBob beat Cy\n"
    frame = fb.read(BytesIO(text)).to_frame()
    assert frame.select("a", "result", "neutral", "context").rows() == [
        ("Bob", 0, False, "blitz"),
        ("Cy", 1, False, None),
        ("Bob", 1, True, None),
    ]
