"""What Elo's K trades: a small one lags behind the truth, and a large one wobbles about it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from formbook.analysis.course import Course
from formbook.analysis.seasons import Seasons
from formbook.matches import Array
from formbook.systems.elo import Elo

KS = (2, 3, 4, 6, 8, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128)


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """For each of KS, root mean squares in points, over the second half of the season.

    Wobble is how far luck moves a rating from its mean over many replays of one pool. Lag is how
    far that mean is from the truth. Their squares sum to the square of the whole error.
    """

    wobble: Array
    lag: Array

    @classmethod
    def of(cls, replays: Seasons, elo: Elo) -> Self:
        """`replays` are seasons of one pool."""
        wobble, lag = [], []
        for k in KS:
            course = Course.of(replays, replace(elo, k=k))
            errors = (course.ratings - course.strengths)[(len(course.ratings) + 1) // 2 :]
            variance = errors.var(axis=1, ddof=1).mean()
            wobble.append(variance)
            # The mean of a few replays has some luck left in it.
            lag.append(max((errors**2).mean() - variance, 0))
        return cls(np.sqrt(wobble), np.sqrt(lag))

    @property
    def error(self) -> Array:
        error: Array = np.hypot(self.wobble, self.lag)
        return error

    @property
    def best_k(self) -> int:
        return KS[int(self.error.argmin())]
