"""The length of a match that has a score and gives no length."""

from collections.abc import Collection

# A winner's score that tells the length by itself. A 2-1 may count games, and 412-388 is no race.
TELLING_SCORES = range(3, 33)


def allows(low: float, high: float, length: int) -> bool:
    """Whether a match of this length can end so. A winner may pass it, as with a last gammon."""
    return low < length <= high


def likeliest_length(low: float, high: float, played: Collection[int]) -> int:
    """The longest of the lengths played that the score allows, or else the winner's score."""
    return max((each for each in played if allows(low, high, each)), default=int(high))
