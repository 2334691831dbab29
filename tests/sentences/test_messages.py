"""Sentences beside one another."""

import textwrap

import pytest

from formbook.sentences import LONGEST_LINE, Kind
from tests.sentences.support import question, told, verdicts


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Great night! I beat Bob 7-3. Cheers, Ann", "Sam > Bob to 7"),
        ("I beat Bob. See you next Tuesday! Is the club open on Monday?", "Sam > Bob"),
        (
            "1. Ann beat Bob\n2) Cy beat Di\n- Bob d Cy\n• Di bt Ann",
            "Ann > Bob; Cy > Di; Bob > Cy; Di > Ann",
        ),
        (
            "Monday:\nAnn beat Bob\n\nTue 10 March\n\nCy beat Di",
            "Ann > Bob on 03-09; Cy > Di on 03-10",
        ),
        ("Monday\nAnn beat Bob today\nCy beat Di", "Ann > Bob on 03-11; Cy > Di on 03-09"),
        ("Great night yesterday! I beat Bob", "Sam > Bob on 03-10"),
        ("See you Tuesday\nAnn beat Bob", "Ann > Bob"),
        ("Results for March 2026\nAnn beat Bob", "Ann > Bob"),
        ("I was ill on Monday. I beat Bob.", "ask"),
        ("3/2\nAnn beat Bob\nCy beat Di today", "ask; Cy > Di on 03-11"),
        ("7 pointers:\nAnn beat Bob\nCy beat Di 5 points", "Ann > Bob to 7; Cy > Di to 5"),
        ("Friendlies:\nAnn beat Bob\n\nCy beat Di", "Ann > Bob unrated; Cy > Di"),
        ("Predictions:\nAnn beats Bob\n\nCy beat Di", "ask; Cy > Di"),
    ],
)
def test_chat_lists_and_headings(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Played Bob last night. I won 7-3.", "Sam > Bob to 7 on 03-10"),
        ("I beat Bob. It was a 7 pointer.", "Sam > Bob to 7"),
        ("I beat Bob\n7-3", "Sam > Bob to 7"),
        ("I beat Bob\n(unrated)\nCy beat Di", "Sam > Bob unrated; Cy > Di"),
        ("I beat Bob.\nThat was on Monday.", "Sam > Bob on 03-09"),
        ("Winner: Ann\nLoser: Bob\nLength: 7", "Ann > Bob to 7"),
        ("Ann 3\nBob 7", "ask; ask"),
        ("Ann beat Bob. Lost to Cy.", "Ann > Bob; ask"),
    ],
)
def test_one_result_in_several_sentences(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("I beat Bob 7-3. Just kidding!", "ask"),
        ("I beat Bob. Not!", "ask"),
        ("I beat Bob. It shouldn't count.", "ask"),
        ("I beat Bob 7-3. Actually it was 7-4.", "ask; ask"),
        ("Ann beat Bob\nCy beat Di\nBoth 7 pointers", "ask; ask"),
        ("I beat Bob\nyesterday", "ask"),
        ("I beat Bob. Sorry, I meant Cy.", "officer; officer"),
        ("Correction: Ann beat Bob", "officer"),
        ("Correction\nAnn beat Bob", "officer; officer"),
        ("Ann beat Bob\nCorrect the Cy/Di game.\nDi beat Bob", "Ann > Bob; officer; Di > Bob"),
    ],
)
def test_afterthoughts_and_corrections_hold_results_back(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Re: I beat Bob 7-3\nThanks!", "ask"),
        ("Fwd: Ann beat Bob", "ask"),
        ("RE: Results for Monday\nAnn beat Bob", "Ann > Bob"),
        ("> Ann beat Bob", ""),
        ("On Monday, Bob wrote:\nI beat Ann", "ask"),
        ("On Monday, Bob wrote:\n> I beat Ann\nI beat Cy", "Sam > Cy"),
    ],
)
def test_an_earlier_message_is_not_counted_again(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize("padding", range(0, 60, 3))
def test_a_line_may_be_wrapped_anywhere(padding):
    chat = f"What a lovely night! S{'o' * padding} good. "
    result = textwrap.fill(
        chat + "Ann Lee beat Bob Ray 7-3 last night.", 72, break_on_hyphens=False
    )
    denial = textwrap.fill(chat + "It is not the case that Ann Lee beat Bob Ray.", 72)
    assert told(result) == "Ann > Bob to 7 on 03-10"
    assert told(denial) == "ask"


def test_each_verdict_has_its_line_and_text():
    read = verdicts("Hello\r\n\r\nAnn beat Bob. Cy v Di")
    assert [(verdict.line, verdict.text, verdict.kind) for verdict in read] == [
        (1, "Hello", Kind.NOT_A_RESULT),
        (3, "Ann beat Bob.", Kind.UNDERSTOOD),
        (3, "Cy v Di", Kind.ASKED),
    ]


@pytest.mark.parametrize(
    ("text", "clubs"),
    [
        ("Ann beat Bob at North Club", ["North Club"]),
        ("Ann beat Bob at the south club\nCy beat Di", ["South", None]),
        ("Club: North\nAnn beat Bob", ["North Club"]),
        ("Ann beat Bob\nClub: South", ["South"]),
        ("North:\nAnn beat Bob\nSouth:\nCy beat Di", ["North Club", "South"]),
    ],
)
def test_a_named_club_is_reported(text, clubs):
    read = verdicts(text, clubs=["North Club", "South"])
    assert [verdict.club for verdict in read if verdict.results] == clubs


def test_an_unknown_club_is_asked_about():
    assert question("Club: East\nAnn beat Bob", clubs=["North", "South"]).choices == (
        "North",
        "South",
    )
    assert told("Ann beat Bob at East", clubs=["North", "South"]) == "ask"


def test_an_overlong_line_is_asked_about_and_the_next_is_read():
    text = "Ann beat Bob" + "!" * LONGEST_LINE + "\nCy beat Di"
    assert told(text) == "ask; Cy > Di"
    assert "over 2,000 characters" in question(text).question


@pytest.mark.parametrize(
    "phone",
    ["07700 900-123", "Ann Lee | +44 20 7946-0958", "(555) 010-4477", "M: 555-010-4477"],
)
def test_a_telephone_number_is_no_score(phone):
    assert told(f"I beat Bob 7-3\n\nSam\n{phone}") == "Sam > Bob to 7"


def test_a_club_in_brackets():
    (verdict,) = verdicts("I beat Bob (South)", clubs=["North", "South"])
    assert (verdict.kind, verdict.club) == (Kind.UNDERSTOOD, "South")
    assert told("I beat Bob (Souht)", clubs=["North", "South"]) == "ask"


@pytest.mark.parametrize(
    "text",
    ["Predictions:\nDi beats Will", "Bob said:\nI beat Cy 7-3", "Bob and I split two matches"],
)
def test_what_may_not_have_happened_so_is_asked_about(text):
    assert told(text) == "ask"


def test_a_date_in_brackets_is_no_telephone_number():
    assert told("Ann beat Bob (2026-03-05)") == "Ann > Bob on 03-05"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("From Bob:\nI beat Cy", "ask"),
        ("Message from Bob:\nlost to Cy", "ask"),
        ("From Bob:\nBob beat Cy\n\nI beat Di", "Bob > Cy; Sam > Di"),
        ("From Sam:\nI beat Cy", "Sam > Cy"),
        ("Hi Bob:\nI beat Cy", "Sam > Cy"),
        ("Next week's fixtures\nBob beats Cy", "ask"),
        ("Already entered:\nBob beat Cy", "ask"),
        ("Ann v Bob 5-3\nWe'll finish it tomorrow", "ask"),
    ],
)
def test_lines_that_put_a_result_beside_them_in_doubt(text, reading):
    assert told(text) == reading
