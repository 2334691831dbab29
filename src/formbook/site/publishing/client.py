"""The site's own pages, as a visitor gets them."""

from collections.abc import Callable
from functools import cached_property
from urllib.parse import urljoin

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.test import RequestFactory
from django.urls import resolve

from formbook.site.intake.refusals import RefusalError
from formbook.site.web.errors import message_page
from formbook.site.web.scope import Scope, scope_of

# What is the same on every page, since they are all read at one moment.
_SHARED = ("site", "clubs", "clubs_by_id", "games", "player_index")


class _PublishedScope(Scope):
    is_published = True

    def __init__(self, request: HttpRequest, client: "AnonymousClient") -> None:
        super().__init__(request)
        self._client = client

    @property
    def has_mail(self) -> bool:
        """The address for results is for members, and not for the world."""
        return False

    def absolute(self, path: str) -> str:
        return self._client.absolute(path)


class AnonymousClient:
    """A client with no cookie and no account, so it sees nothing meant for members."""

    def __init__(self) -> None:
        self._requests = RequestFactory(SERVER_NAME="localhost")
        # Where a page will be once it is published.
        self.absolute: Callable[[str], str] = lambda _: ""

    @cached_property
    def scope(self) -> Scope:
        return scope_of(self._request("/"))

    def get(self, address: str) -> HttpResponse:
        request = self._request(address)
        vars(scope_of(request)).update({name: getattr(self.scope, name) for name in _SHARED})
        request.resolver_match = route = resolve(request.path_info)
        try:
            reply: HttpResponse = route.func(request, *route.args, **route.kwargs)
        except RefusalError as error:
            return message_page(request, str(error), error.status)
        # A player who was merged has the other's page.
        return self.get(urljoin(address, reply["Location"])) if "Location" in reply else reply

    def _request(self, address: str) -> HttpRequest:
        request = self._requests.get(address)
        request.user = AnonymousUser()
        vars(request)["scope"] = _PublishedScope(request, self)
        return request
