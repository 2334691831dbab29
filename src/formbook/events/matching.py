"""The best set of pairs, by rustworkx's maximum-weight matching."""

from collections.abc import Iterable

import numpy as np
import rustworkx

from formbook.matches import Array

Pairs = list[tuple[int, int]]


def heaviest_pairs(count: int, edges: Iterable[tuple[int, int, int]]) -> Pairs:
    """As many pairs as can be, of the greatest total weight. Each has its lower number first."""
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from(list(edges))
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)


def cheapest_pairs(costs: Array, allowed: Array) -> Pairs:
    """The same for the least total cost, given square tables of whole numbers and of flags."""
    ones, others = np.nonzero(np.triu(allowed, 1))
    weights = costs[ones, others].max(initial=0) + 1 - costs[ones, others]
    edges = zip(ones.tolist(), others.tolist(), weights.tolist(), strict=True)
    return heaviest_pairs(len(costs), edges)


def shortlist(costs: Array, width: int) -> Array:
    """Flags for each player's `width` cheapest opponents, since matching all with all is slow."""
    if width >= len(costs) - 1:
        return np.ones(costs.shape, bool)
    dearest = np.partition(costs, width - 1)[:, width - 1, None]
    flags: Array = costs < dearest
    # Of those who tie for the last places, the earliest get them.
    rows, columns = np.divmod(np.flatnonzero(costs == dearest), len(costs))
    fits = np.arange(len(rows)) - rows.searchsorted(rows) < (width - flags.sum(axis=1))[rows]
    flags[rows[fits], columns[fits]] = True
    return flags | flags.T
