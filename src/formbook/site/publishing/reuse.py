"""Keeping the last run's pages where nothing that they show has changed.

Most files are the pages of matches and of pairs, and only those are ever kept. Each has a stamp,
which is a digest of all that it is made from. Every other page is rendered each time.
"""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db.models import Max, Model

import formbook
from formbook.site.digests import digest
from formbook.site.ledger.models import Counter, Revision
from formbook.site.publishing.published_page import PublishedPage
from formbook.site.publishing.selection import Selection
from formbook.site.standings.standings import Standings
from formbook.site.web.scope import Scope

_LIBRARIES = ("django", "numpy", "polars")


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Stamps:
    def __init__(self, scope: Scope, selection: Selection) -> None:
        self._scope, self._selection = scope, selection
        self._matches: dict[int, str] = {}
        # By game and player, the stamps of their matches.
        self._played: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._standings = {game.slug: scope.player_index.standings(game) for game in scope.games}
        revised = Revision.objects.filter(match__gte=min(selection.matches, default=0))
        last = dict(
            revised.values("match").annotate(last=Max("number")).values_list("match", "last")
        )
        for game, standings in self._standings.items():
            self._stamp_matches(game, standings, last)
        self._player = cache(self._stamp_player)

    def _stamp_matches(self, game: str, standings: Standings, last: dict[int, int]) -> None:
        """A match's last revision fixes its facts. The names and ratings come from elsewhere."""
        matches, seats, wanted = standings.log.matches, standings.log.seats, self._selection.matches
        name = cache(standings.directory.name)
        found = [(each.id, each.result.players, b"") for each in standings.unrated.values()]
        columns = (matches[column][-len(wanted) :].tolist() for column in ("id", "start", "size"))
        for match, start, size in zip(*columns, strict=True):
            rows = slice(start, start + size)
            states = seats["before"][rows].tobytes() + seats["after"][rows].tobytes()
            found.append((match, seats["player"][rows].tolist(), states))
        for match, players, states in found:
            if match in wanted:
                facts = ascii((match, last[match], *map(name, players))).encode()
                stamp = self._matches[match] = _hash(facts + states)
                for player in players:
                    self._played[game, player].add(stamp)

    def _stamp_player(self, game: str, player: int) -> str:
        standings = self._standings[game]
        return digest(standings.directory.name(player), standings.state(player))

    def of(self, page: PublishedPage) -> str | None:
        if page.path.startswith("/matches/"):
            return self._matches.get(int(page.path.rpartition("/")[2])) if not page.query else None
        query = dict(page.query)
        if page.path != "/head-to-head" or "club" in query:
            return None
        game = query.get("game") or self._scope.default_game(None).slug
        pair = [self._scope.player_index.directory.successor(int(query[side])) for side in "ab"]
        meetings = self._played[game, pair[0]] & self._played[game, pair[1]]
        return digest([self._player(game, player) for player in pair], sorted(meetings))

    def common(self) -> str:
        """Return the stamp of what any page may show: the program, and the site's settings."""
        scope, directory = self._scope, self._scope.player_index.directory
        return digest(
            _program(),
            [version(name) for name in _LIBRARIES],
            list(Counter.objects.values_list("ledger")),
            [_fields(row) for row in (scope.site, *scope.clubs, *scope.games)],
            [[game.pk for game in club.games_among(scope.games)] for club in scope.clubs],
            [bool(each.played_at(None).any()) for each in self._standings.values()],
            # An erasure rewrites notes in old revisions.
            (sorted(directory.erased), sorted(directory.merged_into.items())),
            (scope.has_events, self._selection.rules),
        )


def _fields(row: Model) -> list[object]:
    return [getattr(row, field.attname) for field in row._meta.fields]


def _program() -> list[str]:
    """Any upgrade or edit counts, whether or not the version's number has changed."""
    root = Path(formbook.__file__).parent
    files = (file for file in root.rglob("*") if file.suffix in (".py", ".html", ".txt", ".mo"))
    return [_hash(file.read_bytes()) for file in sorted(files)]


class LastRun:
    """Each kept page's stamp, digest and links. They are in the data folder's cache."""

    def __init__(self, folder: Path, stamps: Stamps) -> None:
        self._folder, self._stamps, self._common = folder, stamps, stamps.common()
        self._file = settings.FOLDER.cache / f"publish-{digest(folder.resolve())}.json"
        self._old: dict[str, list[str]] = {}
        self._new: dict[str, list[str]] = {}
        self._page = cache(PublishedPage.at)
        with suppress(OSError, ValueError):
            self._old = json.loads(self._file.read_bytes()).get(self._common, {})

    def links_if_unchanged(self, page: PublishedPage) -> set[PublishedPage] | None:
        if not (entry := self._old.get(page.file)) or entry[0] != self._stamps.of(page):
            return None
        # The file may have been edited or deleted since.
        with suppress(OSError), open(f"{self._folder}/{page.file}", "rb") as file:
            if _hash(file.read()) == entry[1]:
                self._new[page.file] = entry
                return set(map(self._page, entry[2:]))
        return None

    def note(self, page: PublishedPage, content: bytes, links: set[PublishedPage]) -> None:
        if stamp := self._stamps.of(page):
            self._new[page.file] = [stamp, _hash(content), *(link.address for link in links)]

    def save(self) -> None:
        """If this fails, the next run only takes longer."""
        with suppress(OSError):
            self._file.parent.mkdir(exist_ok=True)
            self._file.write_text(json.dumps({self._common: self._new}), encoding="utf-8")
