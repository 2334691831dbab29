"""The site's own history under another system. Nothing is stored."""

from urllib.parse import urlencode

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from formbook.analysis.trial import bounded, log_losses
from formbook.engine.draws import two_sided
from formbook.site.lab.concurrency import REDRAW_SLOTS, lab_view
from formbook.site.lab.controls import SystemControls, text_in
from formbook.site.standings.standings import Standings
from formbook.site.web.responses import game_page
from formbook.site.web.scope import scope_of
from formbook.systems import all_systems, system_named
from formbook.systems.lineup import result_of

_ROWS = 40
_CONTROLS = SystemControls("system")


@lab_view(REDRAW_SLOTS)
def club_replay(request: HttpRequest) -> HttpResponse:
    scope, query = scope_of(request).choose(), request.GET.dict()
    if "was" in query:
        _CONTROLS.drop_replaced(query)
        return redirect(f"{reverse('lab-replay')}?{urlencode(query)}")
    real = scope.standings
    kind = system_named(text_in(query, _CONTROLS.menu) or real.system.name)
    # The game's own system starts from the game's own parameters.
    system = _CONTROLS.with_parameters(real.system if type(real.system) is kind else kind(), query)
    other = real.under(system)
    now = real.table(scope.club_id).select("id", rank_now="rank", rating_now="rating")
    rows = (
        other.table(scope.club_id).head(_ROWS).join(now, on="id", maintain_order="left").to_dicts()
    )
    return game_page(
        request,
        "lab/replay_parts.html" if "X-Parts" in request.headers else "lab/replay.html",
        system=system,
        systems=all_systems().values(),
        sliders=_CONTROLS.sliders(system).values(),
        rows=[
            row | {"player": real.directory.name(row["id"]), "moved": row["rank_now"] - row["rank"]}
            for row in rows
        ],
        matches=len(real.log.matches),
        scores=[_log_loss(standings) for standings in (real, other)],
    )


def _log_loss(standings: Standings) -> float | None:
    """Return the log-loss of the forecasts made before each two-sided match."""
    log = standings.log
    matches = log.as_matches()
    paired = two_sided(matches) if len(log) else np.zeros(0, bool)
    first, last = matches.starts[:-1][paired], matches.starts[1:][paired] - 1
    results = result_of(matches.places[first], matches.places[last])
    expected = bounded(log.seats["after"][first, 2])
    return float(log_losses(expected, results).mean()) if len(first) else None
