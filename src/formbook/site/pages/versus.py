"""Two players, head to head."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from formbook.site.standings.career import Career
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
        own, other = (scope.career(int(request.GET[side])) for side in "ab")
        # There are thousands of these. Without today's figures, each lasts until the two next meet.
        has_met = own.record_against(other.id).matches
        stakes = {"pair": None} if has_met else _stakes(own, other, scope.usual_length)
        return _pair_page(request, own, other, stakes)
    (box_a, a), (box_b, b) = (NameBox.chosen(request.GET, side, scope) for side in "ab")
    if a is not None and a == b:
        box_b.error, b = _("Choose two different players."), None
    form = LengthForm({"length": request.GET.get("length") or scope.usual_length})
    context = {"form": form, "boxes": [(_("Player"), box_a), (_("Opponent"), box_b)]}
    if a is None or b is None or not form.is_valid():
        return game_page(request, "pages/versus.html", 200, **context)
    own, other = scope.career(a), scope.career(b)
    return _pair_page(
        request, own, other, context | _stakes(own, other, form.cleaned_data["length"])
    )


def _stakes(own: Career, other: Career, length: int) -> dict[str, Any]:
    stakes = head_to_head(own.standings, own.id, other.id, length)
    pair = [
        (career, own.standings.rating(career.id), stake)
        for career, stake in zip((own, other), stakes, strict=True)
    ]
    return {"pair": pair, "length": length, "share": round(100 * stakes[0].expected)}


def _pair_page(
    request: HttpRequest, own: Career, other: Career, context: dict[str, Any]
) -> HttpResponse:
    return game_page(
        request,
        "pages/versus.html",
        title=_("%(player)s v %(opponent)s") % {"player": own.name, "opponent": other.name},
        player=own.name,
        opponent=other.name,
        player_id=own.id,
        record=own.record_against(other.id),
        page=page_of(request, own.meetings(other.id), 25),
        **context,
    )
