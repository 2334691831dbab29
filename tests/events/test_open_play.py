import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from tests.events.playing import RANDOMS, SIZES, field, matches, meetings, pairs, play_out


def play_some(event, count, chance=None):
    """Matches end in the order in which they began, or else at random."""
    for _ in range(count):
        ready = sorted(event.pairings, key=lambda each: each.number)
        pairing = chance.choice(ready) if chance else ready[0]
        event = event.record(pairing.a, pairing.b)
    return event


def test_close_ratings_meet_first():
    event = fb.OpenPlay({"Ann": 1700, "Bob": 1400, "Cy": 1690, "Di": 1420})
    assert pairs(event.pairings) == [("Ann", "Cy"), ("Di", "Bob")]


def test_two_who_finish_first_wait_for_new_opponents():
    event = fb.OpenPlay(field(4)).record(1, 2)
    assert event.waiting == [1, 2]
    assert {frozenset(pair) for pair in pairs(event.record(3, 4).pairings)} == {
        frozenset({1, 3}),
        frozenset({2, 4}),
    }


@settings(max_examples=20)
@given(SIZES.filter(lambda count: count > 7), RANDOMS)
def test_nobody_meets_twice_while_there_are_others_to_meet(count, chance):
    assert set(meetings(play_some(fb.OpenPlay(field(count)), count, chance)).values()) == {1}


@settings(max_examples=30)
@given(st.integers(4, 24), st.integers(1, 4), st.booleans())
def test_turns_at_waiting_are_fair(count, boards, doubles):
    event = play_some(fb.OpenPlay(field(count), doubles, boards=boards), 2 * count)
    played = Counter(player for each in matches(event) for player in each.players)
    assert max(played.values()) - min(played[player] for player in field(count)) <= 2
    assert max(each.board for each in event.drawn) <= boards


def test_a_latecomer_plays_soon_and_holds_nobody_up():
    event = play_some(fb.OpenPlay(field(6)), 30).enter(7)
    event = play_some(event, 3)
    assert any(7 in each.players for each in event.drawn)
    assert len(event.pairings) >= 2


def test_doubles_are_balanced_and_partners_rotate():
    event = fb.OpenPlay({"Ann": 1800, "Bob": 1600, "Cy": 1500, "Di": 1300}, doubles=True)
    assert pairs(event.pairings) == [(("Ann", "Di"), ("Bob", "Cy"))]
    assert event.record(["Cy", "Bob"], ["Di", "Ann"]).drawn[0].result == 0
    for count, played in [(4, 3), (8, 6), (13, 9)]:
        done = play_some(fb.OpenPlay(field(count), doubles=True), played).drawn[:played]
        assert len({frozenset(side) for each in done for side in (each.a, each.b)}) == 2 * played


@pytest.mark.parametrize(("count", "boards"), [(6, 1), (10, 2), (14, 3)])
def test_two_who_wait_together_do_not_share_every_match(count, boards):
    event = play_some(fb.OpenPlay(field(count), doubles=True, boards=boards), 2 * count)
    played = Counter(player for each in matches(event) for player in each.players)
    shared = Counter(
        pair for each in matches(event) for pair in combinations(sorted(each.players), 2)
    )
    assert max(shared.values()) < min(played.values())


def test_it_ends_after_its_rounds_or_when_closed():
    assert set(play_out(fb.OpenPlay(field(8), rounds=3)).standings["played"]) == {3}
    event = fb.OpenPlay({1: 1600, 2: 1590, 3: 1400}).record(2, 1)
    assert not event.finished
    assert event.close().winners == [2]
    assert event.close().reopen().pairings == event.pairings


@pytest.mark.parametrize(
    ("count", "doubles", "rounds"), [(6, False, 3), (7, False, 4), (8, False, 5), (12, True, 5)]
)
def test_everyone_gets_their_rounds_in_whatever_order_matches_end(count, doubles, rounds):
    for seed in range(8):
        event, chance = fb.OpenPlay(field(count), doubles, rounds=rounds), random.Random(seed)
        while not event.finished:
            event = play_some(event, 1, chance)
        assert set(event.standings["played"]) == {rounds}
        assert doubles or set(meetings(event).values()) == {1}


def test_a_long_queue_is_served_in_turn_and_without_rematches():
    players = [f"P{number}" for number in range(120)]
    event, seen = fb.OpenPlay(players, boards=2, rounds=2), []
    while not event.finished:
        pairing = min(event.pairings, key=lambda each: each.number)
        seen.append(frozenset(pairing.players))
        event = event.record(pairing.a, pairing.b)
    assert len(set(seen)) == len(seen) == 120
    assert set().union(*seen[:60]) == set(players)
