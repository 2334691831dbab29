"""A private site gives out nothing that is made to be passed on, even to its members."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext

from formbook.site.intake.refusals import NotFoundError
from formbook.site.web.responses import View
from formbook.site.web.scope import Scope, scope_of

_READS = ("GET", "HEAD")
_FEEDS = (".atom", ".ics")
_SECONDS_A_PREFLIGHT_LASTS = 3600


def public_scope(request: HttpRequest) -> Scope:
    scope = scope_of(request)
    if scope.site.private:
        raise NotFoundError(gettext("A private site has no picture cards, feeds or embeds."))
    return scope


def cross_origin_reads(get_response: View) -> View:
    """Middleware that lets any website's scripts read a public site's API and feeds.

    A browser shows a reply with the origin "*" only if it was asked for without cookies, and sends
    no Authorization header unless that is allowed here.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (request.path_info.startswith("/api/") or request.path_info.endswith(_FEEDS)):
            return get_response(request)
        asked = request.headers.get("Access-Control-Request-Method")
        is_preflight = request.method == "OPTIONS" and asked in _READS
        if is_preflight and not scope_of(request).site.private:
            headers = {
                "Access-Control-Allow-Origin": "*",
                "Access-Control-Allow-Methods": ", ".join(_READS),
                "Access-Control-Allow-Headers": "Content-Type, If-None-Match",
                "Access-Control-Max-Age": _SECONDS_A_PREFLIGHT_LASTS,
            }
            return HttpResponse(status=204, headers=headers)
        response = get_response(request)
        # After a server's error, the database may not say whether the site is private.
        is_read = request.method in _READS and response.status_code < 500
        if is_read and not scope_of(request).site.private:
            response["Access-Control-Allow-Origin"] = "*"
        return response

    return middleware
