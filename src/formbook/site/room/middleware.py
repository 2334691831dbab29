"""Keeping passwords, sessions and tokens on the laptop itself."""

import re
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from formbook.site.address import LOOPBACK_NAMES
from formbook.site.caching.inputs import depend_on
from formbook.site.room import passes
from formbook.site.web.errors import message_page

_FOR_ACCOUNTS = re.compile(r"/(sign-in|invitation/.*|desk(/.*)?)")
# All that these jobs do can be put right from the laptop, and their pages show no secret.
_FOR_A_NIGHT = re.compile(
    r"/desk(/matches/\d+/(accept|correct|void|move)|/clubs/[^/]+/(paste|events|new-event)|/events/.+)?"
)


def is_the_laptop(request: HttpRequest) -> bool:
    """A tunnel calls from loopback too, but for another host name."""
    host, _ = split_domain_port(request.get_host())
    return ip_address(request.META["REMOTE_ADDR"]).is_loopback and host in LOOPBACK_NAMES


class RoomMiddleware(MiddlewareMixin):
    """Any other device is signed out, unless it has a pass. It comes just after Django's own."""

    def __init__(self, get_response: Any) -> None:
        if not settings.IN_A_ROOM:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def process_request(self, request: Any) -> None:
        if depend_on(request, is_the_laptop):
            return
        request.session, request.user = type(request.session)(), AnonymousUser()
        secret = request.COOKIES.get(settings.NIGHT_PASS_COOKIE)
        found = secret and passes.find(secret, request.META["REMOTE_ADDR"])
        if found and (user := User.objects.filter(pk=found.user, is_active=True).first()):
            request.user, request.night_pass = user, found

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if depend_on(request, is_the_laptop):
            return None
        path, night_pass = request.path_info, getattr(request, "night_pass", None)
        if path.startswith("/api/") and "Authorization" in request.headers:
            return message_page(
                request,
                "In a room, a token works only on the laptop itself. Revoke this one, since it "
                "has crossed the network unencrypted.",
                403,
            )
        if night_pass and path == "/sign-out" and request.method == "POST":
            passes.end(night_pass.user)
        if not _FOR_ACCOUNTS.fullmatch(path) or (night_pass and _FOR_A_NIGHT.fullmatch(path)):
            return None
        there = settings.LOCAL_URL + request.get_full_path()
        return render(request, "room/on_the_laptop.html", {"there": there}, status=403)
