"""Pairings and champions."""

import re

import pytest

from formbook.site.actions.dry_run import dry_run
from formbook.site.chat import queueing
from formbook.site.chat.models import Post
from tests.site.events.night import Night, last_change, undo

EVERYTHING = ("results", "pairings", "champions")


@pytest.fixture
def told(chat, wait):
    """What the group hears in the next twenty seconds, without headings and ratings."""

    def told():
        chat.shown.clear()
        wait(seconds=15)
        for _ in range(5):
            wait(seconds=1)
        return [re.sub(r" \(.*", "", text).splitlines()[1:] for text in chat.texts]

    return told


def test_a_knockout_is_told_in_order(connect, told, chat):
    connect(gets=EVERYTHING)
    cup = Night("knockout", 4)
    assert told() == [["Board 1: Ann v Di", "Board 2: Bob v Cy"]]
    assert chat.texts[0].startswith("North · Cup 1 · Semi-finals\n")
    cup.win("Ann", "Di")
    cup.win("Cy", "Bob")
    assert told() == [["Ann beat Di", "Cy beat Bob"], ["Board 1: Ann v Cy"]]
    cup.win("Cy", "Ann")
    assert told() == [["Cy beat Ann"], ["Cy is the champion."]]


@pytest.mark.parametrize(("most_posts", "sizes"), [(5, [2, 2, 1]), (2, [2, 3])])
def test_a_large_round_is_spread_over_posts(most_posts, sizes, connect, told, monkeypatch):
    monkeypatch.setattr(queueing, "BOARDS_IN_A_POST", 2)
    monkeypatch.setattr(queueing, "MOST_POSTS_OF_BOARDS", most_posts)
    connect(gets=EVERYTHING)
    Night("swiss", 10, rounds=2)
    posts = told()
    assert list(map(len, posts)) == sizes
    assert [line[:7] for post in posts for line in post] == [f"Board {n}" for n in range(1, 6)]


def test_a_group_may_want_only_champions(connect, told):
    connect(gets=("champions",))
    Night("knockout", 4).play_out()
    assert told() == [["Ann is the champion."]]


def test_a_whole_event_entered_at_once_is_two_posts(connect, told):
    connect(gets=EVERYTHING)
    Night("round-robin", 5).play_out()
    results, champion = told()
    assert (len(results), champion) == (10, ["Ann is the champion."])


def test_a_draw_that_is_previewed_or_undone_is_not_told(connect, told):
    connect(gets=EVERYTHING)
    dry_run(lambda: Night("knockout", 4), [])
    assert not Post.objects.exists()
    undo(Night("knockout", 4).draw_change)
    assert told() == []


def test_a_champion_is_told_again_only_if_it_is_another(connect, told):
    connect(gets=("champions",))
    cup, heard = Night("knockout", 2), []
    for pair in (("Ann", "Bob"), ("Ann", "Bob"), ("Bob", "Ann")):
        cup.win(*pair)
        heard += told()
        undo(last_change())
    assert heard == [["Ann is the champion."], ["Bob is the champion."]]
