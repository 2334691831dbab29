"""Glicko: Mark Glickman, The Glicko system."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import Self

from formbook.systems.curves import ELO_SLOPE
from formbook.systems.glicko_family import MONTH, GlickoFamily
from formbook.systems.lineup import State
from formbook.systems.parameters import parameter
from formbook.systems.rating import Rating


@dataclass(frozen=True, kw_only=True)
class Glicko(GlickoFamily):
    """Like Elo, but a new or long-idle player's rating moves faster than a regular's."""

    title = "Glicko"
    q = ELO_SLOPE

    growth: float = parameter(
        34.6,
        "Glickman's c: how far a strength drifts in a period, or else in 30 days",
        low=0,
        usual=(0, 80),
    )

    def revise(self, state: State, surprise: float, information: float, length: float) -> State:
        rating, variance, experience, volatility = state
        after = variance / (1.0 + variance * information)
        return (
            rating + self.limited(after * surprise, variance),
            after,
            experience + length,
            volatility,
        )

    def grow(self, state: State, periods: float) -> State:
        return self.widen(state, self.growth * self.growth * periods)

    def next_period(self, state: State, periods: float) -> State:
        return self.grow(state, periods)

    def to_state(self, rating: Rating) -> State:
        return rating.rating, rating.deviation * rating.deviation, float(rating.experience), 0.0

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        return replace(self, deviation=spread, growth=drift * sqrt(self.period or MONTH))
