"""Arrays of one length that grow without being copied."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from formbook.matches import Array


class Columns:
    """A longer version shares the memory of a shorter one, whose readers never look past its end.

    So only the newest version may be extended.
    """

    def __init__(self, arrays: Mapping[str, Array], length: int | None = None) -> None:
        self._arrays = dict(arrays)
        self._length = len(next(iter(arrays.values()))) if length is None else length

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name][: self._length]

    def head(self, length: int) -> Self:
        return type(self)(self._arrays, length)

    def extended(self, more: "Columns") -> Self:
        length = len(self) + len(more)
        arrays = dict(self._arrays)
        for name, array in self._arrays.items():
            if length > len(array) or not array.flags.writeable:
                arrays[name] = np.empty((length + length // 4, *array.shape[1:]), array.dtype)
                arrays[name][: len(self)] = self[name]
            arrays[name][len(self) : length] = more[name]
        return type(self)(arrays, length)
