"""What the engine asks of a rating system."""

from math import fsum, sqrt, trunc
from typing import TYPE_CHECKING, ClassVar

from formbook.systems.explanation import Explanation, Step
from formbook.systems.large_fields import MOST_SIDES_PAIRED, forecast_field
from formbook.systems.lineup import Lineup, State, heads, shares_beaten
from formbook.systems.rating import Rating, unchecked


class Arithmetic:
    """A system's formulas, over plain tuples and lists.

    The methods under "Compiled" run as they are for short work, and numba compiles them for long
    replays. They may use numbers, tuples, `math`, plain functions and this object's numeric
    attributes and other such methods, but not `super()`. `edge` is the first side's advantage in
    rating points.
    """

    # The names of a state's figures, and of those in a pool and in a context. Files store them so.
    cells: ClassVar[tuple[str, ...]] = ("rating", "variance", "experience")
    pool_cells: ClassVar[tuple[str, ...]] = ()
    context_cells: ClassVar[tuple[str, ...]] = ()
    # The figures that all players share, at the start. The first counts matches, so that the later
    # of two pools is the greater. Only a system that has some is asked to `arrive` at a match.
    new_pool: ClassVar[State] = ()
    # Whether `expect_draw` gives the chance of a draw. Else it is fitted to the results.
    has_draw_rule: ClassVar[bool] = False

    if TYPE_CHECKING:

        @property
        def advantage(self) -> float: ...

    # Compiled

    def play_duel(
        self, a: State, b: State, result: float, length: float, edge: float
    ) -> tuple[State, State]:
        """Two players' states after a duel. It must agree with `play`."""
        raise NotImplementedError

    def play(self, lineup: Lineup, sides: int, length: float, edge: float) -> None:
        """Replace each seat's state with its state after the match."""
        raise NotImplementedError

    def gather(self, lineup: Lineup, sides: int, edge: float) -> None:
        """Fill in each side's rating and variance from its members."""
        raise NotImplementedError

    def expect(self, gap: float, variance: float, players: int, length: float) -> float:
        """A side's expected score against one other, from their gap and summed variances."""
        raise NotImplementedError

    def forecast_duel(self, a: State, b: State, length: float, edge: float) -> float:
        """The first player's expected score. It must agree with `forecast`."""
        raise NotImplementedError

    def forecast(self, lineup: Lineup, sides: int, length: float, edge: float) -> None:
        """Fill in each side's expected score: its mean over the other sides."""
        self.gather(lineup, sides, edge)
        if sides > MOST_SIDES_PAIRED:
            forecast_field(self, lineup, lineup.large, sides, length)
            return
        shared = self.shared_variance(lineup, sides)
        for side in range(sides):
            lineup.expected[side] = 0.0
            for rival in range(side):
                expected = self.expect_pair(lineup, side, rival, shared, length)
                lineup.expected[side] += expected / (sides - 1)
                lineup.expected[rival] += (1.0 - expected) / (sides - 1)

    def expect_pair(
        self, lineup: Lineup, side: int, rival: int, shared: float, length: float
    ) -> float:
        """One side's expected score against another, in a lineup that has been gathered."""
        return self.expect(
            lineup.ratings[side] - lineup.ratings[rival],
            shared if shared else lineup.variances[side] + lineup.variances[rival],
            heads(lineup, side) + heads(lineup, rival),
            length,
        )

    def expect_draw(self, lineup: Lineup) -> float:
        """The chance that two sides draw, in a lineup that has been gathered."""
        return 0.0

    def standing(self, state: State) -> State:
        """The state that a coming match is forecast from: that of the rating in the table."""
        return state

    def shared_variance(self, lineup: Lineup, sides: int) -> float:
        """The variance that blurs the order of every pair in a field, or 0 if each has its own."""
        return 0.0

    def age(self, state: State, since: float, today: float) -> State:
        """A state after idle time. Days are counted from the first match of the replay."""
        return state

    def arrive(self, state: State, occasion: State, context: State, pool: State) -> State:
        """The state that goes into a match. It ends with the pool.

        The occasion holds the scores, which no forecast may read.
        """
        raise NotImplementedError

    def context_of(self, state: State) -> State:
        """A player's figures in the context of the match that they have just played."""
        raise NotImplementedError

    def pool_of(self, state: State) -> State:
        raise NotImplementedError

    # Never compiled

    def feels_time(self) -> bool:
        return type(self).age is not Arithmetic.age

    def new_context(self, named: bool) -> State:
        """A player's figures in a context that is new to them, or in a match that has none."""
        raise NotImplementedError

    def without_scores(self, state: State) -> State:
        """A state that has arrived at a match, as if the match's scores were not known."""
        return state

    def to_state(self, rating: Rating) -> State:
        return rating.rating, rating.deviation * rating.deviation, float(rating.experience)

    def to_rating(self, state: State) -> Rating:
        return unchecked(Rating, (state[0], sqrt(state[1]), trunc(state[2]), None))

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        """The steps from R, R₁, R₂ and S to one seat's change, and the formula of that change."""
        return [], ""

    def explain_match(self, before: Lineup, length: float, edge: float) -> list[Explanation]:
        """For each seat."""
        sides = len(before.places)
        played = Lineup.of(before.states[:], before.weights, before.bounds, before.places)
        self.play(played, sides, length, edge)
        self.forecast(before, sides, length, edge)
        before.pulls, before.shrinks = played.pulls, played.shrinks
        results, total = shares_beaten(before.places), fsum(before.ratings)
        return [
            self._explain_seat(
                before, played, side, seat, length, results[side], (total - rating) / (sides - 1)
            )
            for side, rating in enumerate(before.ratings)
            for seat in range(before.bounds[side], before.bounds[side + 1])
        ]

    def _explain_seat(
        self,
        before: Lineup,
        played: Lineup,
        side: int,
        seat: int,
        length: float,
        result: float,
        opposition: float,
    ) -> Explanation:
        sides = len(before.places)
        old, new = self.to_rating(before.states[seat]), self.to_rating(played.states[seat])
        steps, formula = self.working(before, played, side, seat, length)
        steps = [
            Step("R", "Rating before", old.rating),
            Step("R₁", "Own side's rating, with any advantage", before.ratings[side]),
            Step("R₂", "Opposing rating", opposition)
            if sides == 2
            else Step("R₂", "Rivals' mean rating", opposition),
            Step("S", "Result", result)
            if sides == 2
            else Step("S", "Share of rivals beaten", result),
            *steps,
            Step("Δ", "Change", new.rating - old.rating, formula),
            Step("R′", "Rating after", new.rating, "R + Δ"),
        ]
        return Explanation(old, new, result, before.expected[side], tuple(steps))
