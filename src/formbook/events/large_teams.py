"""A near-best split of many groups: any that keeps the rules, improved by exchanges."""

from itertools import product
from typing import NamedTuple

import numpy as np

from formbook.errors import InputError
from formbook.events.teams import Problem
from formbook.matches import Array

# Pairs of groups are exchanged too, among this many of each team.
_MOST_GROUPS_PAIRED = 24
# The search ends when so many of the most uneven teams can't be improved.
_TEAMS_TRIED = 12
# The other teams are asked only when none of these can help.
_RIVALS_TRIED_FIRST = 20
_MOST_EXCHANGES = 5000
_SECONDS_TO_PLACE = 10
_INFEASIBLE = 2
# A gain below this share of the ratings' range is rounding.
_NEGLIGIBLE = 1e-9
# Teams within this share of it are level: on Elo's scale, about a hundredth of a point.
_EVEN_ENOUGH = 1e-5


class _Offers(NamedTuple):
    """What teams could hand over: two groups, or one group named twice."""

    first: Array
    second: Array

    def sums(self, by_group: Array) -> Array:
        """For each offer, the sum of its groups' figures, or of their rows."""
        # An int8 makes a sum of truths a count, and keeps it small.
        is_pair = (self.first != self.second).astype(np.int8)
        sums: Array = by_group[self.first] + (by_group[self.second].T * is_pair).T
        return sums


def good_split(problem: Problem) -> list[list[int]]:
    """Each team's groups."""
    team_of, count = _first_split(problem), len(problem.sizes)
    offers = [_offers(team_of, team) for team in range(count)]
    failures = np.zeros(count, int)
    for _ in range(_MOST_EXCHANGES):
        strengths = problem.scales * np.bincount(team_of, problem.totals) + problem.offsets
        if np.ptp(strengths) <= _EVEN_ENOUGH * np.ptp(problem.totals):
            break
        uneven = np.argsort(-np.abs(strengths - strengths.mean()))[:_TEAMS_TRIED].tolist()
        worst = dict.fromkeys([*uneven, int(strengths.argmax()), int(strengths.argmin())])
        # A team that could not be improved seldom can be one exchange later, so it waits.
        tried = sorted(worst, key=failures.take)
        for most, team in product(dict.fromkeys([min(_RIVALS_TRIED_FIRST, count), count]), tried):
            rivals = _furthest(offers, strengths, team, most)
            if exchange := _exchange(problem, team_of, strengths, offers[team], rivals):
                break
            failures[team] += 1
        else:
            break
        given, taken = exchange
        one, other = team_of[given[0]], team_of[taken[0]]
        team_of[given], team_of[taken] = other, one
        for team in (one, other):
            offers[team], failures[team] = _offers(team_of, team), 0
    return [np.flatnonzero(team_of == team).tolist() for team in range(count)]


def _first_split(problem: Problem) -> Array:
    """Each group's team. The free players go, strongest first, to the weakest team with room."""
    team_of, count = np.full(len(problem.heads), -1), len(problem.sizes)
    if len(bound := problem.bound):
        team_of[bound] = _place(problem, bound)
    room = problem.sizes - np.bincount(team_of[bound], problem.heads[bound], count)
    mean = problem.totals.sum() / problem.heads.sum()
    above = problem.totals - mean * problem.heads
    strengths = problem.scales * mean * problem.sizes + problem.offsets
    strengths += problem.scales * np.bincount(team_of[bound], above[bound], count)
    for group in np.argsort(-np.abs(above), kind="stable"):
        if team_of[group] < 0:
            team = np.where(room > 0, strengths * np.sign(above[group]), np.inf).argmin()
            team_of[group] = team
            room[team] -= 1
            strengths[team] += problem.scales[team] * above[group]
    return team_of


def _place(problem: Problem, bound: Array) -> Array:
    """Teams for the groups that a rule names. Finding any is as hard as colouring a graph."""
    # SciPy takes a while to import.
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    teams, groups = sparse.eye_array(len(problem.sizes)), sparse.eye_array(len(bound))
    rules = [
        LinearConstraint(sparse.kron(groups, np.ones((1, len(problem.sizes)))), 1, 1),
        LinearConstraint(sparse.kron(problem.heads[None, bound], teams), 0, problem.sizes),
    ]
    if problem.rules:
        # A limit for each whole rule is far quicker to solve than one for each pair in it.
        named = np.array([np.isin(bound, rule) for rule in problem.rules], float)
        rules.append(LinearConstraint(sparse.kron(named, teams), 0, 1))
    found = milp(
        np.zeros(len(bound) * len(problem.sizes)),
        integrality=np.ones(len(bound) * len(problem.sizes), int),
        bounds=Bounds(0, 1),
        constraints=rules,
        options={"time_limit": _SECONDS_TO_PLACE},
    )
    if found.status == _INFEASIBLE:
        raise problem.impossible()
    if found.x is None:
        raise InputError(
            f"In {_SECONDS_TO_PLACE} seconds, no teams were found that keep all the rules about "
            "who is together and apart. Drop some of them."
        )
    chosen: Array = found.x.reshape(len(bound), -1).argmax(axis=1)
    return chosen


def _offers(team_of: Array, team: int) -> _Offers:
    groups = np.flatnonzero(team_of == team)
    ones, others = np.triu_indices(min(len(groups), _MOST_GROUPS_PAIRED), 1)
    return _Offers(np.append(groups, groups[ones]), np.append(groups, groups[others]))


def _furthest(offers: list[_Offers], strengths: Array, team: int, most: int) -> _Offers:
    """All the offers of so many teams, who differ most from this one."""
    rivals = np.sort(np.argsort(-np.abs(strengths - strengths[team]))[:most])
    return _Offers(*map(np.concatenate, zip(*(offers[rival] for rival in rivals), strict=True)))


def _exchange(
    problem: Problem, team_of: Array, strengths: Array, own: _Offers, everyone: _Offers
) -> tuple[list[int], list[int]] | None:
    """The groups to give and to take that bring this team and another closest, if any do."""
    team, rivals = team_of[own.first[0]], team_of[everyone.first]
    gain = everyone.sums(problem.totals) - own.sums(problem.totals)[:, None]
    ours, theirs = strengths[team], strengths[rivals]
    new_ours, new_theirs = (
        ours + problem.scales[team] * gain,
        theirs - problem.scales[rivals] * gain,
    )
    closer = np.abs(ours - theirs) - np.abs(new_ours - new_theirs)
    # Neither team may pass where the other was, so that the whole spread never grows.
    allowed = (new_ours - ours) * (theirs - new_ours) > 0
    allowed &= (new_theirs - theirs) * (ours - new_theirs) > 0
    allowed &= own.sums(problem.heads)[:, None] == everyone.sums(problem.heads)
    if problem.rules:
        # An offer may join a team if all its enemies there leave in the same exchange.
        enemies = np.zeros((len(team_of), len(strengths)), int)
        ones, others = problem.pairs_apart
        np.add.at(enemies, (ones, team_of[others]), 1)
        leaving = everyone.sums(own.sums(problem.apart).T).T
        allowed &= own.sums(enemies)[:, rivals] == leaving
        allowed &= everyone.sums(enemies[:, team]) == leaving
    closer *= allowed
    given, taken = divmod(int(closer.argmax()), closer.shape[1])
    if closer[given, taken] <= _NEGLIGIBLE * np.ptp(problem.totals):
        return None
    return [own.first[given], own.second[given]], [everyone.first[taken], everyone.second[taken]]
