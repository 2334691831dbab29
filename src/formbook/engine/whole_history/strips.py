"""Long vectors, worked on in strips that stay in the processor's cache, and on two cores."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from formbook.engine.second_core import SecondCore
from formbook.matches import Array

Piece = TypeVar("Piece")
Done = TypeVar("Done")

_STRIP = 1 << 15
_STRIPS_IN_CACHE = 8


def is_long(length: int) -> bool:
    return length > _STRIPS_IN_CACHE * _STRIP


def strips(span: slice) -> list[slice]:
    firsts = range(span.start, span.stop, _STRIP)
    return [slice(first, min(first + _STRIP, span.stop)) for first in firsts]


def strip_of(indices: Array, length: int) -> Array:
    """Numbered in 8 bits, since NumPy sorts up to 16 by radix. So there are 256 at most."""
    return (indices // max(_STRIP, length // 256 + 1)).astype(np.uint8)


def halves(length: int) -> list[slice]:
    """Or the whole, if it is short. The cut never depends on the machine, so nor do the sums."""
    middle = length // 2
    return [slice(0, middle), slice(middle, length)] if is_long(length) else [slice(0, length)]


def side_by_side(work: Callable[[Piece], Done], pieces: Sequence[Piece]) -> list[Done]:
    if len(pieces) == 1:
        return [work(pieces[0])]
    with SecondCore() as second_core:
        others = second_core.map(work, pieces[1:])
        return [work(pieces[0]), *others]


def dot(a: Array, b: Array) -> float:
    """Not by BLAS, whose threads cost more than they save here, and far more on a busy machine."""
    return float(sum(side_by_side(lambda half: np.einsum("i,i", a[half], b[half]), halves(len(a)))))


def add_scaled(total: Array, scale: float, vector: Array, out: Array) -> None:
    """`out` = `total` + `scale` × `vector`, with no long array in between."""

    def add(half: slice) -> None:
        for strip in strips(half):
            np.add(total[strip], scale * vector[strip], out=out[strip])

    side_by_side(add, halves(len(total)))
