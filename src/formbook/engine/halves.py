"""A long run of Elo or FIBS duels, as two halves that two cores can play at once.

In those systems no variance touches a rating, and a variance needs only each match's expected
score. So one half moves the ratings, and the other follows it on its own copy of the states.
"""

from typing import Literal

from formbook.engine.hints import fetch_early
from formbook.engine.loop import SEATS_AHEAD, Batch
from formbook.systems.fixed_step import FixedStep
from formbook.systems.lineup import State, result_of


def play_half(
    system: FixedStep,
    states: list[State],
    batch: Batch,
    expected: list[float],
    moves_ratings: Literal[True] | None,
) -> None:
    """Moves the ratings and writes `expected`, or else reads that and moves the variances.

    Each half is given the whole formula, and the compiler drops the part that isn't stored.
    """
    for match in range(batch.count):
        ahead = min(2 * match + SEATS_AHEAD, 2 * batch.count - 2)
        fetch_early(states, batch.players[ahead])
        fetch_early(states, batch.players[ahead + 1])
        first, second = batch.players[2 * match], batch.players[2 * match + 1]
        length = float(batch.lengths[match])
        if moves_ratings is not None:
            edge = system.advantage * batch.advantaged[match]
            expected[match] = system.forecast_duel(states[first], states[second], length, edge)
        # These are read late, so that no register need be saved while the exponential is taken.
        a, b = states[first], states[second]
        surprise = result_of(batch.places[2 * match], batch.places[2 * match + 1]) - expected[match]
        information = system.information_in(expected[match], a[1] + b[1], length)
        new_a, new_b = system.settle_duel(a, b, surprise, information, length)
        if moves_ratings is not None:
            states[first], states[second] = (new_a[0], a[1], new_a[2]), (new_b[0], b[1], new_b[2])
        else:
            states[first], states[second] = (a[0], new_a[1], new_a[2]), (b[0], new_b[1], new_b[2])
