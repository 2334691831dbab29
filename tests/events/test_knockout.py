from collections import Counter

import pytest
from hypothesis import given, settings

import formbook as fb
from tests.events.playing import (
    RANDOMS,
    SIZES,
    by_chance,
    field,
    matches,
    pairs,
    places,
    play_out,
    play_round,
)


def test_a_knockout_of_13():
    event = fb.Knockout(field(13))
    assert sorted(each.a for each in event.drawn if each.kind == "bye") == [1, 2, 3]
    assert sorted(pairs(event.pairings)) == [(4, 13), (5, 12), (6, 11), (7, 10), (8, 9)]
    done = play_out(event)
    assert len(matches(done)) == 12
    assert pairs(matches(done))[-1] == (1, 2)
    assert list(places(done).values()) == [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9, 9, 9]
    assert done.winners == [1]
    assert not event.finished


@settings(max_examples=25)
@given(SIZES, RANDOMS)
def test_everyone_but_the_champion_loses_once(count, chance):
    done = play_out(fb.Knockout(field(count)), by_chance(chance))
    losers = sorted(each.loser for each in matches(done))
    assert losers == sorted(set(field(count)) - set(done.winners))
    assert all({each.a, each.b} != {1, 2} for each in matches(done)[:-1])


@settings(max_examples=25)
@given(SIZES.filter(lambda count: count > 3), RANDOMS)
def test_whoever_loses_their_first_match_plays_someone_else_next(count, chance):
    done = play_out(fb.Knockout(field(count), consolation=True), by_chance(chance))
    for player in field(count):
        first, *later = (each for each in matches(done) if player in each.players)
        if first.loser == player:
            assert first.winner not in later[0].players
    final = [each for each in matches(done) if each.section == "main"][-1]
    top = [final.winner, final.loser, matches(done)[-1].winner]
    assert list(places(done).items())[:3] == list(zip(top, [1, 2, 3], strict=True))


@settings(max_examples=25)
@given(SIZES, RANDOMS)
def test_nobody_leaves_a_double_knockout_before_two_losses(count, chance):
    done = play_out(fb.DoubleKnockout(field(count)), by_chance(chance))
    losses, [champion] = Counter(each.loser for each in matches(done)), done.winners
    assert losses.pop(champion, 0) < 2
    assert losses == dict.fromkeys(set(field(count)) - {champion}, 2)
    assert places(done)[matches(done)[-1].loser] == 2


def test_the_final_is_played_again_only_if_the_upper_winner_loses_it():
    event = fb.DoubleKnockout(["Ann", "Bob"]).record("Ann", "Bob")
    assert event.record("Ann", "Bob").winners == ["Ann"]
    assert event.record("Bob", "Ann").record("Bob", "Ann").winners == ["Bob"]


def test_a_draw_leaves_the_pairing_open():
    event = fb.Knockout(field(4))
    assert event.record(1, 4, result=0.5).pairings == event.pairings


def test_a_draw_by_lot_can_be_repeated():
    event = fb.Knockout(field(32), lot=True)
    assert fb.Knockout(field(32), lot=event.options["lot"]).drawn == event.drawn
    assert event.drawn != fb.Knockout(field(32)).drawn


def test_each_round_has_its_length():
    done = play_out(fb.Knockout(field(16), consolation=True, length=[5, 7, 9], lower_length=3))
    lengths = {(each.section, each.round): each.length for each in done.drawn}
    assert [lengths["main", round] for round in (1, 2, 3, 4)] == [5, 7, 9, 9]
    assert lengths["consolation", 2] == 3


def test_a_latecomer_takes_a_bye_whose_next_match_has_not_begun():
    event = fb.Knockout(field(13)).record(6, 11)
    assert (3, 6) in pairs(event.pairings)
    late = event.enter(14)
    assert set(pairs(late.pairings)) - set(pairs(event.pairings)) == {(2, 14)}
    assert late.remove(14).drawn == event.drawn
    with pytest.raises(fb.InputError, match="no bye left for 14"):
        play_round(play_round(event)).enter(14)


def test_a_latecomer_to_a_full_draw_plays_the_last_seed():
    assert (8, 9) in pairs(fb.Knockout(field(8)).enter(9).pairings)


def test_a_withdrawal_gives_a_walkover_and_can_be_undone():
    event = fb.Knockout(field(4)).record(2, 3)
    assert pairs(event.withdraw(1).pairings) == [(4, 2)]
    assert pairs(event.withdraw(1).reinstate(1).pairings) == [(1, 4)]


def test_a_swap_can_move_a_bye():
    event = fb.Knockout(field(3))
    assert pairs(event.swap(1, 3).pairings) == [(2, 1)]
    assert event.swap(1, 3).swap(3, 1).drawn == event.drawn
    with pytest.raises(fb.InputError, match="not in two unplayed pairings"):
        event.record(2, 3).swap(1, 3)


def test_a_correction_redraws_what_has_not_been_played():
    event = play_round(fb.Knockout(field(4)))
    assert pairs(event.correct(1, 0).pairings) == [(4, 2)]
    assert pairs(event.correct(1, None).pairings) == [(1, 4)]


@pytest.mark.parametrize("result", [0, None])
def test_a_correction_after_the_next_match_is_a_clash(result):
    event = play_round(fb.Knockout(field(8), consolation=True)).record(1, 4)
    corrected = event.correct(1, result)
    [clash] = corrected.clashes
    assert (clash.went_on, pairs(clash.later)) == (1, [(1, 4)])
    assert corrected.pairings == event.pairings
    followed = corrected.correct(clash.later[0].number, None)
    assert not followed.clashes
    assert ((8, 4) if result == 0 else (1, 8)) in pairs(followed.pairings)


def test_removing_the_last_seed_keeps_what_has_been_played():
    event = fb.Knockout(list("ABCDE")).record("B", "C").remove("E")
    assert [(each.a, each.b) for each in event.pairings] == [("A", "D")]
    assert event.record("A", "D").record("B", "A").winners == ["B"]
