"""What a match says to Form: its result and margin of victory, or the places in a field.

A `pull` is the slope of a match's log-likelihood in a side's rating, and `information` is its
curvature. Both are first found as if the ratings were known, so that they can be added up.
"""

from dataclasses import dataclass
from math import pi, sqrt, tanh

from formbook.systems.curves import ELO_SLOPE, logistic
from formbook.systems.form_cells import LEAD, NOISE, SCORED, TOTAL, WIDEST_LEAD
from formbook.systems.form_field import weigh_performances
from formbook.systems.form_parameters import FormParameters
from formbook.systems.lineup import Lineup, State, result_of

# Up to this many sides, a place says too little of a performance, and pairs give a more honest ±.
MOST_SIDES_BY_PAIRS = 40
# A lead varies more in a high-scoring match: by the square root, were scores Poisson.
_TOTAL_POWER = 0.4
# Until the noise is learned, a lead is taken to vary as a difference of Poisson counts does, and
# by this share of the total besides. That guess has half the say after so many matches.
_UNEVENNESS, _GUESS_MATCHES = 0.2, 10.0
_MARGINS_REMEMBERED = 1000.0
# In deviations. A mistyped score must not wreck two ratings.
_LARGEST_SURPRISE = 4.0


@dataclass(frozen=True, kw_only=True)
class FormEvidence(FormParameters):
    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        slope = ELO_SLOPE if length == 1 else ELO_SLOPE * pow(length, self.length_power)
        return slope / sqrt(1.0 + pi / 4 * slope * slope * variance / sides)

    def weigh_sides(self, lineup: Lineup, sides: int, length: float) -> float:
        """Fill in each side's pull and information. Returns the new noise of margins."""
        first, pulls, shrinks = lineup.states[0], lineup.pulls, lineup.shrinks
        noise = first[NOISE]
        if sides == 2:
            pulls[0], shrinks[0], noise = self.weigh_contest(
                first,
                lineup.ratings[0] - lineup.ratings[1],
                lineup.variances[0] + lineup.variances[1],
                result_of(lineup.places[0], lineup.places[1]),
                length,
            )
            pulls[1], shrinks[1] = -pulls[0], shrinks[0]
        elif sides <= MOST_SIDES_BY_PAIRS:
            for side in range(sides):
                self.weigh_pairs(lineup, sides, side, length)
        else:
            # At a `field_luck` of a third, two performances differ as much as the sides of a duel.
            luck = self.field_luck * pi * pi / 2 / self.log_odds_per_point(0.0, 2, length) ** 2
            weigh_performances(lineup, sides, luck)
        return noise

    def weigh_result(
        self, gap: float, variance: float, result: float, length: float
    ) -> tuple[float, float]:
        slope = self.log_odds_per_point(variance, 2, length)
        expected = logistic(slope * gap)
        information = slope * slope * expected * (1.0 - expected)
        as_if_known = 1.0 / (1.0 - variance * information)
        return slope * (result - expected) * as_if_known, information * as_if_known

    def margin_for_a_point(self, length: float) -> float:
        return self.margin_slope * self.log_odds_per_point(0.0, 2, length)

    def margins(
        self, first: State, gap: float, variance: float, length: float
    ) -> tuple[float, float, float, float]:
        """The first side's margin and the one to expect, the information, and the new noise.

        Margins are in deviations of their own noise, so the unit of the scores hardly matters.
        """
        total, noise, scored = first[TOTAL], first[NOISE], first[SCORED]
        size = pow(total + 1.0, _TOTAL_POWER)
        usual = (total + 1.0 + (_UNEVENNESS * total) ** 2) / (size * size)
        if noise > 0:
            # The unit may be anything, so the guess gives way by factors.
            usual = noise * pow(usual / noise, 1.0 / (1.0 + (scored / _GUESS_MATCHES) ** 2))
        margin = first[LEAD] / size
        slope = self.margin_for_a_point(length)
        # In a best of three, no gap however wide can bring a lead of more than two.
        widest = max(first[WIDEST_LEAD], abs(first[LEAD])) / size / sqrt(usual)
        widest = max(widest, 1.0)
        part = tanh(slope * gap / widest)
        miss = margin - widest * part * sqrt(noise)
        squared = miss * miss / (1.0 + slope * slope * variance)
        if noise > 0:
            squared = min(squared, _LARGEST_SURPRISE * _LARGEST_SURPRISE * noise)
        noise += (squared - noise) / min(scored + 1.0, _MARGINS_REMEMBERED)
        return margin / sqrt(usual), widest * part, slope * slope * (1.0 - part * part), noise

    def weigh_contest(
        self, first: State, gap: float, variance: float, result: float, length: float
    ) -> tuple[float, float, float]:
        """Allowing for doubt: the first side's pull, the information, and the new noise."""
        pull, information = self.weigh_result(gap, variance, result, length)
        noise = first[NOISE]
        if first[TOTAL] >= 0 and self.margin_weight > 0:
            margin, expected, of_margin, noise = self.margins(first, gap, variance, length)
            slope = self.margin_for_a_point(length)
            surprise = max(-_LARGEST_SURPRISE, min(margin - expected, _LARGEST_SURPRISE))
            pull = self.result_weight * pull + self.margin_weight * slope * surprise
            information = self.result_weight * information + self.margin_weight * of_margin
            if self.protect_winners and pull * (result - 0.5) < 0:
                pull = 0.0
        doubt = 1.0 + variance * information
        return pull / doubt, information / doubt, noise

    def weigh_pairs(self, lineup: Lineup, sides: int, side: int, length: float) -> None:
        """One performance decides all of a side's pairings, so together they count for less."""
        weight = 1.0 / (1.0 + (sides - 2) * self.field_luck)
        pull = information = blur = 0.0
        for rival in range(sides):
            if rival != side:
                one_pull, one_information = self.weigh_result(
                    lineup.ratings[side] - lineup.ratings[rival],
                    lineup.variances[side] + lineup.variances[rival],
                    result_of(lineup.places[side], lineup.places[rival]),
                    length,
                )
                pull += weight * one_pull
                information += weight * one_information
                blur += lineup.variances[rival] / ((sides - 1) * (sides - 1))
        doubt = 1.0 + (lineup.variances[side] + blur) * information
        lineup.pulls[side], lineup.shrinks[side] = pull / doubt, information / doubt
