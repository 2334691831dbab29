"""The site's own history under another system. Nothing is stored."""

from dataclasses import replace

import numpy as np
from django.http import HttpRequest, HttpResponse

from formbook.analysis.trial import bounded, log_losses
from formbook.engine.draws import two_sided
from formbook.site.lab.controls import adjustable, sliders_for, system_from
from formbook.site.lab.turns import QUICK, lab_view
from formbook.site.standings.standings import Standings
from formbook.site.web.responses import game_page
from formbook.site.web.scope import scope_of
from formbook.systems import all_systems
from formbook.systems.lineup import result_of

_ROWS = 40


@lab_view(QUICK)
def club_replay(request: HttpRequest) -> HttpResponse:
    scope, query = scope_of(request).choose(), request.GET
    real, name = scope.standings, query.get("system") or scope.game.system_name
    given = query if query.get("was", name) == name else {}
    system = system_from(given, name)
    if type(system) is type(real.system):
        # It starts from the game's own parameters.
        system = replace(
            real.system,
            **{each: getattr(system, each) for each in adjustable(type(system)) if given.get(each)},
        )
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
        sliders=sliders_for(system),
        rows=[row | {"moved": row["rank_now"] - row["rank"]} for row in rows],
        matches=len(real.log.matches),
        scores=[_log_loss(standings) for standings in (real, other)],
    )


def _log_loss(standings: Standings) -> float | None:
    """Of the forecasts made before each two-sided match."""
    log = standings.log
    matches = log.as_matches()
    paired = two_sided(matches) if len(log) else np.zeros(0, bool)
    first, last = matches.starts[:-1][paired], matches.starts[1:][paired] - 1
    results = result_of(matches.places[first], matches.places[last])
    expected = bounded(log.seats["after"][first, 2])
    return float(log_losses(expected, results).mean()) if len(first) else None
