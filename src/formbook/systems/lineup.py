"""One match of any shape, laid out flat so that plain and compiled code can both work on it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Any, Literal, Self

# What a system knows of a player: rating, variance, experience, then anything of its own.
State = tuple[float, ...]
RATING, VARIANCE, EXPERIENCE = range(3)

MOST_PLAYERS_IN_A_MATCH = 100_000
MOST_SIDES_IN_A_SMALL_FIELD = 32
LONGEST_MATCH = 1_000_000
# Between two results of one side in a field of equals, since one performance decides both.
CORRELATION_OF_RESULTS = 1 / 3
_WORK_CELLS_A_SIDE = 4
# So few are sorted fastest by plain insertion.
_FEW = 12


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
    # None if it has no room for a large field. numba then leaves out the code for those.
    large: Literal[True] | None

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
            True if len(places) > MOST_SIDES_IN_A_SMALL_FIELD else None,
        )


def heads(lineup: Lineup, side: int) -> int:
    """How many players a side has."""
    return lineup.bounds[side + 1] - lineup.bounds[side]


def fullest_weight(lineup: Lineup, first: int, end: int) -> float:
    """The largest share of the match that anyone played, on the sides from `first` up to `end`."""
    fullest = 0.0
    for seat in range(lineup.bounds[first], lineup.bounds[end]):
        fullest = max(fullest, lineup.weights[seat])
    return fullest


def total_variance(lineup: Lineup, sides: int) -> float:
    variance = 0.0
    for side in range(sides):
        variance += lineup.variances[side]
    return variance


def result_of(place: Any, other_place: Any) -> Any:
    """1, ½ or 0 for a side in `place` against one in `other_place`. Arrays of places work too."""
    return (place < other_place) + 0.5 * (place == other_place)


def shares_beaten(places: list[float]) -> list[float]:
    """For each side, the mean of its results against the others."""
    ordered, rivals = sorted(places), len(places) - 1
    return [
        1 - (bisect_left(ordered, place) + bisect_right(ordered, place) - 1) / (2 * rivals)
        for place in places
    ]


def sort_by(keys: list[float], order: list[int], count: int) -> None:
    """Fill `order` with the numbers below `count`, lowest key first. Equal keys keep their order.

    This is Shell's sort, since compiled code has no room but the lists that it is given.
    """
    for item in range(count):
        order[item] = item
    stride = count
    while stride > 1:
        stride = stride * 5 // 11 if stride > _FEW else 1
        for start in range(stride, count):
            item, slot = order[start], start
            while slot >= stride and _follows(keys, order[slot - stride], item):
                order[slot] = order[slot - stride]
                slot -= stride
            order[slot] = item


def _follows(keys: list[float], item: int, other: int) -> bool:
    return keys[item] > keys[other] or (keys[item] == keys[other] and item > other)


def sort_by_place(lineup: Lineup, sides: int) -> None:
    """Fill `order` with the sides, best first. Tied sides stay as they were listed."""
    sort_by(lineup.places, lineup.order, sides)
