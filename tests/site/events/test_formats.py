"""Each format keeps its promises when it is stored and loaded again between results."""

from collections import Counter
from itertools import combinations

import pytest

from tests.site.events.night import ADMIN, NAMES, Night, counted, send

pytestmark = pytest.mark.usefixtures("north")


def byes(night):
    draw = night.draw
    return sorted(draw.name(each.a) for each in draw.play.drawn if each.kind == "bye")


def test_whoever_loses_their_first_match_plays_again_in_the_consolation():
    cup = Night("knockout", 6, consolation=True)
    cup.win("Di", "Ed"), cup.win("Cy", "Flo")
    # Ann has had a bye.
    cup.win("Di", "Ann")
    cup.play_out()
    matches = Counter(name for pair in cup.played for name in pair)
    assert min(matches[name] for name in NAMES[:6]) >= 2


def test_nobody_leaves_a_double_knockout_before_two_losses():
    cup = Night("double-knockout", 5)
    cup.win("Di", "Ed"), cup.win("Di", "Ann")
    cup.play_out()
    losses = Counter(loser for _, loser in cup.played)
    assert (cup.winners, losses) == (["Ann"], dict.fromkeys(NAMES[1:5], 2) | {"Ann": 1})


def test_a_round_robin_of_seven_has_21_matches_in_seven_rounds_with_even_colours():
    league = Night("round-robin", 7)
    league.play_out()
    drawn = league.draw.play.drawn
    assert league.played == list(combinations(NAMES[:7], 2))
    assert Counter(each.round for each in drawn) == dict.fromkeys(range(1, 8), 3)
    assert set(Counter(each.a for each in drawn).values()) == {3}


def test_in_a_swiss_of_five_over_five_rounds_all_meet_once_and_have_one_bye():
    swiss = Night("swiss", 5, rounds=5)
    swiss.play_out()
    assert swiss.played == list(combinations(NAMES[:5], 2))
    assert (byes(swiss), counted()) == (NAMES[:5], 10)


def test_a_long_swiss_spreads_its_rematches_evenly():
    swiss = Night("swiss", 4, rounds=6)
    swiss.play_out()
    assert Counter(swiss.played) == dict.fromkeys(combinations(NAMES[:4], 2), 2)


def test_a_withdrawal_from_a_swiss_has_the_opponent_paired_afresh():
    swiss = Night("swiss", 5, rounds=3)
    (resting,), (leaving, opponent) = byes(swiss), swiss.ready[0]
    swiss.withdraw(leaving)
    assert tuple(sorted((opponent, resting))) in swiss.ready


def test_three_who_are_level_share_a_place_unless_their_scores_part_them():
    circle = [("Ann", "Bob", (5, 4)), ("Bob", "Cy", (7, 0)), ("Cy", "Ann", (5, 2))]
    level = Night("round-robin", 3)
    for winner, loser, _ in circle:
        level.win(winner, loser)
    assert [place for place, _, _ in level.table] == [1, 1, 1]
    parted = Night("round-robin", 3)
    for winner, loser, score in circle:
        send(ADMIN, winner, loser, answer="another", score=(score,))
    assert [(place, name) for place, name, _ in parted.table] == [(1, "Bob"), (2, "Ann"), (3, "Cy")]


def test_a_draw_by_lot_is_kept_whatever_happens_to_the_ratings():
    cup = Night("knockout", 8, by_lot=True)
    first, *others = cup.ready
    cup.win(*first)
    assert (cup.ready, type(cup.event.options["lot"])) == (others, int)
