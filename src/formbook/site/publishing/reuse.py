"""Keeping the last run's pages where their stamps have not changed."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from formbook.site.digests import digest
from formbook.site.publishing.published_page import PublishedPage
from formbook.site.publishing.stamps import Stamps, file_hash, short_hash


class LastRun:
    """Each kept page's stamp, digest and links. They are in the data folder's cache."""

    def __init__(self, folder: Path, stamps: Stamps) -> None:
        self._folder, self._common = str(folder), stamps.common()
        self._stamp = lru_cache(1)(stamps.of)
        self._file = settings.FOLDER.cache / f"publish-{digest(folder.resolve())}.json"
        self._old: dict[str, list[str]] = {}
        self._new: dict[str, list[str]] = {}
        with suppress(OSError, ValueError):
            self._old = json.loads(self._file.read_bytes()).get(self._common, {})

    def links_if_unchanged(self, page: PublishedPage) -> set[str] | None:
        if not (entry := self._old.get(page.file)) or entry[0] != self._stamp(page):
            return None
        # The file may have been edited or deleted since.
        with suppress(OSError):
            if file_hash(f"{self._folder}/{page.file}") == entry[1]:
                self._new[page.file] = entry
                return set(entry[2].split())
        return None

    def note(self, page: PublishedPage, content: bytes, links: set[str]) -> None:
        if stamp := self._stamp(page):
            self._new[page.file] = [stamp, short_hash(content), " ".join(links)]

    def save(self) -> None:
        """If this fails, the next run only takes longer."""
        with suppress(OSError):
            self._file.parent.mkdir(exist_ok=True)
            self._file.write_text(json.dumps({self._common: self._new}), encoding="utf-8")
