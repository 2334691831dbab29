"""Plackett-Luce, for ranked fields: each place in turn goes to one of the sides still unplaced.

A field's Hessian is dense, yet each product with it takes only two passes along the field.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.blas import dtbsv
from scipy.sparse import csr_array

from formbook.engine.whole_history.sparse import Sparse
from formbook.engine.whole_history.terms import Expansion
from formbook.matches import Array


@dataclass(frozen=True, eq=False)
class Fields:
    # A row for each side, field by field and best first, that gives its log-strength.
    matrix: Sparse
    # By side: its field; how much its own placing counts; and how many placings are decided
    # among it and the sides below.
    fields: Array
    placings: Array
    stages: Array
    # By side: the share of its rivals that it finished behind, a tie counting half.
    behind: Array

    @classmethod
    def of(cls, sides: csr_array, fields: Array, places: Array, weights: Array) -> Self:
        """Tied sides each win the same stage, as in Breslow's rule.

        The last place is no contest, so m sides that share it count as m − 1. A draw between two
        would then be half a win each, as it is in a duel. `weights` has each side's match's weight.
        """
        order = np.lexsort((places, fields))
        fields, places, weights = fields[order], places[order], weights[order]
        opens = np.diff(fields, prepend=-1) != 0
        ties = np.flatnonzero(opens | np.append(True, places[1:] != places[:-1]))
        sizes = np.diff(ties, append=len(fields))
        counted = sizes - np.append(opens[ties[1:]], True)
        stages = np.zeros(len(fields))
        stages[ties] = counted
        counts = np.bincount(fields)
        above = ties - (counts.cumsum() - counts)[fields[ties]] + (sizes - 1) / 2
        behind = np.repeat(above / (counts[fields[ties]] - 1), sizes)
        placings = np.repeat(counted / sizes, sizes)
        return cls(Sparse(sides[order]), fields, placings * weights, stages * weights, behind)

    def shares(self) -> tuple[Array, Array]:
        """By unknown, the shares of its fields that it finished behind, and ahead of, summed."""
        by_unknown = self.matrix.transposed_times
        return by_unknown(self.behind), by_unknown(1 - self.behind)

    def at(self, strengths: Array) -> Expansion:
        own = self.matrix.times(strengths)
        goes_on = np.append(self.fields[1:] == self.fields[:-1], False)
        # The best of each side and those below, taken out so that no exponent overflows.
        # Complex numbers compare by their real part first, so each field starts afresh.
        best = np.maximum.accumulate((1j * own - self.fields)[::-1])[::-1].imag
        rescale = np.exp((_next(best) - best) * goes_on) * goes_on
        odds = np.exp(own - best)
        total = _Running(rescale).from_below(odds.copy())
        # The chance that a side beats all those below it, and that it doesn't.
        wins, loses = odds / total, rescale * _next(total) / total
        running = _Running(loses)
        exposure = running.from_above(self.stages.copy())
        weights = exposure * wins * loses

        def gaps(vector: Array) -> Array:
            """Each side less the mean of those below it, weighted by their odds."""
            sides = self.matrix.times(vector)
            sides[:-1] -= running.from_below(wins * sides)[1:]
            return sides

        def spread(pulls: Array) -> Array:
            passed = running.from_above(_previous(pulls))
            passed *= wins
            return self.matrix.transposed_times(np.subtract(pulls, passed, out=passed))

        def diagonal() -> Array:
            above = _Running(loses**2).from_above(_previous(weights))
            return self.matrix.diagonal(weights + wins**2 * above)

        gradient = self.matrix.transposed_times(exposure * wins - self.placings)
        return Expansion(gradient, diagonal, weights, gaps, spread)


class _Running:
    """Running sums, in which `carry[i]` scales what passes between side i and side i + 1.

    Each is a bidiagonal system, so BLAS runs the loop. The sums are written over the values.
    """

    def __init__(self, carry: Array) -> None:
        # BLAS is told that the diagonal is all ones, and does not read it.
        self._band = np.empty((2, len(carry)), order="F")
        np.negative(carry, out=self._band[1])

    def from_above(self, values: Array) -> Array:
        sums: Array = dtbsv(1, self._band, values, lower=1, diag=1, overwrite_x=1)
        return sums

    def from_below(self, values: Array) -> Array:
        sums: Array = dtbsv(1, self._band, values, lower=1, diag=1, trans=1, overwrite_x=1)
        return sums


def _next(values: Array) -> Array:
    return np.append(values[1:], 0)


def _previous(values: Array) -> Array:
    return np.append(0, values[:-1])
