"""Tells type checkers that `update` returns its sides in the shape in which they were given."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypedDict, Unpack, cast, overload

from formbook.systems.lineup import State
from formbook.systems.occasion import Points
from formbook.systems.rating import Rating
from formbook.systems.seating import Side, Weights

Ranks = Sequence[float] | None


class MatchOptions(TypedDict, total=False):
    scores: Sequence[float] | None
    weights: Weights | None
    length: int
    neutral: bool
    context: str | None
    points: Points | None
    pool: State | None


class Update(Protocol):
    @overload
    def __call__(
        self, sides: Sequence[Rating], ranks: Ranks = None, **match: Unpack[MatchOptions]
    ) -> list[Rating]: ...
    @overload
    def __call__(
        self, sides: Sequence[Sequence[Rating]], ranks: Ranks = None, **match: Unpack[MatchOptions]
    ) -> list[list[Rating]]: ...
    # Only the position in a mixed list says which an item is.
    @overload
    def __call__(
        self, sides: Sequence[Side], ranks: Ranks = None, **match: Unpack[MatchOptions]
    ) -> list[Any]: ...


def keeps_shape(update: Callable[..., list[Any]]) -> Update:
    """For each system's `update`. It changes nothing at run time."""
    return cast(Update, update)
