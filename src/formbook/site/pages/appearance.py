"""A club's colours, crest and icons. Each address names its content, so a phone can keep it."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from formbook.site.intake.refusals import NotFoundError
from formbook.site.web.accent import USUAL_ACCENT, palette
from formbook.site.web.scope import scope_of

ICON_SIDES = (180, 192, 512)
_SECONDS_KEPT = 7 * 24 * 3600


@require_safe
def accent(request: HttpRequest, colour: str) -> HttpResponse:
    """The content security policy allows no style within a page."""
    return _kept(render_to_string("pages/accent.css", palette(colour)._asdict()), "text/css")


@require_safe
def crest(request: HttpRequest, picture: str) -> HttpResponse:
    # It needs Pillow, which is slow to import.
    from formbook.site.clubs import crests

    if not _is_a_crest(request, picture):
        raise _no_picture()
    return _kept(crests.for_a_page(picture), "image/png")


@require_safe
def icon(request: HttpRequest, picture: str, side: int) -> HttpResponse:
    """`picture` is a crest's digest, or an accent colour without its sign."""
    from formbook.site.clubs import crests

    if side not in ICON_SIDES:
        raise _no_picture()
    if _is_a_crest(request, picture):
        return _kept(crests.crest_icon(picture, side), "image/png")
    if f"#{picture}" not in (USUAL_ACCENT, *(club.accent for club in scope_of(request).clubs)):
        raise _no_picture()
    return _kept(crests.plain_icon(palette(f"#{picture}").light.accent, side), "image/png")


def _is_a_crest(request: HttpRequest, picture: str) -> bool:
    """A crest that has been taken down is still stored, but is not served."""
    return any(club.crest_id == picture for club in scope_of(request).clubs)


def _no_picture() -> NotFoundError:
    return NotFoundError(_("There is no such picture."))


def _kept(content: str | bytes, kind: str) -> HttpResponse:
    response = HttpResponse(content, kind)
    patch_cache_control(response, private=True, max_age=_SECONDS_KEPT)
    return response
