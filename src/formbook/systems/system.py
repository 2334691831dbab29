"""The verbs that every rating system offers to a program with its own storage."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from formbook.errors import InputError
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.curves import softmax
from formbook.systems.explanation import Explanation
from formbook.systems.lineup import Lineup, State, result_of
from formbook.systems.occasion import Points
from formbook.systems.parameters import Parameterised, check_number, check_whole
from formbook.systems.rating import DEVIATIONS_IN_BAND, Rating
from formbook.systems.seating import (
    Side,
    Weights,
    check_draws,
    check_length,
    check_rating,
    check_result,
    members,
    places_of,
    seat,
    shaped_like,
)
from formbook.systems.signatures import keeps_shape


class Chances(NamedTuple):
    """The first side's probabilities. They sum to 1."""

    win: float
    draw: float
    loss: float

    @classmethod
    def of(cls, expected: float, draws: float) -> "Chances":
        """At an expected score, where equals draw the share `draws`."""
        draw = draw_chance(expected, draws) if draws else 0.0
        return cls(max(expected - draw / 2, 0.0), draw, max(1 - expected - draw / 2, 0.0))


def draw_chance(expected: Any, draws: float) -> Any:
    """The chance of a draw at an expected score (or an array of them), if equals draw `draws`.

    Davidson's rule, draw = ν·√(win·loss), solved so that win + draw/2 is still `expected`.
    """
    evenness = 4 * expected * (1 - expected)
    return draws * evenness / (draws + (draws * draws + (1 - 2 * draws) * evenness) ** 0.5)


