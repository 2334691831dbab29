"""Pages that say what went wrong."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from formbook.site.web.scope import scope_of

_HEADINGS = {403: "Not allowed", 404: "Not found", 429: "Too many tries"}


def message_page(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    heading = _HEADINGS.get(status, "That didn't work")
    if status == 404 and settings.HAS_CLUBS and not scope_of(request).games:
        heading = "Not set up yet"
    return render(request, "message.html", {"heading": heading, "message": message}, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return message_page(request, "There is nothing at this address.", 404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = (
        "That form had expired, or cookies are off. Go back, reload the page and send it again."
    )
    return message_page(request, advice, 403)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return message_page(
        request, f"There have been too many wrong passwords. Try again in {minutes} minutes.", 429
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare("This request can't be read, or the site doesn't answer to this address.", 400)


def server_error(request: HttpRequest) -> HttpResponse:
    return _bare(
        "Something went wrong on the server. The admin will find the cause in its log.", 500
    )


def _bare(message: str, status: int) -> HttpResponse:
    """Without the request, so that it needs no database."""
    page = render_to_string("message.html", {"heading": "That didn't work", "message": message})
    return HttpResponse(page, status=status)
