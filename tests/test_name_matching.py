"""Searching for names, and spotting two that may be one person's."""

import polars as pl
import pytest

from formbook.name_matching import containing, extensions, near_twins, nearest, simplified

NAMES = ["Zoë Müller", "Łukasz Nowak", "Søren Ås", "Anne-Marie Roy", "Seán O’Sullivan", "Ольга Ли"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Zoe", "Zoë Müller"),
        ("ZOE MULLER", "Zoë Müller"),
        ("lukasz", "Łukasz Nowak"),
        ("soren", "Søren Ås"),
        ("anne marie", "Anne-Marie Roy"),
        ("annemarie", "Anne-Marie Roy"),
        ("osullivan", "Seán O’Sullivan"),
        ("o sullivan", "Seán O’Sullivan"),
        ("ольга", "Ольга Ли"),
    ],
)
def test_a_search_is_blind_to_case_accents_and_punctuation(typed, name):
    names = simplified(pl.Series(NAMES))
    assert pl.Series(NAMES).filter(containing(typed, names)).to_list() == [name]
    assert NAMES[nearest(typed, names, 1)[0]] == name


def test_punctuation_alone_finds_nobody():
    names = simplified(pl.Series([*NAMES, ""]))
    assert not containing(".*", names).any()
    assert nearest("(", names, 5) == []


def are_twins(one, other):
    names = simplified(pl.Series([one])), simplified(pl.Series([other]))
    forwards, backwards = len(near_twins(*names)), len(near_twins(*names[::-1]))
    assert forwards == backwards
    return bool(forwards)


@pytest.mark.parametrize(
    "pair",
    [
        ("Zoë Müller", "zoe muller"),
        ("Zoë Müller", "Zoe Mueller"),
        ("Anne-Marie", "Annemarie"),
        ("Priya Shah", "Priya"),
        ("Priya Shah", "Shah"),
        ("Priya Shah", "P. Shah"),
        ("Priya Shah", "Priya S"),
        ("Priya Shah", "Shah, Priya"),
        ("Priya Shah", "Priya K. Shah"),
        ("Priya Shah", "Pryia Shah"),
        ("Ann Lee", "Ann Le"),
        ("Jon", "John"),
        ("Rob Hart", "Robert Hart"),
        ("Jon Smyth", "John Smith"),
        ("Catherine Smyth", "Katherine Smith"),
        ("Team 1", "team-1"),
    ],
)
def test_near_twins(pair):
    assert are_twins(*pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("Ann Lee", "Zoe Lee"),
        ("Ann Lee", "Ann Ray"),
        ("Jon D", "Jon L"),
        ("A Smith", "B Smith"),
        ("Jan", "Jon"),
        ("Team 1", "Team 2"),
        ("Team 1", "Team 11"),
        ("Martin Hart", "Margaret Hart"),
        ("?", "!"),
    ],
)
def test_different_people(pair):
    assert not are_twins(*pair)


def test_a_name_may_hold_another_at_its_start_or_as_whole_words():
    names = pl.Series(["tommy", "big tom day", "atom", "team 12", "old di fox", "tom", "", "a"])
    others = pl.Series(["tom", "team 1", "di fox", ""])
    assert extensions(names, others).rows() == [(0, 0), (1, 0), (4, 2)]
