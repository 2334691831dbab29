"""A limit on the lab's concurrent requests, so that it cannot tie up the club's server."""

from collections.abc import Callable
from functools import wraps
from threading import BoundedSemaphore

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from formbook.errors import InputError
from formbook.site.web.errors import message_page

View = Callable[..., HttpResponse]

# The server has more threads than these together, so the club's own pages are always answered.
# Many seasons can take seconds at first, and must not keep a page or a redraw waiting.
REDRAW_SLOTS, MANY_SEASONS_SLOTS = BoundedSemaphore(3), BoundedSemaphore(1)
_SECONDS_TO_WAIT = 0.5


def lab_view(slots: BoundedSemaphore) -> Callable[[View], View]:
    """The view waits briefly for a free slot, and a bad value gets a 4xx that names it."""

    def decorate(view: View) -> View:
        @require_safe
        @wraps(view)
        def checked(request: HttpRequest, **parts: str) -> HttpResponse:
            if not slots.acquire(timeout=_SECONDS_TO_WAIT):
                return _refusal(request, gettext("The lab is busy. Try again in a moment."), 429)
            try:
                return view(request, **parts)
            except InputError as error:
                return _refusal(request, str(error), getattr(error, "status", 400))
            finally:
                slots.release()

        return checked

    return decorate


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if "X-Parts" in request.headers:
        return HttpResponse(message, "text/plain; charset=utf-8", status)
    return message_page(request, message, status)
