"""Form: Formbook's own system. This is its face; `form_filter` has the arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt, trunc
from typing import Any, Self

from formbook.errors import InputError
from formbook.systems.explanation import Step
from formbook.systems.form_cells import (
    DUE,
    FORM,
    HOSTED,
    LEAD,
    NEW_POOL,
    NO_CONTEXT,
    OCCASION,
    POOL,
    TOTAL,
    VARIANCE,
)
from formbook.systems.form_filter import YEAR, FormFilter
from formbook.systems.lineup import Lineup, State, heads, result_of
from formbook.systems.occasion import NO_OCCASION, Points, check_context, check_points, occasion_of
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

_OWN_FIGURES = OCCASION - FORM


@dataclass(frozen=True, kw_only=True)
class Form(FormFilter):
    """For the best forecasts: it follows each player's lasting class and passing form.

    It uses scores and contexts where it is given them.
    A rating's `detail` is the rest of the player's own figures, then the pool's.
    """

    title = "Form"
    extra_columns = ("form",)
    new_pool = NEW_POOL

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
        sides, scores = [check_rating(a), check_rating(b)], [check_result(result), 0.5]
        first, second = self.update(
            sides,
            scores=scores,
            length=length,
            neutral=neutral,
            context=context,
            points=points,
            pool=pool,
        )
        return first, second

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
        if len(states) == 2:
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
        # Each rating carries the pool as its player last saw it.
        pool = pool or max(map(self.pool_of, lineup.states))
        # A caller who lists winners first must not teach the first side an advantage.
        hosted = not neutral and bool(self.advantage or pool[HOSTED])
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

    def to_state(self, rating: Rating) -> State:
        variance, form_variance = rating.deviation * rating.deviation, self.form * self.form
        # Form is as large a part of the doubt about any rating as of that about a newcomer's.
        share = form_variance / (max(variance, form_variance, self.deviation**2) or 1.0)
        blank = (0.0, share * variance, form_variance, float(rating.experience), 0.0, 0.0)
        detail = rating.detail or blank + NEW_POOL
        form, covariance, form_variance, *counts = detail[:_OWN_FIGURES] + blank[len(detail) :]
        if (
            len(detail) != _OWN_FIGURES + len(NEW_POOL)
            or min(form_variance, counts[0], *detail[-3:]) < 0
        ):
            raise InputError(f"This is not the detail of a Form rating: {detail}.")
        # The deviation may have been set by hand since.
        most = sqrt(variance * form_variance)
        own = (form, max(-most, min(covariance, most)), form_variance, *counts)
        figures = (rating.rating, variance, float(rating.experience))
        return figures + own + NO_OCCASION + NO_CONTEXT + detail[_OWN_FIGURES:]

    def to_rating(self, state: State) -> Rating:
        detail = state[FORM:OCCASION] + state[POOL:]
        return unchecked(Rating, (state[0], sqrt(state[1]), trunc(state[2]), None, detail, ()))

    def is_provisional(self, variance: Any, experience: Any) -> Any:
        # Form keeps even a regular's deviation up, so the bar is lower than in Glicko.
        return variance > self.form * self.form + (self.deviation / 2) ** 2

    def suited_to(self, spread: float, drift: float, draws: float) -> Self:
        absent = ("match_drift", "form", "rust", "learning", "early_drift", "debut", "level_drift")
        told: dict[str, Any] = dict.fromkeys((*absent, "company"), 0.0)
        return replace(self, deviation=spread, drift=drift * sqrt(YEAR), **told)

    def working(
        self, before: Lineup, after: Lineup, side: int, seat: int, length: float
    ) -> tuple[list[Step], str]:
        state = before.states[seat]
        variance, pull = sum(before.variances), ""
        steps = [
            Step("F", "The part of R that is passing form", state[FORM]),
            Step("B", "Bonus for the ground, the context or a debut", self.bonus(state)),
            Step("E", "Expected score", before.expected[side]),
        ]
        if state[TOTAL] >= 0 and self.margin_weight:
            gap, sign = before.ratings[0] - before.ratings[1], 1 - 2 * side
            margin, slope, _ = self.margins(before.states[0], gap, variance, length)
            steps += [
                Step("M", "Margin of victory, in standard deviations", sign * margin),
                Step("M₀", "Expected margin of victory", sign * slope * gap),
            ]
        elif len(before.places) == 2:
            slope, pull = self.log_odds_per_point(variance, 2, length), "g·(S − E)"
            steps.append(Step("g", "Log-odds for each point, allowing for doubt", slope))
        return [
            *steps,
            Step("Ω", "How hard the match pulls on this side", after.pulls[side], pull),
            Step("w", "This player's share of the side", 1 / heads(before, side)),
            Step("σ", "Deviation before", sqrt(state[VARIANCE])),
            Step("L", "Growth expected since the last match", state[DUE]),
            Step("σ′", "Deviation after", sqrt(after.states[seat][VARIANCE])),
        ], "L + w·σ²·Ω"


def _players(sides: Sequence[Side]) -> list[Rating]:
    return [player for side in sides for player in members(side)]
