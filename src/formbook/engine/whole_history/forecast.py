"""Chances in a coming match, allowing for doubt about the ratings."""

from collections.abc import Sequence

import numpy as np

from formbook.engine.draws import draw_share
from formbook.engine.whole_history.bands import Doubt
from formbook.engine.whole_history.curvature import Curvature
from formbook.matches import Array, Matches
from formbook.systems.curves import softmax


def first_place(
    peak: Curvature, sides: Sequence[list[int]], slope: float, edge: float, gap_variance: float
) -> list[float]:
    """Doubt about the gaps between the sides flattens the curve, by Glickman's g."""
    flattened = slope / np.sqrt(1 + 3 / np.pi**2 * slope**2 * gap_variance)
    strengths = np.array([peak.strengths[peak.model.timeline.lasts[side]].mean() for side in sides])
    strengths[0] += edge
    return softmax((flattened * strengths).tolist())


def gap_variance(doubt: Doubt, sides: Sequence[list[int]], idle: Array) -> float:
    """Of the gap between two of the sides, on average. `idle` is each player's drift since playing.

    The table's deviations won't do, since they include doubt that the sides have in common.
    """
    knots = [doubt.peak.model.timeline.lasts[side] for side in sides]
    # Two sides stand equally far from their mean, so one solve serves for both.
    asked = knots[:1] if len(knots) == 2 else knots
    apart = np.mean([_variance_from_mean(doubt, side, knots) for side in asked])
    drifted = np.mean([idle[side].sum() / len(side) ** 2 for side in sides])
    return float(2 * (apart * len(sides) / (len(sides) - 1) + drifted))


def _variance_from_mean(doubt: Doubt, side: Array, sides: Sequence[Array]) -> float:
    gap = np.zeros(doubt.peak.model.size)
    for other in sides:
        gap[other] = -1 / len(other) / len(sides)
    gap[side] += 1 / len(side)
    return doubt.variance_of(gap)


def fitted_draws(peak: Curvature, matches: Matches) -> float:
    from scipy.special import expit

    duels = peak.model.duels
    imagined = duels.matrix.rows.shape[0] - peak.model.played
    played = slice(len(duels.counts) - imagined)
    expected = expit(duels.log_odds(peak.strengths))[played]
    return draw_share(matches, expected, duels.counts[played])
