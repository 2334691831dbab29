"""The site's own pages, as a visitor gets them."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
from io import BytesIO
from typing import TypeVar
from urllib.parse import unquote, urljoin

from django.contrib.auth.models import AnonymousUser
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch, set_urlconf
from django.utils import translation

from formbook.site.clubs.models import Game
from formbook.site.events.models import Event
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.models import Revision
from formbook.site.publishing.published_page import URLCONF, route_of
from formbook.site.standings.career import Career
from formbook.site.standings.stakes import Stake, head_to_head
from formbook.site.standings.standings import Standings
from formbook.site.web.errors import message_page
from formbook.site.web.languages import usual_language
from formbook.site.web.scope import Scope, scope_of

# What is the same on every page, since they are all read at one moment.
_SHARED = ("site", "clubs", "clubs_by_id", "games", "player_index", "has_events", "actor", "me")
_MATCHES_IN_A_QUERY = 100
_CAREERS_REMEMBERED = 1000
_PAIRS_REMEMBERED = 10_000
_BLOCKS_REMEMBERED = 200

Kept = TypeVar("Kept")


class _PublishedScope(Scope):
    """A scope that shares its work with every other page."""

    is_published = True

    def __init__(self, request: HttpRequest, client: "AnonymousClient") -> None:
        super().__init__(request)
        self._client = client

    @property
    def has_mail(self) -> bool:
        """The address for results is for members, and not for the world."""
        return False

    @cached_property
    def standings(self) -> Standings:
        return self.player_index.standings(self.game)

    @cached_property
    def club_games(self) -> list[Game]:
        known = self._client.club_games
        if self.club_id not in known:
            known[self.club_id] = super().club_games
        return known[self.club_id]

    @property
    def frame(self) -> tuple[object, ...]:
        known, place = self._client.frames, (self.club_id, self.game.pk, translation.get_language())
        if place not in known:
            known[place] = super().frame
        return known[place]

    @property
    def has_pair_pages(self) -> bool:
        return self._client.has_pair_pages(self.game.slug)

    def career(self, player: int) -> Career:
        return self._client.career(self.standings, self.known_player(player))

    def stake(self, player: int, opponent: int) -> Stake:
        both = self._client.stakes(self.standings, *sorted((player, opponent)), self.usual_length)
        return both[player > opponent]

    def revisions(self, match: int) -> list[Revision]:
        return self._client.revisions(match // _MATCHES_IN_A_QUERY)[match]

    def absolute(self, path: str) -> str:
        return self._client.absolute(path)


def _by_language(work: Callable[..., Kept], most: int) -> Callable[..., Kept]:
    """Remember what holds names. An erased player's is in the language of its page."""
    remembered = lru_cache(most)(lambda _language, *values: work(*values))
    return lambda *values: remembered(translation.get_language(), *values)


def _revisions(block: int) -> dict[int, list[Revision]]:
    first, found = block * _MATCHES_IN_A_QUERY, defaultdict(list)
    near = Revision.objects.filter(match__range=(first, first + _MATCHES_IN_A_QUERY - 1))
    for revision in near.order_by("number"):
        found[revision.match].append(revision)
    return found


class AnonymousClient:
    """A client with no cookie and no account, so it sees nothing meant for members."""

    def __init__(self) -> None:
        # Where a page will be once it is published.
        self.absolute: Callable[[str], str] = lambda _: ""
        # By a game's slug.
        self.has_pair_pages: Callable[[str], bool] = lambda _: True
        self.club_games: dict[int | None, list[Game]] = {}
        self.frames: dict[tuple[int | None, int, str], tuple[object, ...]] = {}
        self.career = _by_language(Career, _CAREERS_REMEMBERED)
        self.stakes = lru_cache(_PAIRS_REMEMBERED)(head_to_head)
        self.revisions = lru_cache(_BLOCKS_REMEMBERED)(_revisions)
        self.scope = scope_of(self._request("/"))
        self._shared = {name: getattr(self.scope, name) for name in _SHARED}
        self._clubs_of_events = dict(Event.objects.values_list("pk", "club"))
        self._ids = {club.slug: club.pk for club in self.scope.clubs}
        self._languages = {club.pk: usual_language([club]) for club in self.scope.clubs}
        self._usual_language = usual_language(self.scope.clubs)

    def get(self, address: str) -> HttpResponse:
        request = self._request(address)
        vars(scope_of(request)).update(self._shared)
        request.resolver_match = route = route_of(request.path_info)
        language = self._languages.get(self._club_of(route, request), self._usual_language)
        with translation.override(language):
            set_urlconf(URLCONF)
            try:
                reply: HttpResponse = route.func(request, *route.args, **route.kwargs)
            except RefusalError as error:
                return message_page(request, str(error), error.status)
            finally:
                set_urlconf(None)
        # A player who was merged has the other's page.
        return self.get(urljoin(address, reply["Location"])) if "Location" in reply else reply

    def _club_of(self, route: ResolverMatch, request: HttpRequest) -> int:
        """Return the id of the club that a page is about, or 0."""
        if match := route.kwargs.get("match"):
            return scope_of(request).revisions(match)[-1].club_id
        if event := route.kwargs.get("event"):
            return self._clubs_of_events.get(event, 0)
        return self._ids.get(route.kwargs.get("club") or request.GET.get("club", ""), 0)

    def _request(self, address: str) -> HttpRequest:
        path, _, query = address.partition("?")
        request = WSGIRequest(
            {
                "REQUEST_METHOD": "GET",
                "PATH_INFO": unquote(path, "latin-1"),
                "QUERY_STRING": query,
                "HTTP_HOST": "localhost",
                "wsgi.url_scheme": "http",
                "wsgi.input": BytesIO(),
            }
        )
        request.user = AnonymousUser()
        vars(request)["scope"] = _PublishedScope(request, self)
        return request
