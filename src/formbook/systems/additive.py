"""What TrueSkill and Weng-Lin share: a side's strength is the sum of its members'.

Each finds, for every side, a pull on its mean and a shrink of its variance. A member takes both in
proportion to their own variance and to the share of the match that they played.

A match of which nobody played more than a part is rated as if that part were the whole, and then
counts for that part.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from math import exp, log, sqrt, trunc
from typing import Any, ClassVar, Self

from formbook.systems.explanation import Step
from formbook.systems.lineup import (
    MOST_PLAYERS_IN_A_MATCH,
    VARIANCE,
    Lineup,
    State,
    fullest_weight,
    result_of,
)
from formbook.systems.parameters import parameter
from formbook.systems.rating import DEVIATIONS_IN_BAND, Rating, rating_type_of, unchecked
from formbook.systems.seating import Side, Weights, check_length, check_rating
from formbook.systems.system import System

_SETTLED = 30


@dataclass(frozen=True, kw_only=True)
class Additive(System):
    """A side's variance in a lineup is that of its performance, luck included."""

    decimals = 2
    takes_partial_play = True
    # Whether each member performs with their own luck, or the side has one player's worth.
    luck_by_player: ClassVar[bool]
    # The least part of a variance that one match leaves.
    least_kept: ClassVar[float]
    # For the ±, as simulation finds them: the part of a settled variance that is real, and how far
    # the whole scale may have stretched or shrunk, as a deviation.
    real_variance: ClassVar[float]
    stretch: ClassVar[float]
    _rating_type: ClassVar[type[Rating]]

    start: float = parameter(25.0, "A newcomer's rating, μ", tuned=False)
    deviation: float = parameter(25 / 3, "A newcomer's deviation, σ", low=0, usual=(1, 12))
    beta: float = parameter(25 / 6, "The luck in one performance, β", low=1e-4, usual=(1, 16))
    tau: float = parameter(
        25 / 300, "How far a strength drifts before each match, τ", low=0, usual=(0, 1)
    )
    advantage: float = parameter(0.0, "Points added to the home or first side", usual=(0, 4))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "_rating_type", rating_type_of(self))

    def contest(
        self, gap: float, variance_a: float, variance_b: float, players: float, result: float
    ) -> tuple[float, float, float]:
        """For two sides: the first one's pull (the other's is its negative), and both shrinks."""
        raise NotImplementedError

    def rank_field(self, lineup: Lineup, sides: int) -> None:
        """For any number of sides: fill in the pulls and shrinks."""
        raise NotImplementedError

    def learn(
        self, state: State, weight: float, pull: float, shrink: float, length: float
    ) -> State:
        rating, variance, experience = state
        variance += self.tau * self.tau
        kept, least = 1.0 - weight * weight * variance * shrink, self.least_kept
        kept = kept if kept > least else least
        return rating + weight * variance * pull, variance * kept, experience + length

    def play_duel(
        self, a: State, b: State, result: float, length: float, edge: float
    ) -> tuple[State, State]:
        added = self.tau * self.tau + self.beta * self.beta
        pull, shrink_a, shrink_b = self.contest(
            a[0] + edge - b[0], a[1] + added, b[1] + added, 2, result
        )
        return self.learn(a, 1.0, pull, shrink_a, length), self.learn(
            b, 1.0, -pull, shrink_b, length
        )

    def forecast_duel(self, a: State, b: State, length: float, edge: float) -> float:
        return self.expect(a[0] + edge - b[0], a[1] + b[1] + 2 * self.beta * self.beta, 2, length)

    def gather(self, lineup: Lineup, sides: int, edge: float) -> None:
        self.add_up(lineup, sides, edge, 0.0)

    def add_up(self, lineup: Lineup, sides: int, edge: float, drift: float) -> float:
        """Fill in each side's rating and variance. Returns the most that anyone played."""
        luck = self.beta * self.beta
        states, weights, bounds = lineup.states, lineup.weights, lineup.bounds
        part = 1.0 if weights[0] == 1.0 else fullest_weight(lineup, 0, sides)
        each, once = (drift + luck, 0.0) if self.luck_by_player else (drift, luck)
        side, rating, variance = 0, 0.0, 0.0
        for seat in range(bounds[sides]):
            state, weight = states[seat], weights[seat] / part
            rating += weight * state[0]
            variance += weight * weight * (state[1] + each)
            if seat + 1 == bounds[side + 1]:
                lineup.ratings[side], lineup.variances[side] = rating, variance + once
                side, rating, variance = side + 1, 0.0, 0.0
        lineup.ratings[0] += edge
        return part

    def play(self, lineup: Lineup, sides: int, length: float, edge: float) -> None:
        part = self.add_up(lineup, sides, edge, self.tau * self.tau)
        pulls, shrinks = lineup.pulls, lineup.shrinks
        if sides == 2:
            pulls[0], shrinks[0], shrinks[1] = self.contest(
                lineup.ratings[0] - lineup.ratings[1],
                lineup.variances[0],
                lineup.variances[1],
                lineup.bounds[2],
                result_of(lineup.places[0], lineup.places[1]),
            )
            pulls[1] = -pulls[0]
        else:
            self.rank_field(lineup, sides)
        states, weights, side = lineup.states, lineup.weights, 0
        for seat in range(lineup.bounds[sides]):
            if seat == lineup.bounds[side + 1]:
                side += 1
            states[seat] = self.learn(
                states[seat], weights[seat], pulls[side], shrinks[side] / part, length
            )

    def _update_teams(
        self, one: Sequence[Any], other: Sequence[Any], result: float, length: int, neutral: bool
    ) -> tuple[list[Rating], list[Rating]] | None:
        # Laying out a lineup would take a third of the time. A subclass may have its own rule.
        players = len(one) + len(other)
        is_usual = one and other and players <= MOST_PLAYERS_IN_A_MATCH
        if not is_usual or type(self).play is not Additive.play:
            return None
        first, rating_a, variance_a = self._team(one)
        second, rating_b, variance_b = self._team(other)
        gap, played = rating_a + self._edge(neutral) - rating_b, check_length(length)
        pull, shrink_a, shrink_b = self.contest(gap, variance_a, variance_b, players, result)
        new_a, new_b = [], []
        for state in first:
            new_a.append(self.to_rating(self.learn(state, 1.0, pull, shrink_a, played)))
        for state in second:
            new_b.append(self.to_rating(self.learn(state, 1.0, -pull, shrink_b, played)))
        return new_a, new_b

    def _team(self, members: Sequence[Any]) -> tuple[list[State], float, float]:
        """Their states, and what `add_up` makes of them when all play the whole match."""
        drift, luck = self.tau * self.tau, self.beta * self.beta
        each, once = (drift + luck, 0.0) if self.luck_by_player else (drift, luck)
        states, rating, variance = [], 0.0, 0.0
        for member in members:
            states.append(state := self.to_state(check_rating(member)))
            rating += state[0]
            variance += state[1] + each
        return states, rating, variance + once

    def quality(
        self, sides: Sequence[Side], *, weights: Weights | None = None, neutral: bool = False
    ) -> float:
        """How even a match would be, from 0 to 1, as the TrueSkill paper defines it.

        It is the density of a dead heat, as a share of that density among known equals.
        """
        lineup = self._seat(sides, weights=weights)
        self.gather(lineup, len(sides), self._edge(neutral))
        log_density = _log_dead_heat(lineup.ratings, lineup.variances)
        lineup.states = [(0.0, 0.0, 0.0)] * len(lineup.states)
        self.gather(lineup, len(sides), 0.0)
        return exp(log_density - _log_dead_heat(lineup.ratings, lineup.variances))

    def margin(self, rating: Any, variance: Any) -> Any:
        """The model's variance leaves out errors of scale, which grow away from `start`."""
        newcomers = self.deviation * self.deviation
        # The lesser of 1 and variance / newcomers, in a form that arrays take too.
        newness = (variance + newcomers - abs(variance - newcomers)) / (2 * newcomers or 1.0)
        real = variance * (self.real_variance + (1 - self.real_variance) * newness)
        return DEVIATIONS_IN_BAND * (real + (self.stretch * (rating - self.start)) ** 2) ** 0.5

    def rating(
        self, rating: float | None = None, deviation: float | None = None, *, experience: int = 0
    ) -> Rating:
        return self._rating_type(*super().rating(rating, deviation, experience=experience))

    def to_rating(self, state: State) -> Rating:
        return unchecked(self._rating_type, (state[0], sqrt(state[1]), trunc(state[2]), None))

    def __reduce__(self) -> tuple[Any, ...]:
        # Its type of rating is made at run time, and can't be pickled.
        return partial(type(self), **asdict(self)), ()

    def is_provisional(self, variance: Any, experience: Any) -> Any:
        # In large fields Weng-Lin's deviation hardly shrinks, however long the career.
        return super().is_provisional(variance, experience) & (experience < _SETTLED)

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        return replace(self, deviation=spread, tau=drift)

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        variance = before.states[seat][VARIANCE]
        return [
            Step("E", "Expected score", before.expected[side]),
            Step("σ", "Deviation before", sqrt(variance)),
            Step("τ", "Drift before a match", self.tau),
            Step("V", "Variance going in", variance + self.tau * self.tau, "σ² + τ²"),
            Step("Ω", "How hard the result pulls on this side", after.pulls[side]),
            Step("w", "Share of the match played", before.weights[seat]),
            Step("σ′", "Deviation after", sqrt(after.states[seat][VARIANCE])),
        ], "w·V·Ω"


def _log_dead_heat(means: list[float], variances: list[float]) -> float:
    """The log density, up to a constant, of independent normals all taking one value."""
    sides = list(zip(means, variances, strict=True))
    precision = sum(1 / variance for variance in variances)
    centre = sum(mean / variance for mean, variance in sides) / precision
    misfit = sum((mean - centre) ** 2 / variance + log(variance) for mean, variance in sides)
    return -0.5 * (misfit + log(precision))
