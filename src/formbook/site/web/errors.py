"""Pages that say what went wrong."""

import errno
import re
import sys

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_lazy

from formbook.site.web.location import NOT_SET_UP
from formbook.site.web.scope import scope_of

_SECONDS_TO_RETRY = 10
_HEADINGS = {
    403: gettext_lazy("Not allowed"),
    404: gettext_lazy("Not found"),
    429: gettext_lazy("Too many tries"),
    503: gettext_lazy("Not available just now"),
}
_ANY_OTHER = gettext_lazy("That didn't work")


def message_page(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    heading = (
        gettext("Not set up yet")
        if message == str(NOT_SET_UP)
        else _HEADINGS.get(status, _ANY_OTHER)
    )
    return render(request, "message.html", {"heading": heading, "message": message}, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    is_new = settings.HAS_CLUBS and not scope_of(request).games
    return message_page(
        request, str(NOT_SET_UP) if is_new else gettext("There is nothing at this address."), 404
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = gettext(
        "That form had expired, or cookies are off. Go back, reload the page and send it again."
    )
    return message_page(request, advice, 403)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    message = gettext(
        "This account has had too many wrong passwords. Try again in %(minutes)s minutes."
    ) % {"minutes": minutes}
    return message_page(request, message, 429)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = gettext("This request can't be read, or the site doesn't answer to this address.")
    return _standalone_page(request, message, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if not (is_full or isinstance(error, (OperationalError, InterfaceError))):
        message = gettext(
            "Something went wrong on the server. The admin will find the cause in its log."
        )
        return _standalone_page(request, message, 500)
    # SQLite and PostgreSQL both name the disk or the device when a write fails.
    if is_full or re.search("disk|No space", str(error)):
        cause = gettext("The server can't write to its disk, which may be full.")
    else:
        cause = gettext("The database is busy or does not answer.")
    advice = gettext("What was saved is safe. Try again in a little while.")
    response = _standalone_page(request, f"{cause} {advice}", 503)
    response["Retry-After"] = _SECONDS_TO_RETRY
    return response


def _standalone_page(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """Render a message without the site around it, so that it needs no database."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    heading = _HEADINGS.get(status, _ANY_OTHER)
    page = render_to_string("message.html", {"heading": heading, "message": message})
    return HttpResponse(page, status=status)
