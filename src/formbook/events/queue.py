"""Pairing a queue: close matches, no recent opponents, and a fair turn at sitting out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from formbook.events.matching import heaviest_pairs
from formbook.matches import Array

# Up to this many players, any two may meet. A longer queue is cut into runs of neighbours.
MOST_PAIRED_AT_ONCE = 200
# In such a run, each player may meet this many on either side, and more for recent opponents.
_NEIGHBOURS = 8
# The matching takes whole numbers, so squared gaps are counted in this many parts of the widest.
_PARTS = 10**12


def sitter(waiting: Sequence[int], sat_out: Iterable[int], latest: Iterable[Sequence[int]]) -> int:
    """Of those who have sat out least, the one who has played the most rounds without a break.

    `latest` has each match's players, newest first. A round ends where a player comes up again.
    Among equals, it is whoever joined the queue last.
    """
    turns = Counter(sat_out)
    fewest = min(turns[player] for player in waiting)
    due, in_round = {player for player in waiting if turns[player] == fewest}, set[int]()
    for players in latest:
        if not in_round.isdisjoint(players):
            due, in_round = due & in_round or due, set()
            if len(due) == 1:
                break
        in_round.update(players)
    due = due & in_round or due
    return next(player for player in reversed(waiting) if player in due)


def close_pairs(ratings: Array, repeats: Mapping[tuple[int, int], int]) -> list[tuple[int, int]]:
    """Pairs for an even number of players, each numbered by position, the lower number first.

    `repeats` has a cost for pairs who met lately, which is kept least before anything else.
    Then the squared gaps between ratings are.
    """
    order = np.argsort(ratings, kind="stable")
    runs = -(-len(order) // MOST_PAIRED_AT_ONCE)
    reach = len(order) if runs <= 1 else _NEIGHBOURS + 4 * len(repeats) // len(order)
    pairs = []
    for run in np.array_split(order.reshape(-1, 2), runs) if runs else ():
        pairs += _matched(run.ravel(), ratings, repeats, reach)
    return sorted(pairs)


def _matched(
    players: Array, ratings: Array, repeats: Mapping[tuple[int, int], int], reach: int
) -> list[tuple[int, int]]:
    ones, others = np.triu_indices(len(players), 1)
    near = others - ones <= reach
    ones, others = ones[near], others[near]
    gaps = (ratings[players[others]] - ratings[players[ones]]) ** 2
    closeness = (_PARTS * (1 - gaps / (gaps.max() or 1))).astype(np.int64).tolist()
    ends = np.sort([players[ones], players[others]], axis=0).tolist()
    costs = [repeats.get(pair, 0) for pair in zip(*ends, strict=True)]
    most, outweighs = max(costs), _PARTS * len(players)
    weights = (
        1 + close + (most - cost) * outweighs for close, cost in zip(closeness, costs, strict=True)
    )
    numbers = players.tolist()
    edges = zip(ones.tolist(), others.tolist(), weights, strict=True)
    found = ((numbers[one], numbers[other]) for one, other in heaviest_pairs(len(numbers), edges))
    return [(min(pair), max(pair)) for pair in found]
