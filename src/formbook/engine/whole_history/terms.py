"""The terms of the loss, which is minus the log of the posterior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, diags_array

from formbook.matches import Array


@dataclass(frozen=True, eq=False)
class Expansion:
    """A term near a point. Its Hessian is Gᵀ·diag(`weights`)·G, for some matrix G of gaps."""

    loss: float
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

    matrix: csr_array
    # By row: how often it was played, and the first side's wins, a draw counting half.
    games: Array
    wins: Array

    @cached_property
    def _squares(self) -> csr_array:
        return self.matrix.power(2)

    def at(self, strengths: Array) -> Expansion:
        odds = self.matrix @ strengths
        # From the underdog's side, so that a long shot keeps its digits.
        lead, behind = np.abs(odds), odds < 0
        upsets = np.where(behind, self.wins, self.games - self.wins)
        long_odds = np.exp(-lead)
        upset = long_odds / (1 + long_odds)
        loss = dot(self.games, np.log1p(long_odds)) + dot(upsets, lead)
        expected = self.games * upset
        pull = (upsets - expected) * (1.0 - 2.0 * behind)
        weights = expected * (1 - upset)
        spread = self.matrix.T.dot
        diagonal = self._squares.T @ weights
        return Expansion(
            loss, spread(pull), diagonal, weights, self.matrix.dot, spread, self.matrix
        )


@dataclass(frozen=True, eq=False)
class Drift:
    """The Wiener process: a spring from each knot to the next, slack between two players."""

    stiffness: Array

    def at(self, strengths: Array) -> Expansion:
        moves = np.diff(strengths)
        tension = self.stiffness * moves
        diagonal = np.append(self.stiffness, 0) + np.append(0, self.stiffness)
        loss = dot(tension, moves) / 2
        return Expansion(loss, _undiff(tension), diagonal, self.stiffness, np.diff, _undiff)


def _undiff(tension: Array) -> Array:
    """The transpose of `np.diff`."""
    force = np.empty(len(tension) + 1)
    force[0], force[-1] = -tension[0], tension[-1]
    np.subtract(tension[:-1], tension[1:], out=force[1:-1])
    return force
