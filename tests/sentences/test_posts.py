"""Results that are copied from a group chat."""

import pytest

import formbook as fb
from tests.sentences.support import question, told

STAMPS = [
    "[09/03/2026, 21:33:10] Ann Lee: {}",
    "\u200e[3/9/26, 9:33:10\u202fPM] ~ Ann: {}",
    "[21:33, 09/03/2026] Annie: {}",
    "[09/03, 21:33] Ann Lee: {}",
    "09/03/2026, 21:14 - Ann Lee: {}",
    "09.03.26, 21:14 - Ann Lee: {}",
    "09-03-26 21:14 - Ann Lee: {}",
    "Ann Lee, [9 Mar 2026 at 21:14]\n{}",
    "Ann Lee, [09.03.2026 21:14]\n{}",
    "9.3.2026 klo 21.14 - Ann Lee: {}",
]


@pytest.mark.parametrize("stamp", STAMPS)
@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("I beat Bob 7-3", "Ann > Bob to 7 on 03-09"),
        ("lost to Bob yesterday", "Bob > Ann on 03-08"),
        ("Cy beat Di\nI beat Cy", "Cy > Di on 03-09; Ann > Cy on 03-09"),
        ("Who is coming on Tuesday?", ""),
    ],
)
def test_a_message_has_its_own_writer_and_day(stamp, text, reading):
    assert told(stamp.format(text)) == reading


def chat(*messages):
    return "\n".join(f"[{day} March 2026, 21:00] {words}" for day, words in messages)


@pytest.mark.parametrize(
    ("messages", "reading"),
    [
        (
            [(2, "Ann Lee: I beat Bob"), (9, "Will Hart: I beat Ann")],
            "Ann > Bob on 03-02; Will > Ann on 03-09",
        ),
        ([(9, "Ann: I was ill on Friday."), (9, "Bob: I beat Cy")], "Bob > Cy on 03-09"),
        ([(9, "Ann: Friday:"), (9, "Ann: I beat Cy")], "Ann > Cy on 03-06"),
        ([(9, "Ann: 7 pointers"), (9, "Bob: I beat Cy")], "Bob > Cy on 03-09"),
        ([(9, "Ann: I beat Bob"), (9, "Bob: lost to Ann")], "Ann > Bob on 03-09; ask"),
        ([(9, "Di: Ann 5 Bob 4"), (9, "Di: Ann 5 Bob 7")], "Ann > Bob to 5 on 03-09; ask"),
        (
            [(9, "Ann: I beat Bob"), (9, "Bob: I beat Ann, rematch")],
            "Ann > Bob on 03-09; Bob > Ann on 03-09",
        ),
        ([(9, "Ann: I beat Bob\nBob beat me")], "Ann > Bob on 03-09; Bob > Ann on 03-09"),
        ([(9, "Ann: I beat Bob <This message was edited>")], "Ann > Bob on 03-09"),
        ([(9, "Ann: I beat Bob"), (9, "Ann: *Cy")], "Ann > Bob on 03-09; officer"),
        ([(9, "Ann: <Media omitted>"), (9, "Di: I beat @\u2068Bob\u2069")], "Di > Bob on 03-09"),
        ([(9, "Ann: I beat Bob"), (9, "Ann: Sorry, I meant Cy")], "officer; officer"),
        ([(9, "Winner: Ann, loser: Bob")], "Ann > Bob on 03-09"),
        ([(9, "Ann beat Bob, note: close")], "Ann > Bob on 03-09"),
        ([(9, "Friendly: Ann beat Bob")], "Ann > Bob on 03-09 unrated"),
        ([(9, "+44 7700 900123: Ann beat Bob")], "Ann > Bob on 03-09"),
    ],
)
def test_messages_beside_one_another(messages, reading):
    assert told(chat(*messages)) == reading


@pytest.mark.parametrize("author", ["Jon", "+44 7700 900123", "Dave the plumber"])
def test_a_writer_who_is_not_one_player_is_never_taken_for_the_sender(author):
    assert question(chat((9, f"{author}: I beat Bob")))


def test_an_old_stamp_that_could_be_either_day_is_asked_about():
    asked = question("[01/02/2026, 21:33] Ann Lee: I beat Bob")
    assert asked.choices == ("2 January 2026", "1 February 2026")


def test_other_stamps_settle_the_order_in_dates():
    text = "03/02/2026, 21:00 - Cy: I beat Di\n25/02/2026, 21:00 - Ann: I beat Di"
    assert told(text) == "Cy > Di on 02-03; Ann > Di on 02-25"


def test_a_forwarded_message_is_not_its_senders():
    assert told("Ann Lee, [09.03.2026 21:14]\n[Forwarded from Di Marsh]\nI beat Bob") == "ask"


def test_a_telegram_writer_with_any_name_ends_the_message_before():
    text = "Ann Lee, [09.03.2026 21:14]\nHello\nThe Winner, [09.03.2026 21:15]\nI beat Bob"
    assert told(text) == "ask"


def test_a_chat_is_not_read_without_a_roster(tmp_path):
    (file := tmp_path / "chat.txt").write_text("25/03/2024, 21:14 - Ann: Pizza beats curry")
    with pytest.raises(fb.InputError):
        fb.read(file)
