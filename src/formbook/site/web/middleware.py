"""What every request passes through."""

from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.contrib.messages.middleware import MessageMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from formbook.site.intake.refusals import RefusalError
from formbook.site.web.errors import message_page
from formbook.site.web.responses import View
from formbook.site.web.scope import scope_of

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; manifest-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)


def security_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        # A session is looked up by its cookie, and PostgreSQL raises on a NUL.
        request.COOKIES = {name: text for name, text in request.COOKIES.items() if "\0" not in text}
        response = get_response(request)
        response.setdefault("Content-Security-Policy", f"{POLICY}; frame-ancestors 'none'")
        if "Cache-Control" not in response:
            # A page depends on who asks, and on the ledger at that moment.
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def size_limit(get_response: View) -> View:
    """Refuse a large request, unless it is an officer's. Django's own limit leaves files out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        if str(length).isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            is_desk = request.path_info.startswith("/desk/") and request.user.is_authenticated
            if not is_desk:
                return message_page(request, gettext("A request can be at most 1 MiB."), 413)
        return get_response(request)

    return middleware


class PageMessageMiddleware(MessageMiddleware):
    """The API shows no message, so it is spared setting up their storage."""

    def process_request(self, request: HttpRequest) -> None:
        if not request.path_info.startswith("/api/"):
            super().process_request(request)


class PrivateSiteMiddleware(MiddlewareMixin):
    """This keeps strangers out of a private site, and turns a refusal into a page."""

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        # The API checks for itself, since a token is a way in.
        if not getattr(view, "login_required", True) or request.path_info.startswith("/api/"):
            return None
        return None if scope_of(request).may_read else redirect_to_login(request.get_full_path())

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code != 405:
            return response
        allowed = ", ".join(sorted(response["Allow"].split(", ")))
        message = gettext("This address takes only %(methods)s.") % {"methods": allowed}
        if request.method == "GET" and not request.path_info.startswith("/api/"):
            message = gettext(
                "This address belongs to a button, and is not a page. Nothing has changed."
            )
        page = message_page(request, message, 405)
        page["Allow"] = allowed
        return page

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return (
            message_page(request, str(error), error.status)
            if isinstance(error, RefusalError)
            else None
        )
