"""How sure the fit is.

The posterior is taken as normal about its peak (Laplace's method), so its covariance is the inverse
C of the whole Hessian. Coulom inverts each player's block alone, which treats opponents as known.

The Hessian takes each duel to vary as a coin does. With draws it overstates that by a matrix S, and
the covariance is then C − C·S·C: Huber's sandwich, in which the prior and the drift count in full.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor
from scipy.linalg.lapack import dpotri
from scipy.sparse import csr_array

from formbook.engine.whole_history.curvature import Curvature
from formbook.engine.whole_history.dispersion import dispersion
from formbook.engine.whole_history.model import Model
from formbook.engine.whole_history.strips import dot
from formbook.engine.whole_history.terms import Expansion
from formbook.matches import Array

# The limits of the dense inverse: unknowns, and multiplications to fill in the matrix.
_MOST_DENSE, _MOST_WORK = 3_000, 1e8
# Draws go on until a typical deviation is this near its exact value.
_SAMPLING_ERROR = 0.02
_FEWEST_DRAWS, _MOST_DRAWS = 8, 64
_ACCURACY = 1e-4
# The share of S that is added to the Hessian, to see how fast the variances fall.
_NUDGE = 0.05
_SMALL, _SPARSE = 300, 0.02


class Doubt:
    """The covariance of the unknowns, with each knot measured from the table's average."""

    def __init__(self, peak: Curvature) -> None:
        self.peak = peak
        self.is_dense = _fits_dense(peak.model)

    @cached_property
    def variances(self) -> Array:
        """Of the knots."""
        if not self.is_dense:
            return self.sampled_variances(self.peak.model.shares)
        knots = slice(len(self.peak.model.timeline))
        inverse = self._inverse[knots]
        variances: Array = inverse.diagonal() - np.einsum(
            "ij,j->i", inverse, self.peak.model.shares
        )
        if self._spare:
            variances -= np.einsum("ij,ij->i", inverse @ self._spare_matrix, inverse)
        return variances

    def variance_of(self, gap: Array) -> float:
        """Of a weighted sum of the unknowns, in which the knots' weights add up to 0."""
        solved = self.peak.solve_fully(gap, _ACCURACY)
        return dot(gap, solved) - (dot(solved, self._spare.times(solved)) if self._spare else 0)

    def with_knots(self, knots: Array) -> Array:
        """A row for each of these knots, of its covariance with every unknown."""
        shares = self.peak.model.shares
        if self.is_dense:
            rows = self._inverse[knots]
            if self._spare:
                rows -= rows @ self._spare_matrix @ self._inverse.T
        else:
            rows = np.tile(-shares, (len(knots), 1))
            rows[np.arange(len(knots)), knots] += 1
            for row in rows:
                row[:] = self.peak.solve_fully(row, _ACCURACY)
                if self._spare:
                    row -= self.peak.solve_fully(self._spare.times(row), _ACCURACY)
        return rows - self._level(rows)

    def _level(self, rows: Array) -> Array:
        """Each row's value for the table's average, in the knots' columns."""
        model = self.peak.model
        return np.outer(rows @ model.shares, np.arange(model.size) < len(model.timeline))

    @cached_property
    def _dispersion(self) -> Array | None:
        return dispersion(self.peak) if self.peak.model.evenness.any() else None

    @cached_property
    def _spare(self) -> Expansion | None:
        """Its Hessian is S."""
        if self._dispersion is None:
            return None
        return self.peak.duels.reweighted(1 - self._dispersion)

    @cached_property
    def _spare_matrix(self) -> Array | csr_array:
        """S. A sparse product is quicker if it is mostly zeros, or too small for BLAS's threads."""
        assert self._spare
        spare = self._spare.dense()
        is_quicker = len(spare) <= _SMALL or np.count_nonzero(spare) < _SPARSE * spare.size
        return csr_array(spare) if is_quicker else spare

    @cached_property
    def _inverse(self) -> Array:
        """C, with the table's average taken from each knot's row."""
        model, hessian = self.peak.model, self.peak.dense()
        # Scaled to a unit diagonal, since the knots' curvatures can be many powers of ten apart.
        scale = 1 / np.sqrt(np.diagonal(hessian))
        scales = np.outer(scale, scale)
        upper, _ = dpotri(*cho_factor(hessian * scales + 1e-14 * np.eye(len(scale))))
        inverse: Array = np.where(np.tri(len(scale), dtype=bool), upper.T, upper) * scales
        inverse[: len(model.timeline)] -= np.einsum("i,ij->j", model.shares, inverse)
        return inverse

    def sampled_variances(self, shares: Array) -> Array:
        """Of each knot's distance from this weighted mean of the knots.

        C·S·C is the rate at which C falls as S is added to the Hessian.
        """
        variances, draws = _sampled_variances(self.peak, shares)
        if self._dispersion is None:
            return variances
        stiffer = self.peak.reweighted(1 + _NUDGE * (1 - self._dispersion))
        fall = (variances / _sampled_variances(stiffer, shares, draws)[0] - 1) / _NUDGE
        shrunk: Array = variances * (1 - fall).clip(self._dispersion.min(), 1)
        return shrunk


def _fits_dense(model: Model) -> bool:
    work = np.square(np.diff(model.duels.matrix.rows.indptr), dtype=float).sum()
    work += model.size * model.fields.matrix.rows.nnz if model.fields else 0
    return bool(model.size <= _MOST_DENSE and work <= _MOST_WORK)


def _sampled_variances(peak: Curvature, shares: Array, exactly: int = 0) -> tuple[Array, int]:
    """A player's own block gives most of the variance exactly. The rest is found by sampling.

    Gives the number of draws too, so that another estimate can take `exactly` the same ones.
    This is the Rao-Blackwellized estimate of Sidén, Lindgren, Bolin and Villani, Efficient
    Covariance Approximations for Large Sparse Precision Matrices (2018).
    """
    knots = len(peak.model.timeline)
    own = (peak.block_variances() - 2 * peak.solve_blocks(shares))[:knots]
    random, squares = np.random.default_rng(0), np.zeros(knots)
    for draws in range(1, _MOST_DRAWS + 1):
        noise = peak.noise(random)
        draw = peak.solve_fully(noise, _ACCURACY)
        # Where each player would stand, given only where this draw puts everyone else.
        squares += (draw - peak.solve_blocks(noise) - dot(draw, shares))[:knots] ** 2
        variances: Array = own + squares / draws
        sampled_share = np.mean(squares / draws / variances)
        enough = draws >= _FEWEST_DRAWS and sampled_share / np.sqrt(2 * draws) <= _SAMPLING_ERROR
        if draws == exactly or (enough and not exactly):
            break
    return variances, draws
