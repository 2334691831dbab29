"""A sparse matrix, laid out for many products."""

from copy import copy
from functools import cached_property, reduce
from operator import iadd
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from formbook.engine.whole_history.strips import halves, is_long, side_by_side, strip_of
from formbook.matches import Array


class Sparse:
    """Matches reach for knots all over the memory. So a wide matrix is kept in two halves, each
    of which takes a strip of columns at a time and visits its rows in order.
    """

    def __init__(self, rows: csr_array) -> None:
        self.rows = rows
        self._halves = halves(rows.shape[1])
        self._blocks: list[Any] = [rows]
        if is_long(rows.shape[1]):
            self._blocks = side_by_side(lambda half: _by_strip(rows[:, half]), self._halves)
        self._transposed = [block.T for block in self._blocks]

    def times(self, vector: Array) -> Array:
        pieces = [*zip(self._blocks, self._halves, strict=True)]
        products = side_by_side(lambda piece: piece[0] @ vector[piece[1]], pieces)
        # SciPy gives a bare number for a coordinate matrix of one row.
        return np.atleast_1d(reduce(iadd, products))

    def transposed_times(self, vector: Array) -> Array:
        return self._stacked_times(self._transposed, vector)

    def diagonal(self, weights: Array) -> Array:
        """Of Mᵀ·diag(`weights`)·M."""
        return self._stacked_times(self._squares, weights)

    def _stacked_times(self, blocks: list[Any], vector: Array) -> Array:
        if len(blocks) == 1:
            return np.asarray(blocks[0] @ vector)
        product = np.empty(self.rows.shape[1])
        side_by_side(lambda n: np.copyto(product[self._halves[n]], blocks[n] @ vector), (0, 1))
        return product

    @cached_property
    def _squares(self) -> list[Any]:
        """They share their indices with the matrix."""
        squares = [copy(block) for block in self._transposed]
        for block in squares:
            block.data = block.data**2
        return squares


def near_together(duels: tuple[Array, ...], width: int) -> tuple[Array, ...]:
    """Duels, given as both sides' knots and anything more, with each strip's in long runs."""
    if not is_long(width):
        return duels
    a, b = (strip_of(knots, width) for knots in duels[:2])
    order = (a.astype(np.uint16) << 8 | b).argsort(kind="stable")
    return tuple(side_by_side(lambda values: values.take(order), duels))


def _by_strip(rows: csr_array) -> coo_array:
    entries = rows.tocoo()
    order = strip_of(entries.col, rows.shape[1]).argsort(kind="stable")
    coordinates = [each.take(order) for each in entries.coords]
    return coo_array((entries.data.take(order), coordinates), rows.shape)
