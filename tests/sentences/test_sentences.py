"""One sentence at a time."""

import pytest

from tests.sentences.support import question, results, told


@pytest.mark.parametrize(
    "text",
    [
        "ANN BEAT BOB 7–3",
        "Ann Beat Bob 7 to 3",
        "**Ann** beat @Bob 7:3 🎉",
        "Ann has beaten Bob by 7-3",
        "Ann won 7-3 against Bob",
        "Bob lost 3-7 to Ann",
        "Bob lost to Ann 7-3",
        "Bob was defeated 7-3 by Ann",
        "\x1b[32mAnn\u00a0beat Bob 7-3\x1b[0m",
        "Ann 7-3 Bob",
        "1.Ann won her match against Bob 7-3",
        "Bob 3 - 7 Ann",
        "Ann (7) Bob (3)",
        "Ann: 7, Bob: 3",
        "Ann 7 beat Bob 3",
        "Bob 3 lost to Ann 7",
        "Ann - Bob 7:3",
        "Ann Bob 7-3",
        "Bob v Ann, Ann won 7-3",
        "Bob vs. Ann (winner Ann), first to 7",
        "Bob v Ann 7-3 to Ann",
        "Ann played Bob and won 7-3",
        "Ann > Bob 7pt",
        "Ann over Bob in a seven pointer",
        "Ann beat Bob 9-2 (7 pts)",
        "Round 2: Ann beat Bob to 7 at 7pm",
        "Winner: Ann, loser: Bob, length: 7",
        "Ann, Bob, 7",
        "Annie beat Ray 7-0",
        "A. Lee beat Bob R 7-0",
    ],
)
def test_ways_to_say_that_ann_beat_bob_at_7(text):
    assert told(text) == "Ann > Bob to 7"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Bob beat me 7-5", "Bob > Sam to 7"),
        ("I've beaten Bob", "Sam > Bob"),
        ("Won 7-3 v Bob", "Sam > Bob to 7"),
        ("I played Bob and he beat me", "Bob > Sam"),
        ("Bob and I played and he won", "Bob > Sam"),
        ("Hi Tom, I finally beat Bob, thanks, Sam", "Sam > Bob"),
        ("I beat Bob 7-3 and lost to Cy 2-5", "Sam > Bob to 7; Cy > Sam to 5"),
        ("I beat Bob 7-3 and Cy 5-0", "Sam > Bob to 7; Sam > Cy to 5"),
        ("Ann beat Bob, lost to Cy", "Ann > Bob; Cy > Ann"),
        ("Ann beat Bob and Cy beat Di; Bob beat Cy", "Ann > Bob; Cy > Di; Bob > Cy"),
        ("Ann beat Bob, 7 points, Cy beat Di", "Ann > Bob to 7; Cy > Di"),
        ("Ann beat Bob 7-3 Cy beat Di 5-2", "Ann > Bob to 7; Cy > Di to 5"),
        ("Ann beat Bob three times", "Ann > Bob; Ann > Bob; Ann > Bob"),
        ("Ann beat Bob, Cy beat Jon", "ask"),
    ],
)
def test_the_writer_and_several_results(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Ann and Bob beat Cy and Di", "Ann+Bob > Cy+Di"),
        ("Ann/Bob d. Cy/Di", "Ann+Bob > Cy+Di"),
        ("Bob and I beat Cy & Di", "Bob+Sam > Cy+Di"),
        ("Ann + Bob 5 Cy + Di 7", "Cy+Di > Ann+Bob to 7"),
        ("Ann, Bob and I lost to Cy, Di and Will", "Cy+Di+Will > Ann+Bob+Sam"),
        ("Ann beat Bob and Cy and Di beat Will and May", "Ann > Bob; Cy+Di > Will+May"),
        ("We beat Cy and Di", "ask"),
        ("I beat Bob and Cy", "ask"),
        ("Ann and Bob drew", "Ann = Bob"),
        ("Ann v Bob ½-½", "Ann = Bob"),
        ("Ann drew with Bob 3-2", "ask"),
        ("Ann was drawn against Bob", "ask"),
        ("The draw: Ann v Bob", "ask"),
        ("Ann v Bob 0-0", "ask"),
        ("2nd Bob, 1st Ann, 3rd Cy", "Ann > Bob > Cy"),
        ("1st Ann, 3rd Cy", "ask"),
    ],
)
def test_teams_draws_and_fields(text, reading):
    assert told(text, has_teams=True, has_fields=True, has_draws=True) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Ann d. Bob 6-3 4-6 7-6(4)", "Ann > Bob"),
        ("Ann v Bob 21-15, 18-21, 19-21", "Bob > Ann"),
        ("Ann 0-1 Bob", "Bob > Ann"),
        ("Ann beat Bob 6-3 4-6 5-7", "ask"),
        ("Ann beat Bob 7", "ask"),
    ],
)
def test_a_game_without_lengths(text, reading):
    assert told(text, has_lengths=False) == reading


