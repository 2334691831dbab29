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
    "Ann Lee — 09/03/2026 21:14\n{}",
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
        ([(9, "Ann: 7 pointers"), (9, "Bob: I beat Cy")], "Bob > Cy to 7 on 03-09"),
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


def test_an_exported_chat_is_read_as_a_file(tmp_path):
    chatter = ["Anyone about?", "On my way", "Same", "Running late", "No problem", "Great"]
    lines = [
        "05/03/2024, 18:00 - Messages and calls are end-to-end encrypted.",
        *(f"05/03/2024, 19:0{minute} - Cy: {words}" for minute, words in enumerate(chatter)),
        "05/03/2024, 21:14 - Ann: Ann beat Bob 7-3",
        "19/03/2024, 21:20 - Bob: I beat Ann 5-1",
    ]
    (file := tmp_path / "chat.txt").write_text("\n".join(lines))
    read = fb.read(file).to_frame()
    assert [(str(day), *rest) for day, *rest in read.select("date", "a", "b", "length").rows()] == [
        ("2024-03-05", "Ann", "Bob", 7),
        ("2024-03-19", "Bob", "Ann", 5),
    ]
