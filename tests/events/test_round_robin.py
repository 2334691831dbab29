from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from tests.events.playing import (
    SIZES,
    colours,
    field,
    meetings,
    pairs,
    places,
    play_out,
    play_round,
)


def test_a_round_robin_of_7():
    event, resting = fb.RoundRobin(field(7)), []
    while not event.finished:
        resting += set(field(7)) - {player for each in event.pairings for player in each.players}
        last, event = event.pairings, play_round(event)
    assert sorted(resting) == field(7)
    assert len(event.drawn) == 21
    assert {1, 2} in [set(each.players) for each in last]
    assert {colours(event, player).count("W") for player in field(7)} == {3}


@settings(max_examples=15)
@given(SIZES, st.booleans())
def test_everyone_meets_everyone_with_even_colours(count, twice):
    event = fb.RoundRobin(field(count), twice)
    assert meetings(event) == {frozenset(pair): 1 + twice for pair in combinations(field(count), 2)}
    assert len(set(pairs(event.drawn))) == len(event.drawn)
    seats = [(each.round, player) for each in event.drawn for player in each.players]
    assert len(set(seats)) == len(seats)
    assert max(seats)[0] == (count - 1 + count % 2) * (1 + twice)
    for player in (1, count // 2, count):
        had = colours(event, player)
        assert abs(had.count("W") - had.count("B")) <= 1
        assert "WWW" not in had[: count - 1]


def test_a_league_is_played_in_any_order():
    event = fb.RoundRobin(field(5))
    for better, worse in combinations(field(5), 2):
        event = event.record(better, worse)
    assert event.winners == [1]
    with pytest.raises(fb.InputError, match="the event is finished"):
        event.record(1, 2)


def circle(scores):
    event = fb.RoundRobin(["Ann", "Bob", "Cy"])
    for pair, score in zip([("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Ann")], scores, strict=True):
        event = event.record(*pair, score=score)
    return event


def test_three_who_each_beat_another_are_parted_by_their_scores_or_share():
    assert places(circle([(7, 6), (7, 0), (7, 4)])) == {"Bob": 1, "Ann": 2, "Cy": 3}
    assert circle([None] * 3).winners == ["Ann", "Bob", "Cy"]


def test_head_to_head_comes_before_the_score():
    event = fb.RoundRobin(field(4))
    for a, b, score in [(2, 1, (7, 6)), (1, 3, (7, 0)), (1, 4, (7, 0)), (2, 3, (7, 6))]:
        event = event.record(a, b, score=score)
    assert places(event.record(2, 4, result=0).record(3, 4)) == {2: 1, 1: 2, 3: 3, 4: 4}


def test_boxes_promote_and_relegate():
    done = play_out(fb.RoundRobin(field(11), boxes=3, promoted=1))
    assert done.standings["box"].to_list() == [1] * 4 + [2] * 4 + [3] * 3
    assert done.standings["place"].to_list() == [1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3]
    assert done.next_order() == [1, 2, 3, 5, 4, 6, 7, 9, 8, 10, 11]
    assert done.winners == [1]


@pytest.mark.parametrize("twice", [False, True])
def test_a_latecomer_fills_the_rests(twice):
    event = play_round(fb.RoundRobin(field(5), twice)).enter(6)
    assert set(meetings(event).values()) == {1 + twice}
    assert len(set(pairs(event.drawn))) == 15 * (1 + twice)
    assert max(each.round for each in event.drawn) == 5 * (1 + twice)


def test_those_who_were_still_to_meet_a_leaver_get_a_walkover():
    done = play_out(fb.RoundRobin(field(4)).record(1, 2).withdraw(1))
    assert done.standings.select("player", "played", "points").rows() == [
        (2, 3, 2),
        (3, 2, 2),
        (4, 2, 1),
        (1, 1, 1),
    ]
