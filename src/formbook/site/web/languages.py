"""Which language a request is answered in, and the switch that lets a visitor say."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation.trans_real import parse_accept_lang_header

from formbook.site.caching.inputs import depend_on
from formbook.site.clubs.models import Club
from formbook.site.web.identity import remember_language, remembered_language
from formbook.site.web.responses import View, form_view
from formbook.site.web.scope import scope_of

# These are for officers and programs.
ALWAYS_ENGLISH = ("/desk", "/invitation/", "/pass/", "/api/", "/healthz")


def language_of(request: HttpRequest) -> str:
    """Return the switch's language, or else the phone's, or else the club's."""
    if request.path_info.startswith(ALWAYS_ENGLISH):
        return settings.LANGUAGE_CODE
    return depend_on(request, _asked_for) or usual_language(_clubs_concerned(request))


def _asked_for(request: HttpRequest) -> str | None:
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    for code in (remembered_language(request), *(code for code, weight in accepted if weight)):
        try:
            return translation.get_supported_language_variant(code)
        except LookupError:
            continue
    return None


def usual_language(clubs: Sequence[Club]) -> str:
    """Return the default language of most of these clubs. The oldest club settles a tie."""
    offered = dict(settings.LANGUAGES)
    by_age = sorted(clubs, key=lambda club: club.pk)
    counts = Counter(club.language for club in by_age if club.language in offered)
    return max(counts, key=counts.__getitem__, default=settings.LANGUAGE_CODE)


def _clubs_concerned(request: HttpRequest) -> list[Club]:
    """Return the club that the address names, or else this person's clubs, or else all."""
    if not settings.HAS_CLUBS:
        return []
    scope = scope_of(request)
    if not scope.has_clubs:
        return scope.clubs
    try:
        in_path = resolve(request.path_info).kwargs.get("club")
    except Resolver404:
        in_path = None
    slug = in_path or request.GET.get("club")
    return (
        [club for club in scope.clubs if club.slug == slug]
        or [club for club in scope.clubs if club.pk in scope.actor.clubs]
        or scope.clubs
    )


def in_the_language(get_response: View) -> View:
    """Middleware. Outside a request the language stays English, as the commands need."""

    def middleware(request: HttpRequest) -> HttpResponse:
        language = language_of(request)
        # The API is in English, which a thread speaks already.
        is_api = request.path_info.startswith("/api/")
        with nullcontext() if is_api else translation.override(language):
            response = get_response(request)
        response.setdefault("Content-Language", language)
        if not request.path_info.startswith(ALWAYS_ENGLISH):
            patch_vary_headers(response, ("Accept-Language", "Cookie"))
        return response

    return middleware


@login_not_required
@form_view
def switch(request: HttpRequest) -> HttpResponse:
    """The switch has a page of its own, so that other pages need no form and no CSRF token."""
    back = request.POST.get("next") or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(back, {request.get_host()}) or not back.isprintable():
        back = "/"
    offered = dict(settings.LANGUAGES)
    if request.method != "POST":
        context = {"next": back, "offered": offered, "chosen": remembered_language(request)}
        return render(request, "language.html", context)
    language = request.POST.get("language", "")
    response = HttpResponseRedirect(back)
    remember_language(response, language if language in offered else "")
    return response
