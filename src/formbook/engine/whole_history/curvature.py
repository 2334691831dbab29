"""The loss near a point, and how to solve with its Hessian without ever forming it."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property, reduce
from operator import iadd
from typing import Self

import numpy as np
from scipy.linalg.lapack import dpttrf, dpttrs

from formbook.engine.whole_history.ladder import Ladder
from formbook.engine.whole_history.model import Model
from formbook.engine.whole_history.strips import add_scaled, dot
from formbook.engine.whole_history.terms import Drift, Expansion
from formbook.errors import InputError
from formbook.matches import Array

# Iterations before a `Ladder` is worth building, and iterations with it.
_PATIENCE, _MOST_ITERATIONS = 60, 500
# These keep a block positive where rounding has swallowed all that the results add to it.
_RIDGE, _LEAST_CURVATURE = 1 + 1e-14, 1e-30
# As a share of all the curvature. With next to no prior, the level would be thrown far for nothing.
_LOOSEST_LEVEL = 1e-3


class Curvature:
    """A block is the tridiagonal part of the Hessian that links one player's own knots.

    Far out on the logistic curve the loss is all but straight, and a plain Newton step has no
    bound. So `reach` stiffens each player by the pull on them, until alone they would move no
    further than that.
    """

    def __init__(
        self, model: Model, strengths: Array, reach: float = np.inf, *, strung_out: bool = False
    ) -> None:
        self.model = model
        self.strengths = strengths
        self._results = [term.at(strengths) for term in model.terms]
        self.gradient = _total(part.gradient for part in self._results)
        if model.drift:
            model.drift.add_times(strengths, self.gradient)
        priors = self._results[0].weights[model.played :][: len(model.timeline.names)]
        if reach < np.inf:
            # It acts on each player's first knot, as their prior does.
            priors += np.abs(model.timeline.by_player(self.gradient)) / reach
        self._level_curvature = priors.sum() + _LEAST_CURVATURE
        self._level_curvature += _LOOSEST_LEVEL * sum(part.weights.sum() for part in self._results)
        # Whether solves have proved slow without a `Ladder`.
        self.strung_out = strung_out

    @property
    def duels(self) -> Expansion:
        return self._results[0]

    def reweighted(self, factors: Array) -> Self:
        """With the part of each row of the duels multiplied."""
        other = copy(self)
        other._results = [self.duels.reweighted(factors), *self._results[1:]]
        for cached in ("_ladder", "_diagonal", "_factors"):
            vars(other).pop(cached, None)
        return other

    def solve(self, target: Array, accuracy: float) -> tuple[Array, bool]:
        """The Hessian's inverse times `target`, and whether it is as accurate as was asked."""
        if not self.strung_out:
            solution, solved = self._conjugate_gradients(target, accuracy, _PATIENCE)
            if solved:
                return solution, solved
            self.strung_out = True
        return self._conjugate_gradients(target, accuracy, _MOST_ITERATIONS)

    def solve_fully(self, target: Array, accuracy: float) -> Array:
        solution, solved = self.solve(target, accuracy)
        if not solved:
            raise InputError(
                "The deviations did not converge, since these players are so loosely linked. "
                "Use a larger prior, or turn deviations off."
            )
        return solution

    def solve_blocks(self, target: Array, out: Array | None = None) -> Array:
        """The solution if each player's opponents were held still."""
        out = np.empty(len(target)) if out is None else out
        if not self.model.drift:
            return np.divide(target, self._diagonal, out=out)
        out[:] = target
        solution: Array = dpttrs(*self._factors, out, overwrite_b=True)[0]
        return solution

    def block_variances(self) -> Array:
        """The diagonal of the blocks' inverse, from the pivots met going each way along them."""
        if not self.model.drift:
            return 1 / self._diagonal
        backward = dpttrf(self._diagonal[::-1], -self.model.drift.stiffness[::-1])[0][::-1]
        variances: Array = 1 / (self._factors[0] + backward - self._diagonal)
        return variances

    def dense(self) -> Array:
        """The whole Hessian."""
        return _total(part.dense() for part in self._parts)

    def noise(self, random: np.random.Generator) -> Array:
        """A normal vector whose covariance is the Hessian."""
        return _total(part.noise(random) for part in self._parts)

    def _conjugate_gradients(self, target: Array, accuracy: float, most: int) -> tuple[Array, bool]:
        """SciPy's judges the residual unscaled, and would leave those with few matches unsolved."""
        solution, residual = np.zeros(len(target)), target.copy()
        direction = self._guess(residual, np.empty(len(target)))
        error = dot(residual, direction)
        enough = accuracy**2 * error
        for _ in range(most):
            if error <= enough:
                break
            response = self._times(direction)
            if (bend := dot(direction, response)) <= 0:
                # With next to no prior, rounding can leave the loss flat this way.
                break
            distance = error / bend
            add_scaled(solution, distance, direction, out=solution)
            add_scaled(residual, -distance, response, out=residual)
            guess = self._guess(residual, response)
            error, last_error = dot(residual, guess), error
            add_scaled(guess, error / last_error, direction, out=direction)
        return solution, error <= enough

    def _times(self, vector: Array) -> Array:
        product = _total(part.times(vector) for part in self._results)
        if self.model.drift:
            self.model.drift.add_times(vector, product)
        return product

    def _guess(self, residual: Array, out: Array) -> Array:
        guess = self.solve_blocks(residual, out)
        if self.strung_out:
            guess += self._ladder.solve(residual)
        else:
            # Only the prior resists a move of everyone together, which the blocks can't see.
            knots = slice(len(self.model.timeline))
            guess[knots] += residual[knots].sum() / self._level_curvature
        return guess

    @property
    def _parts(self) -> Sequence[Expansion | Drift]:
        return [*self._results, self.model.drift] if self.model.drift else self._results

    @cached_property
    def _ladder(self) -> Ladder:
        model = self.model
        # Drift doesn't resist a move of a whole career.
        own = model.timeline.by_player(_total(part.diagonal() for part in self._results))
        own += _LEAST_CURVATURE
        return Ladder(model.timeline, model.duels.matrix.rows, self._results[0].weights, own)

    @cached_property
    def _diagonal(self) -> Array:
        diagonal = _total(part.diagonal() for part in self._results)
        if self.model.drift:
            diagonal += self.model.drift.diagonal
        diagonal *= _RIDGE
        diagonal += _LEAST_CURVATURE
        return diagonal

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        assert self.model.drift
        pivots, multipliers, _ = dpttrf(
            self._diagonal, -self.model.drift.stiffness, overwrite_e=True
        )
        return pivots, multipliers


def _total(arrays: Iterable[Array]) -> Array:
    """Added up in the first."""
    return reduce(iadd, arrays)