@dataclass(frozen=True, kw_only=True)
class System(Arithmetic, Parameterised):
    """A frozen set of parameters. No method changes anything: each returns new values.

    Where the system has an `advantage`, the first side gets it unless `neutral` is true.
    Only Form heeds a match's `context`, such as a surface; `points`, the two sides' scores; and
    `pool`, what it has learned from all the players together.
    """

    name: ClassVar[str] = ""
    title: ClassVar[str] = ""
    decimals: ClassVar[int] = 0
    # Names for a state's figures after the third, where the table should show them.
    extra_columns: ClassVar[tuple[str, ...]] = ()
    takes_partial_play: ClassVar[bool] = False
    # Parameters by which it learns in play what `tune` would find. 0 turns each off.
    self_tuning: ClassVar[tuple[str, ...]] = ()
    # Another name under which it is known.
    alias: ClassVar[str] = ""

    if TYPE_CHECKING:

        @property
        def start(self) -> float: ...
        @property
        def deviation(self) -> float: ...

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__.lower())

    @classmethod
    def summary(cls) -> str:
        """A line for someone who is choosing a system."""
        return (cls.__doc__ or "").partition("\n")[0]

    def label(self, among: "Sequence[System] | None" = None) -> str:
        """Its title, with the parameters that tell it from others, or else from the default."""
        twins = [each for each in among or () if type(each) is type(self)]
        telling = [
            name for name in self.parameters() if len({getattr(twin, name) for twin in twins}) > 1
        ]
        shown = self.settings(telling) if telling or among is None else []
        title = self.title or type(self).__name__
        return f"{title} ({', '.join(shown)})" if shown else title

    def rating(
        self, rating: float | None = None, deviation: float | None = None, *, experience: int = 0
    ) -> Rating:
        """A newcomer's rating, or one with the figures given."""
        if deviation is None:
            deviation = self.usual_deviation(check_whole(experience, "Experience", 0))
        given = Rating(self.start if rating is None else rating, deviation, experience)
        return given._replace(volatility=self.to_rating(self.to_state(given)).volatility)

    def duel(
        self,
        a: Rating,
        b: Rating,
        result: float = 1,
        *,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
        points: Points | None = None,
        pool: State | None = None,
    ) -> tuple[Rating, Rating]:
        """Both players' new ratings. `result` is 1 if `a` won, 0.5 for a draw and 0 if `b` won."""
        first, second = self.play_duel(
            self.to_state(check_rating(a)),
            self.to_state(check_rating(b)),
            check_result(result),
            check_length(length),
            0.0 if neutral else self.advantage,
        )
        return self.to_rating(first), self.to_rating(second)

    @keeps_shape
    def update(
        self,
        sides: Sequence[Side],
        ranks: Sequence[float] | None = None,
        *,
        scores: Sequence[float] | None = None,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
        points: Points | None = None,
        pool: State | None = None,
    ) -> list[Any]:
        """New ratings after a match of any shape, in the shape of `sides`.

        A side is a rating or a list of them. A lower rank or a higher score is better, equal ones
        tie, and with neither the sides finished as listed. `weights` gives the share of the match
        that each player played.
        """
        if (type(sides) is list or type(sides) is tuple) and len(sides) == 2 and weights is None:
            one, other = members(sides[0]), members(sides[1])
            result = result_of(*places_of(2, ranks, scores))
            if len(one) == 1 == len(other):
                a, b = self.duel(one[0], other[0], result, length=length, neutral=neutral)
                return [[a] if one is sides[0] else a, [b] if other is sides[1] else b]
            if teams := self._update_teams(one, other, result, length, neutral):
                first, second = teams
                return [
                    first if one is sides[0] else first[0],
                    second if other is sides[1] else second[0],
                ]
        if weights is not None:
            self.check_partial_play()
        lineup = seat(self.to_state, sides, ranks, scores, weights)
        self.play(lineup, len(sides), check_length(length), 0.0 if neutral else self.advantage)
        new = []
        for state in lineup.states:
            new.append(self.to_rating(state))
        return shaped_like(sides, new)

    def explain(
        self,
        sides: Sequence[Side],
        ranks: Sequence[float] | None = None,
        *,
        scores: Sequence[float] | None = None,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
        points: Points | None = None,
        pool: State | None = None,
    ) -> list[Explanation]:
        """The arithmetic of `update`, for each player in the order listed."""
        lineup = self._seat(sides, ranks, scores, weights, neutral, context, points, pool)
        return self.explain_match(lineup, check_length(length), self._edge(neutral))

    def predict(
        self,
        a: Side,
        b: Side,
        *,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
        pool: State | None = None,
    ) -> float:
        """The expected score of `a`: its chance of a win, plus half its chance of a draw."""
        lineup = self._seat([a, b], weights=weights, neutral=neutral, context=context, pool=pool)
        self.forecast(lineup, 2, check_length(length), self._edge(neutral))
        return lineup.expected[0]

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
        """The chances that `a` wins, draws and loses, where equals draw the share `draws`."""
        expected = self.predict(
            a, b, weights=weights, length=length, neutral=neutral, context=context, pool=pool
        )
        return Chances.of(expected, check_draws(draws))

    def first_place(
        self,
        sides: Sequence[Side],
        *,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
        pool: State | None = None,
    ) -> list[float]:
        """Each side's chance of coming first, with ties shared out. They sum to 1."""
        if len(sides) == 2:
            expected = self.predict(
                *sides, weights=weights, length=length, neutral=neutral, context=context, pool=pool
            )
            return [expected, 1 - expected]
        lineup = self._seat(sides, weights=weights, neutral=neutral, context=context, pool=pool)
        self.gather(lineup, len(sides), self._edge(neutral))
        return self.first_place_of(lineup, check_length(length))

    def strengths(self, sides: Sequence[Side]) -> list[float]:
        """Each side's rating as a whole, on neutral ground. Equal ones make an even match."""
        lineup = self._seat(sides, neutral=True)
        self.gather(lineup, len(sides), 0.0)
        return lineup.ratings

    def idle(self, rating: Rating, days: float) -> Rating:
        """A rating after `days` without play. Except in Form, only its deviation can change."""
        state = self.age(self.to_state(check_rating(rating)), 0, check_number(days, "days", 0))
        if not self.feels_time():
            warnings.warn(
                f"{self.label([])} ignores time, so idle changes nothing. "
                "Glicko, Glicko-2 and Form allow for it.",
                stacklevel=2,
            )
        return self.to_rating(state).with_contexts(rating.contexts)

    # What a system may override, besides its arithmetic

    def log_odds_per_point(self, variance: float, sides: int, length: float) -> float:
        """How fast the odds lengthen with rating, among sides whose variances sum as given."""
        raise NotImplementedError

    def first_place_of(self, lineup: Lineup, length: float) -> list[float]:
        slope = self.log_odds_per_point(sum(lineup.variances), len(lineup.places), length)
        return softmax([slope * rating for rating in lineup.ratings])

    def usual_deviation(self, experience: int) -> float:
        """The deviation to assume for a player who brings none."""
        return self.deviation

    def margin(self, rating: Any, variance: Any) -> Any:
        """The ± of a 95% band around a rating, or around each in an array."""
        return DEVIATIONS_IN_BAND * variance**0.5

    def is_provisional(self, variance: Any, experience: Any) -> Any:
        """Whether a rating, or each in an array, is too new to rely on."""
        return variance > (self.deviation / 3) ** 2

    def is_provisional_in(self, pool: State, variance: Any, experience: Any) -> Any:
        """The same, given what the pool has learned."""
        return self.is_provisional(variance, experience)

    def learns_from_pool(self) -> bool:
        """Whether bare results between even sides teach it something about other players."""
        return False

    def needs_experience(self) -> bool:
        """Whether a player's experience changes how their rating moves."""
        return False

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        """This system, told a pool's true spread, its drift in a day, and its share of draws."""
        told: dict[str, Any] = {"deviation": spread} if "deviation" in self.parameters() else {}
        return replace(self, **told)

    def for_replay(self) -> Arithmetic:
        """The arithmetic that rates a dated list of matches."""
        return self

    def _update_teams(
        self, one: Sequence[Any], other: Sequence[Any], result: float, length: int, neutral: bool
    ) -> tuple[list[Rating], list[Rating]] | None:
        """A short cut for two teams, if the system has one. It must agree with `play`."""
        return None

    def _edge(self, neutral: bool) -> float:
        return 0.0 if neutral else self.advantage

    def _seat(
        self,
        sides: Sequence[Side],
        ranks: Sequence[float] | None = None,
        scores: Sequence[float] | None = None,
        weights: Weights | None = None,
        neutral: bool = False,
        context: str | None = None,
        points: Points | None = None,
        pool: State | None = None,
    ) -> Lineup:
        if weights is not None:
            self.check_partial_play()
        return seat(self.to_state, sides, ranks, scores, weights)

    def check_partial_play(self) -> None:
        if not self.takes_partial_play:
            raise InputError(
                f"{type(self).__name__} has no rule for partial play. "
                "Use Form, TrueSkill or Weng-Lin, or leave the weights out."
            )
