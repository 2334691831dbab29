"""TrueSkill: Herbrich, Minka and Graepel, TrueSkill: a Bayesian skill rating system (2006).

TrueSkill is Microsoft's trademark, and Microsoft restricts its commercial use.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import exp, log, prod, sqrt
from statistics import NormalDist
from typing import Self

from formbook.systems.additive import Additive
from formbook.systems.curves import normal_above_moments, normal_below
from formbook.systems.lineup import Lineup, State, fullest_weight, heads, sort_by_place
from formbook.systems.parameters import parameter
from formbook.systems.seating import Side, Weights, check_draws, check_length
from formbook.systems.system import Chances

# The paper's draw margin must part every two neighbours, which would stretch a large field without
# end. Past this many sides it narrows, in the end with the square of their number.
MOST_SIDES_AT_FULL_MARGIN = 20
# A position's cells in `work`: a precision and a pull from the side above, and from the one below.
_PRECISION_ABOVE, _PULL_ABOVE, _PRECISION_BELOW, _PULL_BELOW, _CELLS = range(5)
# Message passing stops when no correction moved by more than this.
_SETTLED = 1e-4
_MOST_SWEEPS = 30
# Below this a draw's interval is a point, and the general formula is 0/0.
_NARROWEST_MARGIN = 1e-4
# The logistic curve of this slope is the closest to the normal one.
_LOGISTIC_FIT = 1.702
_STEPS_OF_INTEGRAL = 400


def win_correction(lead: float, margin: float) -> tuple[float, float]:
    """The paper's v and w for a win. Both arguments are in deviations of the difference."""
    v, excess = normal_above_moments(margin - lead)
    return v, v * excess


def draw_correction(lead: float, margin: float) -> tuple[float, float]:
    """The paper's v and w for a draw.

    The interval is taken as one tail less another, measured from its near end. The paper's form
    subtracts numbers that vanish far from the mean.
    """
    if margin < _NARROWEST_MARGIN:
        return -lead, 1.0
    near, far, width = abs(lead) - margin, abs(lead) + margin, 2.0 * margin
    near_mean, near_excess = normal_above_moments(near)
    far_mean, far_excess = normal_above_moments(far)
    beyond = exp(-width * abs(lead)) * near_mean / far_mean
    offset = (near_excess - beyond * (far_excess + width)) / (1.0 - beyond)
    far_square = 1.0 - far * far_excess + width * (2.0 * far_excess + width)
    square = (1.0 - near * near_excess - beyond * far_square) / (1.0 - beyond)
    v = near + offset if lead else 0.0
    return -v if lead > 0.0 else v, min(1.0 - (square - offset * offset), 1.0)


