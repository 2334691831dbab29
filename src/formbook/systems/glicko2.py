"""Glicko-2: Mark Glickman, Example of the Glicko-2 system."""

from dataclasses import dataclass, replace
from math import exp, sqrt, trunc
from typing import Self

from formbook.systems.glicko_family import MONTH, GlickoFamily
from formbook.systems.lineup import State
from formbook.systems.parameters import parameter
from formbook.systems.rating import Rating, unchecked

# Rating points for each unit of the paper's internal scale, on which volatility is given.
_SCALE = 173.7178
_LEAST_VOLATILITY = 1e-6
# A period at this volatility adds a newcomer's whole deviation.
_MOST_VOLATILITY = 2.0
# A higher volatility makes results look more erratic, which raises it again. So a player's stops
# here, or at twice a newcomer's.
_USUAL_CEILING = 0.15
# Matches that say nothing widen a deviation, but not past 500.
_MOST_VARIANCE = 500.0**2
# Newton's method doubles the digits each step, so the error left is far below this.
_LAST_STEP = 1e-4


@dataclass(frozen=True, kw_only=True)
class Glicko2(GlickoFamily):
    """Like Glicko, but an erratic player's rating also moves faster."""

    title = "Glicko-2"
    q = 1 / _SCALE
    extra_columns = ("volatility",)

    volatility: float = parameter(
        0.06,
        "A newcomer's volatility",
        low=_LEAST_VOLATILITY,
        high=_MOST_VOLATILITY,
        usual=(0.01, 0.3),
    )
    tau: float = parameter(
        0.5, "How fast a volatility can change", low=0.001, high=10, usual=(0.2, 1.2)
    )

    def revise(self, state: State, surprise: float, information: float, length: float) -> State:
        rating, variance, experience, volatility = state
        volatility = self.new_volatility(volatility, variance, surprise, information)
        after = variance + volatility * volatility * (_SCALE * _SCALE)
        after /= 1.0 + after * information
        if after > _MOST_VARIANCE:
            after = min(after, max(variance, _MOST_VARIANCE))
        return (
            rating + self.limited(after * surprise, variance),
            after,
            experience + length,
            volatility,
        )

    def new_volatility(
        self, volatility: float, variance: float, surprise: float, information: float
    ) -> float:
        """The root of the paper's f, by Newton's method in `shift`, which is x − ln σ².

        f is written in 1/v, the information, so that it stays finite when a result was certain.
        """
        stiffness = 1.0 / (self.tau * self.tau)
        ceiling = 2.0 * self.volatility if self.volatility > _USUAL_CEILING / 2 else _USUAL_CEILING
        shift = 0.0
        for _ in range(100):
            drift = volatility * volatility * (_SCALE * _SCALE)
            damping = 1.0 / (1.0 + information * (variance + drift))
            felt = drift * information * damping
            push = drift * surprise * surprise * damping * damping
            f = 0.5 * (push - felt) - shift * stiffness
            fall = stiffness - 0.5 * (push * (1.0 - 2.0 * felt) - felt * (1.0 - felt))
            # Where f is flat or rising, Newton would leap the wrong way: walk towards the root.
            step = f / fall if fall > abs(f) else 1.0 if f > 0.0 else -1.0
            shift += step
            volatility *= exp(0.5 * step)
            if abs(step) < _LAST_STEP or (step > 0.0 and volatility > 2.0 * ceiling):
                break
        return volatility if volatility < ceiling else ceiling

    def grow(self, state: State, periods: float) -> State:
        _, _, _, volatility = state
        return self.widen(state, volatility * volatility * (_SCALE * _SCALE) * periods)

    def next_period(self, state: State, periods: float) -> State:
        # The period entered adds its own growth at its end, in `revise` or `sit_out`.
        return self.grow(state, periods - 1.0)

    def sit_out(self, state: State) -> State:
        return self.grow(state, 1.0)

    def to_state(self, rating: Rating) -> State:
        volatility = rating.volatility or self.volatility
        return (
            rating.rating,
            rating.deviation * rating.deviation,
            float(rating.experience),
            volatility,
        )

    def to_rating(self, state: State) -> Rating:
        return unchecked(Rating, (state[0], sqrt(state[1]), trunc(state[2]), state[3]))

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        # A day of simulated play holds one match and one idle day.
        periods_a_day = 1 / self.period if self.period else 1 + 1 / MONTH
        volatility = drift / _SCALE / sqrt(periods_a_day)
        volatility = min(max(volatility, _LEAST_VOLATILITY), _MOST_VOLATILITY)
        return replace(self, deviation=spread, volatility=volatility)
