"""Two players, head to head."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from formbook.site.standings.stakes import head_to_head
from formbook.site.web.forms import length_field
from formbook.site.web.picker import NameBox
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import scope_of


class LengthForm(forms.Form):
    length = length_field(required=False)


@require_safe
def versus(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request).choose()
    if scope.is_published:
        # There are thousands of these, and none has the form.
        first, second = (int(request.GET[side]) for side in "ab")
        return _pair_page(request, first, second, scope.usual_length)
    (box_a, a), (box_b, b) = (NameBox.chosen(request.GET, side, scope) for side in "ab")
    if a is not None and a == b:
        box_b.error, b = _("Choose two different players."), None
    form = LengthForm({"length": request.GET.get("length") or scope.usual_length})
    context = {"form": form, "boxes": [(_("Player"), box_a), (_("Opponent"), box_b)]}
    if a is None or b is None or not form.is_valid():
        return game_page(request, "pages/versus.html", 200, **context)
    return _pair_page(request, a, b, form.cleaned_data["length"], **context)


def _pair_page(request: HttpRequest, a: int, b: int, length: int, **context: Any) -> HttpResponse:
    scope = scope_of(request)
    own, other = careers = scope.career(a), scope.career(b)
    stakes = head_to_head(scope.standings, own.id, other.id, length)
    return game_page(
        request,
        "pages/versus.html",
        pair=[
            (career, scope.standings.rating(career.id), stake)
            for career, stake in zip(careers, stakes, strict=True)
        ],
        title=_("%(player)s v %(opponent)s") % {"player": own.name, "opponent": other.name},
        player=own.name,
        opponent=other.name,
        length=length,
        share=round(100 * stakes[0].expected),
        record=own.record_against(other.id),
        page=page_of(request, own.meetings(other.id), 25),
        **context,
    )
