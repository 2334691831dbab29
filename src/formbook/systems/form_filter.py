"""Form's arithmetic: one Kalman step a match, on each player's class, form and context.

A `pull` is the slope of a match's log-likelihood in a side's rating, and `information` is its
curvature. Both are first found as if the ratings were known, so that they can be added up.
"""

from dataclasses import dataclass
from math import exp, pi, sqrt

from formbook.systems.curves import ELO_SLOPE, logistic
from formbook.systems.form_cells import (
    ADVANTAGE,
    CONTEXT,
    DUE,
    FAMILIAR,
    FORM,
    GROUND,
    HOME,
    LEAD,
    LEVEL,
    MATCHES,
    NOISE,
    OCCASION,
    OFFSET,
    OFFSET_VARIANCE,
    POOL,
    RATING,
    SCORED,
    TOTAL,
    VARIANCE,
)
from formbook.systems.form_parameters import FormParameters
from formbook.systems.lineup import Lineup, State, heads, result_of

YEAR = 365.0
# A lay-off of this many days brings half the rust.
_RUST_DAYS = 50.0
# About this many of a player's first matches bear on the level of newcomers.
_NEWCOMER_MATCHES = 10.0
# What is known of the first side's advantage: its deviation at first, and its drift in a match.
_ADVANTAGE_DEVIATION, _ADVANTAGE_DRIFT = 70.0, 3.0
_INFORMATION_IN_A_MATCH = 0.3 * ELO_SLOPE * ELO_SLOPE
# A lead varies more in a high-scoring match: by the square root, were scores Poisson.
_TOTAL_POWER = 0.4
_MARGINS_REMEMBERED = 1000.0
# In deviations. A mistyped score must not wreck two ratings.
_LARGEST_SURPRISE = 4.0


