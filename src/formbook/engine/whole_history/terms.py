"""The terms of the loss, which is minus the log of the posterior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, diags_array

from formbook.engine.whole_history.sparse import Sparse, strips
from formbook.matches import Array

# In log-odds. Its exponent is still finite.
_LONGEST_ODDS = 700.0


@dataclass(frozen=True, eq=False)
class Expansion:
    """A term near a point. Its Hessian is Gᵀ·diag(`weights`)·G, for some matrix G of gaps."""

    gradient: Array
    # Of the Hessian.
    diagonal: Array
    weights: Array
    # G times a vector, and Gᵀ times a vector.
    gaps: Callable[[Array], Array]
    spread: Callable[[Array], Array]
    # G itself, where it is sparse.
    matrix: csr_array | None = None

    def times(self, vector: Array) -> Array:
        """The Hessian times a vector."""
        gaps = self.gaps(vector)
        gaps *= self.weights
        return self.spread(gaps)

    def noise(self, random: np.random.Generator) -> Array:
        """A normal vector whose covariance is the Hessian."""
        return self.spread(np.sqrt(self.weights) * random.standard_normal(len(self.weights)))

    def dense(self) -> Array:
        """The whole Hessian."""
        if self.matrix is None:
            return np.array([self.times(unit) for unit in np.eye(len(self.gradient))])
        hessian: Array = (self.matrix.T @ diags_array(self.weights) @ self.matrix).toarray()
        return hessian


class Term(Protocol):
    def at(self, strengths: Array) -> Expansion: ...


def dot(a: Array, b: Array) -> float:
    """Not by BLAS, whose threads cost more than they save here, and far more on a busy machine."""
    return float(np.einsum("i,i", a, b))


@dataclass(frozen=True, eq=False)
class Duels:
    """Bradley-Terry. Each row of `matrix` gives a first side's log-odds from the strengths."""

    matrix: Sparse
    # By row: how often it was played, and the first side's wins, a draw counting half.
    counts: Array
    wins: Array

    def at(self, strengths: Array) -> Expansion:
        matrix = self.matrix
        # In place, since a large fit is bound by memory.
        win = matrix.times(strengths)
        np.exp(win.clip(-_LONGEST_ODDS, _LONGEST_ODDS, out=win), out=win)
        # Not as 1 − win, so that a long shot keeps its digits.
        loss = win + 1
        np.reciprocal(loss, out=loss)
        win *= loss
        weights = win * loss
        weights *= self.counts
        win *= self._losses
        loss *= self.wins
        win -= loss
        gaps = (matrix.times, matrix.transposed_times, matrix.rows)
        return Expansion(matrix.transposed_times(win), matrix.diagonal(weights), weights, *gaps)

    @cached_property
    def _losses(self) -> Array:
        losses: Array = self.counts - self.wins
        return losses


@dataclass(frozen=True, eq=False)
class Drift:
    """The Wiener process: a spring from each knot to the next, slack between two players."""

    stiffness: Array

    def at(self, strengths: Array) -> Expansion:
        gradient = np.zeros(len(strengths))
        self.add_times(strengths, gradient)
        return Expansion(gradient, self._diagonal, self.stiffness, np.diff, _undiff)

    def add_times(self, vector: Array, total: Array) -> None:
        """Add the Hessian times a vector to `total`, with no large array in between."""
        for strip in strips(len(self.stiffness)):
            tension = vector[1:][strip] - vector[strip]
            tension *= self.stiffness[strip]
            total[strip] -= tension
            total[1:][strip] += tension

    @cached_property
    def _diagonal(self) -> Array:
        diagonal: Array = np.append(self.stiffness, 0) + np.append(0, self.stiffness)
        return diagonal


def _undiff(tension: Array) -> Array:
    """The transpose of `np.diff`."""
    return -np.diff(tension, prepend=0, append=0)
