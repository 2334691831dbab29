"""Arrays of one length that grow without being copied."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from formbook.matches import Array


class Columns:
    """Arrays that grow in place.

    A longer version shares the memory of a shorter one, whose readers never look past its end. So
    only the newest version may be extended.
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

    def has_room_for(self, more: "Columns") -> bool:
        length = len(self) + len(more)
        return all(
            length <= len(array) and array.flags.writeable for array in self._arrays.values()
        )

    def with_room_for(self, more: "Columns") -> Self:
        """Return a copy with room for more rows, and a quarter to spare."""
        room = (len(self) + len(more)) * 5 // 4
        arrays = {
            name: np.empty((room, *array.shape[1:]), array.dtype)
            for name, array in self._arrays.items()
        }
        for name, array in arrays.items():
            array[: len(self)] = self[name]
        return type(self)(arrays, len(self))

    def extended(self, more: "Columns") -> Self:
        """Return the columns with rows appended. The caller has made sure that there is room."""
        length = len(self) + len(more)
        for name, array in self._arrays.items():
            array[len(self) : length] = more[name]
        return type(self)(self._arrays, length)
