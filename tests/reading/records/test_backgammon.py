import pytest

import formbook as fb
from tests.reading.support import days, read, refusal, skipped, told

LEFT, RIGHT = " " * 6, " " * 34


def mat(*games, length=3, tags=(), names=("Ann", "Bob Ray")):
    """Each game is the score before it, and its last line."""
    lines = [f'; [{name} "{value}"]' for name, value in dict(tags).items()]
    lines += [f" {length} point match", ""]
    for number, (first, second, ending) in enumerate(games, 1):
        lines += [f" Game {number}", f" {f'{names[0]} : {first}':31}{names[1]} : {second}"]
        lines += ["  1) 31: 8/5 6/5                 42: 8/4 6/4", ending, ""]
    return "\n".join(lines)


def sgf(*games, length=3, more=""):
    """Each game is White's and Black's score before it, and its result."""
    return "\n".join(
        f"(;FF[4]GM[6]MI[length:{length}][game:{number}][ws:{white}][bs:{black}]"
        f"PW[Ann]PB[Bob Ray]{more}RE[{result}]\n"
        r";W[31hefe]C[a ) and RE[B+9\] in a comment](;B[double]))"
        for number, (white, black, result) in enumerate(games)
    )


WON = mat((0, 0, RIGHT + "Wins 2 points"), (0, 2, LEFT + "Wins 4 points"))
UNFINISHED = mat((0, 0, LEFT + "Wins 2 points"))


@pytest.mark.parametrize(
    ("ending", "story"),
    [
        (LEFT + "Wins 4 points", "Ann > Bob Ray"),
        ("Wins 3 points and the match", "Ann > Bob Ray"),
        ("\u00a0" * 34 + "\x1b[32mWins\u00a01\u00a0point\x1b[0m", "Bob Ray > Ann"),
        ("  2)  Wins 3 point", "Ann > Bob Ray"),
        (RIGHT + "Wins 1 point", "Bob Ray > Ann"),
        ("\t\t\t\tWins 1 point", "Bob Ray > Ann"),
        ("  2)  Drops                       Wins 1 point", "Bob Ray > Ann"),
        ("  2) 65: 5/0 5/0                  Losses 3 point\n      Wins 3 point", "Ann > Bob Ray"),
        (LEFT + "Wins 1 point and the match", "Ann > Bob Ray"),
    ],
)
def test_the_column_names_the_winner(ending, story):
    matches = read(mat((0, 0, RIGHT + "Wins 2 points"), (0, 2, ending)))
    assert told(matches) == [story]
    assert matches.facts["length"].to_list() == [3]


def test_tags_give_the_date_and_whole_names():
    tags = {"Player 1": "Annabel", "Player 2": "Bob Ray", "EventDate": "2024.03.01"}
    matches = read(mat((0, 0, LEFT + "Wins 4 points"), tags=tags))
    assert (told(matches), days(matches)) == (["Annabel > Bob Ray"], ["2024-03-01"])


def test_a_rating_after_a_name_is_no_part_of_it():
    text = mat((0, 0, LEFT + "Wins 4 points"), names=("Ann,1620", "Bob,1701.5/40"))
    assert told(read(text)) == ["Ann > Bob"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (UNFINISHED, "unfinished, at 2-0 in a match to 3"),
        (mat((0, 0, "")), "unfinished, at 0-0 in a match to 3"),
        (mat((0, 0, LEFT + "Wins 4 points"), length=0), "money play is not rated"),
        (mat((0, 0, LEFT + "Wins 4 points"), tags={"Unrated": "On"}), "marked as not rated"),
        (sgf((0, 0, "W+2")), "unfinished, at 2-0 in a match to 3"),
        (sgf((0, 0, "W+4"), length=0), "money play is not rated"),
    ],
)
def test_a_match_that_is_not_rated_says_why(text, reason):
    assert f"no match to rate: {reason}" in refusal(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n".join(map(str.strip, WON.splitlines())), "spacing unchanged"),
        (WON.replace("Bob Ray : 2", "Cy : 2"), "other players"),
        (WON.replace("Bob Ray : 2", ""), "is not a score"),
        (WON + "\n" + WON.partition("\n")[2], "the score falls"),
        ('; [Player 1 "Ann"]', "no line gives the length"),
        (sgf((0, 0, "W+4"))[:-1], "never ends"),
        ("(;GM[1]PB[Ann]PW[Bob]RE[B+R])", "not of backgammon"),
    ],
)
def test_a_record_that_cannot_be_trusted(text, words):
    assert words in refusal(text)


def test_several_matches_in_one_file():
    other = mat((0, 0, RIGHT + "Wins 1 point"), length=1, tags={"EventDate": "2024.03.01"})
    matches = read(WON, UNFINISHED, other)
    assert told(matches) == ["Ann > Bob Ray", "Bob Ray > Ann"]
    assert list(skipped(matches)) == [13]


def test_sgf_has_a_tree_for_each_game():
    first = sgf((0, 0, "B+2"), (0, 2, "W+4Resign"), more="DT[2024-03-01]")
    matches = read(first, sgf((0, 0, "B+2"), (0, 2, "B+R"), more="DT[2024-03-02]"))
    assert told(matches) == ["Ann > Bob Ray", "Bob Ray > Ann"]
    assert days(matches) == ["2024-03-01", "2024-03-02"]


def test_a_folder_is_played_by_date_and_time_and_lists_the_unfinished(tmp_path):
    for name, column, time in (("a.mat", LEFT, "21.30"), ("b.txt", RIGHT, "9.05")):
        tags = {"EventDate": "2024.03.01", "EventTime": time}
        (tmp_path / name).write_text(mat((0, 0, column + "Wins 4 points"), tags=tags))
    assert told(fb.read(tmp_path)) == ["Bob Ray > Ann", "Ann > Bob Ray"]
    (tmp_path / "c.txt").write_text(UNFINISHED)
    matches = fb.read(tmp_path)
    assert len(matches) == 2
    assert [(row.source[-5:], row.reason[:10]) for row in matches.skipped] == [
        ("c.txt", "unfinished")
    ]
