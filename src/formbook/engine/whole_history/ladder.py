"""A short cut for players who are strung out in a line, as on a ladder, and meet only neighbours.

News travels one opponent further with each iteration of conjugate gradients, so a long line takes
thousands. In the right order its Hessian is a narrow band, which can be solved outright.
"""

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse import csr_array, diags_array, tril
from scipy.sparse.csgraph import reverse_cuthill_mckee

from formbook.engine.whole_history.timeline import Timeline
from formbook.matches import Array

_WIDEST_BAND = 32
_RIDGE = 1 + 1e-12


class Ladder:
    """Solves for moves of whole careers, counting only the links between near neighbours."""

    def __init__(self, timeline: Timeline, duels: csr_array, weights: Array, own: Array) -> None:
        """`own` is the Hessian's diagonal by player, and `weights` has its part for each duel."""
        self._timeline = timeline
        knots = np.arange(len(timeline))
        careers = csr_array(
            (np.ones(len(knots)), (knots, timeline.players)), (duels.shape[1], len(own))
        )
        sizes = np.diff(duels.indptr)
        small = np.flatnonzero(sizes <= _WIDEST_BAND)
        duels, weights = duels[small] @ careers, weights[small]
        self._order = reverse_cuthill_mckee((duels.T @ duels).tocsr(), symmetric_mode=True)
        duels = duels[:, self._order]
        # Whole duels are left out, not single entries, so that the band stays positive definite.
        filled = np.flatnonzero(np.diff(duels.indptr))
        low, high = (
            end.reduceat(duels.indices, duels.indptr[filled]) for end in (np.minimum, np.maximum)
        )
        near = filled[high - low <= _WIDEST_BAND]
        links = tril(duels[near].T @ diags_array(weights[near]) @ duels[near], -1, format="coo")
        band = np.zeros(((links.row - links.col).max(initial=0) + 1, len(own)))
        band[links.row - links.col, links.col] = links.data
        band[0] = own[self._order] * _RIDGE
        self._factor = cholesky_banded(band, lower=True)

    def solve(self, target: Array) -> Array:
        timeline = self._timeline
        pulls = timeline.by_player(target)[self._order]
        moves = np.empty(len(pulls))
        moves[self._order] = cho_solve_banded((self._factor, True), pulls, check_finite=False)
        return np.pad(moves[timeline.players], (0, len(target) - len(timeline)))
