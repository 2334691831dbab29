"""One player in Form: what time, the occasion and a match's pull do to their state.

The pool learns its spread and its pace as it goes, and earlier matches can't be replayed with
them. So each player carries the slope of their rating in each, and catches up at their next match.
This is Ljung's recursive prediction-error method.
"""

# numba joins tuples with +, and does not unpack them.

from dataclasses import dataclass
from math import exp, log, sqrt

from formbook.systems.form_cells import (
    ADVANTAGE,
    CONTEXT,
    DUE,
    FAMILIAR,
    FORM,
    GROUND,
    HOME,
    IDLE,
    LEVEL,
    MATCHES,
    OCCASION,
    OFFSET,
    OFFSET_VARIANCE,
    OWN_PACE,
    OWN_SPREAD,
    PACE,
    PACE_VARIANCE,
    POOL,
    RATING,
    SPREAD,
    UNPLACED,
    VARIANCE,
)
from formbook.systems.form_parameters import FormParameters
from formbook.systems.lineup import State

# What a match says of a player: the pull, the information, and the slopes of that pull in the
# logarithms of the spread and the pace.
Evidence = tuple[float, float, float, float]

YEAR = 365.0
# A lay-off of this many days brings half the rust.
_RUST_DAYS = 50.0
# About this many of a player's first matches bear on the level of newcomers.
_NEWCOMER_MATCHES = 10.0


@dataclass(frozen=True, kw_only=True)
class FormPlayer(FormParameters):
    def age(self, state: State, since: float, today: float) -> State:
        days = today - since
        if days <= 0:
            return state
        rating, variance, experience, form, covariance, form_variance, matches = state[:DUE]
        idle, pace = state[IDLE], state[OWN_PACE]
        kept = 0.5 ** (days / self.form_days)
        lost, fresh = 1.0 - kept, (pace * self.form) ** 2 * (1.0 - kept * kept)
        # Rust fades only once the player is back, so a lay-off is the same however it is cut up.
        faded = kept * (form + self.rust_after(idle)) - self.rust_after(idle + days)
        years = days / YEAR * (1.0 + self.early_drift * self.greenness(matches))
        growth = max(lost * (lost * form_variance - 2.0 * covariance) + fresh, -variance)
        growth += (pace * self.drift) ** 2 * years
        aged = (
            rating - form + faded,
            variance + growth,
            experience,
            faded,
            kept * (covariance - lost * form_variance) + fresh,
            kept * kept * form_variance + fresh,
            matches,
            state[DUE],
            state[HOME],
            idle + days,
        )
        of_pace = state[PACE_VARIANCE] + growth
        return aged + state[UNPLACED:PACE_VARIANCE] + (of_pace,) + state[OCCASION:]

    def rust_after(self, days: float) -> float:
        return self.rust * days * days / (days * days + _RUST_DAYS * _RUST_DAYS)

    def arrive(self, state: State, occasion: State, context: State, pool: State) -> State:
        """The player catches up with what the pool has learned since they last played."""
        state = state[:OCCASION] + occasion + context + pool
        rating, variance, experience, form, covariance, form_variance, matches = state[:DUE]
        spread, spread_shift, spread_growth = _rescaled(state[OWN_SPREAD:OWN_PACE], state[SPREAD])
        pace, pace_shift, pace_growth = _rescaled(state[OWN_PACE:OCCASION], state[PACE])
        # The shift is only a first-order guess, so it brings some doubt of its own.
        variance = max(variance + spread_growth + pace_growth, 0.0) + spread_shift**2 / 2
        faster = (state[PACE] / state[OWN_PACE]) ** 2
        most = sqrt(variance * form_variance * faster)
        rating, unplaced = rating + state[UNPLACED] * state[LEVEL], 0.0
        own = (
            rating,
            variance,
            experience,
            form,
            max(-most, min(covariance * faster, most)),
            form_variance * faster,
            matches,
            state[DUE] + spread_shift + pace_shift,
            state[HOME],
            state[IDLE],
            unplaced,
        )
        return own + spread + pace + state[OCCASION:]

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
            bonus += state[ADVANTAGE]
        if state[FAMILIAR] >= 0:
            bonus -= self.familiarity * (self.greenness(state[FAMILIAR]) - self.greenness(matches))
        return bonus

    def basis(self, state: State) -> tuple[float, float]:
        rating = state[RATING] + state[DUE] + self.bonus(state)
        return rating, state[VARIANCE] + state[OFFSET_VARIANCE]

    def absorb(
        self, state: State, evidence: Evidence, gap: float, length: float, pool: State
    ) -> State:
        """A player's state after a match: one Kalman step.

        `gap` is how far their class is above their rivals' mean.
        """
        rating, variance, experience, form, covariance, form_variance, matches = state[:DUE]
        due, home, idle = state[DUE], state[HOME], 0.0
        pull, information, spread_pull, pace_pull = evidence
        practice = self.learning * (self.greenness(matches) - self.greenness(matches + 1.0))
        offset, offset_variance, familiar = self.context_of(state)
        kept, taken = max(1.0 - variance * information, 0.0), due_now(state, pull)
        drift = (state[OWN_PACE] * self.match_drift) ** 2
        spread = _carried(state[OWN_SPREAD:OWN_PACE], pull, kept, variance * spread_pull, 0.0)
        pace = _carried(state[OWN_PACE:OCCASION], pull, kept, variance * pace_pull, drift)
        own = (
            rating + taken + variance * pull,
            variance * kept + drift,
            experience + length,
            form + covariance * pull,
            covariance * kept,
            max(form_variance - covariance * covariance * information, 0.0),
            matches + 1.0,
            due - taken + practice - self.company * gap / (matches + 2.0),
            home + self.home * self.home * state[GROUND] * pull,
            idle,
            state[UNPLACED],
        )
        context = (
            offset + offset_variance * pull,
            offset_variance * max(1.0 - offset_variance * information, 0.0),
            familiar + (familiar >= 0),
        )
        return own + spread + pace + state[OCCASION:CONTEXT] + context + pool


def _rescaled(own: State, scale: float) -> tuple[State, float, float]:
    """A player's cells for the spread or the pace, had it always been `scale`.

    Then how far their rating, and their variance, would by now have differed.
    """
    before, slope, variance = own
    ratio = scale / before
    growth = variance * (ratio * ratio - 1.0)
    return (scale, slope, variance + growth), slope * log(ratio), growth


def _carried(own: State, pull: float, kept: float, knock_on: float, drift: float) -> State:
    """Those cells after a match: the Kalman step, differentiated."""
    scale, slope, variance = own
    return scale, slope + 2.0 * variance * kept * pull + knock_on, variance * kept * kept + drift


def due_now(state: State, pull: float) -> float:
    """What a match takes in of the change that is due. It never turns a gain into a loss."""
    return max(state[DUE], -state[VARIANCE] * pull / 2) if pull >= 0 else state[DUE]


def newness(state: State) -> float:
    return exp(-state[MATCHES] / _NEWCOMER_MATCHES)


def class_of(state: State) -> float:
    return state[RATING] + state[DUE] - state[FORM]
