"""How sure the fit is: the variance of each rating's distance from the table's average.

The posterior is taken as normal about its peak (Laplace's method), so its covariance is the inverse
of the whole Hessian. Coulom inverts each player's block alone, which treats opponents as known.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.lapack import dpotri

from formbook.engine.whole_history.curvature import Curvature
from formbook.engine.whole_history.model import Model
from formbook.engine.whole_history.strips import dot
from formbook.matches import Array

# The limits of the dense inverse: unknowns, and multiplications to fill in the matrix.
_MOST_DENSE, _MOST_WORK = 3_000, 1e8
# Draws go on until a typical deviation is this near its exact value.
_SAMPLING_ERROR = 0.02
_FEWEST_DRAWS, _MOST_DRAWS = 8, 64
_ACCURACY = 1e-4


def fits_dense(model: Model) -> bool:
    work = np.square(np.diff(model.duels.matrix.rows.indptr), dtype=float).sum()
    work += model.size * model.fields.matrix.rows.nnz if model.fields else 0
    return bool(model.size <= _MOST_DENSE and work <= _MOST_WORK)


def exact_variances(peak: Curvature) -> Array:
    shares, knots = peak.model.shares, len(peak.model.timeline)
    hessian = peak.dense()
    # Scaled to a unit diagonal, since the knots' curvatures can be many powers of ten apart.
    scale = 1 / np.sqrt(np.diagonal(hessian))
    factor = cho_factor(hessian * np.outer(scale, scale) + 1e-14 * np.eye(len(scale)))
    with_average = scale * cho_solve(factor, scale * shares)
    inverse, _ = dpotri(*factor)
    variances: Array = scale**2 * inverse.diagonal() - 2 * with_average + shares @ with_average
    return variances[:knots]


def sampled_variances(peak: Curvature) -> Array:
    """A player's own block gives most of the variance exactly. The rest is found by sampling.

    This is the Rao-Blackwellized estimate of Sidén, Lindgren, Bolin and Villani, Efficient
    Covariance Approximations for Large Sparse Precision Matrices (2018).
    """
    shares, knots = peak.model.shares, len(peak.model.timeline)
    own = (peak.block_variances() - 2 * peak.solve_blocks(shares))[:knots]
    random, squares = np.random.default_rng(0), np.zeros(knots)
    for draws in range(1, _MOST_DRAWS + 1):
        noise = peak.noise(random)
        draw = peak.solve_fully(noise, _ACCURACY)
        # Where each player would stand, given only where this draw puts everyone else.
        squares += (draw - peak.solve_blocks(noise) - dot(draw, shares))[:knots] ** 2
        variances: Array = own + squares / draws
        sampled_share = np.mean(squares / draws / variances)
        if draws >= _FEWEST_DRAWS and sampled_share / np.sqrt(2 * draws) <= _SAMPLING_ERROR:
            break
    return variances
