"""The loss near a point, and how to solve with its Hessian without ever forming it."""

from functools import cached_property, reduce
from operator import iadd

import numpy as np
from scipy.linalg.lapack import dpttrf, dpttrs

from formbook.engine.whole_history.ladder import Ladder
from formbook.engine.whole_history.model import Model
from formbook.engine.whole_history.terms import Expansion, dot
from formbook.errors import InputError
from formbook.matches import Array

# Iterations before a `Ladder` is worth building, and iterations with it.
_PATIENCE, _MOST_ITERATIONS = 60, 500
# These keep a block positive where rounding has swallowed all that the results add to it.
_RIDGE, _LEAST_CURVATURE = 1 + 1e-14, 1e-30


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
        self.parts = [term.at(strengths) for term in model.terms]
        self.gradient: Array = reduce(np.add, (part.gradient for part in self.parts))
        self._damping = np.abs(model.timeline.by_player(self.gradient)) / reach
        # Whether solves have proved slow without a `Ladder`.
        self.strung_out = strung_out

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

    def _conjugate_gradients(self, target: Array, accuracy: float, most: int) -> tuple[Array, bool]:
        """SciPy's judges the residual unscaled, and would leave those with few matches unsolved."""
        solution, residual = np.zeros(len(target)), target.copy()
        direction = self._guess(residual, np.empty(len(target)))
        error = dot(residual, direction)
        enough, spare = accuracy**2 * error, np.empty(len(target))
        for _ in range(most):
            if error <= enough:
                break
            response = self._times(direction)
            distance = error / dot(direction, response)
            solution += np.multiply(direction, distance, out=spare)
            response *= distance
            residual -= response
            guess = self._guess(residual, spare)
            error, last_error = dot(residual, guess), error
            direction *= error / last_error
            direction += guess
        return solution, error <= enough

    def _times(self, vector: Array) -> Array:
        product: Array = reduce(iadd, (part.times(vector) for part in self._results))
        if self.model.drift:
            self.model.drift.add_times(vector, product)
        anchors = self._anchors
        product[anchors] += self._damping * vector[anchors]
        return product

    def _guess(self, residual: Array, out: Array) -> Array:
        guess = self.solve_blocks(residual, out)
        if self.strung_out:
            guess += self._ladder.solve(residual)
        return guess

    @cached_property
    def _ladder(self) -> Ladder:
        model = self.model
        # Drift doesn't resist a move of a whole career.
        own = model.timeline.by_player(reduce(np.add, (part.diagonal for part in self._results)))
        own += self._damping + _LEAST_CURVATURE
        return Ladder(model.timeline, model.duels.matrix.rows, self.parts[0].weights, own)

    @property
    def _results(self) -> list[Expansion]:
        """The parts but for any drift."""
        return self.parts[:-1] if self.model.drift else self.parts

    @property
    def _anchors(self) -> Array | slice:
        """Each player's first knot."""
        timeline = self.model.timeline
        return timeline.firsts if self.model.drift else slice(len(timeline))

    @cached_property
    def _diagonal(self) -> Array:
        diagonal: Array = reduce(np.add, (part.diagonal for part in self.parts)) * _RIDGE
        diagonal[self._anchors] += self._damping
        diagonal += _LEAST_CURVATURE
        return diagonal

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        assert self.model.drift
        pivots, multipliers, _ = dpttrf(
            self._diagonal, -self.model.drift.stiffness, overwrite_e=True
        )
        return pivots, multipliers
