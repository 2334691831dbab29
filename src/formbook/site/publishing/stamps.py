"""Telling that a page is as it was, without rendering it.

A page's stamp is a digest of all that it is made from. Only the numerous or slow kinds of page
have one: a match, a night, a pair, a player and their older history, the explanation, and icons.
"""

import hashlib
import os
from collections import defaultdict
from datetime import date
from functools import cache, cached_property
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

from django.db.models import Max, Model

import formbook
from formbook.site.clubs.models import Club
from formbook.site.digests import digest
from formbook.site.ledger.models import Counter, Revision
from formbook.site.publishing.published_page import PublishedPage, route_of
from formbook.site.publishing.selection import Selection
from formbook.site.standings.career import Career
from formbook.site.standings.highlights import new_leader
from formbook.site.standings.night import neighbours
from formbook.site.standings.ranks import place_of
from formbook.site.standings.standings import Standings
from formbook.site.standings.tables import rows_of
from formbook.site.web.scope import Scope

_LIBRARIES = ("django", "numpy", "polars")


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def file_hash(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return short_hash(file.read())


class _GameStamps:
    def __init__(self, standings: Standings, wanted: set[int], last: dict[int, int]) -> None:
        """`last` has each match's last revision, which fixes all but its names and ratings."""
        self.standings, self._name = standings, cache(standings.directory.name)
        self._opponents = cache(lambda player: set(Career(standings, player).opponents))
        self._meetings = cache(lambda a, b: "".join(sorted(self._played[a] & self._played[b])))
        self.matches: dict[int, str] = {}
        self._played: dict[int, set[str]] = defaultdict(set)
        matches, seats = standings.log.matches, standings.log.seats
        found = [(each.id, each.result.players, b"") for each in standings.unrated.values()]
        columns = (matches[column][-len(wanted) :].tolist() for column in ("id", "start", "size"))
        players, before, after = seats["player"], seats["before"], seats["after"]
        for match, start, size in zip(*columns, strict=True):
            rows = slice(start, start + size)
            found.append(
                (match, players[rows].tolist(), before[rows].tobytes() + after[rows].tobytes())
            )
        for match, seated, states in found:
            if match in wanted:
                facts = ascii((match, last[match], *map(self._name, seated))).encode()
                stamp = self.matches[match] = short_hash(facts + states)
                for player in seated:
                    self._played[player].add(stamp)

    def pair(self, a: int, b: int) -> str:
        a, b = map(self.standings.directory.successor, (a, b))
        shown = (
            ()
            if b in self._opponents(a)
            else (*self.standings.rating(a), *self.standings.rating(b))
        )
        return digest(self._name(a), self._name(b), self._meetings(*sorted((a, b))), shown)

    def career(self, player: int) -> str:
        player = self.standings.directory.successor(player)
        brought_by = self.standings.openings.clubs.get(player)
        return digest(self._name(player), brought_by, "".join(sorted(self._played[player])))

    def night(self, club: Club, day: date) -> str:
        """Its news depends on all that came before, and its leader on who is on the table."""
        standings = self.standings
        unrated = (each.id for each in standings.unrated.values() if each.result.date == day)
        return digest(
            self._pasts[standings.log.count_until(day)],
            sorted(map(self.matches.__getitem__, unrated)),
            neighbours(standings, club.pk, day),
            new_leader(standings, club, day),
        )

    @cached_property
    def rows(self) -> dict[int, object]:
        return {row["id"]: row for row in rows_of(self.standings, self.standings.ranking())}

    @cached_property
    def _pasts(self) -> list[str]:
        """A stamp of the opening ratings, and then of those with each rated match in turn."""
        start = digest(sorted(self.standings.openings.clubs.items()))
        rated = map(self.matches.__getitem__, self.standings.log.matches["id"].tolist())
        return list(
            accumulate(
                rated, lambda past, match: short_hash(f"{past}{match}".encode()), initial=start
            )
        )


class Stamps:
    def __init__(self, scope: Scope, selection: Selection) -> None:
        self._scope, self._selection = scope, selection
        revised = Revision.objects.filter(match__gte=min(selection.matches, default=0))
        last = dict(
            revised.values("match").annotate(last=Max("number")).values_list("match", "last")
        )
        self._games = {
            game.slug: _GameStamps(scope.player_index.standings(game), selection.matches, last)
            for game in scope.games
        }
        self._matches = {
            f"/matches/{match}": stamp
            for game in self._games.values()
            for match, stamp in game.matches.items()
        }

    def of(self, page: PublishedPage) -> str | None:
        if page.is_asset or page.address in self._matches:
            return self._matches.get(page.address)
        route, query = route_of(page.path), page.query
        # These are slow to draw, and show only what `common` has.
        if route.url_name in ("explained", "icon", "crest"):
            return page.address
        slug = self._selection.game_of(route, query)
        # Only the latest matches have stamps.
        if not self._selection.has_all(slug):
            return None
        game = self._games[slug]
        # With a club, its links depend on where the two have played.
        if route.url_name == "versus" and "club" not in query:
            return game.pair(int(query["a"]), int(query["b"]))
        if route.url_name == "player" and "page" in query:
            return game.career(route.kwargs["player"])
        if route.url_name == "player" and query.keys() <= {"game"}:
            return self._player(game, route.kwargs["player"])
        if route.url_name == "club-night":
            club = next(each for each in self._scope.clubs if each.slug == route.kwargs["club"])
            day = route.kwargs["day"]
            return digest(game.night(club, day), day in self._selection.pictured)
        return None

    def _player(self, game: _GameStamps, player: int) -> str | None:
        scope, standings = self._scope, game.standings
        player = standings.directory.successor(player)
        # An entrant's page lists their events.
        if player in scope.player_index.directory.entered_at(None):
            return None
        return digest(
            game.career(player),
            game.rows.get(player),
            place_of(standings, scope.table_club, player),
            [each.pk for each in scope.games_of(player)],
            player in self._selection.pictured,
        )

    def common(self) -> str:
        """Return the stamp of what any page may show: the program, and the site's settings."""
        scope, directory = self._scope, self._scope.player_index.directory
        return digest(
            _program(),
            [version(name) for name in _LIBRARIES],
            list(Counter.objects.values_list("ledger")),
            [_fields(row) for row in (scope.site, *scope.clubs, *scope.games)],
            [[game.pk for game in club.games_among(scope.games)] for club in scope.clubs],
            [bool(game.standings.played_at(None).any()) for game in self._games.values()],
            # An erasure rewrites notes in old revisions.
            (sorted(directory.erased), sorted(directory.merged_into.items())),
            (scope.has_events, self._selection.rules),
        )


def _fields(row: Model) -> list[object]:
    return [getattr(row, field.attname) for field in row._meta.fields]


def _program() -> list[str]:
    """Any upgrade or edit counts, whether or not the version's number has changed."""
    files = (
        f"{folder}/{name}"
        for folder, _, names in os.walk(Path(formbook.__file__).parent)
        for name in names
        if name.endswith((".py", ".html", ".txt", ".mo"))
    )
    return list(map(file_hash, sorted(files)))
