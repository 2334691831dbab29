"""What is still open about the order of a table, and which matches would settle it."""

from math import isqrt
from numbers import Integral

import numpy as np
from scipy.special import expit

from formbook.engine.whole_history.bands import Doubt
from formbook.errors import InputError
from formbook.matches import Array

MOST_PAIRS = 1_000
# How many places matter, unless the caller says.
TOP = 10
# How many players are considered. Without the dense inverse, each costs a solve.
_CANDIDATES, _COSTLY_CANDIDATES = 100, 24
# Of the attention, the share that goes to who is in the top, and not to their order.
_MEMBERSHIP = 0.8
_MOST_CUTS = 50
_LEAST_VARIANCE = 1e-12


def plausible_ranks(ratings: Array, margins: Array) -> tuple[Array, Array]:
    """The best and worst: a player is surely behind only those whose band is wholly above."""
    lows, highs = ratings - margins, ratings + margins
    # A search for values in their order stays in the processor's cache.
    by_low, by_high = lows.argsort(), highs.argsort()
    lows, highs = lows[by_low], highs[by_high]
    best, worst = np.empty((2, len(ratings)), np.int64)
    best[by_high] = 1 + len(ratings) - lows.searchsorted(highs, side="right")
    worst[by_low] = len(ratings) - highs.searchsorted(lows, side="left")
    return best, worst


def next_pairs(
    doubt: Doubt, idle: Array, slope: float, count: int, top: int
) -> list[tuple[int, int]]:
    """Greedily, the duels that take most off the variances of the players whose place is open.

    How much a duel will shrink the covariance does not depend on who wins it, so each choice
    can allow for those before it.
    """
    for name, value in (("The number of pairs", count), ("top", top)):
        if not isinstance(value, Integral) or value < 1:
            raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")
    if count > MOST_PAIRS:
        raise InputError(f"At most {MOST_PAIRS:,} pairs can be chosen at once, not {count:,}.")
    lasts = doubt.peak.model.timeline.lasts
    strengths = doubt.peak.strengths[lasts]
    variances = np.maximum(doubt.variances[lasts] + idle, _LEAST_VARIANCE)
    urgency = _urgency(strengths, variances, top)
    most = max(_CANDIDATES if doubt.is_dense else _COSTLY_CANDIDATES, 2 * isqrt(count) + 2)
    players = np.argsort(-urgency * variances, kind="stable")[:most]
    players = players[np.argsort(-strengths[players], kind="stable")]
    covariance = doubt.with_knots(lasts[players])[:, lasts[players]] + np.diag(idle[players])

    a, b = np.triu_indices(len(players), 1)
    gaps = slope * (strengths[players[a]] - strengths[players[b]])
    information = slope**2 * expit(gaps) * expit(-gaps)

    def of_gaps(matrix: Array) -> Array:
        by_pair: Array = matrix[a, a] + matrix[b, b] - 2 * matrix[a, b]
        return by_pair

    # For each pair: the variance of its gap, and how much that gap says about the open places.
    urgency, unsure = urgency[players], of_gaps(covariance)
    telling = of_gaps(np.einsum("ik,jk->ij", covariance * urgency, covariance))
    chosen: list[int] = []
    for _ in range(min(count, len(a))):
        gain = information / (1 + information * unsure)
        worth = gain * telling
        worth[chosen] = -np.inf
        chosen.append(best := int(worth.argmax()))
        # A Kalman filter's update, carried through to both figures.
        moved = (covariance[a[best]] - covariance[b[best]]) * np.sqrt(gain[best])
        passed_on, shared = (covariance * (urgency * moved)).sum(axis=1), moved[a] - moved[b]
        telling += shared * (shared * (urgency @ moved**2) - 2 * (passed_on[a] - passed_on[b]))
        unsure -= shared**2
        covariance -= np.outer(moved, moved)
    return [(int(players[a[pair]]), int(players[b[pair]])) for pair in chosen]


def _urgency(strengths: Array, variances: Array, top: int) -> Array:
    """How densely each player's strength may lie on the lines between the top places.

    That is the rate at which the expected cost of misplacing them falls with their variance. The
    density has long tails, so that one who started unluckily is not given up.
    """
    ordered = np.sort(strengths)[::-1][: top + 1]
    cuts = (ordered[1:] + ordered[:-1]) / 2
    cuts = cuts[:: -(1 + len(cuts) // _MOST_CUTS)]
    attention = np.full(len(cuts), (1 - _MEMBERSHIP) / len(cuts))
    attention[0] += _MEMBERSHIP * (top < len(strengths))
    urgency = np.zeros(len(strengths))
    for cut, share in zip(cuts, attention, strict=True):
        # Student's t, with five degrees of freedom.
        urgency += share * (1 + (strengths - cut) ** 2 / variances / 5) ** -3
    densities: Array = urgency / np.sqrt(variances)
    return densities
