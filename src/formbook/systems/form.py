"""Form: Formbook's own system. These are its verbs; `form_filter` leads to the arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt, trunc
from typing import Any, Self

from formbook.errors import InputError
from formbook.systems.curves import ELO_SLOPE, logistic
from formbook.systems.explanation import Step
from formbook.systems.form_cells import (
    CONTEXT_CELLS,
    COVARIANCE,
    EXPERIENCE,
    FORM,
    FORM_VARIANCE,
    IDLE,
    LEAD,
    MATCHES,
    NO_CONTEXT,
    OCCASION,
    OCCASION_CELLS,
    OWN_CELLS,
    OWN_PACE,
    OWN_SPREAD,
    PACE_VARIANCE,
    POOL,
    POOL_CELLS,
    RATING,
    SPREAD_VARIANCE,
    TOTAL,
    UNPLACED,
    VARIANCE,
    Pool,
    check_pool,
    from_copies,
    is_sound,
    split_detail,
)
from formbook.systems.form_filter import FormFilter, share_of
from formbook.systems.form_player import YEAR, due_now
from formbook.systems.lineup import Lineup, State, result_of
from formbook.systems.occasion import NO_OCCASION, Points, check_context, check_points, occasion_of
from formbook.systems.parameters import LARGEST
from formbook.systems.rating import Rating, unchecked
from formbook.systems.seating import (
    Side,
    Weights,
    check_length,
    check_rating,
    check_result,
    members,
    shaped_like,
)
from formbook.systems.signatures import keeps_shape

_SETTLED = 30


@dataclass(frozen=True, kw_only=True)
class Form(FormFilter):
    """For the best forecasts: it follows each player's lasting class and passing form.

    It uses scores and contexts where it is given them.
    A rating's `detail` is the rest of the player's own figures, then the pool's.
    """

    title = "Form"
    extra_columns = ("form",)
    cells = (*OWN_CELLS, *OCCASION_CELLS, *CONTEXT_CELLS, *POOL_CELLS)
    context_cells, pool_cells = CONTEXT_CELLS, POOL_CELLS
    new_pool = tuple(Pool())
    takes_partial_play = True
    self_tuning = ("spread_doubt", "pace_doubt")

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
        sides, ranks = [check_rating(a), check_rating(b)], [0.5, check_result(result)]
        first, second = self.update(
            sides,
            ranks,
            length=length,
            neutral=neutral,
            context=context,
            points=points,
            pool=pool,
        )
        return first, second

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
        lineup = self._seat(sides, ranks, scores, weights, neutral, context, points, pool)
        states, terms = lineup.states, (check_length(length), self._edge(neutral))
        if len(states) == 2 and weights is None:
            states[:] = self.play_duel(states[0], states[1], result_of(*lineup.places), *terms)
        else:
            self.play(lineup, len(sides), *terms)
        name, new = check_context(context), []
        for old, state in zip(_players(sides), states, strict=True):
            here = {name: self.context_of(state)} if name else {}
            new.append(self.to_rating(state).with_contexts(old.contexts | here))
        return shaped_like(sides, new)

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
        lineup, name = super()._seat(sides, ranks, scores, weights), check_context(context)
        copies = map(self.pool_of, lineup.states)
        pool = from_copies(copies) if pool is None else check_pool(pool)
        # A caller who lists winners first must not teach the first side an advantage.
        hosted = not neutral and bool(self.advantage or pool.hosted or pool.home)
        if points is None and scores is not None and len(scores) == 2:
            points = scores if max(map(abs, scores)) <= LARGEST else None
        lead, total = check_points(points, len(sides))
        for seat, player in enumerate(_players(sides)):
            occasion = occasion_of(hosted, seat < lineup.bounds[1], lead, total)
            known = player.contexts.get(name, self.new_context(bool(name)))
            lineup.states[seat] = self.arrive(lineup.states[seat], occasion, known, pool)
        return lineup

    def new_context(self, named: bool) -> State:
        return (0.0, self.context * self.context, 0.0) if named else NO_CONTEXT

    def without_scores(self, state: State) -> State:
        return state[:LEAD] + NO_OCCASION[LEAD - OCCASION :] + state[TOTAL + 1 :]

    def rating(
        self, rating: float | None = None, deviation: float | None = None, *, experience: int = 0
    ) -> Rating:
        """With no `rating`, a newcomer's: it will start wherever the pool's newcomers do."""
        given = super().rating(rating, deviation, experience=experience)
        if rating is not None:
            return given
        state = list(self.to_state(given))
        state[UNPLACED] = 1.0
        if deviation is None:
            state[PACE_VARIANCE] = state[COVARIANCE]
            state[SPREAD_VARIANCE] = state[VARIANCE] - state[COVARIANCE]
        return self.to_rating(tuple(state))

    def to_state(self, rating: Rating) -> State:
        variance, form_variance = rating.deviation * rating.deviation, self.form * self.form
        own = [0.0] * OCCASION
        own[RATING], own[VARIANCE], own[FORM_VARIANCE] = rating.rating, variance, form_variance
        own[EXPERIENCE] = own[MATCHES] = float(rating.experience)
        own[OWN_SPREAD] = own[OWN_PACE] = 1.0
        # Form is as large a part of the doubt about any rating as of that about a newcomer's.
        share = form_variance / (max(variance, form_variance, self.deviation**2) or 1.0)
        own[COVARIANCE] = share * variance
        stored, stored_pool = split_detail(rating.detail)
        own[FORM : FORM + len(stored)], pool = stored, Pool(*stored_pool)
        if not (
            min(own[FORM_VARIANCE], own[MATCHES], own[IDLE]) >= 0
            and min(own[OWN_SPREAD], own[OWN_PACE]) > 0
            and is_sound(pool)
        ):
            raise InputError(f"This is not the detail of a Form rating: {rating.detail}.")
        # The rating or the deviation may have been set by hand since.
        own[UNPLACED] *= rating.rating == self.start
        most = sqrt(variance * own[FORM_VARIANCE])
        own[COVARIANCE] = max(-most, min(own[COVARIANCE], most))
        own[SPREAD_VARIANCE] = min(own[SPREAD_VARIANCE], variance)
        own[PACE_VARIANCE] = min(own[PACE_VARIANCE], variance - own[SPREAD_VARIANCE])
        return (*own, *NO_OCCASION, *NO_CONTEXT, *pool)

    def to_rating(self, state: State) -> Rating:
        figures = state[RATING], sqrt(state[VARIANCE]), trunc(state[EXPERIENCE]), None
        return unchecked(Rating, (*figures, state[FORM:OCCASION] + state[POOL:], ()))

    def quality(
        self,
        sides: Sequence[Side],
        *,
        weights: Weights | None = None,
        neutral: bool = False,
        context: str | None = None,
        pool: State | None = None,
    ) -> float:
        """How even a match would be, from 0 to 1.

        It is the chance that the weakest side beats the strongest, as a share of that between
        equals. Doubt about the ratings lowers it, since they may not be as level as they look.
        """
        lineup = self._seat(sides, weights=weights, neutral=neutral, context=context, pool=pool)
        self.gather(lineup, len(sides), self._edge(neutral))
        ends = sorted(zip(lineup.ratings, lineup.variances, strict=True))
        (low, low_variance), (high, high_variance) = ends[0], ends[-1]
        slope = self.log_odds_per_point(low_variance + high_variance, 2, 1)
        return 2 * logistic(slope * (low - high)) * slope / ELO_SLOPE

    def learns_from_pool(self) -> bool:
        return bool(self.level_drift or self.spread_doubt or self.pace_doubt)

    def is_provisional(self, variance: Any, experience: Any) -> Any:
        return self.is_provisional_in(self.new_pool, variance, experience)

    def is_provisional_in(self, pool: State, variance: Any, experience: Any) -> Any:
        # Form keeps even a regular's deviation up, so the bar is lower than in Glicko.
        as_set, as_learned = (
            (each.pace * self.form) ** 2 + (each.spread * self.deviation / 2) ** 2
            for each in (Pool(), Pool(*pool))
        )
        # In a pool of near equals, nobody might ever get under the bar as learned.
        return (variance > as_learned) & ((variance > as_set) | (experience < _SETTLED))

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        absent = ("match_drift", "form", "rust", "learning", "early_drift", "debut", "company")
        known = ("level_drift", "spread_doubt", "pace_doubt")
        told: dict[str, Any] = dict.fromkeys((*absent, *known), 0.0)
        return replace(self, deviation=spread, drift=drift * sqrt(YEAR), **told)

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        state = before.states[seat]
        variance, pull = before.variances[0] + before.variances[1], ""
        steps = [
            Step("F", "The part of R that is passing form", state[FORM]),
            Step("B", "Bonus for the ground, the context or a debut", self.bonus(state)),
            Step("E", "Expected score", before.expected[side]),
        ]
        if state[TOTAL] >= 0 and self.margin_weight:
            gap, sign = before.ratings[0] - before.ratings[1], 1 - 2 * side
            margin, expected, *_ = self.margins(before.states[0], gap, variance, length)
            steps += [
                Step("M", "Margin of victory, in standard deviations", sign * margin),
                Step("M₀", "Expected margin of victory", sign * expected),
            ]
        elif len(before.places) == 2:
            slope, pull = self.log_odds_per_point(variance, 2, length), "g·(S − E)"
            steps.append(Step("g", "Log-odds for each point, allowing for doubt", slope))
        share = share_of(before, side) * before.weights[seat]
        due = due_now(state, share * after.pulls[side])
        return [
            *steps,
            Step("Ω", "How hard the match pulls on this side", after.pulls[side], pull),
            Step("w", "This player's share of the side", share),
            Step("σ", "Deviation before", sqrt(state[VARIANCE])),
            Step("L", "Change foreseen since the last match", due),
            Step("σ′", "Deviation after", sqrt(after.states[seat][VARIANCE])),
        ], "L + w·σ²·Ω"


def _players(sides: Sequence[Side]) -> list[Rating]:
    return [player for side in sides for player in members(side)]
