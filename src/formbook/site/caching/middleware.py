"""The page cache, ETags and compression.

No view has to join the cache. A GET's answer is kept along with all that it can have come from:
the database's version, the minute, the address, and each cookie and header that was read.
A view whose answer has anything else in it, such as a one-time key, must be `@never_cache`.
"""

import hashlib
import re
from collections.abc import Callable, Hashable
from threading import Lock
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django.utils.http import parse_etags
from django.utils.text import compress_string

from formbook.site.caching.inputs import Watch, depend_on
from formbook.site.caching.store import Store
from formbook.site.caching.version import database_version
from formbook.site.digests import digest

View = Callable[[HttpRequest], HttpResponse]

# After this, a request stops waiting for another's answer and works out its own.
_SECONDS_TO_WAIT = 1
_SMALLEST_TO_COMPRESS = 500
# Padding of random length makes it harder still to learn anything from a page's size.
_MOST_PADDING = 100
_GZIP = re.compile(r"(?i)\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))")

store = Store()
_rendering: WeakValueDictionary[str, Lock] = WeakValueDictionary()
_finding_a_lock = Lock()


def page_cache(get_response: View) -> View:
    def fresh(request: HttpRequest) -> HttpResponse:
        return _tagged_and_compressed(request, get_response(request))

    def middleware(request: HttpRequest) -> HttpResponse:
        # The health check must reach the database every time.
        if request.method not in ("GET", "HEAD") or request.path_info == "/healthz":
            return get_response(request)
        # What a transaction sees may yet be rolled back.
        may_keep = settings.HAS_CLUBS and not (_is_signed_in(request) or connection.in_atomic_block)
        return _unless_known(request, _cached(request, fresh) if may_keep else fresh(request))

    return middleware


def _cached(request: HttpRequest, fresh: View) -> HttpResponse:
    query = request.META.get("QUERY_STRING")
    address = digest(request.method, request.scheme, request.path, query)
    version = _version()
    if version is None:
        return fresh(request)
    if kept := store.get(address, version, request):
        return kept
    # Phones that poll all miss at once after a write. One renders, and the rest take its answer.
    with _finding_a_lock:
        lock = _rendering.setdefault(address, Lock())
    must_wait, is_held = lock.locked(), lock.acquire(timeout=_SECONDS_TO_WAIT)
    try:
        # The version is taken before rendering, so an answer is never older than its label.
        version = _version() if must_wait else version
        if kept := store.get(address, version, request):
            return kept
        watch = Watch(request)
        response = fresh(request)
        if version and _is_whole(response) and not _may_hold_secrets(request, response):
            store.put(address, version, watch.unwatched, watch.inputs, response)
        return response
    finally:
        if is_held:
            lock.release()


def _version() -> Hashable:
    """Return what a kept answer must match: the database's version, and the minute.

    Every time zone's day begins on a whole minute. None leaves a view to report a lost database.
    """
    try:
        return database_version(), timezone.now().timestamp() // 60
    except Error:
        return None


def _is_signed_in(request: HttpRequest) -> bool:
    names = (settings.SESSION_COOKIE_NAME, settings.NIGHT_PASS_COOKIE)
    return any(name in request.COOKIES for name in names)


def _is_whole(response: HttpResponse) -> bool:
    return response.status_code == 200 and not response.streaming


def _may_hold_secrets(request: HttpRequest, response: HttpResponse) -> bool:
    """A page with a CSRF token sets a cookie, and so does one that shows a message."""
    return (
        _is_signed_in(request)
        or bool(response.cookies)
        or "no-store" in response.get("Cache-Control", "")
    )


def _tagged_and_compressed(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if not _is_whole(response):
        return response
    # It is the same in every process, and outlasts any write that leaves the page as it was.
    response.setdefault("ETag", f'W/"{hashlib.sha256(response.content).hexdigest()[:32]}"')
    is_text = not response.get("Content-Type", "").startswith(("image/png", "application/zip"))
    # The size of a compressed page can give away a secret that is on it (BREACH).
    if is_text and not _may_hold_secrets(request, response):
        patch_vary_headers(response, ("Accept-Encoding",))
        if len(response.content) >= _SMALLEST_TO_COMPRESS and depend_on(request, _takes_gzip):
            response.content = compress_string(response.content, max_random_bytes=_MOST_PADDING)
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(response.content)
    return response


def _takes_gzip(request: HttpRequest) -> bool:
    return bool(_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")))


def _unless_known(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Answer 304 to a client that has this page already.

    Django's own drops most headers, and a browser would then apply the site's usual ones.
    """
    known = parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))
    tags = {tag.removeprefix("W/") for tag in known}
    if not (_is_whole(response) and tags & {"*", response["ETag"].removeprefix("W/")}):
        return response
    unchanged = HttpResponseNotModified()
    unchanged.cookies = response.cookies
    for name, value in response.items():
        if name not in ("Content-Type", "Content-Length", "Content-Encoding"):
            unchanged[name] = value
    return unchanged
