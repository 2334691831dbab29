"""A page of the live site, and the file that stands for it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode

from django.conf import settings
from django.urls import resolve

# File systems take names of 255 bytes.
_LONGEST_NAME = 200
_OTHER_FILES = (".css", ".png", ".atom", ".ics")

route_of = lru_cache(50_000)(resolve)


@dataclass(frozen=True)
class PublishedPage:
    path: str
    # In order of name, and without whatever would leave the page the same.
    query: tuple[tuple[str, str], ...] = ()

    @classmethod
    def at(cls, address: str) -> Self:
        path, _, query = address.partition("?")
        return cls(unquote(path), tuple(parse_qsl(query)))

    @cached_property
    def address(self) -> str:
        return quote(self.path) + (f"?{urlencode(self.query)}" if self.query else "")

    @property
    def is_asset(self) -> bool:
        return self.path.startswith(settings.STATIC_URL)

    @cached_property
    def file(self) -> str:
        """The file's path. A page with no query is its folder's index, as on the live site."""
        if self.is_asset:
            return self.path.lstrip("/")
        query, parts = dict(self.query), list(filter(None, self.path.split("/")))
        kind = query.pop("format", "html")
        name = ".".join(f"{name}-{value}" for name, value in query.items())
        if self.path.endswith(_OTHER_FILES):
            stem, _, kind = parts.pop().rpartition(".")
            name = f"{stem}.{name}" if name else stem
        parts.append(name or _PLAIN_NAMES[kind])
        return f"{'/'.join(map(_short, parts))}.{kind}"

    def link_to(self, other: "PublishedPage") -> str:
        """Return a relative link to another file, which works under any path and from a disk."""
        return "../" * self.file.count("/") + other._quoted_file

    @cached_property
    def _quoted_file(self) -> str:
        return quote(self.file)


_PLAIN_NAMES = {"html": "index", "csv": "table"}


def _short(name: str) -> str:
    return name if len(name.encode()) <= _LONGEST_NAME else sha256(name.encode()).hexdigest()[:32]