@dataclass(frozen=True, kw_only=True)
class TrueSkill(Additive):
    """Made for teams and games of many players, and quick to place a newcomer.

    Performances are normal, and sides whose performances are within a margin draw.
    """

    title = "TrueSkill"
    luck_by_player = True
    has_draw_rule = True
    least_kept = 0.0
    real_variance, stretch = 0.85, 0.15

    draw_probability: float = parameter(
        0.1, "How often known equals draw", low=0, high=0.999, usual=(0, 0.5)
    )

    @cached_property
    def draw_margin_of_one(self) -> float:
        """The draw margin is this times the root of the number of players."""
        return NormalDist().inv_cdf((1 + self.draw_probability) / 2) * self.beta

    def contest(
        self, gap: float, variance_a: float, variance_b: float, players: float, result: float
    ) -> tuple[float, float, float]:
        scale = 1.0 / sqrt(variance_a + variance_b)
        margin = self.draw_margin_of_one * sqrt(players) * scale
        if result == 0.5:
            v, w = draw_correction(gap * scale, margin)
        else:
            sign = 2.0 * result - 1.0
            v, w = win_correction(sign * gap * scale, margin)
            v *= sign
        shrink = w * scale * scale
        return v * scale, shrink, shrink

    def rank_field(self, lineup: Lineup, sides: int) -> None:
        """Expectation propagation along the chain of neighbours in the finishing order."""
        sort_by_place(lineup, sides)
        work = lineup.work
        for cell in range(_CELLS * sides):
            work[cell] = 0.0
        crowding = min(MOST_SIDES_AT_FULL_MARGIN / sides, 1.0)
        narrowing = 2.0 * crowding * crowding / (1.0 + crowding) / fullest_weight(lineup, 0, sides)
        for _ in range(_MOST_SWEEPS):
            moved = 0.0
            for turn in range(2 * sides - 3):
                link = turn if turn < sides - 1 else 2 * sides - 4 - turn
                moved = max(moved, self.pass_messages(lineup, link, narrowing))
            if moved < _SETTLED:
                break
        for position in range(sides):
            side, cells = lineup.order[position], _CELLS * position
            precision = work[cells + _PRECISION_ABOVE] + work[cells + _PRECISION_BELOW]
            damping = 1.0 / (1.0 + lineup.variances[side] * precision)
            lineup.pulls[side] = (work[cells + _PULL_ABOVE] + work[cells + _PULL_BELOW]) * damping
            lineup.shrinks[side] = precision * damping

    def pass_messages(self, lineup: Lineup, link: int, narrowing: float) -> float:
        """Renew what two neighbours tell each other, and return how much that changed."""
        work = lineup.work
        upper, lower = lineup.order[link], lineup.order[link + 1]
        uppers, lowers = _CELLS * link, _CELLS * (link + 1)
        # Each side as its other neighbour leaves it. Means are offsets from the side's rating.
        upper_variance, lower_variance = lineup.variances[upper], lineup.variances[lower]
        upper_variance /= 1.0 + upper_variance * work[uppers + _PRECISION_ABOVE]
        lower_variance /= 1.0 + lower_variance * work[lowers + _PRECISION_BELOW]
        upper_offset = upper_variance * work[uppers + _PULL_ABOVE]
        lower_offset = lower_variance * work[lowers + _PULL_BELOW]
        # Between two sides who played little, the margin shrinks as their performances do.
        narrowing *= max(
            fullest_weight(lineup, upper, upper + 1), fullest_weight(lineup, lower, lower + 1)
        )
        pull, shrink, _ = self.contest(
            lineup.ratings[upper] - lineup.ratings[lower] + upper_offset - lower_offset,
            upper_variance,
            lower_variance,
            (heads(lineup, upper) + heads(lineup, lower)) * narrowing * narrowing,
            0.5 if lineup.places[upper] == lineup.places[lower] else 1.0,
        )
        upper_gain = 1.0 / max(1.0 - upper_variance * shrink, 1e-12)
        lower_gain = 1.0 / max(1.0 - lower_variance * shrink, 1e-12)
        upward = (pull + upper_offset * shrink) * upper_gain
        moved = abs(upward - work[uppers + _PULL_BELOW]) * sqrt(upper_variance)
        moved += abs(shrink * upper_gain - work[uppers + _PRECISION_BELOW]) * upper_variance
        work[uppers + _PRECISION_BELOW] = shrink * upper_gain
        work[uppers + _PULL_BELOW] = upward
        work[lowers + _PRECISION_ABOVE] = shrink * lower_gain
        work[lowers + _PULL_ABOVE] = (lower_offset * shrink - pull) * lower_gain
        return moved

    def win_chance(self, gap: float, variance: float, players: int) -> float:
        return normal_below((gap - self.draw_margin_of_one * sqrt(players)) / sqrt(variance))

    def expect(self, gap: float, variance: float, players: int, length: float) -> float:
        win, loss = (
            self.win_chance(gap, variance, players),
            self.win_chance(-gap, variance, players),
        )
        return 0.5 * (1.0 - loss + win)

    def chances(
        self,
        a: Side,
        b: Side,
        *,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
        pool: State | None = None,
        draws: float = 0,
    ) -> Chances:
        """The chances that `a` wins, draws and loses. `draw_probability` stands for `draws`."""
        check_length(length)
        check_draws(draws)
        lineup = self._seat([a, b], weights=weights)
        self.gather(lineup, 2, self._edge(neutral))
        return Chances(
            self.expect_win(lineup, 0), self.expect_draw(lineup), self.expect_win(lineup, 1)
        )

    def expect_win(self, lineup: Lineup, side: int) -> float:
        gap = lineup.ratings[side] - lineup.ratings[1 - side]
        return self.win_chance(gap, lineup.variances[0] + lineup.variances[1], lineup.bounds[2])

    def expect_draw(self, lineup: Lineup) -> float:
        return max(1.0 - self.expect_win(lineup, 0) - self.expect_win(lineup, 1), 0.0)

    def first_place_of(self, lineup: Lineup, length: float) -> list[float]:
        """The chance of the best performance, summed over slices of what that best could be."""
        sides = [
            (mean, sqrt(variance))
            for mean, variance in zip(lineup.ratings, lineup.variances, strict=True)
        ]
        low, high = (
            max(mean + reach * deviation for mean, deviation in sides) for reach in (-7, 7)
        )
        edges = [
            low + (high - low) * step / _STEPS_OF_INTEGRAL for step in range(_STEPS_OF_INTEGRAL + 1)
        ]
        below = [
            [normal_below((edge - mean) / deviation) for mean, deviation in sides] for edge in edges
        ]
        chances = [0.0] * len(sides)
        for lower, upper in pairwise(below):
            # The slice's probability goes to the sides in proportion to their hazard in it.
            hazards = [log(top / bottom) for bottom, top in zip(lower, upper, strict=True)]
            share = (prod(upper) - prod(lower)) / (sum(hazards) or 1.0)
            chances = [
                chance + share * hazard for chance, hazard in zip(chances, hazards, strict=True)
            ]
        total = sum(chances)
        return [chance / total for chance in chances]

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        return replace(super().suited_to(spread, drift, draws), draw_probability=draws)

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        return _LOGISTIC_FIT / sqrt(2 * variance / sides)
