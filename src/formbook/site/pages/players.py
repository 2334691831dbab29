"""A player's page."""

from datetime import date

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from formbook.charts.band import band_chart
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.players import PlayerIndex
from formbook.site.standings.career import Career
from formbook.site.standings.named_match import PlayerMatch
from formbook.site.standings.tables import active_table
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import Scope, scope_of

_OPPONENTS_AT_FIRST = 8
_MOST_OPPONENTS = 500
_MOST_CLUBS = 6


@require_safe
def player(request: HttpRequest, player: int) -> HttpResponse:
    scope = scope_of(request).choose()
    career = scope.career(player)
    if career.id != player:
        query = request.GET.urlencode()
        return redirect(reverse("player", args=[career.id]) + f"?{query}" * bool(query))
    only_here = scope.club is not None and request.GET.get("elsewhere") == "false"
    page = page_of(request, career.history(scope.club_id if only_here else None), 25)
    return game_page(
        request,
        "pages/player.html",
        career=career,
        games=[game for game in scope.games if game == scope.game or _plays(player, game)],
        clubs=[scope.clubs_by_id[club] for club in career.clubs[:_MOST_CLUBS]],
        own=career.row(),
        place=_place(scope, None if scope.has_clubs else scope.table_club, player),
        club_place=_place(scope, scope.club, player) if scope.club and scope.has_clubs else None,
        is_theirs=scope.actor.is_admin or bool(scope.actor.officer_of.intersection(career.clubs)),
        chart=_chart(career) if len(career) else "",
        records=career.records(
            _MOST_OPPONENTS if "opponents" in request.GET else _OPPONENTS_AT_FIRST
        ),
        page=page,
        player_matches=[PlayerMatch(match, player) for match in page],
        elsewhere=career.elsewhere(scope.club.pk) if scope.club else None,
        only_here=only_here,
    )


def _place(scope: Scope, club: Club | None, player: int) -> tuple[int, int] | None:
    """Return a player's rank on the table as it is first shown, and the table's length."""
    table = active_table(scope.standings, club)
    row = table["id"].index_of(player)
    return None if row is None else (table["rank"][row], len(table))


def _plays(player: int, game: Game) -> bool:
    return PlayerIndex([game]).has_played(player)


def _chart(career: Career) -> SafeString:
    days, ratings, margins = career.curve()
    marked: list[date] = days[np.linspace(0, len(days) - 1, 3).round().astype(int)].tolist()
    labels = [
        f"{day:%b %Y}" if (marked[-1] - marked[0]).days > 120 else f"{day.day} {day:%b}"
        for day in marked
    ]
    labels = [label if label not in labels[:index] else "" for index, label in enumerate(labels)]
    decimals = career.standings.system.decimals
    first, last = (f"{rating:.{decimals}f}" for rating in ratings[[0, -1]])
    description = f"Rating after each match, from {first} to {last}, with its 95% band"
    # The chart escapes all the text that it is given.
    return mark_safe(band_chart(ratings, margins, labels, description))
