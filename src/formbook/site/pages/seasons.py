"""A club's seasons, and one season's list."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.standings.season import Placing, placings, prize_winners
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import scope_of

# However short the season, a newcomer's three lucky wins take no prize.
_FEWEST_WHILE_PROVISIONAL = 4


@require_safe
def seasons(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    return game_page(request, "pages/seasons.html", runs=scope.club in scope.clubs_run)


@require_safe
def season(request: HttpRequest, club: str, season: int) -> HttpResponse:
    scope = scope_of(request).choose(club)
    found = scope.season(season)
    rows, directory = placings(scope.standings, found), scope.everyone.directory

    def named(row: Placing) -> tuple[str, bool, Placing]:
        player = directory.successor(row.id)
        # A frozen list may hold someone whose every match has since been voided.
        return directory.name(player), scope.everyone.has_played(player), row

    page = page_of(request, rows, 100)
    eligible = {
        row.id: row
        for row in rows
        if row.matches >= max(found.fewest_matches, _FEWEST_WHILE_PROVISIONAL * row.provisional)
    }
    winners = prize_winners(list(eligible.values()), found).items()
    return game_page(
        request,
        "pages/season.html",
        season=found,
        prizes=[(prize, list(map(named, level))) for prize, level in winners if level],
        eligible=eligible,
        page=page,
        rows=list(map(named, page)),
        runs=scope.club in scope.clubs_run,
        is_over=found.last_day <= found.club.today(),
    )
