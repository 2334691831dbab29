"""Matches as a test of forecasts: the pairs of sides to forecast, and what became of each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from formbook.engine.loop import Pairs
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.matches import Array, Matches
from formbook.systems.lineup import result_of
from formbook.systems.parameters import check_number
from formbook.systems.system import System

# A field with more pairs than this is scored on a sample of them.
MOST_PAIRS = 1000
# No forecast counts as surer than this, or one upset would make the log-loss infinite.
_LEAST_CHANCE = 1e-12
_PAIRS_AT_ONCE = 1 << 16

# From pairs' forecasts and their results.
PairScore = Callable[[Array, Array], Array]


def first_scored(matches: Matches, scored: float) -> int:
    """How many matches come before the last share of them."""
    share = check_number(scored, "The share scored", 0, 1)
    # Rounded first, or 70% of 90 would be 62.
    return int(round(len(matches) * (1 - share), 6))


@dataclass(frozen=True, eq=False)
class Trial:
    """A match of two sides is one pair. A field's pairs share the weight of one match."""

    matches: Matches
    # As in `Pairs`.
    starts: Array
    sides: Array
    rivals: Array
    # By pair, for its first side.
    results: Array

    @classmethod
    def of(cls, matches: Matches) -> Self:
        counts = matches.side_counts
        starts = np.concatenate([[0], np.minimum(counts * (counts - 1) // 2, MOST_PAIRS).cumsum()])
        sides, rivals = np.zeros(starts[-1], np.int32), np.ones(starts[-1], np.int32)
        places, firsts = matches.places[np.flatnonzero(matches.leads)], counts.cumsum() - counts
        results = np.empty(starts[-1])
        results[starts[:-1]] = result_of(places[firsts], places[firsts + 1])
        for count in np.unique(counts[counts > 2]).tolist():
            (one, other), fields = _pairs_among(count), np.flatnonzero(counts == count)
            for some in np.array_split(fields, len(fields) * len(one) // _PAIRS_AT_ONCE + 1):
                cells, first = starts[some, None] + np.arange(len(one)), firsts[some, None]
                sides[cells], rivals[cells] = one, other
                results[cells] = result_of(places[first + one], places[first + other])
        return cls(matches, starts, sides, rivals, results)

    @cached_property
    def weights(self) -> Array:
        """By pair."""
        counts = np.diff(self.starts)
        return np.repeat(1 / counts, counts)

    @property
    def duels(self) -> float:
        """How much the matches say, roughly: it takes n − 1 duels to put n sides in order."""
        return float(np.minimum(self.matches.side_counts - 1, MOST_PAIRS).sum())

    def forecasts(self, system: System, compile: bool | None = None) -> Array:
        """By pair, the first side's expected score, from the matches before its own."""
        expected = np.empty(len(self.results))
        arrays: list[Any] = [self.starts, self.sides, self.rivals, expected]
        roster = Roster.opening(system, {}, exact=self.matches.names.exact)
        replay(roster, self.matches, pairs=Pairs(*arrays), compile=compile)
        if np.isnan(expected).any():
            raise InputError(f"{system!r} gave a forecast that is not a number.")
        return bounded(expected)

    def by_match(self, score: PairScore, expected: Array, first: int = 0) -> Array:
        """Each match's mean score, from number `first` on. A block at a time stays in the cache."""
        bounds, sums = self.starts[first:], []
        count = _PAIRS_AT_ONCE // int(np.diff(bounds).max())
        for match in range(0, len(bounds) - 1, count):
            starts = bounds[match : match + count + 1]
            pairs = slice(starts[0], starts[-1])
            scores = score(expected[pairs], self.results[pairs])
            sums.append(np.add.reduceat(scores, starts[:-1] - starts[0], dtype=float))
        means: Array = np.concatenate(sums) / np.diff(bounds)
        return means


def bounded(expected: Array) -> Array:
    """It changes them in place."""
    return expected.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE, out=expected)


def log_losses(expected: Array, results: Array) -> Array:
    losses: Array = -results * np.log(expected) - (1 - results) * np.log1p(-expected)
    return losses


def _pairs_among(count: int) -> tuple[Array, Array]:
    if count * (count - 1) // 2 <= MOST_PAIRS:
        one, other = np.triu_indices(count, 1)
        return one, other
    random = np.random.default_rng(count)
    sample = random.integers(0, count, MOST_PAIRS)
    return sample, (sample + random.integers(1, count, MOST_PAIRS)) % count
