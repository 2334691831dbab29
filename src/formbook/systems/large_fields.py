"""Means over all of a side's rivals, in a field that has too many pairs to visit.

Such a mean is a smooth function of the side's own rating and variance. So it is worked out in full
for a few imagined sides, the nodes, and each real side reads its own off a polynomial through them.

`large` is the lineup's own, passed apart because numba drops dead code only by an argument.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any

from formbook.systems.lineup import Lineup, heads, sort_by, sort_by_place

# A field with more sides than this is not rated pair by pair.
MOST_SIDES_PAIRED = 500
# Ratings are taken in bands of this many log-odds, each with its own nodes.
_BAND = 2.0
_RATING_NODES, _VARIANCE_NODES = 6, 3

# From the system, the lineup, a rival, a side's rating and variance, the match's length, and the
# part of a side's variance that is its other members'.
Pairing = Callable[[Any, Lineup, int, float, float, float, float], tuple[float, float]]


def forecast_field(
    system: Any, lineup: Lineup, large: bool | None, sides: int, length: float
) -> None:
    """Fill in each side's mean expected score."""
    if large is None:
        return
    _sum_over_rivals(system, lineup, sides, length, 0.0, _expect)
    for side in range(sides):
        lineup.expected[side] = lineup.pulls[side] / (sides - 1)


def weigh_field(
    system: Any, lineup: Lineup, large: bool | None, sides: int, length: float, mates: float
) -> None:
    """Fill `pulls` and `shrinks` with the means of the two figures that `system.weigh` gives.

    The first must be linear in the result. Each pairing is first counted as lost, and then each
    side is paid the stakes of the rivals whom it beat.
    """
    if large is None:
        return
    _sum_over_rivals(system, lineup, sides, length, mates, _lose)
    sort_by_place(lineup, sides)
    order, places = lineup.order, lineup.places
    nodes = _place_variance_nodes(system, lineup, sides, length)
    for node in range(_VARIANCE_NODES):
        beaten, end = 0.0, sides
        while end > 0:
            first, tied = end, 0.0
            while first > 0 and places[order[first - 1]] == places[order[end - 1]]:
                first -= 1
                stake = _stake(system, lineup, order[first], nodes[node], length, mates)
                lineup.work[_VARIANCE_NODES * sides + first] = stake
                tied += stake
            for position in range(first, end):
                side, own = order[position], lineup.work[_VARIANCE_NODES * sides + position]
                share = lineup.work[_VARIANCE_NODES * side + node]
                lineup.pulls[side] += share * (beaten + 0.5 * (tied - own))
            beaten, end = beaten + tied, first
    for side in range(sides):
        lineup.pulls[side] /= sides - 1
        lineup.shrinks[side] /= sides - 1


def _expect(
    system: Any, lineup: Lineup, rival: int, rating: float, variance: float, length: float, _: float
) -> tuple[float, float]:
    gap, players = rating - lineup.ratings[rival], 2 * heads(lineup, rival)
    return system.expect(gap, variance + lineup.variances[rival], players, length), 0.0


def _lose(
    system: Any,
    lineup: Lineup,
    rival: int,
    rating: float,
    variance: float,
    length: float,
    mates: float,
) -> tuple[float, float]:
    own, others = variance - mates * variance, mates * variance + lineup.variances[rival]
    figures: tuple[float, float] = system.weigh(
        rating - lineup.ratings[rival], own, others, 0.0, length
    )
    return figures


def _stake(
    system: Any, lineup: Lineup, rival: int, variance: float, length: float, mates: float
) -> float:
    """How much more a win over this rival pulls than a loss."""
    own, others = variance - mates * variance, mates * variance + lineup.variances[rival]
    won: float = system.weigh(0.0, own, others, 1.0, length)[0]
    lost: float = system.weigh(0.0, own, others, 0.0, length)[0]
    return won - lost


