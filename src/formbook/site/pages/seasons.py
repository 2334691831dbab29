"""A club's seasons, and one season's list."""

from typing import Any

import polars as pl
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.standings.season import is_eligible, placings, prize_winners
from formbook.site.web.responses import game_page, page_of_frame
from formbook.site.web.scope import scope_of

# Three who share a prize are named, and a fourth shows that there are others.
_LEVEL_WINNERS = 4


@require_safe
def seasons(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    return game_page(request, "pages/seasons.html", runs=scope.club in scope.clubs_run)


@require_safe
def season(request: HttpRequest, club: str, season: int) -> HttpResponse:
    scope = scope_of(request).choose(club)
    found = scope.season(season)
    rows, directory = placings(scope.standings, found), scope.player_index.directory

    def named(some: pl.DataFrame) -> list[dict[str, Any]]:
        shown = some.with_columns(is_eligible=is_eligible(found)).to_dicts()
        # A frozen list may hold two records since merged, or someone whose matches are all void.
        for row in shown:
            player = directory.successor(row["id"])
            row["name"] = directory.name(row["id"] if player in rows["id"] else player)
            row["is_known"] = scope.player_index.has_played(player)
        return shown

    page, shown = page_of_frame(request, rows, 100)
    winners = prize_winners(rows, found).items()
    return game_page(
        request,
        "pages/season.html",
        season=found,
        prizes=[(prize, named(level[:_LEVEL_WINNERS])) for prize, level in winners if len(level)],
        page=page,
        has_draws=scope.game.has_ties or rows["draws"].sum() > 0,
        rows=named(shown),
        runs=scope.club in scope.clubs_run,
        is_over=found.last_day <= found.club.today(),
    )
