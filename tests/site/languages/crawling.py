"""Every page that a member or visitor can reach. A new route is found through `routes.CALLS`."""

from copy import deepcopy
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import Resolver404, resolve
from selectolax.lexbor import LexborHTMLParser

from formbook.site.web.languages import ALWAYS_ENGLISH
from tests.site.routes import CALLS
from tests.site.support import rolled_back

# These show faults and choices that no route's usual request does.
_MORE = (
    "/nowhere",
    "/clubs/nort",
    "/?game=chess",
    "/?q=nobody",
    "/players/999",
    "/matches/999",
    "/matches/1/undo",
    "/join/wrong",
    "/mail/stop/1-wrong",
    "/head-to-head?namea=Anne&nameb=Zygmunt",
    "/clubs/north/report?shape=teams",
    "/clubs/north/report?shape=field",
    "/lab?whole=1&players=2&rounds=4&sides=3&draws=0.1&follow=9",
    "/lab?players=0.5",
    "/lab?system=form&vs=glicko2&untold=1&rounds=2",
)


def pages(client, things):
    """Each request, and its reply. A form is sent as it should be, and also blank."""
    seen, to_visit = set(), list(_MORE)
    for call in CALLS:
        if f"/{call.route}".startswith(ALWAYS_ENGLISH) or call.route in ("language", "sign-out"):
            continue
        for changes in ({}, dict.fromkeys(call.data, ""))[: 1 + (call.method == "POST")]:
            cookies = deepcopy(client.cookies)
            with rolled_back():
                reply = call.make(client, things, **changes)
                while reply.status_code in (302, 303) and _is_for_members(reply["Location"]):
                    reply = client.get(reply["Location"])
                yield repr(call), reply
            client.cookies = cookies
            if call.method == "GET":
                to_visit += _links(reply)
    yield "/language", client.get("/language")
    for address in to_visit:
        if address in _MORE or (_is_for_members(address) and _kind(address) not in seen):
            seen.add(_kind(address))
            yield address, (reply := client.get(address))
            to_visit += set(_links(reply)) - set(_MORE)


def is_page(reply):
    return reply.get("Content-Type", "").startswith("text/html") and reply.status_code // 100 != 3


def _is_for_members(address):
    return not urlsplit(address).path.startswith(ALWAYS_ENGLISH)


def _links(reply):
    if not is_page(reply):
        return []
    links = LexborHTMLParser(reply.text).css("a[href^='/'], a[href^='?']")
    return [urljoin(reply.request["PATH_INFO"], link.attributes["href"]) for link in links]


def _kind(address):
    """One page of each kind is enough, but each match may be in another state."""
    parts = urlsplit(address)
    try:
        route = resolve(parts.path)
    except Resolver404:
        return address
    return (
        parts.path if route.url_name == "match" else (route.route, *sorted(parse_qs(parts.query)))
    )
