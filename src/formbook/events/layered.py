"""A dict that is cheap to copy, since every result makes a new event and changes little of it."""

from collections.abc import Iterable, Iterator, MutableMapping, ValuesView
from typing import Any, Self, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_GONE: Any = object()


class LayeredDict(MutableMapping[K, V]):
    """Copies share a base that is never changed, and each has its own changes on top.

    A key that is deleted and set again may keep its old position.
    """

    def __init__(self, items: Iterable[tuple[K, V]] = ()) -> None:
        self._base: dict[K, V] = dict(items)
        self._changes: dict[K, V] = {}
        self._size = len(self._base)

    def copy(self) -> Self:
        other = object.__new__(type(self))
        other._size = self._size
        # At the square root, copying the changes costs about as much as merging them now and then.
        if len(self._changes) ** 2 > 4 * len(self._base):
            other._base, other._changes = self._merged(), {}
        else:
            other._base, other._changes = self._base, self._changes.copy()
        return other

    def get(self, key: K, default: Any = None) -> Any:
        value = self._changes[key] if key in self._changes else self._base.get(key, _GONE)
        return default if value is _GONE else value

    def __contains__(self, key: Any) -> bool:
        return self.get(key, _GONE) is not _GONE

    def __getitem__(self, key: K) -> V:
        value: V = self.get(key, _GONE)
        if value is _GONE:
            raise KeyError(key)
        return value

    def __setitem__(self, key: K, value: V) -> None:
        self._size += key not in self
        self._changes[key] = value

    def __delitem__(self, key: K) -> None:
        if key not in self:
            raise KeyError(key)
        self._size -= 1
        self._changes[key] = _GONE

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[K]:
        return iter(self._merged())

    def values(self) -> ValuesView[V]:
        return self._merged().values()

    def _merged(self) -> dict[K, V]:
        merged = self._base | self._changes
        for key, value in self._changes.items():
            if value is _GONE:
                del merged[key]
        return merged