@dataclass(frozen=True, kw_only=True)
class FormFilter(FormParameters):
    # Before a match

    def age(self, state: State, since: float, today: float) -> State:
        days = today - since
        if days <= 0:
            return state
        rating, variance, experience, form, covariance, form_variance, matches = state[:DUE]
        kept = 0.5 ** (days / self.form_days)
        lost, fresh = 1.0 - kept, self.form * self.form * (1.0 - kept * kept)
        rust = self.rust * days * days / (days * days + _RUST_DAYS * _RUST_DAYS)
        years = days / YEAR * (1.0 + self.early_drift * self.greenness(matches))
        variance += lost * (lost * form_variance - 2.0 * covariance) + fresh
        aged = (
            rating - lost * form - rust,
            max(variance, 0.0) + self.drift * self.drift * years,
            experience,
            kept * form - rust,
            kept * (covariance - lost * form_variance) + fresh,
            kept * kept * form_variance + fresh,
            matches,
        )
        return aged + state[DUE:]

    def arrive(self, state: State, occasion: State, context: State, pool: State) -> State:
        rating = state[RATING]
        if state[MATCHES] == 0 and rating == self.start:
            rating += pool[LEVEL]
        # numba joins tuples with +, and does not unpack them.
        return (rating,) + state[VARIANCE:OCCASION] + occasion + context + pool  # noqa: RUF005

    def context_of(self, state: State) -> State:
        return state[CONTEXT:POOL]

    def pool_of(self, state: State) -> State:
        return state[POOL:]

    def greenness(self, matches: float) -> float:
        """The share of a newcomer's learning that is still to come."""
        return self.learning_matches / (self.learning_matches + matches)

    def bonus(self, state: State) -> float:
        """What the occasion adds to a player's rating."""
        ground, matches = state[GROUND], state[MATCHES]
        bonus = state[OFFSET] + ground * state[HOME] - self.debut * (matches == 0)
        if ground > 0:
            bonus += state[POOL + ADVANTAGE]
        if state[FAMILIAR] >= 0:
            bonus -= self.familiarity * (self.greenness(state[FAMILIAR]) - self.greenness(matches))
        return bonus

    def basis(self, state: State) -> tuple[float, float]:
        rating = state[RATING] + state[DUE] + self.bonus(state)
        return rating, state[VARIANCE] + state[OFFSET_VARIANCE]

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        slope = ELO_SLOPE if length == 1 else ELO_SLOPE * pow(length, self.length_power)
        return slope / sqrt(1.0 + pi / 4 * slope * slope * variance / sides)

    # What a match says

    def weigh_result(
        self, gap: float, variance: float, result: float, length: float
    ) -> tuple[float, float]:
        slope = self.log_odds_per_point(variance, 2, length)
        expected = logistic(slope * gap)
        information = slope * slope * expected * (1.0 - expected)
        as_if_known = 1.0 / (1.0 - variance * information)
        return slope * (result - expected) * as_if_known, information * as_if_known

    def margins(
        self, first: State, gap: float, variance: float, length: float
    ) -> tuple[float, float, float]:
        """The first side's margin in deviations, the margin for a point of gap, and the new noise.

        Margins are measured against their own noise, so the unit of the scores hardly matters.
        """
        margin = first[LEAD] / pow(first[TOTAL] + 1.0, _TOTAL_POWER)
        slope = self.margin_slope * self.log_odds_per_point(0.0, 2, length)
        noise, scored = first[POOL + NOISE], first[POOL + SCORED]
        miss = margin - slope * gap * sqrt(noise)
        squared = miss * miss / (1.0 + slope * slope * variance)
        if noise > 0:
            squared = min(squared, _LARGEST_SURPRISE * _LARGEST_SURPRISE * noise)
        noise += (squared - noise) / min(scored + 1.0, _MARGINS_REMEMBERED)
        return margin / sqrt(noise) if noise > 0 else 0.0, slope, noise

    def weigh_contest(
        self, first: State, gap: float, variance: float, result: float, length: float
    ) -> tuple[float, float, float]:
        """For two sides, allowing for doubt: the first's pull, the information, and the noise."""
        pull, information = self.weigh_result(gap, variance, result, length)
        noise = first[POOL + NOISE]
        if first[TOTAL] >= 0 and self.margin_weight > 0:
            margin, slope, noise = self.margins(first, gap, variance, length)
            surprise = max(-_LARGEST_SURPRISE, min(margin - slope * gap, _LARGEST_SURPRISE))
            pull = self.result_weight * pull + self.margin_weight * slope * surprise
            information = self.result_weight * information + self.margin_weight * slope * slope
        doubt = 1.0 + variance * information
        return pull / doubt, information / doubt, noise

    def weigh_field(self, lineup: Lineup, sides: int, side: int, length: float) -> None:
        """One performance decides all of a side's pairings, so together they count for less."""
        weight = 1.0 / (1.0 + (sides - 2) * self.field_luck)
        pull = information = blur = 0.0
        for rival in range(sides):
            if rival != side:
                one_pull, one_information = self.weigh_result(
                    lineup.ratings[side] - lineup.ratings[rival],
                    lineup.variances[side] + lineup.variances[rival],
                    result_of(lineup.places[side], lineup.places[rival]),
                    length,
                )
                pull += weight * one_pull
                information += weight * one_information
                blur += lineup.variances[rival] / ((sides - 1) * (sides - 1))
        doubt = 1.0 + (lineup.variances[side] + blur) * information
        lineup.pulls[side], lineup.shrinks[side] = pull / doubt, information / doubt

    # After a match

    def absorb(
        self,
        state: State,
        pull: float,
        information: float,
        gap: float,
        length: float,
        pool: State,
    ) -> State:
        """A player's new state. `gap` is how far their class is above their rivals' mean."""
        rating, variance, experience, form, covariance, form_variance, matches = state[:DUE]
        practice = self.learning * (self.greenness(matches) - self.greenness(matches + 1.0))
        offset, offset_variance, familiar = self.context_of(state)
        kept = max(1.0 - variance * information, 0.0)
        own = (
            rating + state[DUE] + variance * pull,
            variance * kept + self.match_drift * self.match_drift,
            experience + length,
            form + covariance * pull,
            covariance * kept,
            max(form_variance - covariance * covariance * information, 0.0),
            matches + 1.0,
            practice - self.company * gap / (matches + 2.0),
            state[HOME] + self.home * self.home * state[GROUND] * pull,
        )
        context = (
            offset + offset_variance * pull,
            offset_variance * max(1.0 - offset_variance * information, 0.0),
            familiar + (familiar >= 0),
        )
        return own + state[OCCASION:CONTEXT] + context + pool

    def learn_pool(self, first: State, pull: float, newcomers_pull: float, noise: float) -> State:
        """From the first side's pull, and that on all players, each weighted by their `newness`."""
        seen, level, advantage, hosted, _, scored = self.pool_of(first)
        level += self.level_drift * self.level_drift * newcomers_pull
        if first[GROUND] > 0:
            precision = 1.0 / _ADVANTAGE_DEVIATION**2 + hosted * _INFORMATION_IN_A_MATCH
            advantage += (1.0 / precision + _ADVANTAGE_DRIFT**2) * pull
            hosted += 1.0
        return seen + 1.0, level, advantage, hosted, noise, scored + (first[TOTAL] >= 0)

    def play_duel(
        self, a: State, b: State, result: float, length: float, edge: float
    ) -> tuple[State, State]:
        (rating_a, variance_a), (rating_b, variance_b) = self.basis(a), self.basis(b)
        pull, information, noise = self.weigh_contest(
            a, rating_a + edge - rating_b, variance_a + variance_b, result, length
        )
        pool = self.learn_pool(a, pull, pull * (newness(a) - newness(b)), noise)
        gap = class_of(a) - class_of(b)
        return (
            self.absorb(a, pull, information, gap, length, pool),
            self.absorb(b, -pull, information, -gap, length, pool),
        )

    def play(self, lineup: Lineup, sides: int, length: float, edge: float) -> None:
        self.gather(lineup, sides, edge)
        states, pulls, shrinks, classes = lineup.states, lineup.pulls, lineup.shrinks, lineup.work
        noise = states[0][POOL + NOISE]
        if sides == 2:
            pulls[0], shrinks[0], noise = self.weigh_contest(
                states[0],
                lineup.ratings[0] - lineup.ratings[1],
                lineup.variances[0] + lineup.variances[1],
                result_of(lineup.places[0], lineup.places[1]),
                length,
            )
            pulls[1], shrinks[1] = -pulls[0], shrinks[0]
        newcomers_pull = all_classes = 0.0
        for side in range(sides):
            if sides > 2:
                self.weigh_field(lineup, sides, side, length)
            share, classes[side] = 1.0 / heads(lineup, side), 0.0
            for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
                newcomers_pull += share * pulls[side] * newness(states[seat])
                classes[side] += share * class_of(states[seat])
            all_classes += classes[side]
        pool = self.learn_pool(states[0], pulls[0], newcomers_pull, noise)
        for side in range(sides):
            share, rivals = 1.0 / heads(lineup, side), (all_classes - classes[side]) / (sides - 1)
            pull, information = share * pulls[side], share * share * shrinks[side]
            for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
                gap = class_of(states[seat]) - rivals
                states[seat] = self.absorb(states[seat], pull, information, gap, length, pool)


def newness(state: State) -> float:
    return exp(-state[MATCHES] / _NEWCOMER_MATCHES)


def class_of(state: State) -> float:
    return state[RATING] + state[DUE] - state[FORM]
