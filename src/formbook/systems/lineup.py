"""One match of any shape, laid out flat so that plain and compiled code can both work on it."""

from dataclasses import dataclass
from typing import Any, Self

# What a system knows of a player: rating, variance, experience, then anything of its own.
State = tuple[float, ...]

MOST_PLAYERS_IN_A_MATCH = 10_000
LONGEST_MATCH = 1_000_000
_WORK_CELLS_A_SIDE = 4


@dataclass(slots=True)
class Lineup:
    """Each player has a seat, and side `s` holds the seats from `bounds[s]` up to `bounds[s + 1]`.

    A replay reuses one lineup, so the lists may be longer than the match and formulas are told
    the number of sides.
    """

    # By seat.
    states: list[State]
    weights: list[float]
    # By side. A lower place is better.
    bounds: list[int]
    places: list[float]
    # By side, filled in by the system.
    ratings: list[float]
    variances: list[float]
    expected: list[float]
    pulls: list[float]
    shrinks: list[float]
    order: list[int]
    work: list[float]

    @classmethod
    def of(
        cls, states: list[State], weights: list[float], bounds: list[int], places: list[float]
    ) -> Self:
        blank = [0.0] * len(places)
        order, work = [0] * len(places), blank * _WORK_CELLS_A_SIDE
        return cls(
            states,
            weights,
            bounds,
            places,
            blank.copy(),
            blank.copy(),
            blank.copy(),
            blank.copy(),
            blank,
            order,
            work,
        )


def heads(lineup: Lineup, side: int) -> int:
    """How many players a side has."""
    return lineup.bounds[side + 1] - lineup.bounds[side]


def total_variance(lineup: Lineup, sides: int) -> float:
    variance = 0.0
    for side in range(sides):
        variance += lineup.variances[side]
    return variance


def result_of(place: Any, other_place: Any) -> Any:
    """1, ½ or 0 for a side in `place` against one in `other_place`. Arrays of places work too."""
    return (place < other_place) + 0.5 * (place == other_place)


def sort_by_place(lineup: Lineup, sides: int) -> None:
    """Fill `order` with the sides, best first. Tied sides stay as they were listed."""
    order, places = lineup.order, lineup.places
    for side in range(sides):
        slot = side
        while slot > 0 and places[order[slot - 1]] > places[side]:
            order[slot] = order[slot - 1]
            slot -= 1
        order[slot] = side