def _sum_over_rivals(
    system: Any, lineup: Lineup, sides: int, length: float, mates: float, pairing: Pairing
) -> None:
    """Fill `pulls` and `shrinks` with the sums of a pairing's two figures."""
    ratings, order, pulls, shrinks = lineup.ratings, lineup.order, lineup.pulls, lineup.shrinks
    for side in range(sides):
        # The sums below take in the side itself.
        pull, shrink = pairing(
            system, lineup, side, ratings[side], lineup.variances[side], length, mates
        )
        pulls[side], shrinks[side] = -pull, -shrink
    sort_by(ratings, order, sides)
    slope = _steepest_slope(system, lineup, sides, length)
    least, middle, most = _place_variance_nodes(system, lineup, sides, length)
    first = 0
    while first < sides:
        low, end = ratings[order[first]], first + 1
        while end < sides and (ratings[order[end]] - low) * slope <= _BAND:
            end += 1
        step = (ratings[order[end - 1]] - low) / (_RATING_NODES - 1)
        for node in range(_RATING_NODES if step else 1):
            rating = low + node * step
            sure = middling = unsure = _sum(
                system, lineup, sides, rating, least, length, mates, pairing
            )
            if least != most:
                middling = _sum(system, lineup, sides, rating, middle, length, mates, pairing)
                unsure = _sum(system, lineup, sides, rating, most, length, mates, pairing)
            for position in range(first, end):
                side = order[position]
                share = _lagrange(ratings[side] - low, step, node, _RATING_NODES)
                cell = _VARIANCE_NODES * side
                a, b, c = lineup.work[cell], lineup.work[cell + 1], lineup.work[cell + 2]
                pulls[side] += share * (a * sure[0] + b * middling[0] + c * unsure[0])
                shrinks[side] += share * (a * sure[1] + b * middling[1] + c * unsure[1])
        first = end


def _sum(
    system: Any,
    lineup: Lineup,
    sides: int,
    rating: float,
    variance: float,
    length: float,
    mates: float,
    pairing: Pairing,
) -> tuple[float, float]:
    """One node's sums."""
    first = second = 0.0
    for rival in range(sides):
        one = pairing(system, lineup, rival, rating, variance, length, mates)
        first, second = first + one[0], second + one[1]
    return first, second


def _steepest_slope(system: Any, lineup: Lineup, sides: int, length: float) -> float:
    least = lineup.variances[0]
    for side in range(sides):
        least = min(least, lineup.variances[side])
    slope: float = system.log_odds_per_point(2.0 * least, 2, length)
    return slope


def _place_variance_nodes(
    system: Any, lineup: Lineup, sides: int, length: float
) -> tuple[float, float, float]:
    """Three variances that span the field's. `work` gets each side's share in each.

    They are evenly spaced in how far they flatten the curve, in which the means are nearly linear.
    """
    slope = _steepest_slope(system, lineup, sides, length)
    least = most = lineup.variances[0]
    for side in range(sides):
        least, most = min(least, lineup.variances[side]), max(most, lineup.variances[side])
    top = _flattening(slope, least)
    step = (_flattening(slope, most) - top) / 2
    for side in range(sides):
        offset = _flattening(slope, lineup.variances[side]) - top
        for node in range(_VARIANCE_NODES):
            lineup.work[_VARIANCE_NODES * side + node] = _lagrange(
                offset, step, node, _VARIANCE_NODES
            )
    middle = (1.0 / ((top + step) * (top + step)) - 1.0) / (slope * slope) if step else least
    return least, middle, most


def _flattening(slope: float, variance: float) -> float:
    return 1.0 / sqrt(1.0 + slope * slope * variance)


def _lagrange(offset: float, step: float, node: int, nodes: int) -> float:
    """A node's share in the value at `offset` from the first, where they lie `step` apart."""
    if not step:
        return 1.0 if node == 0 else 0.0
    share, position = 1.0, offset / step
    for other in range(nodes):
        if other != node:
            share *= (position - other) / (node - other)
    return share
