"""The answers that are kept, within a bound on their memory."""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from threading import Lock

from django.http import HttpRequest, HttpResponse

from formbook.site.caching.inputs import Input, value_of
from formbook.site.digests import digest

MOST_BYTES = 32 << 20
# One large download must not push out every page.
LARGEST_ANSWER = 2 << 20
# For an answer's headers, its keys, and Python's objects.
_OVERHEAD_BYTES = 4096


@dataclass(frozen=True)
class _Answer:
    content: bytes
    headers: dict[str, str]


@dataclass
class _Address:
    """The answers at one address, by the inputs that were read and then by their values."""

    version: Hashable
    answers: dict[tuple[Input, ...], dict[str, _Answer]] = field(default_factory=dict)
    size: int = 0


class Store:
    """When it is full, the address that was asked for longest ago goes first."""

    def __init__(self) -> None:
        self._addresses: OrderedDict[str, _Address] = OrderedDict()
        self._lock = Lock()
        self.size = 0

    def get(self, address: str, version: Hashable, request: HttpRequest) -> HttpResponse | None:
        with self._lock:
            kept = self._addresses.get(address)
            if kept is None or kept.version != version:
                return None
            self._addresses.move_to_end(address)
            variants = list(kept.answers.items())
        for inputs, answers in variants:
            if answer := answers.get(_values(inputs, request)):
                return HttpResponse(answer.content, headers=answer.headers)
        return None

    def put(
        self,
        address: str,
        version: Hashable,
        request: HttpRequest,
        read: frozenset[Input],
        response: HttpResponse,
    ) -> None:
        answer = _Answer(response.content, dict(response.headers))
        if len(answer.content) > LARGEST_ANSWER:
            return
        inputs = tuple(sorted(read, key=repr))
        values, size = _values(inputs, request), len(answer.content) + _OVERHEAD_BYTES
        with self._lock:
            kept = self._addresses.pop(address, None) or _Address(version)
            if kept.version != version:
                self.size -= kept.size
                kept = _Address(version)
            self._addresses[address] = kept
            kept.answers.setdefault(inputs, {})[values] = answer
            kept.size += size
            self.size += size
            while self.size > MOST_BYTES:
                self.size -= self._addresses.popitem(last=False)[1].size


def _values(inputs: tuple[Input, ...], request: HttpRequest) -> str:
    return digest(*(value_of(read, request) for read in inputs))
