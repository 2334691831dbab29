"""A member's own page. The phone says who they are, and that gives it no rights."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from formbook.site.events.labels import is_league
from formbook.site.events.next_matches import next_matches
from formbook.site.standings.ranks import table_with_movement, week_ago
from formbook.site.standings.rivals import rivals
from formbook.site.web.identity import remember_player
from formbook.site.web.picker import NameBox, chips, recent_players
from formbook.site.web.responses import form_view, game_page
from formbook.site.web.scope import Scope, scope_of


@form_view
def me(request: HttpRequest) -> HttpResponse:
    """Show or choose the phone's owner. Other pages only link here, so need no CSRF token."""
    scope = scope_of(request).choose()
    if request.method == "POST":
        return _choose(request, scope)
    if scope.me is None or request.GET.get("a", str(scope.me)) != str(scope.me):
        box, player = _named(request.GET, scope)
        return _question(request, scope, box, player)
    return _own_page(request, scope, scope.me)


def _choose(request: HttpRequest, scope: Scope) -> HttpResponse:
    player = None
    if "forget" not in request.POST:
        box, player = _named(request.POST, scope)
        if player is None:
            box.error = box.error or _("Choose a player, or type a name.")
            return _question(request, scope, box, None, 422)
    response = redirect(scope.link("me"))
    remember_player(response, player)
    return response


def _named(values: QueryDict, scope: Scope) -> tuple[NameBox, int | None]:
    box, player = NameBox.chosen(values, "a", scope)
    return (NameBox("a"), None) if player in scope.player_index.directory.erased else (box, player)


def _question(
    request: HttpRequest, scope: Scope, box: NameBox, player: int | None, status: int = 200
) -> HttpResponse:
    offered = chips(scope, recent_players(scope)) if player is None else []
    return game_page(request, "pages/who.html", status, box=box, player=player, chips=offered)


def _own_page(request: HttpRequest, scope: Scope, player: int) -> HttpResponse:
    # Someone who has only entered an event has no game yet.
    games = scope.games_of(player)
    game = scope.game if scope.game in games or "game" in request.GET or not games else games[0]
    scope.choose(game=game.slug)
    career = scope.career(player)
    if club := scope.club_of(career):
        scope.at(club.pk, game.pk)
    table = table_with_movement(scope.standings, scope.table_club)
    found = rivals(career, table)
    return game_page(
        request,
        "pages/me.html",
        career=career,
        games=games,
        own=career.row(),
        place=career.row(table),
        ranked=table.ranked,
        week=career.since(week_ago(scope.standings)),
        next_matches=[(match, is_league(match.event)) for match in next_matches(player)],
        rivals=found,
        rivals_drew=any(rival.record.draws for rival in found),
    )
