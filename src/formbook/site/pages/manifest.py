"""What a phone needs to add the site to its home screen."""

from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from formbook.site.web.scope import scope_of

_PAPER = "#fbfaf6"


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    scope = scope_of(request).choose()
    club = scope.club if scope.has_clubs else None
    start = reverse("club-table", args=[club.slug]) if club else reverse("table")
    icons = [
        {
            "src": reverse("icon", args=[scope.icon, side]),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for side in (192, 512)
    ]
    content = {
        "id": start,
        "name": club.name if club else scope.title,
        "start_url": start,
        "scope": reverse("table"),
        # The pages rely on the browser's Back button.
        "display": "minimal-ui",
        "background_color": _PAPER,
        "theme_color": _PAPER,
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")
