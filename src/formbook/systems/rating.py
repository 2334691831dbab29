"""The immutable value that programs store for each player."""

from collections.abc import Iterable, Mapping
from sys import float_info
from typing import Any, NamedTuple, Self

from formbook.errors import InputError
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


def _finite(figures: Iterable[float]) -> tuple[float, ...]:
    return tuple(check_number(each, "each", -float_info.max, float_info.max) for each in figures)


class Rating(_Figures):
    """A rating and its standard deviation.

    `experience` is the total length of the player's matches. Only Glicko-2 has a `volatility`.
    It is a named tuple: store the four figures, and `Rating(*figures)` brings it back.
    Form's ratings have two more members, which JSON can hold too: `detail` and `contexts`.
    """

    __slots__ = ()

    def __new__(
        cls,
        rating: float,
        deviation: float,
        experience: int = 0,
        volatility: float | None = None,
        detail: Iterable[float] = (),
        contexts: Iterable[Any] = (),
    ) -> Self:
        figures = super().__new__(
            cls,
            check_number(rating, "A rating"),
            check_number(deviation, "A deviation", 0),
            check_whole(experience, "Experience", 0),
            None if volatility is None else check_number(volatility, "A volatility", 0, 10),
        )
        if not detail:
            return figures
        try:
            named = tuple((str(name), _finite(own)) for name, own in dict(contexts).items())
            return unchecked(cls, (*figures, _finite(detail), named))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"A rating's detail and contexts must be as they were given: {error}"
            ) from None

    @classmethod
    def _make(cls, figures: Iterable[Any]) -> Self:  # type: ignore[override]
        # `_replace` comes through here, and must not get round the checks.
        return cls(*figures)

    def _replace(self, /, **figures: Any) -> Self:
        changed = _Figures(*self[:4])._replace(**figures)
        return self._make((*changed, *self[4:]))

    def _asdict(self) -> dict[str, Any]:
        return dict(zip((*self._fields, "detail", "contexts"), self, strict=False))

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"Rating({', '.join(shown)}{', …' * bool(self.detail)})"

    @property
    def detail(self) -> tuple[float, ...]:
        """Any further figures of the system's own."""
        return self._extras[0]

    @property
    def contexts(self) -> dict[str, tuple[float, ...]]:
        """By context: the points that the player gains there, their variance, and the matches."""
        return dict(self._extras[1])

    @property
    def _extras(self) -> tuple[tuple[Any, ...], ...]:
        return tuple(self)[4:] or ((), ())  # type: ignore[return-value]

    def with_contexts(self, contexts: Mapping[str, tuple[float, ...]]) -> Self:
        if not self.detail:
            return self
        return unchecked(type(self), (*self[:4], self.detail, tuple(sorted(contexts.items()))))

    @property
    def margin(self) -> float:
        """The ± of a 95% band around the rating."""
        return DEVIATIONS_IN_BAND * self.deviation


def rating_type_of(system: Any) -> type[Rating]:
    """The same four figures, for a system that has its own rule for the ±."""

    class OwnRating(Rating):
        __slots__ = ()

        @property
        def margin(self) -> float:
            return float(system.margin(self.rating, self.deviation * self.deviation))

        def __reduce__(self) -> tuple[Any, ...]:
            return _restored, (system, tuple(self))

    return OwnRating


def _restored(system: Any, figures: tuple[Any, ...]) -> Rating:
    kind: type[Rating] = type(system.rating())
    return unchecked(kind, figures)
