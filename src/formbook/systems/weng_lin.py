"""Weng-Lin: Weng and Lin, A Bayesian approximation method for online ranking (2011).

This is their Plackett-Luce model, as in OpenSkill, but for ties among three or more sides. Their
rule can put joint winners below fourth place, so tied sides here get the mean update over the
orders that the tie could stand for.

That model's c grows with the field, until a large one hardly moves anyone. So a large field is
rated by their other model, Bradley-Terry over all pairs, each weighted down.
"""

from dataclasses import dataclass
from math import exp, inf, log, sqrt

from formbook.systems.additive import Additive
from formbook.systems.curves import logistic
from formbook.systems.large_fields import weigh_field
from formbook.systems.lineup import (
    CORRELATION_OF_RESULTS,
    MOST_SIDES_IN_A_SMALL_FIELD,
    Lineup,
    sort_by_place,
    total_variance,
)

# Odds that sum to less than this are worked out afresh, before they underflow.
_FAINT = 1e-100


def _set_odds(lineup: Lineup, first: int, sides: int, scale: float) -> float:
    """Put e^(μ/c), relative to the best, in `work` for each position from `first` on.

    The cells from `totals` on get the total from each position down. Returns the best μ.
    """
    totals, best = sides, -inf
    for position in range(first, sides):
        best = max(best, lineup.ratings[lineup.order[position]])
    total = lineup.work[totals + sides] = 0.0
    for position in range(sides - 1, first - 1, -1):
        odds = exp((lineup.ratings[lineup.order[position]] - best) * scale)
        total += odds
        lineup.work[position], lineup.work[totals + position] = odds, total
    return best


def _charge(lineup: Lineup, position: int, chance: float, weight: float) -> None:
    """Count a side's chance of having taken the place now being filled."""
    side = lineup.order[position]
    lineup.pulls[side] -= weight * chance
    lineup.shrinks[side] += weight * chance * (1.0 - chance)


def _fill_tied_places(lineup: Lineup, first: int, end: int, sides: int, scale: float) -> None:
    """Fill the places that the positions from `first` up to `end` share, one stage for each."""
    work, tied = lineup.work, end - first
    totals, chances = sides, 2 * sides + 1
    _set_odds(lineup, first, sides, scale)
    below = work[totals + end]
    group = 0.0
    for position in range(first, end):
        group += work[position]
    for stage in range(tied):
        left = 1.0 - stage / tied
        others_left = (tied - 1 - stage) / (tied - 1)
        for position in range(end, sides):
            work[chances + position] = work[position] / (below + left * group)
        if others_left > 0.0:
            for position in range(first, end):
                odds = work[position]
                work[chances + position] = odds / (below + odds + (group - odds) * others_left)
        else:
            # Each now faces only those below, and a giant in the tie may have made both vanish.
            bar = (
                _set_odds(lineup, end, sides, scale) + log(work[totals + end]) / scale
                if end < sides
                else -inf
            )
            for position in range(first, end):
                work[chances + position] = logistic(
                    (lineup.ratings[lineup.order[position]] - bar) * scale
                )
        total = 0.0
        for position in range(first, sides):
            total += work[chances + position] * (left if position < end else 1.0)
        for position in range(first, sides):
            _charge(
                lineup, position, work[chances + position] / total, left if position < end else 1.0
            )


@dataclass(frozen=True, kw_only=True)
class WengLin(Additive):
    """For teams and games of many players, like TrueSkill, and free for any use.

    Places are filled from the top, each side's chance in proportion to e^(μ/c).
    """

    name = "weng-lin"
    title = "Weng-Lin"
    alias = "openskill"
    luck_by_player = False
    least_kept = 1e-4
    real_variance, stretch = 0.4, 0.28

    def shrink(self, delta: float, variance: float, scale: float) -> float:
        """A side's Δ, damped by the paper's γ = σ/c."""
        return delta * scale * scale * scale * sqrt(variance - self.beta * self.beta)

    def contest(
        self, gap: float, variance_a: float, variance_b: float, players: float, result: float
    ) -> tuple[float, float, float]:
        scale = 1.0 / sqrt(variance_a + variance_b)
        chance = logistic(gap * scale)
        delta = chance * (1.0 - chance)
        pull = (result - chance) * scale
        return pull, self.shrink(delta, variance_a, scale), self.shrink(delta, variance_b, scale)

    def weigh(
        self, gap: float, own_variance: float, other_variance: float, result: float, length: float
    ) -> tuple[float, float]:
        """One pairing's pull and shrink, in a large field."""
        scale = 1.0 / sqrt(own_variance + other_variance)
        chance = logistic(gap * scale)
        delta = chance * (1.0 - chance)
        return (result - chance) * scale, self.shrink(delta, own_variance, scale)

    def rank_field(self, lineup: Lineup, sides: int) -> None:
        if sides <= MOST_SIDES_IN_A_SMALL_FIELD:
            self.fill_places(lineup, sides)
            return
        weigh_field(self, lineup, lineup.large, sides, 1.0, 0.0)
        # One performance decides all of a side's pairings, so they are worth only a few duels.
        duels = (sides - 1) / (1.0 + (sides - 2) * CORRELATION_OF_RESULTS)
        for side in range(sides):
            lineup.pulls[side] *= duels
            lineup.shrinks[side] = duels * max(lineup.shrinks[side], 0.0)

    def fill_places(self, lineup: Lineup, sides: int) -> None:
        sort_by_place(lineup, sides)
        order, work, totals = lineup.order, lineup.work, sides
        scale = 1.0 / sqrt(total_variance(lineup, sides))
        for side in range(sides):
            lineup.pulls[side], lineup.shrinks[side] = 1.0, 0.0
        _set_odds(lineup, 0, sides, scale)
        first = 0
        while first < sides:
            end = first + 1
            while end < sides and lineup.places[order[end]] == lineup.places[order[first]]:
                end += 1
            if end - first > 1:
                _fill_tied_places(lineup, first, end, sides, scale)
            else:
                if work[totals + first] < _FAINT:
                    _set_odds(lineup, first, sides, scale)
                share = 1.0 / work[totals + first]
                for position in range(first, sides):
                    _charge(lineup, position, work[position] * share, 1.0)
            first = end
        for side in range(sides):
            lineup.pulls[side] *= scale
            lineup.shrinks[side] = self.shrink(lineup.shrinks[side], lineup.variances[side], scale)

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        return 1.0 / sqrt(
            variance if sides <= MOST_SIDES_IN_A_SMALL_FIELD else 2.0 * variance / sides
        )

    def expect(self, gap: float, variance: float, players: int, length: float) -> float:
        return logistic(gap * self.log_odds_per_point(variance, 2, length))

    def shared_variance(self, lineup: Lineup, sides: int) -> float:
        # Plackett-Luce has one c for the whole field.
        return total_variance(lineup, sides) if sides <= MOST_SIDES_IN_A_SMALL_FIELD else 0.0
