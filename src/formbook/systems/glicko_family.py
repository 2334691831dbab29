"""What Glicko and Glicko-2 share. Both work on the 1500 scale, and both can rate by period."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import copysign, pi, sqrt
from typing import ClassVar

from formbook.systems.arithmetic import Arithmetic
from formbook.systems.curves import logistic
from formbook.systems.explanation import Step
from formbook.systems.lineup import VARIANCE, Lineup, State
from formbook.systems.pairwise import Part
from formbook.systems.parameters import check_whole, parameter
from formbook.systems.periods import ByPeriod, Periodic
from formbook.systems.rating import Rating
from formbook.systems.seating import check_rating, check_result

# With no period set, growth and volatility are per month of this many days.
MONTH = 30.0
# In one period, unless three deviations are more.
_LARGEST_CHANGE = 1000.0


@dataclass(frozen=True, kw_only=True)
class GlickoFamily(Periodic):
    """A state's fourth figure is its volatility, which only Glicko-2 uses."""

    cells = ("rating", "variance", "experience", "volatility")
    # Log-odds for each rating point.
    q: ClassVar[float]

    deviation: float = parameter(350.0, "A newcomer's deviation", low=0, usual=(50, 500))
    period: float = parameter(
        0.0, "Days in a rating period; 0 rates each match at once", low=0, high=100_000, tuned=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole(self.period, "period", 0)

    def grow(self, state: State, periods: float) -> State:
        """A state after idle periods."""
        raise NotImplementedError

    def limited(self, change: float, variance: float) -> float:
        """A period's change is one step of Newton's method, which many upsets send far too far."""
        if abs(change) <= _LARGEST_CHANGE:
            return change
        return copysign(min(abs(change), max(_LARGEST_CHANGE, 3.0 * sqrt(variance))), change)

    def discount(self, variance: float) -> float:
        """Glickman's g: how far doubt about the ratings flattens the expected-score curve."""
        return 1.0 / sqrt(1.0 + 3.0 * self.q * self.q / (pi * pi) * variance)

    def widen(self, state: State, added_variance: float) -> State:
        """Idleness never leaves a player less known than a newcomer."""
        rating, variance, experience, volatility = state
        ceiling = max(variance, self.deviation * self.deviation)
        return rating, min(variance + added_variance, ceiling), experience, volatility

    def age(self, state: State, since: float, today: float) -> State:
        return self.grow(state, (today - since) / (self.period if self.period else MONTH))

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        return self.q * self.discount(2.0 * variance / sides)

    def weigh(
        self, gap: float, own_variance: float, other_variance: float, result: float, length: float
    ) -> tuple[float, float]:
        slope = self.q * self.discount(other_variance)
        expected = logistic(slope * gap)
        return slope * (result - expected), slope * slope * expected * (1.0 - expected)

    def settle(
        self, state: State, surprise: float, information: float, length: float, part: Part
    ) -> State:
        # A member is 1/m of a team's rating, so a result says that much less about them.
        share, _, _ = part
        return self.revise(state, share * surprise, share * share * information, length)

    def for_replay(self) -> Arithmetic:
        return ByPeriod(system=self, advantage=self.advantage) if self.period else self

    def rate_period(self, player: Rating, matches: Iterable[tuple[Rating, float]]) -> Rating:
        """A player's rating after one rating period of `(opponent, result)` matches, or of none.

        Ratings are taken as they enter the period. Glicko's growth between periods is `idle`.
        """
        by_period = ByPeriod(system=self)
        state = by_period.to_state(check_rating(player))
        for opponent, result in matches:
            rival = by_period.to_state(check_rating(opponent))
            state, _ = by_period.play_duel(state, rival, check_result(result), 1.0, 0.0)
        return by_period.to_rating(state)

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        sides = len(before.places)
        surprise, _, (share, blur, _) = self.evidence(before, sides, side, seat, length)
        steps = [
            Step("RD", "Deviation before", sqrt(before.states[seat][VARIANCE])),
            Step("q", "Log-odds for each point", self.q, "ln 10 / 400"),
        ]
        if sides == 2:
            g = self.discount(blur)
            expected = logistic(self.q * g * (before.ratings[side] - before.ratings[1 - side]))
            steps += [
                Step("g", "Discount for doubt about the others' ratings", g),
                Step("E", "Expected score", expected, "1 / (1 + 10^(g·(R₂ − R₁) / 400))"),
            ]
        variance = after.states[seat][VARIANCE]
        unlimited = abs(variance * share * surprise) <= _LARGEST_CHANGE
        return [
            *steps,
            Step("U", "Surprise", surprise / self.q, "g·(S − E)" if sides == 2 else ""),
            Step("w", "This player's share of the side", share),
            Step("RD′", "Deviation after", sqrt(variance)),
        ], "q·RD′²·w·U" if unlimited else ""
