"""The terms of the loss, which is minus the log of the posterior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol, Self

import numpy as np
from scipy.sparse import diags_array

from formbook.engine.whole_history.sparse import Sparse
from formbook.engine.whole_history.strips import strips
from formbook.matches import Array

# In log-odds. Its exponent is still finite.
_LONGEST_ODDS = 700.0


@dataclass(frozen=True, eq=False)
class Expansion:
    """A term near a point. Its Hessian is Gᵀ·diag(`weights`)·G, for some matrix G of gaps."""

    gradient: Array
    # Of the Hessian.
    diagonal: Callable[[], Array]
    weights: Array
    # G times a vector, and Gᵀ times a vector.
    gaps: Callable[[Array], Array]
    spread: Callable[[Array], Array]
    # G itself, where it is sparse.
    matrix: Sparse | None = None

    @classmethod
    def of(cls, gradient: Array, matrix: Sparse, weights: Array) -> Self:
        diagonal = partial(matrix.diagonal, weights)
        return cls(gradient, diagonal, weights, matrix.times, matrix.transposed_times, matrix)

    def reweighted(self, factors: Array) -> Self:
        """With each row's part in the Hessian multiplied. G must be sparse."""
        assert self.matrix
        return self.of(self.gradient, self.matrix, self.weights * factors)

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
        rows = self.matrix.rows
        hessian: Array = (rows.T @ diags_array(self.weights) @ rows).toarray()
        return hessian


class Term(Protocol):
    def at(self, strengths: Array) -> Expansion: ...


@dataclass(frozen=True, eq=False)
class Duels:
    """Bradley-Terry. Each row of `matrix` gives a first side's log-odds from the strengths."""

    matrix: Sparse
    # By row: how often it was played, and the first side's wins, a draw counting half.
    counts: Array
    wins: Array

    def at(self, strengths: Array) -> Expansion:
        pulls, weights = self._pulls_and_weights(strengths)
        return Expansion.of(self.matrix.transposed_times(pulls), self.matrix, weights)

    def log_odds(self, strengths: Array) -> Array:
        """For each of `counts`."""
        return self.matrix.times(strengths)

    def by_row(self, values: Array) -> Array:
        """From a value for each of `counts`, the sum for each row of `matrix`."""
        return values

    def _pulls_and_weights(self, strengths: Array) -> tuple[Array, Array]:
        """The loss's first and second derivatives by each of the log-odds."""
        # In place, since a large fit is bound by memory.
        win = self.log_odds(strengths)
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
        return win, weights

    @cached_property
    def _losses(self) -> Array:
        losses: Array = self.counts - self.wins
        return losses


@dataclass(frozen=True, eq=False)
class Pins:
    """Stiff springs that hold some knots where they are told."""

    matrix: Sparse
    targets: Array
    stiffness: float

    def at(self, strengths: Array) -> Expansion:
        weights = np.full(len(self.targets), self.stiffness)
        pulls = weights * (self.matrix.times(strengths) - self.targets)
        return Expansion.of(self.matrix.transposed_times(pulls), self.matrix, weights)


@dataclass(frozen=True, eq=False)
class Drift:
    """The Wiener process: a spring from each knot to the next, slack between two players.

    Its Hessian is the same everywhere, and times the strengths it gives the gradient.
    """

    stiffness: Array

    def add_times(self, vector: Array, total: Array) -> None:
        """Add the Hessian times a vector to `total`, with no large array in between."""
        for strip in strips(slice(0, len(self.stiffness))):
            tension = vector[1:][strip] - vector[strip]
            tension *= self.stiffness[strip]
            _pull(total, tension, strip)

    def noise(self, random: np.random.Generator) -> Array:
        noise, springs = np.zeros(len(self.diagonal)), len(self.stiffness)
        _pull(noise, np.sqrt(self.stiffness) * random.standard_normal(springs), slice(springs))
        return noise

    def dense(self) -> Array:
        hessian, knots = np.diag(self.diagonal), np.arange(len(self.stiffness))
        hessian[knots, knots + 1] = hessian[knots + 1, knots] = -self.stiffness
        return hessian

    @cached_property
    def diagonal(self) -> Array:
        diagonal: Array = np.append(self.stiffness, 0)
        diagonal[1:] += self.stiffness
        return diagonal


def _pull(total: Array, tension: Array, springs: slice) -> None:
    total[springs] -= tension
    total[1:][springs] += tension
