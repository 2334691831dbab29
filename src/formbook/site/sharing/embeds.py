"""Read-only views for a frame on a club's own website. No other page may be framed."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from formbook.site.intake.refusals import RefusalError
from formbook.site.sharing.access import public_scope
from formbook.site.standings.ranks import active_table
from formbook.site.standings.tables import rows_of
from formbook.site.web.middleware import POLICY
from formbook.site.web.responses import game_page

USUAL_ROWS, MOST_ROWS = 10, 200


def rows_wanted(request: HttpRequest) -> int:
    field = forms.IntegerField(min_value=1, max_value=MOST_ROWS)
    try:
        return int(field.clean(request.GET.get("rows") or USUAL_ROWS))
    except forms.ValidationError:
        words = gettext("“rows” must be a whole number from 1 to %(most)s.")
        raise RefusalError(words % {"most": MOST_ROWS}) from None


@xframe_options_exempt
def embed_page(request: HttpRequest, template: str, **context: object) -> HttpResponse:
    response = game_page(request, template, 200, **context)
    response["Content-Security-Policy"] = POLICY
    return response


@require_safe
def table_embed(request: HttpRequest, club: str | None = None) -> HttpResponse:
    scope = public_scope(request).choose(club)
    table = active_table(scope.standings, scope.table_club)[: rows_wanted(request)]
    rows = rows_of(scope.standings, table)
    return embed_page(request, "sharing/table_embed.html", rows=rows)
