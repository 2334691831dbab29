"""A club's seasons, and one season's list."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.standings.season import Placing, is_eligible, placings, prize_winners
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import scope_of


@require_safe
def seasons(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    return game_page(request, "pages/seasons.html", runs=scope.club in scope.clubs_run)


@require_safe
def season(request: HttpRequest, club: str, season: int) -> HttpResponse:
    scope = scope_of(request).choose(club)
    found = scope.season(season)
    rows, directory = placings(scope.standings, found), scope.everyone.directory
    listed = {row.id for row in rows}

    def named(row: Placing) -> tuple[str, bool, Placing]:
        player = directory.successor(row.id)
        # A frozen list may hold two records since merged, or someone whose matches are all void.
        return (
            directory.name(row.id if player in listed else player),
            scope.everyone.has_played(player),
            row,
        )

    page = page_of(request, rows, 100)
    winners = prize_winners(rows, found).items()
    return game_page(
        request,
        "pages/season.html",
        season=found,
        prizes=[(prize, list(map(named, level))) for prize, level in winners if level],
        eligible={row.id for row in page if is_eligible(row, found)},
        page=page,
        rows=list(map(named, page)),
        runs=scope.club in scope.clubs_run,
        is_over=found.last_day <= found.club.today(),
    )
