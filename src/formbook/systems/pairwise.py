"""Teams and fields for systems that were made for two players.

A team is rated as its members' mean. A field of n sides is rated as all its pairs, each weighted
1/(n − 1), from the ratings before the match.
"""

from dataclasses import dataclass

from formbook.systems.curves import ELO_SLOPE, logistic
from formbook.systems.explanation import Step
from formbook.systems.large_fields import MOST_SIDES_PAIRED, weigh_field
from formbook.systems.lineup import CORRELATION_OF_RESULTS, RATING, Lineup, State, heads, result_of
from formbook.systems.parameters import parameter
from formbook.systems.system import System

# How a player took part, for the systems that track their error:
#   share: their part of the side's rating, 1 alone and 1/m in a team of m
#   blur:  the variance that other players' ratings add to the gap
#   luck:  the variance of the result, as a multiple of a duel's
Part = tuple[float, float, float]


@dataclass(frozen=True, kw_only=True)
class Pairwise(System):
    """A system that weighs each pairing, then settles each player. Only `settle` is required."""

    start: float = parameter(1500.0, "A newcomer's rating", tuned=False)
    advantage: float = parameter(0.0, "Points added to the home or first side", usual=(0, 150))

    @property
    def deviation(self) -> float:
        return 350.0

    def settle(
        self, state: State, surprise: float, information: float, length: float, part: Part
    ) -> State:
        """A player's new state, from the weighted sums of what `weigh` returned."""
        raise NotImplementedError

    def weigh(
        self, gap: float, own_variance: float, other_variance: float, result: float, length: float
    ) -> tuple[float, float]:
        """One pairing's surprise, and the information that such a pairing carries.

        The surprise must be linear in the result.
        """
        expected = self.expect(gap, own_variance + other_variance, 2, length)
        return result - expected, expected * (1.0 - expected)

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        return ELO_SLOPE

    def basis(self, state: State) -> tuple[float, float]:
        """The rating and variance that a player brings to a match."""
        return state[0], state[1]

    def expect(self, gap: float, variance: float, players: int, length: float) -> float:
        return logistic(self.log_odds_per_point(variance, 2, length) * gap)

    def forecast_duel(self, a: State, b: State, length: float, edge: float) -> float:
        (rating_a, variance_a), (rating_b, variance_b) = self.basis(a), self.basis(b)
        return self.expect(rating_a + edge - rating_b, variance_a + variance_b, 2, length)

    def play_duel(
        self, a: State, b: State, result: float, length: float, edge: float
    ) -> tuple[State, State]:
        (rating_a, variance_a), (rating_b, variance_b) = self.basis(a), self.basis(b)
        gap = rating_a + edge - rating_b
        surprise_a, information_a = self.weigh(gap, variance_a, variance_b, result, length)
        surprise_b, information_b = self.weigh(-gap, variance_b, variance_a, 1.0 - result, length)
        return (
            self.settle(a, surprise_a, information_a, length, (1.0, variance_b, 1.0)),
            self.settle(b, surprise_b, information_b, length, (1.0, variance_a, 1.0)),
        )

    def gather(self, lineup: Lineup, sides: int, edge: float) -> None:
        for side in range(sides):
            ratings = variances = 0.0
            for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
                rating, variance = self.basis(lineup.states[seat])
                ratings += rating
                variances += variance
            members = heads(lineup, side)
            lineup.ratings[side] = ratings / members
            lineup.variances[side] = variances / (members * members)
        lineup.ratings[0] += edge

    def play(self, lineup: Lineup, sides: int, length: float, edge: float) -> None:
        self.gather(lineup, sides, edge)
        if sides > MOST_SIDES_PAIRED:
            weigh_field(
                self, lineup, lineup.large, sides, length, 1.0 - sides / lineup.bounds[sides]
            )
        for side in range(sides):
            for seat in range(lineup.bounds[side], lineup.bounds[side + 1]):
                surprise, information, part = self.evidence(lineup, sides, side, seat, length)
                state = lineup.states[seat]
                lineup.states[seat] = self.settle(state, surprise, information, length, part)

    def evidence(
        self, lineup: Lineup, sides: int, side: int, seat: int, length: float
    ) -> tuple[float, float, Part]:
        """What a match says of one player, summed over their side's pairings."""
        weight = 1.0 / (sides - 1)
        share = 1.0 / heads(lineup, side)
        own = share * share * self.basis(lineup.states[seat])[1]
        teammates = max(lineup.variances[side] - own, 0.0)
        luck = weight + (1.0 - weight) * CORRELATION_OF_RESULTS
        if sides > MOST_SIDES_PAIRED:
            # The doubts about so many rivals average out.
            return lineup.pulls[side], lineup.shrinks[side], (share, teammates, luck)
        surprise = information = rivals = 0.0
        for rival in range(sides):
            if rival != side:
                one_surprise, one_information = self.weigh(
                    lineup.ratings[side] - lineup.ratings[rival],
                    own,
                    teammates + lineup.variances[rival],
                    result_of(lineup.places[side], lineup.places[rival]),
                    length,
                )
                surprise += weight * one_surprise
                information += weight * one_information
                rivals += weight * weight * lineup.variances[rival]
        return surprise, information, (share, teammates + rivals, luck)

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        steps = [Step("E", "Expected score", before.expected[side])]
        surprise = self.evidence(before, len(before.places), side, seat, length)[0]
        if not surprise:
            return steps, ""
        change = after.states[seat][RATING] - before.states[seat][RATING]
        return [
            *steps,
            Step("U", "Surprise", surprise),
            Step("K", "Points for each unit of surprise", change / surprise),
        ], "K·U"
