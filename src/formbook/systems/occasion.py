"""The circumstances of a match, for a system that attends to them."""

from collections.abc import Sequence
from unicodedata import normalize

from formbook.errors import InputError
from formbook.systems.lineup import State
from formbook.systems.parameters import check_number

# Each of two sides' scores.
Points = Sequence[float]

# The total of a match without scores.
UNSCORED = -1.0
NO_OCCASION: State = (0.0, 0.0, UNSCORED)


def occasion_of(hosted: bool, first_side: bool, lead: float, total: float) -> State:
    """For one player: the ground (1 home, −1 away, 0 neutral), then the match's scores.

    `lead` is the first side's score less the second's, and `total` the sum of their sizes.
    """
    return hosted * (1.0 if first_side else -1.0), lead, total


def check_points(points: Points | None, sides: int) -> tuple[float, float]:
    """The lead and the total."""
    if points is None:
        return 0.0, UNSCORED
    if sides != 2 or not hasattr(points, "__len__") or len(points) != 2:
        raise InputError(f"points must be the scores of two sides, as in (3, 1), not {points!r}.")
    first, second = (check_number(score, "A score") for score in points)
    return first - second, abs(first) + abs(second)


def check_context(context: object) -> str:
    """A context's name, free of case and spacing. No context is blank."""
    return "" if context is None else " ".join(normalize("NFKC", str(context)).casefold().split())
