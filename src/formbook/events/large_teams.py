"""A near-best split of many groups: any that keeps the rules, improved by exchanges."""

from functools import cache
from itertools import product

import numpy as np

from formbook.errors import InputError
from formbook.events.teams import Problem
from formbook.matches import Array

# Pairs of groups are exchanged too, among this many of each team.
_MOST_GROUPS_PAIRED = 24
# The search ends when so many of the most uneven teams can't be improved.
_TEAMS_TRIED = 12
# A team asks so many first. Once they have failed it, it asks all the others.
_RIVALS_TRIED_FIRST = 20
_MOST_EXCHANGES = 5000
_SECONDS_TO_PLACE = 10
_INFEASIBLE = 2
# A gain below this share of the ratings' range is rounding.
_NEGLIGIBLE = 1e-9
# Teams within this share of it are level: on Elo's scale, about a hundredth of a point.
_EVEN_ENOUGH = 1e-5


class _Split:
    """Each group's team, and what follows from that for each team."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.team_of, count = problem, _first_split(problem), len(problem.sizes)
        # What each team could hand over, as columns: two groups, or one group named twice.
        self.offers: dict[int, Array] = {}
        # By team and group, how many of the team that group must be apart from.
        self.enemies = np.zeros((count, len(self.team_of)), int)
        for team in range(count):
            self._note(team)

    def groups_of(self, team: int) -> Array:
        return np.flatnonzero(self.team_of == team)

    def exchange(self, given: Array, taken: Array) -> list[int]:
        """Returns the two teams."""
        one, other = int(self.team_of[given[0]]), int(self.team_of[taken[0]])
        self.team_of[given], self.team_of[taken] = other, one
        self._note(one)
        self._note(other)
        return [one, other]

    def keeps_rules(self, given: Array, taken: Array) -> Array:
        """An offer may join a team if all its enemies there leave in the same exchange."""
        ours, theirs = self.team_of[given[0]], self.team_of[taken[0]]
        between = self.problem.apart[given[:, None], taken].astype(int)
        leaving = _sums(taken, _sums(given, between))
        kept: Array = (_sums(given, self.enemies[theirs, given]) == leaving) & (
            _sums(taken, self.enemies[ours, taken]) == leaving
        )
        return kept

    def _note(self, team: int) -> None:
        groups = self.groups_of(team)
        self.offers[team] = groups[_ones_and_twos(len(groups))]
        self.enemies[team] = self.problem.apart[groups].sum(axis=0)


@cache
def _ones_and_twos(groups: int) -> Array:
    pairs = np.triu_indices(min(groups, _MOST_GROUPS_PAIRED), 1)
    return np.hstack([np.diag_indices(groups), pairs])


def _sums(offers: Array, figures: Array) -> Array:
    """For each offer, the sum of its groups' figures, which are laid out as the offers are."""
    sums: Array = figures[0] + figures[1] * (offers[0] != offers[1])
    return sums


def good_split(problem: Problem) -> list[list[int]]:
    """Each team's groups."""
    split, count, extent = _Split(problem), len(problem.sizes), np.ptp(problem.totals)
    failures = np.zeros(count, int)
    for _ in range(_MOST_EXCHANGES):
        strengths = problem.scales * np.bincount(split.team_of, problem.totals) + problem.offsets
        if np.ptp(strengths) <= _EVEN_ENOUGH * extent:
            break
        uneven = np.argsort(-np.abs(strengths - strengths.mean()))[:_TEAMS_TRIED].tolist()
        worst = dict.fromkeys([*uneven, int(strengths.argmax()), int(strengths.argmin())])
        # A team that could not be improved seldom can be one exchange later, so it waits.
        tried = sorted(worst, key=failures.take)
        fresh = [team for team in tried if not failures[team] and count > _RIVALS_TRIED_FIRST]
        for most, team in [*product([_RIVALS_TRIED_FIRST], fresh), *product([count], tried)]:
            rivals = np.sort(np.argsort(-np.abs(strengths - strengths[team]))[:most])
            if best := _best_exchange(split, strengths, team, rivals, _NEGLIGIBLE * extent):
                break
            failures[team] += 1
        else:
            break
        failures[split.exchange(*best)] = 0
    return [split.groups_of(team).tolist() for team in range(count)]


def _first_split(problem: Problem) -> Array:
    """Each group's team. The free players go, strongest first, to the weakest team with room."""
    team_of, count = np.full(len(problem.heads), -1), len(problem.sizes)
    if len(bound := problem.bound):
        team_of[bound] = _spread_out(problem, bound) or _place(problem, bound)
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


def _spread_out(problem: Problem, bound: Array) -> list[int] | None:
    """Teams for the groups that a rule names, if each in turn fits where there is most room."""
    room, teams = problem.sizes.copy(), np.full(len(bound), -1)
    apart, heads = problem.apart[np.ix_(bound, bound)], problem.heads[bound]
    for group in np.lexsort((-apart.sum(axis=1), -heads)):
        free = room.copy()
        free[teams[apart[group] & (teams >= 0)]] = 0
        if free.max() < heads[group]:
            return None
        teams[group] = free.argmax()
        room[teams[group]] -= heads[group]
    return list(teams)


def _place(problem: Problem, bound: Array) -> Array:
    """The same by a full search. Finding any teams is as hard as colouring a graph."""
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


def _best_exchange(
    split: _Split, strengths: Array, team: int, rivals: Array, least: float
) -> tuple[Array, Array] | None:
    """The groups to give and to take that bring this team and a rival closest, if any do."""
    problem, own = split.problem, split.offers[team]
    others = np.concatenate([split.offers[rival] for rival in rivals.tolist()], axis=1)
    rival = split.team_of[others[0]]
    behind, scale, their_scale = (
        strengths[rival] - strengths[team],
        problem.scales[team],
        problem.scales[rival],
    )
    ours, theirs = (_sums(offers, problem.totals[offers]) for offers in (own, others))
    # Neither team may pass where the other was, so that the whole spread never grows.
    limit = theirs - behind / np.maximum(scale, their_scale)
    fits = (np.minimum(theirs, limit) < ours[:, None]) & (ours[:, None] < np.maximum(theirs, limit))
    # Few offers are so near in strength, and only those are looked at further.
    row, column = np.divmod(np.flatnonzero(fits), len(theirs))
    given, taken, behind = own[:, row], others[:, column], behind[column]
    closer = abs(behind) - abs(
        behind - (scale + their_scale[column]) * (theirs[column] - ours[row])
    )
    closer *= _sums(given, problem.heads[given]) == _sums(taken, problem.heads[taken])
    if problem.rules:
        closer *= split.keeps_rules(given, taken)
    if closer.max(initial=0) <= least:
        return None
    return given[:, closer.argmax()], taken[:, closer.argmax()]
