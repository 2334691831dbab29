"""How well the game's system has forecast, beside the alternatives."""

from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.officers.access import as_officer
from formbook.site.standings.forecasts import compare_systems
from formbook.site.web.responses import game_page
from formbook.site.web.scope import scope_of


@login_required
@require_safe
def forecasts(request: HttpRequest, club: str) -> HttpResponse:
    as_officer(request, club)
    scope = scope_of(request)
    evaluation = compare_systems(scope.standings)
    rows = [
        (score, score.system == scope.standings.system, urlencode({"system": score.system.name}))
        for score in (evaluation.ranked if evaluation else [])
    ]
    return game_page(request, "officers/forecasts.html", evaluation=evaluation, rows=rows)
