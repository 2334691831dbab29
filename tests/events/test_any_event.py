"""What every format promises, whatever a director does."""

import cProfile
import json
import pstats
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings

import formbook as fb
from tests.events.playing import RANDOMS, SIZES, by_chance, field, play_out

FORMATS = {
    "knockout": fb.Knockout,
    "consolation": partial(fb.Knockout, consolation=True, lot=5),
    "double": fb.DoubleKnockout,
    "swiss": partial(fb.Swiss, rounds=4),
    "boxes": lambda players: fb.RoundRobin(players, boxes=len(players) // 5 or 1),
    "twice": lambda players: fb.RoundRobin(players, twice=True, boxes=len(players) // 3 or 1),
    "open": partial(fb.OpenPlay, rounds=3),
    "doubles": partial(fb.OpenPlay, doubles=True, rounds=3, boards=5),
}
each_format = pytest.mark.parametrize("make", FORMATS.values(), ids=FORMATS)


def changed(event, chance, corrected):
    players = [each.player for each in event.entrants]
    played = [each for each in event.drawn if each.is_played]
    one, other = chance.sample(players, 2)
    step = chance.choice(["record"] * 9 + ["walkover", "correct", "correct", "swap", "people"])
    if step == "correct" and played:
        corrected.add(number := chance.choice(played).number)
        return event.correct(number, chance.choice([0, 1, 0.5, None]))
    if step == "swap":
        return event.swap(one, other)
    if step == "people" or not event.pairings:
        change = chance.choice([event.withdraw, event.reinstate, event.remove, event.enter])
        return change(max(players) + 1 if change == event.enter else one)
    pairing = chance.choice(event.pairings)
    if step == "walkover":
        return event.walkover(pairing.b, pairing.a)
    return event.record(pairing.a, pairing.b, result=chance.choice([0, 1, 0.5]))


@each_format
@settings(max_examples=12)
@given(count=SIZES, chance=RANDOMS)
def test_any_changes_keep_what_was_played_and_leave_an_event_that_ends(make, count, chance):
    event = make(field(count))
    for _ in range(40):
        before, corrected = event, set()
        drawn = before.drawn
        with suppress(fb.InputError):
            event = changed(event, chance, corrected)
        assert before.drawn == drawn
        assert {each for each in drawn if each.is_played and each.number not in corrected} <= set(
            event.drawn
        )
        seated = [player for each in event.pairings for player in each.players]
        present = {each.player for each in event.entrants if not each.withdrawn}
        assert len(set(seated)) == len(seated)
        assert set(seated) <= present
        assert len({each.board for each in event.pairings}) == len(event.pairings)
        stored = json.loads(json.dumps(event.options)), event.entrants, event.drawn
        assert type(event).resume(*stored).redrawn().drawn == event.drawn
    if event.pairings:
        event = play_out(event, by_chance(chance))
        assert sorted(event.standings["player"]) == sorted(each.player for each in event.entrants)
        assert not event.unplayed


@each_format
@settings(max_examples=6)
@given(count=SIZES, chance=RANDOMS)
def test_a_result_leads_where_it_would_in_a_resumed_event_whatever_else_was_tried(
    make, count, chance
):
    event = make(field(count))
    for _ in range(40):
        with suppress(fb.InputError):
            event = changed(event, chance, set())
        if event.pairings:
            pairing = chance.choice(event.pairings)
            resumed = type(event).resume(event.options, event.entrants, event.drawn)
            event.record(pairing.b, pairing.a)
            event = event.record(pairing.a, pairing.b)
            assert event.drawn == resumed.record(pairing.a, pairing.b).drawn


@pytest.mark.parametrize("name", ["knockout", "consolation", "double", "swiss", "boxes"])
def test_a_result_takes_no_more_calls_in_a_larger_event(name):
    def calls(count):
        event = FORMATS[name](field(count))
        last = event.pairings[-1]
        with cProfile.Profile() as profile:
            event.record(last.a, last.b)
        return pstats.Stats(profile).total_calls

    assert calls(1024) < 2 * calls(16)


@each_format
def test_renaming_changes_nothing_else(make):
    names = {seed: f"Player {seed}" for seed in field(9)}
    assert make(field(9)).renamed(names).drawn == make(list(names.values())).drawn


@each_format
def test_an_event_closed_before_any_result_has_no_winner(make):
    assert make(field(5)).close().winners == []


def test_the_unrated_are_seeded_last():
    event = fb.Swiss({"Ann": None, "Bob": -2.5, "Cy": 1})
    assert [each.player for each in event.entrants] == ["Cy", "Bob", "Ann"]


def test_a_corrected_score_decides_as_a_recorded_one_does():
    corrected = fb.Swiss(field(2)).record(1, 2).correct(1, None, score=(3, 7))
    assert (corrected.winners, corrected.drawn[0].score) == ([2], (3, 7))


def test_numpy_values_are_saved_whole(tmp_path):
    event = fb.RoundRobin(np.arange(2), length=np.array([5, 7])).enter(np.int8(2))
    event = event.swap(np.int8(0), 2).record(0, 1, score=np.float32([2.5, 1.5]))
    fb.save_event(event, tmp_path / "event.json")
    results = fb.load_event(tmp_path / "event.json").results
    assert sorted(results.select("score_a", "score_b").row(0)) == [1.5, 2.5]


@pytest.mark.parametrize(
    ("event", "note"),
    [
        (fb.Knockout(field(3), consolation=True), "A consolation needs four players"),
        (fb.OpenPlay(field(3), doubles=True), "until there are 4 players"),
        (fb.OpenPlay(field(5), rounds=3), "can't all have 3 matches, so 1 will have one fewer"),
    ],
)
def test_a_set_up_that_cannot_keep_its_promise_says_so(event, note):
    assert note in event.notes[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fb.Swiss(["Ann"]), "2 to 1,024 players, not 1"),
        (lambda: fb.Knockout(range(1025)), "2 to 1,024 players, not 1,025"),
        (lambda: fb.RoundRobin(range(201)), "at most 200 players in a box"),
        (lambda: fb.Swiss("Ann"), "must be a list"),
        (lambda: fb.Swiss(["Ann", "Bob", "Ann"]), "Ann is entered more than once"),
        (lambda: fb.Swiss(["Ann", None]), "must be a name"),
        (lambda: fb.Swiss(field(4), rounds=0), "rounds must be"),
        (lambda: fb.Swiss(field(4), length=[5, 0]), "length must be"),
        (lambda: fb.Swiss(["Ann", "Bob"]).record("Anne", "Bob"), 'Did you mean "Ann"'),
        (lambda: fb.Swiss(field(4)).record(1, 2), "of 1 against 2 .*: board 1 has 1 against 3"),
        (lambda: fb.Swiss(field(4)).record(1, 3).record(3, 1), "pairing 1 has one already"),
        (lambda: fb.Swiss({"Ann", "Bob"}), "A set has no seeding order"),
        (lambda: fb.Swiss([1, "1"]), "1 is entered more than once"),
        (lambda: fb.Swiss([1, 2]).enter("1"), "1 is already entered"),
        (lambda: fb.Swiss({"Ann": 1500, "Bob": "x"}), "Bob's rating must be"),
        (lambda: fb.Knockout(field(4), lower_length=0), "lower_length must be"),
        (lambda: fb.RoundRobin(field(3), boxes=2), "2 boxes need at least 4 players, not 3"),
        (lambda: fb.RoundRobin(field(7), boxes=2, promoted=2), "4 players. The smallest has 3"),
        (lambda: fb.Swiss(field(4)).record(1, 3, result=2), "result must be"),
        (lambda: fb.Swiss(field(4)).record(1, 3, score="7-3"), "score must be"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(fb.InputError, match=message):
        call()
