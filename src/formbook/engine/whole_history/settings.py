"""What a caller can choose about a whole-history fit."""

from dataclasses import dataclass

from formbook.errors import InputError
from formbook.systems.curves import ELO_SLOPE
from formbook.systems.parameters import parameter, parameters_of

_DAYS_A_YEAR = 365.25


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Coulom's figure for Go, a variance of 14 a day, is 71.5 points a year.
    drift: float = parameter(70.0, "Points that a strength moves in a year", low=0, high=10_000)
    prior: float = parameter(1.0, "Imaginary wins, and losses, for each newcomer", low=0, high=1e4)
    neutral: bool = parameter(False, "No side has an advantage, whatever the results say")
    deviations: bool = parameter(True, "Work out deviations")
    tolerance: float = parameter(0.01, "Points that may be left to move", low=1e-6, high=10)
    max_steps: float = parameter(100, "The fit gives up after this many steps", low=1, high=10_000)

    def __post_init__(self) -> None:
        for name, known in parameters_of(type(self)).items():
            object.__setattr__(self, name, known.check(getattr(self, name)))
        # So stiff a link between days would leave the results lost in rounding.
        if 0 < self.drift < 1:
            raise InputError(
                f"drift is in rating points a year, and must be 0 or at least 1, not {self.drift}."
            )

    @property
    def daily_variance(self) -> float:
        """How far a strength drifts in a day, in log-odds squared."""
        return (self.drift * ELO_SLOPE) ** 2 / _DAYS_A_YEAR
