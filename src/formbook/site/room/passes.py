"""Passes, with which an officer runs a night from a phone.

A pass crosses the Wi-Fi unencrypted, so it is made to be worth little to a thief. It is kept only
in this process, and so ends with it.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from threading import Lock

from django.utils import timezone

from formbook.site.clubs.models import new_secret
from formbook.site.digests import digest

OFFER_LIFE, PASS_LIFE = timedelta(minutes=5), timedelta(hours=8)


@dataclass(frozen=True)
class NightPass:
    user: int
    club: int
    ends: datetime
    # The phone's. An offer that no phone has taken yet has none.
    address: str | None = None


# By the digest of the secret in an offer's link, or in a phone's cookie.
_passes: dict[str, NightPass] = {}
_changing = Lock()


def offer(user: int, club: int) -> str:
    """Return the secret of a one-time link. It replaces this officer's earlier link or pass."""
    secret = new_secret()
    with _changing:
        _end(user)
        _passes[digest(secret)] = NightPass(user, club, timezone.now() + OFFER_LIFE)
    return secret


def find(secret: str, address: str | None) -> NightPass | None:
    """Return the pass of the phone at this address, or with None an open offer."""
    found = _passes.get(digest(secret))
    return found if found and found.address == address and timezone.now() < found.ends else None


def take(secret: str, address: str) -> str | None:
    """Turn an offer into a pass, and return the secret for its cookie."""
    with _changing:
        if not (found := find(secret, None)):
            return None
        _end(found.user)
        cookie = new_secret()
        _passes[digest(cookie)] = replace(found, address=address, ends=timezone.now() + PASS_LIFE)
    return cookie


def in_use() -> list[NightPass]:
    with _changing:
        return [each for each in _passes.values() if each.address and timezone.now() < each.ends]


def end(user: int) -> None:
    with _changing:
        _end(user)


def _end(user: int) -> None:
    for key in [key for key, each in _passes.items() if each.user == user]:
        del _passes[key]
