"""Elo: Arpad Elo, The Rating of Chessplayers, Past and Present (1978), with the logistic curve."""

from dataclasses import dataclass

from formbook.systems.explanation import Step
from formbook.systems.fixed_step import FixedStep
from formbook.systems.lineup import EXPERIENCE, Lineup
from formbook.systems.parameters import parameter


@dataclass(frozen=True, kw_only=True)
class Elo(FixedStep):
    """The simple one, from chess: a rating moves by K times the surprise of the result."""

    title = "Elo"

    k: float = parameter(
        32.0, "The most that one match can move a rating", low=0, high=1e6, usual=(4, 96)
    )
    boost: float = parameter(
        1.0, "K is multiplied by this while a player is provisional", low=1, high=100, usual=(1, 4)
    )
    settled: float = parameter(
        30.0, "The experience at which a rating stops being provisional", low=0, tuned=False
    )

    def step(self, experience: float, length: float) -> float:
        return self.k * self.boost if experience < self.settled else self.k

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        curve = "1 / (1 + 10^((R₂ − R₁) / 400))" if len(before.places) == 2 else ""
        return [
            Step("E", "Expected score", before.expected[side], curve),
            Step("K", "This player's K", self.step(before.states[seat][EXPERIENCE], length)),
        ], "K·(S − E)"
