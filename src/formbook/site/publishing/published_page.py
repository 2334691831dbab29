"""A page of the live site, and the file that stands for it."""

from functools import lru_cache
from hashlib import sha256
from urllib.parse import parse_qsl, quote, unquote, urlencode

from django.conf import settings
from django.urls import ResolverMatch, resolve

URLCONF = "formbook.site.publishing.urls"
PAGES_REMEMBERED = 50_000
# File systems take names of 255 bytes.
_LONGEST_NAME = 200
_OTHER_FILES = (".css", ".png", ".atom", ".ics")
_PLAIN_NAMES = {"html": "index", "csv": "table"}


@lru_cache(PAGES_REMEMBERED)
def route_of(path: str) -> ResolverMatch:
    return resolve(path, URLCONF)


def address_of(path: str, query: dict[str, str]) -> str:
    """Spell an address in one way, so that a page is published once."""
    return quote(path) + (f"?{urlencode(sorted(query.items()))}" if query else "")


class PublishedPage:
    def __init__(self, address: str) -> None:
        """The address is from `address_of`, without whatever would leave the page the same."""
        path, _, query = address.partition("?")
        self.address, self.path = address, unquote(path)
        self.query = dict(parse_qsl(query)) if query else {}
        self.is_asset = self.path.startswith(settings.STATIC_URL)
        self.file = self.path.lstrip("/") if self.is_asset else self._file()

    @property
    def quoted_file(self) -> str:
        return quote(self.file)

    def _file(self) -> str:
        """Return the file's path. A page with no query is its folder's index, as when served."""
        query, parts = dict(self.query), list(filter(None, self.path.split("/")))
        kind = query.pop("format", "html")
        name = ".".join([f"{name}-{value}" for name, value in query.items()])
        if self.path.endswith(_OTHER_FILES):
            stem, _, kind = parts.pop().rpartition(".")
            name = f"{stem}.{name}" if name else stem
        parts.append(name or _PLAIN_NAMES[kind])
        return f"{'/'.join(map(_short, parts))}.{kind}"


page_at = lru_cache(PAGES_REMEMBERED)(PublishedPage)


def _short(name: str) -> str:
    return name if len(name.encode()) <= _LONGEST_NAME else sha256(name.encode()).hexdigest()[:32]
