"""What Elo and FIBS share: a change of K times the surprise, and a ± carried beside it.

Neither system has an uncertainty of its own. The variance here is that of the rating's error: each
match pulls the error towards zero, mixes in the opponent's, and adds the luck of the result. It
never touches the rating.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import pi, sqrt
from typing import TYPE_CHECKING, Any, Self

from formbook.systems.curves import logistic
from formbook.systems.lineup import VARIANCE, State
from formbook.systems.pairwise import Pairwise, Part
from formbook.systems.parameters import parameter

# By then the variance has reached the floor that K sets.
_MATCHES_TO_SETTLE = 4000


@dataclass(frozen=True, kw_only=True)
class FixedStep(Pairwise):
    spread: float = parameter(
        200.0,
        "How widely true strengths differ; it sets the ± alone",
        low=0,
        usual=(50, 400),
        tuned=False,
    )

    if TYPE_CHECKING:

        @property
        def boost(self) -> float: ...
        @property
        def settled(self) -> float: ...

    def step(self, experience: float, length: float) -> float:
        """The points that a wholly unexpected win would bring."""
        raise NotImplementedError

    def weigh(
        self, gap: float, own_variance: float, other_variance: float, result: float, length: float
    ) -> tuple[float, float]:
        expected = logistic(self.log_odds_per_point(0.0, 2, length) * gap)
        variance = own_variance + other_variance
        return result - expected, self.information_in(expected, variance, length)

    def information_in(self, expected: float, variance: float, length: float) -> float:
        slope = self.log_odds_per_point(0.0, 2, length)
        return expected * (1.0 - expected) / sqrt(1.0 + pi / 4 * slope * slope * variance)

    def settle(
        self, state: State, surprise: float, information: float, length: float, part: Part
    ) -> State:
        rating, variance, experience = state
        share, blur, luck = part
        step = self.step(experience, length)
        pull = step * self.log_odds_per_point(0.0, 2, length)
        # With gain = pull·information, the new variance is
        #     (1 − gain·share)²·variance + gain²·blur + step²·information·luck.
        # It is multiplied out, so that little of the work has to wait for the information.
        linear = step * step * luck - 2.0 * pull * share * variance
        square = pull * pull * (share * share * variance + blur)
        variance += information * (linear + information * square)
        return rating + step * surprise, variance, experience + length

    def play_duel(
        self, a: State, b: State, result: float, length: float, edge: float
    ) -> tuple[State, State]:
        # One side's surprise is the other's, reversed, so the pairing is weighed once.
        surprise, information = self.weigh(a[0] + edge - b[0], a[1], b[1], result, length)
        return self.settle_duel(a, b, surprise, information, length)

    def settle_duel(
        self, a: State, b: State, surprise: float, information: float, length: float
    ) -> tuple[State, State]:
        return (
            self.settle(a, surprise, information, length, (1.0, b[1], 1.0)),
            self.settle(b, -surprise, information, length, (1.0, a[1], 1.0)),
        )

    @property
    def deviation(self) -> float:
        return self.spread

    def usual_deviation(self, experience: int) -> float:
        return self._deviations[min(experience, _MATCHES_TO_SETTLE)] if experience else self.spread

    @cached_property
    def _deviations(self) -> list[float]:
        """The deviation after each number of one-point matches between equals."""
        states: list[State] = [(0.0, self.spread * self.spread, 0.0)]
        for _ in range(_MATCHES_TO_SETTLE):
            states.append(self.play_duel(states[-1], states[-1], 0.5, 1.0, 0.0)[0])
        return [sqrt(state[VARIANCE]) for state in states]

    def is_provisional(self, variance: Any, experience: Any) -> Any:
        return experience < self.settled

    def needs_experience(self) -> bool:
        return self.boost != 1

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        return replace(self, spread=spread)
