"""Choosing round values, as people do.

Costs are on one scale, that of -2 log-likelihood, so a closer fit can pay for one more digit.
"""

from collections.abc import Iterator
from math import ceil, log, log10

import numpy as np

from formbook.analysis.reproducing.fitting import Fit, weights_of
from formbook.analysis.reproducing.plans import Values
from formbook.matches import Array

# What it costs to depart from a default at all.
CHANGE = 3.0
# What it costs to leave one player unmatched, however narrowly.
_MISS = 10.0
_DEARER = 3
_DIGITS = 6
_BEAM = 12


def cost_of(misses: Array, tolerance: float, digits: float) -> float:
    """Misses go together more than they seem to, so digits are dearer where some will remain."""
    is_exact = np.abs(misses).max() <= 2 * tolerance
    return _misfit(misses, tolerance) + digits * (1 if is_exact else _DEARER)


def _misfit(misses: Array, tolerance: float) -> float:
    """Either most ratings are right and a few are wrong, or all are a little off."""
    sizes = np.abs(misses) / tolerance
    return min(float((_MISS + 2 * np.log(sizes[sizes > 1])).sum()), _noise(sizes))


def _noise(sizes: Array) -> float:
    usual = np.minimum(sizes, 5 * np.median(sizes) + 1)
    far = np.log(np.maximum(sizes, 1) / np.maximum(usual, 1)).sum()
    return float(2 * len(sizes) * (1 + log(max(usual.mean(), 0.5))) + 4 * far)


def round_near(value: float, default: float | None = None) -> dict[float, float]:
    """Values near this one, from the roundest to the nearest, each with its cost."""
    costs = {} if default is None else {float(default): 0.0}
    costs.setdefault(0.0, CHANGE / 2)
    for unit in _units(value):
        if count := round(value / unit):
            costs.setdefault(float(f"{count * unit:.10g}"), CHANGE + 2 * log(abs(count)))
    return costs


def _units(value: float) -> Iterator[float]:
    top = ceil(log10(max(abs(value), 1e-9)))
    for power in range(top, top - _DIGITS, -1):
        yield from (10.0**power * share for share in (1, 0.5, 0.25, 0.2))


def round_values(fit: Fit, tolerance: float) -> list[tuple[Values, float]]:
    """The likeliest sets of round values near a fit, each with the cost of its digits.

    The fit's slopes show, with no replay, how the values that are still free would make up for one
    that is rounded.
    """
    plan, misses, slopes = fit.plan, fit.misses, fit.slopes
    names, fitted = list(fit.values), np.array(list(fit.values.values()))
    weights = weights_of(misses, tolerance) ** 2
    # Each entry is a cost in all, the cost of the digits so far, and the values.
    beam = [(0.0, 0.0, fitted)]
    for index, name in enumerate(names):
        rest, (low, high) = slopes[:, index + 1 :], plan.bounds(name)
        making_up = np.linalg.pinv(rest * weights[:, None], 1e-9) * weights
        grown = []
        for _, digits, point in beam:
            for value, cost in round_near(point[index], plan.default(name)).items():
                if not low <= value <= high:
                    continue
                moved = np.concatenate([point[:index], [value], point[index + 1 :]])
                left = misses + slopes @ (moved - fitted)
                step = making_up @ left
                moved[index + 1 :] -= step
                left = left - rest @ step
                total = cost_of(left, tolerance, digits + cost)
                grown.append((total, digits + cost, moved))
        beam = sorted(grown, key=lambda entry: entry[0])[:_BEAM]
    return [(dict(zip(names, point.tolist(), strict=True)), digits) for _, digits, point in beam]
