"""From words to players."""

from datetime import date

import pytest

from formbook.sentences import Roster, Setting, read_typed
from tests.sentences.support import question, results, told


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Will beat Hope", "Will > Hope"),
        ("will beat hope", "Will > Hope"),
        ("Hope lost to Drew", "Drew > Hope"),
        ("May beat Will on May 5", "May > Will on 2025-05-05"),
        ("Ann beat May 7-3", "Ann > May to 7"),
        ("Ann 7 May 3", "Ann > May to 7"),
        ("Jon D d. Jon L.", "Jon > Jon"),
        ("jose diaz beat MARY JANE", "José > Mary-Jane"),
        ("O’Neil beat R2D2 7–0", "Mary-Jane > R2D2 to 7"),
        ("иван beat सीता", "Иван > सीता"),
        ("Ann beat Bob Close", "ask"),
    ],
)
def test_names_that_are_words_or_are_spelled_unusually(text, reading):
    assert told(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Zoe beat Ann", "new Zoe > Ann"),
        ("Zoe Lee beat Ann", "new Zoe Lee > Ann"),
        ("Ann beat Jan van der Berg 7-3", "Ann > new Jan van der Berg to 7"),
        ("Player 1 beat Player 2", "new Player 1 > new Player 2"),
        ('Ann beat "Jon"', "Ann > new Jon"),
        ("Ann beat Jon", "ask"),
        ("Ann beat Bob Ray Tuesdy", "ask"),
        ("Ann beat Zoe handsomely", "ask"),
        ("ann beat bob handsomely", "ask"),
        ("Hope Ann beats Bob", "ask"),
        ("Zoe beat ZOE", "ask"),
        ("Nobody beat Ann", "ask"),
        ("He beat Ann", "ask"),
    ],
)
def test_new_players(text, reading):
    assert told(text, new_players=True) == reading


def test_an_unknown_name_gets_a_near_one():
    assert question("Anne beat Bob").choices == ("Ann Lee",)


SITE = Roster(
    [
        *((1, "Ann Lee", []), (2, "Bob Ray", []), (3, "Bob Fox", []), (4, "Cy Young", [])),
        *((5, "Di Marsh", []), (6, "Di Marsh", ["Young Di"]), (7, "Ito, Ken", [])),
    ]
)


@pytest.mark.parametrize(
    ("name", "player"),
    [("Bob", 2), ("Bob Fox", 3), ("Cy Young", 4), ("Di Marsh", 5), ("Young Di", 6), ("Ken Ito", 7)],
)
def test_part_of_a_name_finds_a_member_and_a_whole_name_anyone(name, player):
    (result,) = results(f"Ann beat {name}", roster=SITE, members={1, 2, 5, 7})
    assert result.sides == ((1,), (player,))


def test_a_visitors_first_name_is_only_offered():
    assert question("Ann beat Cy", roster=SITE, members={1, 2}).choices == ("Cy Young",)


def test_namesakes_need_an_alias():
    assert "2 players are called" in question("Ann beat Di Marsh", roster=SITE).question


@pytest.mark.parametrize("typed", ["lukasz", "Lukasz Nowak", "soren", "osullivan", "anne marie"])
def test_a_member_is_found_without_accents_or_punctuation(typed):
    names = ["Łukasz Nowak", "Søren Ås", "Seán O’Sullivan", "Anne-Marie", "Bob"]
    roster = Roster((number, name, []) for number, name in enumerate(names))
    (verdict,) = read_typed(f"{typed} beat Bob", roster, Setting(today=date(2026, 3, 11)))
    expected = {"l": 0, "s": 1, "o": 2, "a": 3}[typed[0].lower()]
    assert [result.sides for result in verdict.results] == [((expected,), (4,))]
