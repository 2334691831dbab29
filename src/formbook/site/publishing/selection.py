"""Which of the site's links are published, and which of them lead to the same page."""

import re
from datetime import date
from enum import Enum, auto
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from django.conf import settings
from django.urls import Resolver404, ResolverMatch

from formbook.site.publishing.published_page import (
    PublishedPage,
    address_of,
    page_at,
    route_of,
)
from formbook.site.standings.lists import results
from formbook.site.standings.memory import standings_of
from formbook.site.web.languages import usual_language
from formbook.site.web.scope import Scope

# Of a list of matches, or of a table in another order. A table by rating is always whole.
MOST_PAGES = 200
# Only the nights and players of a game's latest matches have cards, which are slow to draw.
MATCHES_WITH_CARDS = 500

_PUBLIC_VIEWS = ("formbook.site.pages.", "formbook.site.lab.explained")
_SERVER_VIEWS = (
    "formbook.site.pages.report",
    "formbook.site.pages.health",
    "formbook.site.pages.manifest",
    "formbook.site.pages.me",
    "formbook.site.pages.events.phone",
    "formbook.site.pages.events.pulse",
)
# Each parameter that a published page may have, and the value that is the same as none.
_PARAMETERS = {
    "club": "",
    "game": "",
    "page": "1",
    "sort": "rating",
    "everyone": "false",
    "elsewhere": "true",
    "opponents": "",
    "format": "",
    "a": "",
    "b": "",
}
_PLAIN_PAIR = re.compile(r"/head-to-head\?a=[0-9]+&b=[0-9]+")
_TABLES = ("table", "club-table")


class LeftOut(Enum):
    NEEDS_A_SERVER = auto()
    # Past the limits of a large site.
    OLD_MATCH = auto()
    LONG_LIST = auto()


class Selection:
    def __init__(self, scope: Scope, latest: int, url: str = "") -> None:
        """The `latest` matches of each game have pages of their own.

        Cards and feeds are of use only with the `url` at which the files will be.
        """
        self._scope, self._url = scope, url.rstrip("/")
        self.pictured: set[int | date] = set()
        self._clubs = {club.slug: club for club in scope.clubs}
        # By the slug of the club that an address names, if any.
        self._usual_games = {
            slug: scope.default_game(self._clubs.get(slug)).slug for slug in ("", *self._clubs)
        }
        # These clubs need their own copies of the pages that the others share.
        usual = usual_language(scope.clubs)
        self._own_language = {club.slug for club in scope.clubs if usual_language([club]) != usual}
        self.matches: set[int] = set()
        # By game, for those that have more matches: the first day that has any of its latest.
        self._since: dict[str, date] = {}
        for game in scope.games:
            counted = results(standings_of(game))
            self.matches.update(counted.ids(latest))
            for match in counted[: min(latest, MATCHES_WITH_CARDS) if url else 0]:
                self.pictured |= {match.date, *(seat.id for seat in match.seats)}
            if len(counted) > latest:
                self._since[game.slug] = (
                    counted[latest - 1 : latest][0].date if latest else date.max
                )
        self._match_addresses = {f"/matches/{match}" for match in self.matches}
        # What decides the links on a page that may be kept.
        self.rules = self._url, sorted(self._since), MOST_PAGES
        self.left_out: set[LeftOut] = set()

    def has_all(self, game: str) -> bool:
        """Whether each of a game's matches has a page."""
        return game not in self._since

    def absolute(self, address: str) -> str:
        """Return where a page of the live site will be on the web, or "" if it won't be."""
        page = self.page_for(address) if self._url else None
        return f"{self._url}/{page.quoted_file}" if isinstance(page, PublishedPage) else ""

    def page_for(self, address: str) -> PublishedPage | LeftOut:
        """Return the page for an address that starts at the site's root, or why it is left out."""
        # Most links are to matches and pairs, and are spelt as their pages are.
        if address in self._match_addresses or (
            _PLAIN_PAIR.fullmatch(address) and self.has_all(self._usual_games[""])
        ):
            return page_at(address)
        found = self._classify(urlsplit(address))
        if isinstance(found, LeftOut):
            self.left_out.add(found)
        return found

    def _classify(self, link: SplitResult) -> PublishedPage | LeftOut:
        path, query = unquote(link.path), dict(parse_qsl(link.query))
        if path.startswith(settings.STATIC_URL):
            return page_at(address_of(path, {}))
        try:
            route = route_of(path)
        except Resolver404:
            return LeftOut.NEEDS_A_SERVER
        query = self._canonical_query(route, query, link.fragment)
        view = route.func.__module__
        if (
            not (view.startswith(_PUBLIC_VIEWS) or self._is_shared(route))
            or view in _SERVER_VIEWS
            or not query.keys() <= _PARAMETERS.keys()
            or (route.url_name == "versus" and not query.keys() >= {"a", "b"})
        ):
            return LeftOut.NEEDS_A_SERVER
        if self._is_old(route, self.game_of(route, query)):
            return LeftOut.OLD_MATCH
        is_whole = route.url_name in _TABLES and "sort" not in query
        if int(query.get("page", 1)) > MOST_PAGES and not is_whole:
            return LeftOut.LONG_LIST
        return page_at(address_of(path, query))

    def _is_shared(self, route: ResolverMatch) -> bool:
        """Whether this is a card or a feed that is to be published."""
        subject = route.kwargs.get("player") or route.kwargs.get("day")
        return (
            bool(self._url)
            and route.route.endswith((".png", ".atom", ".ics"))
            and (subject is None or subject in self.pictured)
        )

    def _canonical_query(
        self, route: ResolverMatch, query: dict[str, str], anchor: str
    ) -> dict[str, str]:
        """Drop the parameters that change nothing, since each mixture would be another file."""
        needless = {name for name, value in query.items() if value == _PARAMETERS.get(name)}
        # A card's version.
        needless.add("v")
        if route.url_name in ("player", "player-card"):
            club, player_index = self._clubs.get(query.get("club", "")), self._scope.player_index
            player = player_index.directory.successor(route.kwargs["player"])
            if club is None or not player_index.has_played(player, club.pk):
                needless |= {"club", "elsewhere"}
            is_to_opponents = anchor.startswith(("opponents", "against-"))
            needless |= {"page", "elsewhere"} if is_to_opponents else {"opponents"}
        elif route.url_name == "match":
            needless.add("player")
        elif (
            route.url_name in ("versus", "explained")
            and query.get("club") not in self._own_language
        ):
            needless.add("club")
        if "format" in query:
            needless.add("sort")
        plain = {name: value for name, value in query.items() if name not in {*needless, "game"}}
        # A link that loses its club may no longer default to the same game.
        game = self.game_of(route, query)
        return plain if game == self.game_of(route, plain) else plain | {"game": game}

    def game_of(self, route: ResolverMatch, query: dict[str, str]) -> str:
        club = route.kwargs.get("club") or query.get("club", "")
        return query.get("game") or self._usual_games.get(club, self._usual_games[""])

    def _is_old(self, route: ResolverMatch, game: str) -> bool:
        if route.url_name == "match":
            return route.kwargs["match"] not in self.matches
        if route.url_name == "club-night":
            return bool(route.kwargs["day"] < self._since.get(game, date.min))
        return route.url_name == "versus" and game in self._since
