"""Who is behind a request: an account, a club's member cookie, or nobody."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from formbook.site.clubs.models import Club, Game, new_secret
from formbook.site.clubs.roles import Actor
from formbook.site.web.converters import parse_id

_DEVICE = "device"
_LANGUAGE = "language"
_PLAYER = "me"
# The longest that browsers keep a cookie.
_COOKIE_SECONDS = 400 * 24 * 3600


def actor_of(request: HttpRequest, clubs: Sequence[Club]) -> Actor:
    user = request.user
    member_of = frozenset(
        club.pk
        for club in clubs
        if (proof := request.COOKIES.get(f"member-{club.pk}"))
        and constant_time_compare(proof, _proof(club))
    )
    account = officer(user) if isinstance(user, User) else Actor()
    if night_pass := getattr(request, "night_pass", None):
        # A phone in a room has one club's rights at most, whoever's it is.
        own = frozenset(filter(account.runs, [night_pass.club]))
        account = Actor(officer_of=own, user_id=account.user_id)
    return replace(account, member_of=member_of, device=lambda: _device_of(request))


def _device_of(request: HttpRequest) -> str:
    device = request.COOKIES.get(_DEVICE, "")
    return device if re.fullmatch(r"[\w-]{24}", device, re.ASCII) else ""


def officer(user: User) -> Actor:
    clubs = Club.objects.filter(officers=user).values_list("pk", flat=True)
    return Actor(user.is_superuser, frozenset(clubs), user_id=user.pk)


def remember_member(response: HttpResponse, club: Club) -> None:
    _set_cookie(response, f"member-{club.pk}", _proof(club))


def remember_device(response: HttpResponse, actor: Actor) -> None:
    _set_cookie(response, _DEVICE, actor.device or new_secret())


def remember_shape(response: HttpResponse, game: Game, shape: str) -> None:
    """Remember a phone's kind of match, since whoever reports doubles is likely to again."""
    _set_cookie(response, f"shape-{game.pk}", shape)


def remembered_shape(request: HttpRequest, game: Game) -> str:
    return request.COOKIES.get(f"shape-{game.pk}", "")


def remember_language(response: HttpResponse, language: str) -> None:
    """Remember the switch's choice. An empty one leaves it to the phone again."""
    _set_cookie(response, _LANGUAGE, language)


def remembered_language(request: HttpRequest) -> str:
    return request.COOKIES.get(_LANGUAGE, "")


def remember_player(response: HttpResponse, player: int | None) -> None:
    _set_cookie(response, _PLAYER, str(player or ""))


def remembered_player(request: HttpRequest) -> int | None:
    """Return the id that a phone gave as its owner's. Anyone can say so: it must give no rights."""
    return parse_id(request.COOKIES.get(_PLAYER, ""))


def _proof(club: Club) -> str:
    """Return the member cookie's value. It lapses with the link, and doesn't give it away."""
    return salted_hmac("member", club.member_key, algorithm="sha256").hexdigest()


def _set_cookie(response: HttpResponse, name: str, value: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        name, value, max_age=_COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax"
    )
