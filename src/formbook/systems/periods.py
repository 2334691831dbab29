"""Glickman's rating periods: everyone is rated against the ratings that the period began with."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from formbook.systems.explanation import Step
from formbook.systems.lineup import Lineup, State
from formbook.systems.pairwise import Pairwise, Part
from formbook.systems.rating import Rating

# A state's cells. The first four are the system's own, as if the period ended now.
_CELLS = (
    *("rating", "variance", "experience", "volatility"),
    *("opening_rating", "opening_variance", "opening_volatility", "surprises", "informations"),
)
_VARIANCE, _OWN = _CELLS.index("variance"), _CELLS.index("opening_rating")
_OPENING_RATING, _OPENING_VARIANCE, _, _SURPRISES, _ = range(_OWN, len(_CELLS))


@dataclass(frozen=True, kw_only=True)
class Periodic(Pairwise):
    """What a system supplies to be rated by period."""

    if TYPE_CHECKING:

        @property
        def period(self) -> float: ...

    def revise(self, state: State, surprise: float, information: float, length: float) -> State:
        """The paper's update, from a period's sums Σ q·g·(s − E) and Σ q²·g²·E·(1 − E)."""
        raise NotImplementedError

    def next_period(self, state: State, periods: float) -> State:
        """The state that enters a period, this many after the last one played in."""
        raise NotImplementedError

    def sit_out(self, state: State) -> State:
        """The state that leaves a period without matches, from the one that entered it."""
        return state


@dataclass(frozen=True, kw_only=True)
class ByPeriod(Pairwise):
    """A state is the rating as if the period ended now, then its opening figures and its sums.

    So the engine needs no notion of a period, and a table or a history is right at any match.
    """

    cells = _CELLS

    system: Periodic

    def __post_init__(self) -> None:
        """The system has checked its own parameters."""

    def enter(self, state: State) -> State:
        """The state of a player who has entered a period and not yet played in it."""
        rating, variance, experience, volatility = state
        if_idle = self.system.sit_out(state)[_VARIANCE]
        return rating, if_idle, experience, volatility, rating, variance, volatility, 0.0, 0.0

    def standing(self, state: State) -> State:
        rating, variance, experience, volatility = state[:_OWN]
        return rating, variance, experience, volatility, rating, variance, volatility, 0.0, 0.0

    def basis(self, state: State) -> tuple[float, float]:
        return state[_OPENING_RATING], state[_OPENING_VARIANCE]

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        return self.system.log_odds_per_point(variance, sides, length)

    def weigh(
        self, gap: float, own_variance: float, other_variance: float, result: float, length: float
    ) -> tuple[float, float]:
        return self.system.weigh(gap, own_variance, other_variance, result, length)

    def settle(
        self, state: State, surprise: float, information: float, length: float, part: Part
    ) -> State:
        _, _, experience, _, rating, variance, volatility, surprises, informations = state
        share, _, _ = part
        surprises += share * surprise
        informations += share * share * information
        opening = (rating, variance, experience, volatility)
        now = self.system.revise(opening, surprises, informations, length)
        # numba joins tuples with +, and does not unpack them.
        return now + (rating, variance, volatility, surprises, informations)  # noqa: RUF005

    def age(self, state: State, since: float, today: float) -> State:
        periods = today // self.system.period - since // self.system.period
        return self.enter(self.system.next_period(state[:_OWN], periods)) if periods else state

    def to_state(self, rating: Rating) -> State:
        return self.enter(self.system.to_state(rating))

    def to_rating(self, state: State) -> Rating:
        return self.system.to_rating(state[:_OWN])

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        state = after.states[seat]
        return [
            Step("R₀", "Rating when the period began", state[_OPENING_RATING]),
            Step("T", "The period's surprises so far, each q·g·(S − E)", state[_SURPRISES]),
            Step("RD′", "Deviation after", self.to_rating(state).deviation),
        ], "R₀ + RD′²·T − R"
