"""Covariates: figures of a match, such as a handicap, that add to the first side's log-odds."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from formbook.engine.whole_history.sparse import Sparse
from formbook.engine.whole_history.strips import dot
from formbook.engine.whole_history.terms import Duels, Expansion
from formbook.errors import InputError
from formbook.matches import COVARIATE, Array, Matches
from formbook.wording import listing

MOST_COVARIATES = 100
# With less of its own than this, as a share of its square, a covariate repeats the others.
_LEAST_OWN_PART = 1e-10


@dataclass(frozen=True, eq=False)
class AdjustedDuels(Duels):
    """`counts` and `wins` are by match, since no two need be alike. The effects are the last
    unknowns.

    Matches between the same sides still share a row of the Hessian's G, which has their mean
    covariates. A few more rows carry the scatter about those means. So a solve never visits
    the matches themselves.
    """

    # By match: its row of `matrix`, and in a row for each covariate, its value.
    kinds: Array
    values: Array

    def at(self, strengths: Array) -> Expansion:
        pulls, weights = self._pulls_and_weights(strengths)
        count, width = len(self.values), len(strengths)
        gradient = self.matrix.transposed_times(self.by_row(pulls))
        gradient[-count:] += np.einsum("im,m->i", self.values, pulls)

        weighted, totals = self.values * weights, self.by_row(weights)
        sums = np.array([self.by_row(row) for row in weighted])
        means = sums / np.maximum(totals, np.finfo(float).tiny)
        scatter, axes = np.linalg.eigh(_products(weighted, self.values) - _products(sums, means))
        sides = vstack([self.matrix.rows, csr_array((count, width))], format="csr")
        blank = csr_array((sides.shape[0], width - count))
        border = hstack([blank, csr_array(np.vstack([means.T, axes.T]))], format="csr")
        return Expansion.of(gradient, Sparse(sides + border), np.append(totals, scatter.clip(0)))

    def log_odds(self, strengths: Array) -> Array:
        gaps: Array = np.einsum("i,im->m", strengths[-len(self.values) :], self.values)
        gaps += self.matrix.times(strengths).take(self.kinds)
        return gaps

    def by_row(self, values: Array) -> Array:
        return np.bincount(self.kinds, values)


def _products(rows: Array, others: Array) -> Array:
    """Of each row with each other. On a busy machine, BLAS's threads make this ten times slower."""
    products: Array = np.einsum("im,jm->ij", rows, others)
    return products


def scaled_covariates(matches: Matches) -> tuple[Array, Array]:
    """A row for each covariate, in units of its root mean square. Then those units."""
    values = np.empty((len(matches.covariates), len(matches)))
    units = np.ones(len(values))
    for at, name in enumerate(matches.covariates):
        own, weights = matches.facts[COVARIATE + name].to_numpy(), matches.fact("weight")
        units[at] = np.sqrt(dot(own * weights, own) / weights.sum()) or 1
        np.divide(own, units[at], out=values[at])
    return values, units


def check_covariates(matches: Matches) -> None:
    """Raises `InputError` unless each one's effect can be told from the others'."""
    if not (names := matches.covariates):
        return
    if len(names) > MOST_COVARIATES:
        raise InputError(f"There are {len(names)} covariates, and the most is {MOST_COVARIATES}.")
    if not matches.all_duels and (matches.side_counts > 2).any():
        raise InputError("Covariates need matches between two sides, and some here have more.")
    for name in names:
        if matches.facts[COVARIATE + name].has_nulls():
            raise InputError(f'The covariate "{name}" is missing from some of the matches.')
    values, _ = scaled_covariates(matches)
    squares, axes = np.linalg.eigh(_products(values, values) / len(matches))
    if squares[0] < _LEAST_OWN_PART:
        alike = [f'"{names[at]}"' for at in np.flatnonzero(np.abs(axes[:, 0]) > 1e-4)]
        if len(alike) == 1:
            raise InputError(f"The covariate {alike[0]} is 0 in every match. Leave it out.")
        raise InputError(
            f"The covariates {listing(alike)} follow from one another, so their effects can't be "
            "told apart. Leave one out."
        )
