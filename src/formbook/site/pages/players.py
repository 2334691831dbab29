"""A player's page."""

from datetime import date
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from formbook.charts.band import band_chart
from formbook.site.standings.career import Career
from formbook.site.standings.named_match import PlayerMatch
from formbook.site.standings.ranks import place_of
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import scope_of
from formbook.site.web.templatetags.formbook import points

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
    if scope.is_published and "opponents" in request.GET:
        return _part(request, career, "pages/player_stakes.html", _opponents(request, career))
    history = _history(request, career)
    # Without today's figures, such a page lasts until the player's next match.
    if scope.is_published and "page" in request.GET:
        return _part(request, career, "pages/player_history.html", history)
    games = scope.games_of(player)
    return game_page(
        request,
        "pages/player.html",
        career=career,
        games=[game for game in scope.games if game in (scope.game, *games)],
        club_links=format_html_join(
            ", ",
            '<a href="{}">{}</a>',
            ((scope.link("club-table", club.slug), club) for club in history["clubs"]),
        ),
        own=career.figures,
        place=place_of(scope.standings, None if scope.has_clubs else scope.table_club, player),
        club_place=place_of(scope.standings, scope.club, player)
        if scope.club and scope.has_clubs
        else None,
        is_theirs=scope.actor.is_admin or bool(scope.actor.officer_of.intersection(career.clubs)),
        chart=_chart(career) if len(career) else "",
        is_erased=player in scope.player_index.directory.erased,
        **_opponents(request, career),
        **history,
    )


def _part(request: HttpRequest, career: Career, part: str, context: dict[str, Any]) -> HttpResponse:
    return game_page(request, "pages/player_part.html", career=career, part=part, **context)


def _opponents(request: HttpRequest, career: Career) -> dict[str, Any]:
    most = _MOST_OPPONENTS if "opponents" in request.GET else _OPPONENTS_AT_FIRST
    has_draws = scope_of(request).game.has_ties or career.longest_streaks["draw"] > 0
    return {"records": career.records(most), "has_draws": has_draws}


def _history(request: HttpRequest, career: Career) -> dict[str, Any]:
    scope = scope_of(request)
    only_here = scope.club is not None and request.GET.get("elsewhere") == "false"
    page = page_of(request, career.history(scope.club_id if only_here else None), 25)
    # From the overall table no club is chosen, yet "elsewhere" needs one.
    here = scope.club or scope.club_of(career)
    return {
        "clubs": [scope.clubs_by_id[club] for club in career.clubs[:_MOST_CLUBS]],
        "page": page,
        "player_matches": [PlayerMatch(match, career.id) for match in page],
        "elsewhere": career.elsewhere(here.pk) if here else None,
        "here": here,
        "only_here": only_here,
    }


def _chart(career: Career) -> SafeString:
    days, ratings, margins = career.curve()
    marked: list[date] = days[np.linspace(0, len(days) - 1, 3).round().astype(int)].tolist()
    is_long = (marked[-1] - marked[0]).days > 120
    labels = [
        date_format(day, "YEAR_MONTH_FORMAT" if is_long else "MONTH_DAY_FORMAT") for day in marked
    ]
    labels = [label if label not in labels[:index] else "" for index, label in enumerate(labels)]
    decimals = career.standings.system.decimals
    first, last = (points(rating, decimals) for rating in ratings[[0, -1]])
    description = _("Rating after each match, from %(first)s to %(last)s, with its 95%% band") % {
        "first": first,
        "last": last,
    }
    # The chart escapes all the text that it is given.
    return mark_safe(band_chart(ratings, margins, labels, description))
