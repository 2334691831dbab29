"""The immutable value that programs store for each player."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from formbook.systems.parameters import check_number, check_whole

# A normal variable lies within this many deviations of its mean 95% of the time.
DEVIATIONS_IN_BAND = 1.959963984540054


# Makes a Rating from a system's own figures. The checks would cost more than the update itself.
unchecked = tuple.__new__


class _Figures(NamedTuple):
    rating: float
    deviation: float
    experience: int
    volatility: float | None


class Rating(_Figures):
    """A rating and its standard deviation.

    `experience` is the total length of the player's matches. Only Glicko-2 has a `volatility`.
    It is a named tuple: store the four figures, and `Rating(*figures)` brings it back.
    """

    __slots__ = ()

    def __new__(
        cls, rating: float, deviation: float, experience: int = 0, volatility: float | None = None
    ) -> Self:
        return super().__new__(
            cls,
            check_number(rating, "A rating"),
            check_number(deviation, "A deviation", 0),
            check_whole(experience, "Experience", 0),
            None if volatility is None else check_number(volatility, "A volatility", 0, 10),
        )

    @classmethod
    def _make(cls, figures: Iterable[Any]) -> Self:  # type: ignore[override]
        # `_replace` comes through here, and must not get round the checks.
        return cls(*figures)

    @property
    def margin(self) -> float:
        """The ± of a 95% band around the rating."""
        return DEVIATIONS_IN_BAND * self.deviation
