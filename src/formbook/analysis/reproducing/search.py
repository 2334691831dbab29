"""The search: fit each plan by least squares, round its values, and keep the simplest that fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from formbook.analysis.reproducing import fitting
from formbook.analysis.reproducing.fitting import Fit
from formbook.analysis.reproducing.old_table import OldTable
from formbook.analysis.reproducing.plans import Plan, Values
from formbook.analysis.reproducing.roundness import CHANGE, cost_of, round_near, round_values
from formbook.engine.replay import replay, worth_compiling
from formbook.engine.roster import Roster
from formbook.matches import Array, Matches
from formbook.systems.additive import Additive
from formbook.systems.system import System

# The players' states before the first match, numbered as in the results.
Opening = Callable[[System], Roster]

# Every plan gets a few steps. Only the best few get more.
_FIRST_STEPS, _MORE_STEPS, _PLANS_PURSUED = 3, 12, 5
_ROUND_SETS_TRIED = 4
_USUAL_COUNTS = (5, 10, 15, 20, 25, 30, 50)
_MOST_COUNTS = 20
# A miss as a share of the ratings' spread, and a number of players.
_NEAR, _FEW = 0.2, 25
# One less the correlation, for a table that may have been made after an earlier match.
_MOST_UNEXPLAINED = 0.03
# A system that is replayed about this often is compiled, if that ends sooner.
_REPLAYS_OF_A_SYSTEM = 30
# A larger table is fitted on about so many of its players, and then checked on all.
_MOST_FITTED = 10_000
_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Candidate:
    system: System
    caution: int
    # Whether the table drops the digits that it doesn't show, instead of rounding.
    is_cut: bool
    # Of the table's players, as the table would show them before rounding.
    ratings: Array
    agrees: Array
    cost: float
    # How many matches it rates, from the first.
    count: int

    @property
    def is_certain(self) -> bool:
        """Whether it matches more players than its parameters could be bent to."""
        return bool(self.agrees.all()) and self.cost < 3 * len(self.agrees)


class Search:
    def __init__(self, matches: Matches, table: OldTable, opening: Opening | None) -> None:
        self._matches, self._table, self._opening = matches, table, opening
        self._known: dict[System, Array] = {}
        self._fitted = _sample(matches, table)
        self._has_teams = not matches.all_duels and (
            matches.has_partial_play or not matches.leads.all()
        )

    def best(self, plans: Sequence[Plan]) -> Candidate:
        fits: list[Fit] = []
        candidates: list[Candidate] = []
        certain: Plan | None = None
        for plan in plans:
            # Another plan as simple may give the same ratings with rounder values.
            if certain and not plan.is_like(certain):
                continue
            fit = self._by_count(plan) if plan.counted else self._fit(plan, plan.free, _FIRST_STEPS)
            if self._is_promising(fit):
                candidates.append(self._pursued(fit))
                certain = plan if candidates[-1].is_certain else certain
            else:
                fits.append(fit)
        if not certain:
            # One more parameter always brings a fit a little nearer.
            fits.sort(key=lambda fit: fit.distance + 2 * len(fit.values) / len(self._table))
            candidates += map(self._pursued, fits[:_PLANS_PURSUED])
        return min(candidates, key=lambda candidate: candidate.cost)

    def earlier_end(self, system: System, caution: int) -> int | None:
        """After how many matches the table was made, if that seems to be before the last.

        It goes by correlation, so the system need be only roughly right.
        """
        matches, table = self._matches, self._table
        played = replay(self._roster(system), matches, history=True)
        first = self._roster(system).states[table.players]
        opening, was, now = (
            states[:, 0] - system.start - caution * (np.sqrt(states[:, 1]) - system.deviation)
            for states in (first, played.before, played.after)
        )
        is_listed, theirs = np.zeros((2, len(played.roster.names)))
        is_listed[table.players] = 1
        theirs[table.players] = (table.ratings - table.ratings.mean()) / table.spread

        def mean_after_each_match(power: int, weights: Array) -> Array:
            changes = (now**power - was**power) * weights[played.players]
            sums = opening**power @ weights[table.players] + changes.cumsum()
            means: Array = sums[matches.starts[1:] - 1] / len(table)
            return means

        variances = mean_after_each_match(2, is_listed) - mean_after_each_match(1, is_listed) ** 2
        unexplained = 1 - mean_after_each_match(1, theirs) / np.sqrt(np.maximum(variances, 1e-12))
        end = int(unexplained.argmin())
        is_likely = unexplained[end] < min(_MOST_UNEXPLAINED, 0.7 * unexplained[-1])
        return end + 1 if is_likely else None

    def _is_promising(self, fit: Fit) -> bool:
        return bool(np.median(np.abs(fit.misses)) <= 2 * self._table.tolerance)

    def _pursued(self, fit: Fit) -> Candidate:
        fit, table = self._fit(fit.plan, fit.values, _MORE_STEPS), self._table
        sets = []
        for is_cut in (False, True)[: 1 + bool(table.step)]:
            shown = replace(fit, misses=fit.misses - is_cut * table.step / 2)
            found = round_values(shown, table.tolerance)
            sets += [
                (values, digits + _cost_of_choices(fit.plan, is_cut), is_cut)
                for values, digits in found[:_ROUND_SETS_TRIED]
            ]
        best = self._candidate(fit.plan, *sets[0])
        for values, digits, is_cut in sets[1:]:
            # Even an exact fit costs its digits, so most sets need no replay.
            if digits < best.cost:
                other = self._candidate(fit.plan, values, digits, is_cut)
                best = min(best, other, key=lambda candidate: candidate.cost)
        return best

    def _candidate(self, plan: Plan, values: Values, digits: float, is_cut: bool) -> Candidate:
        system, table = plan.system(values), self._table
        ratings = self._ratings(system, plan.caution)
        misses = ratings - table.ratings - is_cut * table.step / 2
        cost = cost_of(misses, table.tolerance, digits)
        agrees = np.abs(misses) <= table.tolerance
        return Candidate(system, plan.caution, is_cut, ratings, agrees, cost, len(self._matches))

    def _by_count(self, plan: Plan) -> Fit:
        """Ratings jump with a count, so it has no slope. It is found by ever smaller strides."""
        length = int(np.median(self._matches.fact("length")))
        tried: dict[int, Fit] = {}

        def best_of(counts: Sequence[int], guesses: Values) -> int:
            for count in counts:
                if count > 0 and count not in tried:
                    held = plan.holding(**{plan.counted: count * length})
                    tried[count] = self._fit(held, guesses, _FIRST_STEPS)
            return min(tried, key=lambda count: tried[count].distance)

        best = best_of(_USUAL_COUNTS, plan.free)
        stride = max(best // 3, 2)
        while stride:
            was, best = best, best_of([best - stride, best + stride], tried[best].values)
            stride = stride if best != was and len(tried) < _MOST_COUNTS else stride * 2 // 3
        # Among few players the strides can miss it, and then every small count is tried.
        usual_miss = np.median(np.abs(tried[best].misses)) / self._table.spread
        if not self._is_promising(tried[best]) and usual_miss < _NEAR and len(self._table) < _FEW:
            best = best_of(range(1, 31), tried[best].values)
        return tried[best]

    def _fit(self, plan: Plan, guesses: Values, steps: int) -> Fit:
        rows, theirs = self._fitted, self._table.ratings[self._fitted]

        def misses_of(values: Values) -> Array:
            misses: Array = self._ratings(plan.system(values), plan.caution, rows) - theirs
            return misses

        return fitting.fit(plan, guesses, misses_of, self._table.tolerance, steps)

    def _ratings(self, system: System, caution: int, rows: Array | slice = _ALL) -> Array:
        # Unless teams add up their members, another start only moves everyone alike.
        shifts = not (self._opening or (self._has_teams and isinstance(system, Additive)))
        shift = system.start if shifts else 0.0
        system = replace(system, start=0.0) if shifts else system  # type: ignore[call-arg]
        if system not in self._known:
            # A search that has gone on for long is likely to try every plan.
            replays = max(_REPLAYS_OF_A_SYSTEM, len(self._known))
            compile = worth_compiling(system.for_replay(), self._matches, replays)
            roster = replay(self._roster(system), self._matches, compile=compile).roster
            self._known[system] = roster.states[:, :2].take(self._table.players, axis=0)
        ratings, variances = self._known[system][rows].T
        shown: Array = ratings + shift - caution * np.sqrt(variances)
        return shown

    def _roster(self, system: System) -> Roster:
        roster = self._opening(system) if self._opening else Roster.opening(system, {}, exact=True)
        return roster.grown_to(self._matches.names)


def _sample(matches: Matches, table: OldTable) -> Array | slice:
    """Rows of the table. The busiest players are all in, since only they show some parameters."""
    if len(table) <= _MOST_FITTED:
        return _ALL
    played = np.bincount(matches.players, minlength=len(matches.names))[table.players]
    busiest = np.argpartition(-played, _MOST_FITTED // 10)[: _MOST_FITTED // 10]
    return np.union1d(busiest, np.linspace(0, len(table) - 1, _MOST_FITTED, dtype=int))


def _cost_of_choices(plan: Plan, is_cut: bool) -> float:
    cost = CHANGE * (len(plan.held) + is_cut + bool(plan.caution) + plan.is_scaled)
    if plan.counted:
        count = plan.held[plan.counted]
        cost += round_near(count)[count]
    return cost
