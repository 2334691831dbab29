"""The ways in which clubs were seen to type their results."""

import pytest

from formbook.sentences import Kind, Result
from tests.sentences.support import question, results, told, verdicts


@pytest.mark.parametrize(
    "text",
    ["Ann beats Bob", "Ann def. Bob", "Ann d. Bob", "Bob loses to Ann", "Bob was beaten by Ann"],
)
def test_a_missing_length_is_the_usual_one_and_is_marked(text):
    assert results(text) == [Result(((1,), (2,)), (1, 2), length=5, length_assumed=True)]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("I beat Bob 7-3", "Sam > Bob to 7"),
        ("lost to Bob", "Bob > Sam"),
        ("Ann beat Bob 7", "Ann > Bob to 7"),
        ("Ann beat Bob, 7 points", "Ann > Bob to 7"),
        ("Ann wins a 7 point match against Bob 7-3", "Ann > Bob to 7"),
        ("Ann beat Bob in a 7-pointer", "Ann > Bob to 7"),
        ("Ann v Bob 3-7", "Bob > Ann to 7"),
        ("Ann 3 Bob 7", "Bob > Ann to 7"),
        ("Mar 5th: Ann Lee 11 Bob Ray 4", "Ann > Bob to 11 on 03-05"),
        ("2026-02-21, Ann, Bob, 7", "Ann > Bob to 7 on 02-21"),
        ("Ann loses to Bob (twice)", "Bob > Ann; Bob > Ann"),
        ("Ann beat Bob x2", "Ann > Bob; Ann > Bob"),
        ("Ann beat Bob w/o", "Ann > Bob unrated"),
        ("Correct the Ann/Bob game", "officer"),
    ],
)
def test_readings(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize(
    ("text", "words", "choices"),
    [
        ("Ann beat Bob 8-3", "Was the match to 5, 7 or 8?", ("5", "7", "8")),
        ("Ann beats Jon", "Jon D or Jon L", ("Jon D", "Jon L")),
        ("ann v bob", "Who won?", ()),
        ("lost 5:21", "Who was the opponent?", ()),
        ("Ann beat Bob 3-7", "disagree", ()),
        ("Ann draws with Bob", "no draws", ()),
    ],
)
def test_a_question_says_what_is_missing(text, words, choices):
    asked = question(text, lengths={5, 7})
    assert words in asked.question
    assert asked.choices == choices


@pytest.mark.parametrize(
    "text", ["Ann didn't beat Bob", "Did Ann beat Bob?", "I hope Ann beats Bob"]
)
def test_denials_questions_and_hopes_are_not_results(text):
    assert [verdict.kind for verdict in verdicts(text)] == [Kind.NOT_A_RESULT]


def test_a_draw_in_a_game_that_has_them():
    assert told("Ann draws with Bob", has_draws=True) == "Ann = Bob"
