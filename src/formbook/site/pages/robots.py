"""What crawlers should leave alone."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.web.scope import scope_of

# These are endless, or costly, or only another view of a page that crawlers may have.
_PATHS = (
    *("/lab", "/explained/", "/explained?", "/head-to-head", "/names", "/api/", "/desk"),
    *("/sign-in", "/language", "/join/", "/invitation/", "/mail/"),
    *("/me$", "/me?", "/report", "/clubs/*/report", "/clubs/*/stakes"),
    *("/events/*/play", "/events/*/screen", "/events/*/pulse"),
)
_PARAMETERS = ("sort", "as_of", "q", "format", "everyone", "elsewhere", "opponents", "player")


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    refused = [*_PATHS, *(f"/*{mark}{name}=" for name in _PARAMETERS for mark in "?&")]
    if scope_of(request).site.private:
        refused = ["/"]
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in refused), ""]
    return HttpResponse("\n".join(lines), "text/plain; charset=utf-8")
