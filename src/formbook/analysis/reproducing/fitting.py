"""Gauss-Newton steps that a few wrong ratings can't spoil, made to need few replays.

A replay is dear and its linear model is nearly free, so each step solves that model to the end.
SciPy's `least_squares` would replay for every change of weights.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from formbook.analysis.reproducing.plans import Plan, Values
from formbook.matches import Array

_REWEIGHTINGS = 8
# No step multiplies or divides a parameter that must be positive by more than this.
_MOST_GROWTH = 3.0
_LEAST_GAIN = 0.02
# A step that would move no rating by this share of the tolerance isn't worth a replay.
_LEAST_MOVE = 1e-3


@dataclass(frozen=True, eq=False)
class Fit:
    plan: Plan
    values: Values
    # By player: the rating less the table's; and how that moves with each value.
    misses: Array
    slopes: Array
    # The mean logarithm of the misses, in tolerances.
    distance: float


def weights_of(misses: Array, tolerance: float) -> Array:
    """For least squares. A player who is far further off than most counts for little."""
    scale = max(tolerance, 3 * float(np.median(np.abs(misses))))
    return 1 / np.sqrt(1 + (misses / scale) ** 2)


def fit(
    plan: Plan, guesses: Values, misses_of: Callable[[Values], Array], tolerance: float, steps: int
) -> Fit:
    names = list(guesses)
    low, high = np.reshape([plan.bounds(name) for name in names], (-1, 2)).T

    def misses_at(point: Array) -> Array:
        return misses_of(dict(zip(names, point.tolist(), strict=True)))

    def distance(misses: Array) -> float:
        scale = max(tolerance, float(np.median(np.abs(misses))))
        return float(np.log(misses**2 + scale**2).mean() / 2 - np.log(tolerance))

    point = np.clip(list(guesses.values()), low, high)
    misses, slopes = misses_at(point), np.empty((0, 0))
    for _ in range(steps):
        slopes = _slopes(misses_at, point, misses, high)
        least = np.where(low >= 0, np.maximum(low, point / _MOST_GROWTH), low)
        most = np.where((low >= 0) & (point > 0), np.minimum(high, point * _MOST_GROWTH), high)
        step, gain = _step(misses, slopes, tolerance, least - point, most - point), 0.0
        if np.abs(slopes @ step).max() < _LEAST_MOVE * tolerance:
            break
        for share in (1, 0.3):
            moved = np.clip(point + share * step, low, high)
            if (gain := distance(misses) - distance(nearer := misses_at(moved))) > 0:
                point, misses = moved, nearer
                break
        if gain < _LEAST_GAIN:
            break
    values = dict(zip(names, point.tolist(), strict=True))
    return Fit(plan, values, misses, slopes, distance(misses))


def _slopes(misses_at: Callable[[Array], Array], point: Array, misses: Array, high: Array) -> Array:
    nudges = 1e-4 * (np.abs(point) + 1e-2)
    nudges[point + nudges > high] *= -1
    columns = [(misses_at(point + nudge) - misses) / nudge.sum() for nudge in np.diag(nudges)]
    return np.reshape(columns, (len(point), len(misses))).T


def _step(misses: Array, slopes: Array, tolerance: float, least: Array, most: Array) -> Array:
    """The best step within bounds. A value that reaches one stays there, and the rest make up."""
    step, free = np.zeros(len(least)), np.ones(len(least), bool)
    while free.any():
        step[free] = 0
        left, weights = misses + slopes @ step, np.ones(len(misses))
        for _ in range(_REWEIGHTINGS):
            weighted = slopes[:, free] * weights[:, None]
            step[free] = np.linalg.lstsq(weighted, -left * weights, 1e-9)[0]
            weights = weights_of(misses + slopes @ step, tolerance)
        beyond = np.abs(step - np.clip(step, least, most)) / np.maximum(most - least, 1e-12)
        if not beyond.any():
            break
        furthest = beyond.argmax()
        step[furthest], free[furthest] = np.clip(step, least, most)[furthest], False
    return step
