"""Picture cards of the table, a night and a player, for link previews and the Share button."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from formbook.site.pages.results import night_or_404
from formbook.site.sharing.access import public_scope
from formbook.site.sharing.drawing import draw
from formbook.site.sharing.words import table_in_words, table_title
from formbook.site.standings.career import Career
from formbook.site.standings.ranks import active_table
from formbook.site.standings.tables import rows_of
from formbook.site.web.accent import palette
from formbook.site.web.recap import recap
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import points

ROWS_IN_A_COLUMN = 5
_MOST_POINTS = 200
_CURVE_WIDTH, _CURVE_HEIGHT, _CURVE_EDGE = 1080, 190, 10


class Row(NamedTuple):
    rank: object
    name: str
    figure: str


@dataclass(frozen=True)
class Card:
    """What a card says. Under its title it has any of the other parts."""

    title: str
    standfirst: str
    rows: list[Row] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    # Pairs of a label and its figure.
    figures: list[tuple[str, str]] = field(default_factory=list)
    curve: str = ""


def picture(scope: Scope, card: Card) -> HttpResponse:
    # It needs Pillow, which is slow to import.
    from formbook.site.clubs.crests import for_a_page

    club = scope.table_club
    accent = palette(club.accent if club else "").light.accent
    images = {"crest": for_a_page(club.crest_id)} if club and club.crest_id else {}
    if card.curve:
        context = {"points": card.curve, "accent": accent}
        images["curve"] = render_to_string("sharing/curve.svg", context).encode()
    columns = card.rows[:ROWS_IN_A_COLUMN], card.rows[ROWS_IN_A_COLUMN : 2 * ROWS_IN_A_COLUMN]
    html = render_to_string(
        "sharing/card.html",
        {
            "card": card,
            "nameplate": club or scope.title,
            "game": scope.game,
            "columns": [column for column in columns if column],
            "images": images,
        },
    )
    sheet = render_to_string("sharing/card.css", {"accent": accent})
    return HttpResponse(draw(html, sheet, tuple(images.items())), content_type="image/png")


@require_safe
def table_card(request: HttpRequest, club: str | None = None) -> HttpResponse:
    scope = public_scope(request).choose(club)
    table, system = active_table(scope.standings, scope.table_club), scope.game.system
    rows = [
        Row(row["rank"] or "–", row["player"], points(row["rating"], system.decimals))
        for row in rows_of(scope.standings, table[: 2 * ROWS_IN_A_COLUMN])
    ]
    return picture(scope, Card(table_title(scope), table_in_words(scope, len(table)), rows))


@require_safe
def night_card(request: HttpRequest, club: str, day: date) -> HttpResponse:
    scope = public_scope(request).choose(club)
    assert scope.club
    found = night_or_404(scope, scope.club, day)
    count, *news = recap(scope.standings, scope.club, found)
    # On a quiet night, its last results fill the card.
    upset = found.upset and found.upset.id
    others = [match for match in found.matches[:ROWS_IN_A_COLUMN] if match.id != upset]
    latest = others[: max(ROWS_IN_A_COLUMN - len(news), 0)]
    news += [f"{match.headline} {match.score_line}" for match in reversed(latest)]
    return picture(scope, Card(date_format(day), count, sentences=news))


@require_safe
def player_card(request: HttpRequest, player: int) -> HttpResponse:
    scope = public_scope(request).choose()
    career, figures = scope.career(player), []
    if own := career.row():
        decimals = scope.game.system.decimals
        rating = gettext("Rating, provisional") if own["provisional"] else gettext("Rating")
        record = gettext("Won–drawn–lost") if own["draws"] else gettext("Won–lost")
        tally = [own["wins"], *([own["draws"]] if own["draws"] else []), own["losses"]]
        figures = [(rating, points(own["rating"], decimals)), (record, "–".join(map(str, tally)))]
        if peak := career.peak:
            figures.append((gettext("Peak"), points(peak.rating, decimals)))
    card = Card(career.name, _rank(scope, career.id), figures=figures, curve=_curve(career))
    return picture(scope, card)


def _rank(scope: Scope, player: int) -> str:
    table = active_table(scope.standings, scope.table_club)
    if (row := table.position_of(player)) is None or not (rank := table.rank_at(row)):
        return ""
    words = gettext("No. %(rank)s of %(players)s.")
    return words % {"rank": rank, "players": intcomma(table.ranked)}


def _curve(career: Career) -> str:
    """Return the points of a line through the player's ratings."""
    if not len(career):
        return ""
    _, ratings, _ = career.curve()
    count = min(len(ratings), _MOST_POINTS)
    picked = ratings[np.linspace(0, len(ratings) - 1, count).round().astype(int)]
    xs = np.linspace(_CURVE_EDGE, _CURVE_WIDTH - _CURVE_EDGE, count)
    bounds = (picked.min() - 1, picked.max() + 1)
    ys = np.interp(picked, bounds, (_CURVE_HEIGHT - _CURVE_EDGE, _CURVE_EDGE))
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
