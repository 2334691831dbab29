"""Players whose ratings are given, and against whom the rest are measured."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from formbook.engine.whole_history.bands import Doubt
from formbook.engine.whole_history.timeline import Timeline
from formbook.errors import InputError
from formbook.matches import Array, Matches
from formbook.systems.curves import ELO_SLOPE
from formbook.wording import listing

_LARGEST_RATING, _WIDEST_GAP = 1e6, 10_000


@dataclass(frozen=True, eq=False)
class Anchors:
    ratings: dict[str, float]
    # Each one's latest knot, in the same order.
    knots: Array

    @classmethod
    def of(cls, given: Mapping[Any, float] | None, timeline: Timeline) -> Self:
        if not isinstance(given, Mapping | None):
            raise InputError(f'anchor takes a dict, such as {{"Ann": 1000}}, and not {given!r}.')
        ratings: dict[int, float] = {}
        for name, rating in (given or {}).items():
            try:
                player = timeline.names.find(name)
            except InputError as error:
                raise InputError(f"An anchor must have played. {error}") from None
            is_number = isinstance(rating, Real) and not isinstance(rating, bool)
            if not (is_number and abs(rating) <= _LARGEST_RATING):
                raise InputError(
                    f'The anchor "{name}" needs a rating within ±{_LARGEST_RATING:,.0f}, '
                    f"and not {rating!r}."
                )
            if player in ratings:
                raise InputError(f'"{name}" is anchored twice.')
            ratings[player] = float(rating)
        if ratings and max(ratings.values()) - min(ratings.values()) > _WIDEST_GAP:
            raise InputError(f"The anchors may be at most {_WIDEST_GAP:,} points apart.")
        named = {timeline.names.shown[player]: rating for player, rating in ratings.items()}
        return cls(named, timeline.lasts[list(ratings)])

    def among(self, matches: Matches) -> dict[str, float]:
        """Those who play in these matches, of whom there must be one if there are any."""
        if not self.ratings:
            return {}
        present = set(matches.names.shown.gather(np.unique(matches.players)))
        if not present & self.ratings.keys():
            raise InputError(f"no anchor has played. Add one beside {listing(list(self.ratings))}.")
        return {name: rating for name, rating in self.ratings.items() if name in present}

    def imposed_on(self, strengths: Array) -> Array:
        """With the anchors as far apart as they should be, about the mean that they had."""
        given, moved = self._given * ELO_SLOPE, strengths.copy()
        moved[self.knots] = given - given.mean() + strengths[self.knots].mean()
        return moved

    def shifted(self, ratings: Array) -> Array:
        """The knots' ratings on the anchors' scale."""
        if self.ratings:
            ratings = (ratings + (self._given - ratings[self.knots]).mean()).round(9)
            ratings[self.knots] = self._given
        return ratings

    def variances(self, doubt: Doubt) -> Array:
        """Of each knot's distance from the anchors, or with none, from the table's average."""
        if not self.ratings:
            return doubt.variances
        # Several anchors move as one, so any of them will do.
        shared = doubt.with_knots(self.knots[:1])[0, : len(doubt.variances)]
        variances: Array = (doubt.variances - 2 * shared + shared[self.knots[0]]).clip(0)
        model = doubt.peak.model
        if model.pins and model.drift and not doubt.is_dense:
            # Their earlier days are known so well that the sampling error above would swamp them.
            own = np.isin(model.timeline.players, model.timeline.players[self.knots])
            variances[own] = doubt.sampled_variances(np.zeros(model.size))[own]
        variances[self.knots] = 0
        return variances

    @property
    def _given(self) -> Array:
        return np.array(list(self.ratings.values()))
