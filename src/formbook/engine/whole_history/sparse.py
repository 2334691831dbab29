"""A sparse matrix, laid out for many products."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from formbook.matches import Array

# A stretch of a vector this long stays in the processor's cache.
_STRIP = 1 << 17


def strips(length: int) -> list[slice]:
    return [slice(first, min(first + _STRIP, length)) for first in range(0, length, _STRIP)]


class Sparse:
    """Matches reach for knots all over the memory. So a large matrix is cut into strips of rows,
    and each strip visits the columns in order, which is about four times as quick.
    """

    def __init__(self, rows: csr_array) -> None:
        self.rows = rows
        self._entries: Any = _in_strips(rows) if rows.shape[1] > 2 * _STRIP else rows
        self._transposed = self._entries.T

    def times(self, vector: Array) -> Array:
        # SciPy gives a bare number for a coordinate matrix of one row.
        return np.atleast_1d(self._entries @ vector)

    def transposed_times(self, vector: Array) -> Array:
        product: Array = self._transposed @ vector
        return product

    def diagonal(self, weights: Array) -> Array:
        """Of Mᵀ·diag(`weights`)·M."""
        product: Array = self._squares @ weights
        return product

    @cached_property
    def _squares(self) -> Any:
        squares = self._transposed.copy()
        squares.data **= 2
        return squares


def _in_strips(rows: csr_array) -> coo_array:
    entries, coarseness = rows.tocoo(copy=True), rows.shape[1] // 2**16 + 1
    for span in strips(rows.shape[0]):
        strip = slice(rows.indptr[span.start], rows.indptr[span.stop])
        # A rough order is enough, and NumPy sorts 16-bit keys by radix.
        order = (entries.col[strip] // coarseness).astype(np.uint16).argsort(kind="stable")
        for values in (entries.data, *entries.coords):
            values[strip] = values[strip][order]
    return entries
