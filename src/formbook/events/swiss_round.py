"""Pairing one round of a Swiss.

Each possible pair has a cost, and the round is the set of pairs that costs least. From the gravest
down: a rematch or second bye; a colour a third time running or a third time too often, or a bye
for someone who has missed a round; a gap in points; a colour that is only not the one due; and
straying from the top half of a group meeting its bottom half.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from formbook.events.matching import Pairs, cheapest_pairs, shortlist
from formbook.matches import Array

_REMATCH, _GRAVE, _GAP, _COLOUR = 10**15, 10**13, 10**7, 10**4
_WIDEST_GAP = 500
_MUST = 100
_WHOLE_FIELD, _NEIGHBOURS = 64, 3
# With more opponents left than this, no round leads to a dead end in practice.
_FEW_LEFT = 12
_ATTEMPTS, _DETOURS = 40, 8


@dataclass
class History:
    """A player's event so far."""

    points: float = 0
    # 1 for White and -1 for Black, in playing order.
    colours: list[int] = field(default_factory=list)
    byes: int = 0

    @property
    def lean(self) -> int:
        """Above zero the player is due Black, and from `_MUST` has to have it."""
        if not self.colours:
            return 0
        surplus, last = sum(self.colours), self.colours[-1]
        must = surplus if abs(surplus) > 1 else last if self.colours[-2:] == [last] * 2 else 0
        return 2 * surplus + last + 2 * _MUST * must


def pair_round(players: Sequence[History], met: Array, rounds_after: int, colours: bool) -> Pairs:
    """Pairs of positions, White first. The position after the last player's is the bye.

    `players` are in order of rank, and `met` has how often each has played each other.
    """
    count = len(players)
    leans = np.array([each.lean for each in players])
    if any(each.points or each.colours for each in players):
        pairs = _least_costly(players, met, leans * colours, rounds_after)
    else:
        # Until somebody has played, the two halves meet at no cost and need no search.
        half = count // 2
        pairs = [(rank, rank + half) for rank in range(half)] + [(count - 1, count)] * (count % 2)
    return [
        (one, other)
        if other == count or _has_white(leans[one], leans[other], board)
        else (other, one)
        for board, (one, other) in enumerate(pairs)
    ]


def _least_costly(players: Sequence[History], met: Array, leans: Array, rounds_after: int) -> Pairs:
    costs = _costs(np.array([round(2 * each.points) for each in players]), leans)
    if len(players) % 2:
        costs, met = (
            _bordered(costs, _bye_costs(players)),
            _bordered(met, [p.byes for p in players]),
        )
    np.fill_diagonal(met := met.copy(), met.max() + 1)
    surplus = (met - met.min()).clip(max=50)
    costs += _REMATCH * surplus * surplus
    np.fill_diagonal(costs, costs.max())
    return _without_dead_end(costs, surplus == 0, rounds_after)


def _has_white(higher: int, lower: int, board: int) -> bool:
    """Whether the higher-ranked player does. They have their way when both are due the same."""
    if higher != lower:
        return bool(higher < lower)
    return bool(higher < 0 if higher else board % 2 == 0)


def _costs(half_points: Array, leans: Array) -> Array:
    ranks = np.arange(len(leans))
    apart = abs(ranks[:, None] - ranks)
    gaps = abs(half_points[:, None] - half_points)
    half_group = (gaps == 0).sum(axis=1) // 2
    straying = np.where(gaps == 0, apart - half_group, apart)
    alike = leans[:, None] * leans > 0
    must = abs(leans) >= _MUST
    costs: Array = (
        _GRAVE * (alike & must & must[:, None])
        + _GAP * gaps.clip(max=_WIDEST_GAP) ** 2
        + _COLOUR * alike
        + straying * straying
    )
    return costs


def _bye_costs(players: Sequence[History]) -> list[int]:
    most_played = max(len(each.colours) for each in players)
    return [
        _GRAVE * (len(each.colours) + each.byes < most_played)
        + _GAP * min(round(2 * (each.points - players[-1].points)) + 2, _WIDEST_GAP) ** 2
        + _COLOUR * (len(players) - rank)
        for rank, each in enumerate(players)
    ]


def _bordered(table: Array, edge: Sequence[int]) -> Array:
    table = np.pad(table, (0, 1))
    table[-1, :-1] = table[:-1, -1] = edge
    return table


def _cheapest(costs: Array) -> Pairs:
    """A large field is first matched among likely opponents, and more widely if that goes badly."""
    ranks = np.arange(len(costs))
    neighbours = abs(ranks[:, None] - ranks) <= _NEIGHBOURS
    width = len(costs) if len(costs) <= _WHOLE_FIELD else 8
    while True:
        pairs = cheapest_pairs(costs, shortlist(costs, width) | neighbours)
        if width >= len(costs) or all(costs[pair] < _GRAVE for pair in pairs):
            return pairs
        width *= 4


def _without_dead_end(costs: Array, fresh: Array, rounds_after: int) -> Pairs:
    """The cheapest round may force a rematch later, so look ahead when few opponents are left."""
    best = _cheapest(costs)
    left = int(fresh.sum(axis=1).min())
    ahead = min(rounds_after, left - 1)
    # By Dirac's theorem, a round can be paired while each player has half the field to meet.
    if ahead < 1 or left > _FEW_LEFT or 2 * (left - ahead) >= len(costs):
        return best

    def candidates() -> Iterator[Pairs]:
        yield best
        for pair in best[: -_DETOURS - 1 : -1]:
            yield cheapest_pairs(costs, _without(fresh, [pair]))
        yield from sorted(_plan(fresh, ahead + 1), key=lambda pairs: sum(costs[p] for p in pairs))

    for pairs in candidates():
        if 2 * len(pairs) == len(costs) and _plan(_without(fresh, pairs), ahead):
            return pairs
    return best


def _plan(fresh: Array, rounds: int) -> list[Pairs]:
    """So many whole rounds without a rematch, found by trial, or none."""
    random = np.random.default_rng(0)
    for _ in range(_ATTEMPTS):
        plan: list[Pairs] = []
        left = fresh
        while 2 * len(pairs := cheapest_pairs(random.integers(99, size=left.shape), left)) == len(
            left
        ):
            plan.append(pairs)
            if len(plan) == rounds:
                return plan
            left = _without(left, pairs)
        if not plan:
            break
    return []


def _without(fresh: Array, pairs: Pairs) -> Array:
    left = fresh.copy()
    for one, other in pairs:
        left[one, other] = left[other, one] = False
    return left
