"""What Form learns from all the players together. Each figure takes a Kalman step of its own."""

# numba joins tuples with +, and does not unpack them.
# ruff: noqa: RUF005

from dataclasses import dataclass
from math import exp

from formbook.systems.curves import ELO_SLOPE
from formbook.systems.form_cells import GROUND, LEAD, NUMBERS, PACE, POOL, SPREAD, TOTAL
from formbook.systems.form_parameters import FormParameters
from formbook.systems.lineup import State

# What a match says of one of the pool's figures: the pull on it, and the information.
Lesson = tuple[float, float]

# What is known of the first side's advantage: its deviation at first, and its drift in a match.
_ADVANTAGE_DEVIATION, _ADVANTAGE_DRIFT = 70.0, 3.0
_INFORMATION_IN_A_MATCH = 0.3 * ELO_SLOPE * ELO_SLOPE
# How far the worth of twice the players may be from the parameter.
_NUMBERS_DEVIATION = 150.0
# The spread and the pace stay within this factor of the parameters.
_MOST_SCALE = 10.0
# Their logarithms move at most this far in a match, since players catch up only to first order.
_LONGEST_STEP = 0.3
# They are never taken to be known better than to a tenth, so they can follow a sport as it changes.
_MOST_INFORMATION = 100.0


@dataclass(frozen=True, kw_only=True)
class FormPool(FormParameters):
    def learn_pool(
        self,
        first: State,
        pull: float,
        noise: float,
        lessons: tuple[Lesson, Lesson, Lesson, Lesson],
    ) -> State:
        """The pool after a match. `first` is a player on the first side, and `pull` is on that."""
        of_level, of_spread, of_pace, of_numbers = lessons
        seen, level, advantage, hosted, _, scored, widest_lead = first[POOL:SPREAD]
        numbers, numbers_information, home = first[NUMBERS:]
        level += _step(self.level_drift, 0.0, of_level)
        numbers += _step(_NUMBERS_DEVIATION, numbers_information, of_numbers)
        if first[GROUND] > 0:
            precision = 1.0 / _ADVANTAGE_DEVIATION**2 + hosted * _INFORMATION_IN_A_MATCH
            advantage += (1.0 / precision + _ADVANTAGE_DRIFT**2) * pull
            hosted += 1.0
        scored, widest_lead = scored + (first[TOTAL] >= 0), max(widest_lead, abs(first[LEAD]))
        return (
            (seen + 1.0, level, advantage, hosted, noise, scored, widest_lead)
            + _scale_after(first[SPREAD:PACE], self.spread_doubt, of_spread)
            + _scale_after(first[PACE:NUMBERS], self.pace_doubt, of_pace)
            + (numbers, numbers_information + of_numbers[1], home)
        )


def lesson_of_duel(pull: float, information: float, lift: float) -> Lesson:
    """For a figure of which one unit lifts the first player this far above the second."""
    return pull * lift, information * lift * lift


def _step(doubt: float, known: float, lesson: Lesson) -> float:
    """How far a figure moves, from its deviation at first and the information gained since.

    The lesson's own information counts, so that no field is large enough to overshoot.
    """
    pull, information = lesson
    return doubt * doubt * pull / (1.0 + doubt * doubt * (known + information))


def _scale_after(before: State, doubt: float, lesson: Lesson) -> State:
    scale, known = before
    scale *= exp(max(-_LONGEST_STEP, min(_step(doubt, known, lesson), _LONGEST_STEP)))
    known = min(known + lesson[1], _MOST_INFORMATION)
    return max(1.0 / _MOST_SCALE, min(scale, _MOST_SCALE)), known
