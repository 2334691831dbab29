import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from tests.events.playing import (
    RANDOMS,
    SIZES,
    by_chance,
    colours,
    field,
    meetings,
    pairs,
    play_out,
    play_round,
)


def byes(event):
    return Counter(each.a for each in event.drawn if each.kind == "bye")


def test_the_top_half_meets_the_bottom_half_and_then_like_scores_meet():
    event = fb.Swiss(field(9), rounds=3)
    assert pairs(event.pairings) == [(1, 5), (6, 2), (3, 7), (8, 4)]
    assert byes(event) == {9: 1}
    second = pairs(play_round(fb.Swiss(field(8), rounds=3)).pairings)
    assert all((a <= 4) == (b <= 4) for a, b in second)


@pytest.mark.parametrize("count", range(2, 17))
def test_as_many_rounds_as_a_round_robin_make_one(count):
    for seed in range(3):
        event = fb.Swiss(field(count), rounds=count - 1 + count % 2)
        assert not event.notes
        done = play_out(event, by_chance(random.Random(seed), draws=True))
        assert meetings(done) == dict.fromkeys(map(frozenset, combinations(field(count), 2)), 1)
        assert byes(done) == dict.fromkeys(field(count) * (count % 2), 1)


@pytest.mark.parametrize(("count", "rounds"), [(2, 5), (4, 7), (5, 8), (6, 13)])
def test_rematches_are_announced_and_spread_evenly(count, rounds):
    event = fb.Swiss(field(count), rounds=rounds)
    assert "will have rematches" in event.notes[0]
    met = meetings(play_out(event, by_chance(random.Random(count))))
    times = [met[frozenset(pair)] for pair in combinations(field(count), 2)]
    assert max(times) - min(times) <= 1


@settings(max_examples=30)
@given(SIZES, st.integers(1, 9), RANDOMS)
def test_no_rematch_no_second_bye_and_balanced_colours(count, rounds, chance):
    rounds = min(rounds, count // 2)
    done = play_out(fb.Swiss(field(count), rounds=rounds), by_chance(chance, draws=True))
    assert set(meetings(done).values()) == {1}
    assert set(byes(done).values()) <= {1}
    assert done.standings["points"].sum() == rounds * ((count + 1) // 2)
    for player in field(count):
        had = colours(done, player)
        assert abs(had.count("W") - had.count("B")) <= 2
        assert "WWW" not in had
        assert "BBB" not in had


def test_a_large_field_keeps_its_score_groups_together():
    event, result = fb.Swiss(field(128), rounds=5), by_chance(random.Random(1))
    while not event.finished:
        points = {row.player: row.points for row in event.table}
        assert all(points[a] == points[b] for a, b in pairs(event.pairings))
        event = play_round(event, result)


def test_buchholz_adds_up_the_opponents_points():
    event = fb.Swiss(field(4), rounds=2).record(1, 3).record(2, 4)
    done = event.record(1, 2).record(3, 4, result=0.5)
    assert done.standings.select("player", "points", "buchholz").rows() == [
        (1, 2, 1.5),
        (2, 1, 2.5),
        (3, 0.5, 2.5),
        (4, 0.5, 1.5),
    ]


def test_a_latecomer_plays_in_the_next_round_with_no_points():
    event = fb.Swiss(field(6), rounds=3)
    late = event.enter(7)
    assert late.pairings == event.pairings
    second = play_round(late)
    assert any(7 in each.players for each in second.pairings)
    assert {row.player: row.points for row in second.table}[7] == 0


def test_a_leaver_s_opponent_is_paired_afresh():
    event = fb.Swiss(field(5), rounds=3).withdraw(3)
    assert pairs(event.pairings) == [(1, 5), (4, 2)]
    assert not byes(event)
    assert all(3 not in each.players for each in play_out(event).drawn)


def test_a_correction_redraws_the_next_round_only_until_it_is_begun():
    event = play_round(fb.Swiss(field(8), rounds=3))
    corrected = event.correct(1, 0)
    winners = {5, 2, 3, 4}
    assert all((a in winners) == (b in winners) for a, b in pairs(corrected.pairings))
    assert pairs(event.correct(1, None).pairings) == [(1, 5)]
    begun = event.record(*pairs(event.pairings)[0])
    assert begun.correct(1, 0).pairings == begun.pairings


def test_a_swap_keeps_the_boards_and_outlives_a_redraw():
    event = fb.Swiss(field(5), rounds=3).swap(3, 5).redrawn()
    assert [(each.board, each.a, each.b) for each in event.pairings] == [(1, 1, 5), (2, 4, 2)]
    assert byes(event) == {3: 1}


def test_removing_a_player_who_had_only_a_bye_leaves_nothing_to_redraw():
    event = fb.Swiss(field(5)).enter(6).record(4, 2, 0).record(1, 3, 0).enter(7).remove(5)
    assert event.redrawn().drawn == event.drawn


def test_taking_a_result_back_undoes_every_round_that_nobody_has_played_in():
    event = fb.Swiss(field(3), rounds=4).record(1, 2).withdraw(3).correct(1, None)
    assert event.round == 1
