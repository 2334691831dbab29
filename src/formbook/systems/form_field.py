"""What a large field says to Form: each side's place is turned into a performance.

A side performs at its rating plus luck. The higher a performance, the more of the field it can
expect to beat, so one performance accounts best for the rivals that the side did beat. The idea is
that of Elo-MMR (Ebtekar and Liu, 2021).

A side counts by the slope of its curve, so that those who are well known count for more.
"""

from math import floor, pi, sqrt

from formbook.systems.curves import logistic
from formbook.systems.lineup import Lineup, sort_by_place

# The slope of the logistic curve whose deviation is 1.
_UNIT_SLOPE = pi / sqrt(3.0)
# In deviations. No freak place counts for more.
_LARGEST_SURPRISE = 3.0
# In deviations. Laplace's method overshoots for a side that is far less known than its rivals.
_MOST_SKEW = 0.5
# Newton's method, with steps in deviations.
_MOST_STEPS, _LONGEST_STEP, _CLOSE_ENOUGH = 20, 2.0, 1e-5
# A knot of the field's curve is kept in `work`: its number, the curve's height, and its rise.
_CELLS_A_KNOT, _KNOTS_A_DEVIATION = 3, 2
_NO_KNOT = 0.5


def weigh_performances(lineup: Lineup, sides: int, luck: float) -> None:
    """Fill in each side's pull and information. `luck` is the variance of one performance."""
    sort_by_place(lineup, sides)
    order, places = lineup.order, lineup.places
    below, least_variance = 0.0, lineup.variances[0]
    for side in range(sides):
        below += _slope(lineup, side, luck)
        least_variance = min(least_variance, lineup.variances[side])
        lineup.work[_CELLS_A_KNOT * side] = _NO_KNOT
    spacing, first = sqrt(least_variance + luck) / _KNOTS_A_DEVIATION, 0
    while first < sides:
        end, tied = first, 0.0
        while end < sides and places[order[end]] == places[order[first]]:
            tied += _slope(lineup, order[end], luck)
            end += 1
        below -= tied
        for rank in range(first, end):
            side = order[rank]
            variance = lineup.variances[side] + luck
            beaten = below + (tied - _slope(lineup, side, luck)) / 2
            surprise, sharpness = _performance(lineup, sides, side, beaten, luck, spacing)
            # The bound is approached but never met, so a better place always gains more.
            surprise /= sqrt(sqrt(1.0 + (surprise / _LARGEST_SURPRISE) ** 4))
            lineup.pulls[side] = surprise / sqrt(variance)
            lineup.shrinks[side] = sharpness / (1.0 + variance * sharpness)
        first = end


def _performance(
    lineup: Lineup, sides: int, side: int, beaten: float, luck: float, spacing: float
) -> tuple[float, float]:
    """How many deviations above its rating a side performed, and how sharply its place says so.

    Newton's method finds the mode, with each step kept between points that lie on either side.
    """
    rating, deviation = lineup.ratings[side], sqrt(lineup.variances[side] + luck)
    slope, high = _slope(lineup, side, luck), _MOST_STEPS * _LONGEST_STEP
    surprise, rise, bend, low = 0.0, 0.0, 0.0, -high
    for _ in range(_MOST_STEPS):
        expected, rise, bend = _curve(lineup, sides, rating + surprise * deviation, luck, spacing)
        # The curve takes in the side itself, which is no rival.
        own = logistic(_UNIT_SLOPE * surprise)
        own_rise = slope * slope * own * (1.0 - own)
        expected, rise = expected - slope * own, max(rise - own_rise, 0.0)
        bend -= slope * own_rise * (1.0 - 2.0 * own)
        step = ((beaten - expected) * deviation - surprise) / (1.0 + rise * deviation * deviation)
        if abs(step) < _CLOSE_ENOUGH:
            surprise += step
            break
        low, high = (surprise, high) if step > 0 else (low, surprise)
        surprise += max(-_LONGEST_STEP, min(step, _LONGEST_STEP))
        if not low < surprise < high:
            surprise = (low + high) / 2
    return surprise + _skew(rise, bend, deviation, spacing), rise


def _skew(rise: float, bend: float, deviation: float, spacing: float) -> float:
    """How many deviations the mean of a performance lies above its mode, by Laplace's method.

    A place leaves more room on the side where rivals are fewer. To go by the mode would pull both
    ends of a wide field towards its middle.
    """
    # No true curve bends faster than this. The cubic may, where it is nearly flat.
    most = rise * _UNIT_SLOPE / (_KNOTS_A_DEVIATION * spacing)
    precision = 1.0 + rise * deviation * deviation
    skew = -max(-most, min(bend, most)) * deviation**3 / (2.0 * precision * precision)
    return max(-_MOST_SKEW, min(skew, _MOST_SKEW))


def _slope(lineup: Lineup, side: int, luck: float) -> float:
    return _UNIT_SLOPE / sqrt(lineup.variances[side] + luck)


def _curve(
    lineup: Lineup, sides: int, performance: float, luck: float, spacing: float
) -> tuple[float, float, float]:
    """How much of the field a performance can expect to beat, and the first two derivatives.

    It is read from Hermite's cubic through the two nearest knots.
    """
    knot = floor(performance / spacing)
    left, left_rise = _at_knot(lineup, sides, knot, luck, spacing)
    right, right_rise = _at_knot(lineup, sides, knot + 1, luck, spacing)
    t, mean_rise = performance / spacing - knot, (right - left) / spacing
    square = 3.0 * mean_rise - 2.0 * left_rise - right_rise
    cube = left_rise + right_rise - 2.0 * mean_rise
    return (
        left + spacing * t * (left_rise + t * (square + t * cube)),
        left_rise + t * (2.0 * square + 3.0 * t * cube),
        (2.0 * square + 6.0 * t * cube) / spacing,
    )


def _at_knot(
    lineup: Lineup, sides: int, knot: int, luck: float, spacing: float
) -> tuple[float, float]:
    """A knot is summed when it is first asked for, so one far-off rating costs little."""
    work, number = lineup.work, _CELLS_A_KNOT * (knot % sides)
    height, rise = number + 1, number + 2
    if work[number] != knot:
        heights = rises = 0.0
        for side in range(sides):
            slope = _slope(lineup, side, luck)
            chance = logistic(slope * (knot * spacing - lineup.ratings[side]))
            heights += slope * chance
            rises += slope * slope * chance * (1.0 - chance)
        work[number], work[height], work[rise] = knot, heights, rises
    return work[height], work[rise]