@pytest.mark.parametrize(
    "text",
    [
        "Ann beat Bob 2 games to 1",
        "Ann beat Bob by 3",
        "Ann beat Bob in 3",
        "Ann beat Bob at 7",
        "Ann beat Bob (2)",
        "Ann beat Bob best of 3",
        "Ann beat Bob 7-3, 7-5",
        "Ann beat Bob 5-2 (7 pt)",
        "Ann beat Bob 7/3",
        "Ann won 7 points against Bob",
        "Ann beat Bob x1000",
        "Ann beat Bob x0",
        "Ann beat Bob tomorrow",
        "Ann beat Bob?",
        "Ann beat Bob, not Cy",
        "Ann beat Bob to the club",
        "Ann beat Bob but lost 3-7",
        "Ann beat Ann",
        "Ann was beaten Bob",
        "Ann beaten by forfeit Bob",
        "Ann leads Bob 5-3",
        "Ann v Bob 19:30",
        "Ann v Bob won",
        "Ann played Bob and she won",
        "Ann annihilated Bob",
        "Ann schlägt Bob",
        "Ann did beat Bob",
        "Ann and Bob beat Cy and Di",
        "Ann, Bob, 3-7",
        "Ann 7, Bob 3, Cy 5, Di 1",
        "Bob to beat Ann",
        'Bob says "I beat Ann"',
        "Bob: I beat Ann",
        "Please beat Bob",
        "Good win against Bob",
        "I won!",
        "I can't believe Ann beat Bob",
        "I nearly lost to Bob but won 7-6",
        "I beat Bob 7-3, is that enough?",
        "In my dream I beat Bob",
    ],
)
def test_what_is_not_fully_understood_is_asked_about(text):
    assert told(text) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        "Ann will beat Bob",
        "Will Ann beat Bob?",
        "Ann almost beat Bob",
        "Ann used to beat Bob",
        "Ann has never beaten Bob",
        "I didn't lose to Bob",
        "If Ann beats Bob",
        "Who beat Bob?",
        "Ann v Bob tomorrow",
        "Ann plays Bob at 7:30",
        "Thanks to Ann and Bob for coming",
        "Cheers, Drew",
        "Sent from my iPhone",
        "Ann Lee | Secretary | 020-555-1234",
        "If this reached you by mistake, please delete it.",
    ],
)
def test_what_did_not_happen_is_not_a_result(text):
    assert told(text) == ""


def test_without_a_sender_nobody_is_me():
    assert "Who is writing?" in question("I beat Bob", sender=None).question
    assert "Who is writing?" in question("lost to Bob", sender=None).question


def test_a_club_without_set_lengths_takes_any_winning_score():
    assert told("Ann beat Bob 8-3", lengths=()) == "Ann > Bob to 8"


def test_the_most_repeats():
    assert len(results("Ann beat Bob x20")) == 20
    assert told("Ann beat Bob x21") == "ask"


def test_dmp_after_a_close_score_is_no_length():
    assert told("Ann beat Bob 7-6 (DMP)") == "Ann > Bob to 7"
    assert [result.length for result in results("Ann beat Bob, DMP")] == [1]
