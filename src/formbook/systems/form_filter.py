"""A match in Form: the sides are weighed, the pool learns, and each player takes a Kalman step."""

from dataclasses import dataclass
from math import log2

from formbook.systems.form_cells import NUMBERS, PACE_SLOPE, SPREAD_SLOPE
from formbook.systems.form_evidence import FormEvidence
from formbook.systems.form_player import FormPlayer, class_of, newness
from formbook.systems.form_pool import FormPool, Lesson, lesson_of_duel
from formbook.systems.lineup import Lineup, State, fullest_weight

# The columns of a lineup's `work`: how far one unit of each of the pool's figures lifts each side.
_BY_LEVEL, _BY_SPREAD, _BY_PACE, _BY_NUMBERS = range(4)


@dataclass(frozen=True, kw_only=True)
class FormFilter(FormPlayer, FormEvidence, FormPool):
    def play_duel(
        self, a: State, b: State, result: float, length: float, edge: float
    ) -> tuple[State, State]:
        (rating_a, variance_a), (rating_b, variance_b) = self.basis(a), self.basis(b)
        pull, information, noise = self.weigh_contest(
            a, rating_a + edge - rating_b, variance_a + variance_b, result, length
        )
        by_spread, by_pace = a[SPREAD_SLOPE] - b[SPREAD_SLOPE], a[PACE_SLOPE] - b[PACE_SLOPE]
        lessons = (
            lesson_of_duel(pull, information, newness(a) - newness(b)),
            lesson_of_duel(pull, information, by_spread),
            lesson_of_duel(pull, information, by_pace),
            (0.0, 0.0),
        )
        pool, gap = self.learn_pool(a, pull, noise, lessons), class_of(a) - class_of(b)
        of_a = pull, information, -information * by_spread, -information * by_pace
        of_b = -pull, information, information * by_spread, information * by_pace
        return (
            self.absorb(a, of_a, gap, length, pool),
            self.absorb(b, of_b, -gap, length, pool),
        )

    def gather(self, lineup: Lineup, sides: int, edge: float) -> None:
        """A side is the mean of its players, by the share played, plus what its numbers bring."""
        worth, doublings = self.numbers + lineup.states[0][NUMBERS], 0.0
        for side in range(sides):
            ratings = variances = 0.0
            for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
                (rating, variance), weight = self.basis(lineup.states[seat]), lineup.weights[seat]
                ratings += weight * rating
                variances += weight * weight * variance
            players = _players(lineup, side)
            lineup.ratings[side] = ratings / players
            lineup.variances[side] = variances / (players * players)
            doublings += log2(players)
        for side in range(sides):
            lineup.ratings[side] += worth * (log2(_players(lineup, side)) - doublings / sides)
        lineup.ratings[0] += edge

    def play(self, lineup: Lineup, sides: int, length: float, edge: float) -> None:
        self.gather(lineup, sides, edge)
        states, places, lifts = lineup.states, lineup.places, lineup.work
        noise = self.weigh_sides(lineup, sides, length)
        best, worst, classes = places[0], places[0], 0.0
        for side in range(sides):
            best, worst = min(best, places[side]), max(worst, places[side])
            classes += _class_of_side(lineup, side)
            _fill_lifts(lineup, sides, side)
        lessons = (
            _lesson(lineup, sides, _BY_LEVEL),
            _lesson(lineup, sides, _BY_SPREAD),
            _lesson(lineup, sides, _BY_PACE),
            _lesson(lineup, sides, _BY_NUMBERS),
        )
        pool = self.learn_pool(states[0], lineup.pulls[0], noise, lessons)
        for side in range(sides):
            if self.protect_winners and places[side] == best < worst:
                lineup.pulls[side] = max(lineup.pulls[side], 0.0)
            pull, information = lineup.pulls[side], lineup.shrinks[side]
            by_spread, by_pace = lifts[_BY_SPREAD * sides + side], lifts[_BY_PACE * sides + side]
            rivals = (classes - _class_of_side(lineup, side)) / (sides - 1)
            whole_share = share_of(lineup, side)
            for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
                state, share = states[seat], whole_share * lineup.weights[seat]
                damping = -share * information
                evidence = share * pull, -share * damping, damping * by_spread, damping * by_pace
                gap = class_of(state) - rivals
                states[seat] = self.absorb(state, evidence, gap, length, pool)


def share_of(lineup: Lineup, side: int) -> float:
    """A player's part of their side's pull, for each unit of the match that they played.

    If nobody on the side played it all, the result says that much less.
    """
    return fullest_weight(lineup, side, side + 1) / _players(lineup, side)


def _players(lineup: Lineup, side: int) -> float:
    players = 0.0
    for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
        players += lineup.weights[seat]
    return players


def _class_of_side(lineup: Lineup, side: int) -> float:
    classes = 0.0
    for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
        classes += lineup.weights[seat] * class_of(lineup.states[seat])
    return classes / _players(lineup, side)


def _fill_lifts(lineup: Lineup, sides: int, side: int) -> None:
    by_level = by_spread = by_pace = 0.0
    for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
        state, weight = lineup.states[seat], lineup.weights[seat]
        by_level += weight * newness(state)
        by_spread += weight * state[SPREAD_SLOPE]
        by_pace += weight * state[PACE_SLOPE]
    lifts, players = lineup.work, _players(lineup, side)
    lifts[_BY_LEVEL * sides + side] = by_level / players
    lifts[_BY_SPREAD * sides + side] = by_spread / players
    lifts[_BY_PACE * sides + side] = by_pace / players
    lifts[_BY_NUMBERS * sides + side] = log2(players)


def _lesson(lineup: Lineup, sides: int, column: int) -> Lesson:
    """Only differences count, so the column is left holding each side's lift above its rivals'."""
    lifts, first, total = lineup.work, column * sides, 0.0
    for side in range(sides):
        total += lifts[first + side]
    pull = information = 0.0
    for side in range(sides):
        above_mean = lifts[first + side] - total / sides
        above_rivals = lifts[first + side] = above_mean * sides / (sides - 1)
        pull += lineup.pulls[side] * above_mean
        information += lineup.shrinks[side] * above_mean * above_rivals
    return pull, information
