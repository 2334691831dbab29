"""The best split of a few groups.

A set of groups is a bit mask. A split is a path from the empty set to the full one, on which each
step adds the team of the first group that is left. Two sweeps over those steps find the weakest
that the strongest team can be, and then the strongest that the weakest can be. Each further round
asks for a stronger weakest team, until no narrower spread is possible.
"""

from typing import NamedTuple

import numpy as np

from formbook.events.teams import Problem
from formbook.matches import Array

MOST_GROUPS = 16


class _Steps(NamedTuple):
    """The ways to add one more team."""

    before: Array
    after: Array
    strength: Array

    def within(self, low: float, high: float) -> "_Steps":
        kept = (self.strength >= low) & (self.strength <= high)
        return _Steps(*(column[kept] for column in self))


def best_split(problem: Problem) -> list[list[int]]:
    """Each team's groups."""
    count = len(problem.heads)
    layers, sets = _layers(problem), 1 << count
    ceiling = -_sweep(layers, sets, -1)[-1][-1]
    spread, best = np.inf, None
    while (high := _sweep(layers, sets, 1)[-1][-1]) < np.inf and high - ceiling < spread:
        capped = [steps.within(-np.inf, high) for steps in layers]
        low = -_sweep(capped, sets, -1)[-1][-1]
        if high - low < spread:
            spread, best = high - low, [steps.within(low, high) for steps in capped]
        floor = max(np.nextafter(low, np.inf), high - spread)
        layers = [steps.within(floor, ceiling + spread) for steps in layers]
    if best is None:
        raise problem.impossible()
    teams, taken = [], sets - 1
    for steps, reached in zip(best[::-1], _sweep(best, sets, 1)[-2::-1], strict=True):
        before = int(steps.before[(steps.after == taken) & (reached[steps.before] < np.inf)][0])
        teams.append([group for group in range(count) if (taken - before) >> group & 1])
        taken = before
    return teams


def _layers(problem: Problem) -> list[_Steps]:
    count = len(problem.heads)
    heads, totals, enemies = np.zeros(1, int), np.zeros(1), np.zeros(1, int)
    for group, mask in enumerate(problem.apart @ (1 << np.arange(count))):
        heads = np.append(heads, heads + problem.heads[group])
        totals = np.append(totals, totals + problem.totals[group])
        enemies = np.append(enemies, enemies | mask)
    teams = np.flatnonzero(np.isin(heads, problem.sizes) & (enemies & np.arange(len(heads)) == 0))
    kind = np.where(heads == problem.sizes[0], 0, -1)
    strengths = problem.scales[kind] * totals + problem.offsets[kind]

    layers, sets, everyone = [], np.zeros(1, int), len(heads) - 1
    for left in reversed(range(len(problem.sizes))):
        befores, afters = [np.zeros(0, int)], [np.zeros(0, int)]
        for bit in 1 << np.arange(count):
            some, options = sets[~sets & (sets + 1) == bit], teams[teams & -teams == bit]
            rows, columns = np.nonzero(
                some.astype(np.uint16)[:, None] & options.astype(np.uint16) == 0
            )
            befores.append(some[rows])
            afters.append(some[rows] | options[columns])
        before, after = np.concatenate(befores), np.concatenate(afters)
        rest = heads[everyone - after]
        fits = (left * problem.sizes[-1] <= rest) & (rest <= left * problem.sizes[0])
        layers.append(_Steps(before[fits], after[fits], strengths[(after - before)[fits]]))
        sets = np.unique(after[fits])
    return layers


def _sweep(layers: list[_Steps], sets: int, sign: int) -> list[Array]:
    """After each number of teams, for each set: the least that the most `sign`·strength can be."""
    reached = [np.where(np.arange(sets), np.inf, -np.inf)]
    for steps in layers:
        costs = np.maximum(reached[-1][steps.before], sign * steps.strength)
        reached.append(np.full(sets, np.inf))
        np.minimum.at(reached[-1], steps.after, costs)
    return reached
