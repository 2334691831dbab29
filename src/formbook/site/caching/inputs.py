"""Noting which cookies and headers were read in answering a request.

Any request that is alike in those has the same answer, so no view has to declare them.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, MutableMapping
from copy import copy
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest
from django.http.request import HttpHeaders

# A function of the request, or "COOKIES" or "META" with an item's name. None is all of them.
Input = Callable[[HttpRequest], Hashable] | tuple[str, str | None]
Value = TypeVar("Value", bound=Hashable)


def value_of(read: Input, request: HttpRequest) -> Hashable:
    if callable(read):
        return read(request)
    source, name = read
    items = getattr(request, source)
    return repr(items if name is None else items.get(name))


class _Watched(MutableMapping[str, Any]):
    def __init__(self, items: dict[str, Any], source: str, read: set[Input]) -> None:
        self._items, self._source, self._read = items, source, read

    def __getitem__(self, name: str) -> Any:
        self._read.add((self._source, name))
        return self._items[name]

    def get(self, name: str, default: Any = None) -> Any:
        """Most of what is asked for is absent, and a mapping's own would raise and catch."""
        self._read.add((self._source, name))
        return self._items.get(name, default)

    def __iter__(self) -> Iterator[str]:
        self._read.add((self._source, None))
        return iter(self._items)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __setitem__(self, name: str, value: Any) -> None:
        self._items[name] = value

    def __delitem__(self, name: str) -> None:
        del self._items[name]


class _Headers(Mapping[str, str]):
    """Django's own reads every header as soon as one is wanted."""

    def __init__(self, meta: _Watched) -> None:
        self._meta = meta

    def __getitem__(self, name: str) -> Any:
        return self._meta[HttpHeaders.to_wsgi_name(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(HttpHeaders(self._meta))

    def __len__(self) -> int:
        return len(HttpHeaders(self._meta))


class Watch:
    """From now on, whatever is read of the request is noted."""

    def __init__(self, request: HttpRequest) -> None:
        self.unwatched = copy(request)
        self._read: set[Input] = set()
        meta = _Watched(dict(request.META), "META", self._read)
        cookies = _Watched(dict(request.COOKIES), "COOKIES", self._read)
        vars(request).update(META=meta, COOKIES=cookies, headers=_Headers(meta), watch=self)

    def note(self, read: Input) -> None:
        self._read.add(read)

    @property
    def inputs(self) -> frozenset[Input]:
        # Django reads this one on every request. A page that uses it also sets it, and isn't kept.
        return frozenset(self._read - {("COOKIES", settings.CSRF_COOKIE_NAME)})


def depend_on(request: HttpRequest, read: Callable[[HttpRequest], Value]) -> Value:
    """Return `read(request)`, and let requests share an answer if they agree on that alone.

    So "en-GB" and "en-US" share a page. `read` must be a module's own function of the request.
    """
    watch: Watch | None = vars(request).get("watch")
    if watch is None:
        return read(request)
    watch.note(read)
    return read(watch.unwatched)
