"""FIBS: the formula of the First Internet Backgammon Server."""

from dataclasses import dataclass
from math import log, sqrt

from formbook.systems.explanation import Step
from formbook.systems.fixed_step import FixedStep
from formbook.systems.lineup import EXPERIENCE, Lineup
from formbook.systems.parameters import parameter

_ONE_POINT_SLOPE = log(10) / 2000


@dataclass(frozen=True, kw_only=True)
class Fibs(FixedStep):
    """Elo for backgammon: a longer match favours the stronger player, and is worth more."""

    title = "FIBS"

    boost: float = parameter(
        5.0, "A newcomer's K; 1 turns the boost off", low=1, high=100, usual=(1, 10)
    )
    settled: float = parameter(
        400.0,
        "The experience at which K reaches 1 and a rating stops being provisional",
        low=1,
        usual=(100, 800),
    )
    count_current: bool = parameter(
        False, "Count the match being rated in the experience that sets K"
    )

    def k(self, experience: float, length: float) -> float:
        counted = experience + length if self.count_current else experience
        falling = self.boost - (self.boost - 1.0) / self.settled * counted
        return falling if falling > 1.0 else 1.0

    def step(self, experience: float, length: float) -> float:
        return 4.0 * self.k(experience, length) * sqrt(length)

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        return _ONE_POINT_SLOPE * sqrt(length)

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        experience = before.states[seat][EXPERIENCE]
        curve = "1 / (1 + 10^((R₂ − R₁)·√M / 2000))" if len(before.places) == 2 else ""
        counted = "(X + M)" if self.count_current else "X"
        ramp = f"max(1, {self.boost:g} − {self.boost - 1:g}·{counted} / {self.settled:g})"
        return [
            Step("M", "Match length", length),
            Step("E", "Chance of winning", before.expected[side], curve),
            Step("X", "Experience before", experience),
            Step("K", "This player's K", self.k(experience, length), ramp),
        ], "4·K·√M·(S − E)"
