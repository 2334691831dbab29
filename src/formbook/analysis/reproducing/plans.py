"""The ways in which clubs set their systems up, the commonest first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from formbook.analysis.reproducing.old_table import OldTable
from formbook.matches import Matches
from formbook.systems.additive import Additive
from formbook.systems.elo import Elo
from formbook.systems.fibs import Fibs
from formbook.systems.glicko import Glicko
from formbook.systems.glicko2 import Glicko2
from formbook.systems.system import System
from formbook.systems.trueskill import TrueSkill
from formbook.systems.weng_lin import WengLin

Values = dict[str, float]

# Clubs choose a round K for newcomers, where Elo's parameter is its ratio to the usual K.
FIRST_K = "first_k"
_PERIODS = (1, 7, 14, 30)
# The papers' own ratios, which those who change the scale keep.
_PARTS_OF_START = {"deviation": 3, "beta": 6, "tau": 300}
# Many tables of TrueSkill and Weng-Lin show the rating less this many deviations.
_CAUTION = 3


@dataclass(frozen=True, eq=False)
class Plan:
    kind: type[System]
    # The parameters to find, each with a first guess.
    free: Values
    held: Mapping[str, Any] = field(default_factory=dict)
    # The table shows the rating less this many deviations.
    caution: int = 0
    # Whether the parameters that are neither free nor held are in proportion to the start.
    is_scaled: bool = False
    # A parameter that is a whole number of matches. Its value in `held` is only a first guess.
    counted: str = ""

    def holding(self, **values: Any) -> "Plan":
        free = {name: guess for name, guess in self.free.items() if name not in values}
        return replace(self, free=free, held={**self.held, **values})

    def is_like(self, other: "Plan") -> bool:
        """Whether the two could give the same ratings, as Glicko and Glicko-2 can."""
        return (self.kind.__base__, len(self.free)) == (other.kind.__base__, len(other.free))

    def system(self, values: Values) -> System:
        settings = {**values, **self.held}
        if self.is_scaled:
            start = abs(settings["start"]) or 1.0
            settings = {name: start / parts for name, parts in _PARTS_OF_START.items()} | settings
        if FIRST_K in settings:
            boost = round(settings.pop(FIRST_K) / max(settings["k"], 1e-9), 9)
            settings.setdefault("boost", boost)
        # What is worked out from other values may be out of bounds, though they are not.
        return self.kind(
            **{name: np.clip(each, *self.bounds(name)) for name, each in settings.items()}
        )

    def bounds(self, name: str) -> tuple[float, float]:
        parameter = self.kind.parameter_named("k" if name == FIRST_K else name)
        return parameter.low, parameter.high

    def default(self, name: str) -> float | None:
        return None if name == FIRST_K else self.kind.parameter_named(name).default


def plans_for(matches: Matches, table: OldTable) -> list[Plan]:
    centre = float(np.median(table.ratings))
    plans = [*_pairwise(matches, centre), *_additive(centre, table.spread)]
    if matches.has_partial_play:
        plans = [plan for plan in plans if plan.kind.takes_partial_play]
    if matches.has_advantage:
        edge = {"advantage": table.spread / 3}
        plans += [replace(plan, free=plan.free | edge) for plan in plans]
    return sorted(plans, key=lambda plan: len(plan.free) + len(plan.held))


def _pairwise(matches: Matches, centre: float) -> Iterator[Plan]:
    start = {"start": centre}
    yield Plan(Elo, start | {"k": 32})
    yield Plan(Elo, start | {"k": 24, FIRST_K: 48}, {"settled": 30}, counted="settled")
    yield Plan(Fibs, start)
    yield Plan(Fibs, start, {"boost": 1})
    yield Plan(Fibs, start, {"count_current": True})
    held: dict[str, Any]
    for held in ({}, {"count_current": True}):
        yield Plan(Fibs, start | {"boost": 4, "settled": 350}, held)
    yield Plan(Glicko2, start)
    if matches.span:
        yield Plan(Glicko, start | {"deviation": 300}, {"growth": 0})
    for held in ({}, *({"period": days} for days in _PERIODS if matches.span)):
        growth = {"growth": 30.0} if matches.span else {}
        yield Plan(Glicko, start | {"deviation": 300} | growth, held)
        yield Plan(Glicko2, start | {"deviation": 300, "volatility": 0.06}, held)


def _additive(centre: float, spread: float) -> Iterator[Plan]:
    kinds: dict[type[Additive], Values] = {TrueSkill: {"draw_probability": 0.1}, WengLin: {}}
    own = {"deviation": 1.5 * spread, "beta": spread, "tau": spread / 50}
    for caution in (0, _CAUTION):
        start = {"start": centre + caution * spread / 2}
        yield Plan(TrueSkill, start, {"draw_probability": 0}, caution)
        for kind, draws in kinds.items():
            yield Plan(kind, start | draws, caution=caution)
            yield Plan(kind, start | draws, caution=caution, is_scaled=True)
            yield Plan(kind, start | draws | own, caution=caution)
