"""An event's picture card and its embed."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.pages.events.shown import ShownEvent
from formbook.site.sharing.access import public_scope
from formbook.site.sharing.cards import ROWS_IN_A_COLUMN, Card, Row, picture
from formbook.site.sharing.embeds import embed_page, rows_wanted
from formbook.site.sharing.event_words import board_in_words, champions, event_in_words
from formbook.site.web.templatetags.formbook import figure


@require_safe
def event_card(request: HttpRequest, event: int) -> HttpResponse:
    scope, shown = public_scope(request), ShownEvent.of(request, event)
    rows = _standings(shown, 2 * ROWS_IN_A_COLUMN)
    # Until there is something to rank, the card says who plays whom.
    pairings = [] if rows else _pairings(shown, ROWS_IN_A_COLUMN)
    return picture(scope, Card(shown.event.name, _summary(shown), rows, pairings))


@require_safe
def event_embed(request: HttpRequest, event: int) -> HttpResponse:
    public_scope(request)
    shown, most = ShownEvent.of(request, event), rows_wanted(request)
    return embed_page(
        request,
        "sharing/event_embed.html",
        shown=shown,
        summary=_summary(shown),
        pairings=_pairings(shown, most),
        rows=_standings(shown, most),
    )


def _summary(shown: ShownEvent) -> str:
    return " · ".join(filter(None, [event_in_words(shown.event), champions(shown)]))


def _pairings(shown: ShownEvent, most: int) -> list[str]:
    return [board_in_words(shown, board) for board in shown.boards[:most]]


def _standings(shown: ShownEvent, most: int) -> list[Row]:
    """Return the first rows, once they mean something. A knockout's do only at its end."""
    if not (shown.draw and shown.draw.matches) or (shown.is_knockout and shown.is_live):
        return []
    has_boxes = any(row.box > 1 for row in shown.table)
    return [
        Row(
            f"{row.box}.{row.place}" if has_boxes else row.place,
            shown.name(row.player),
            f"{row.won}–{row.lost}" if shown.is_knockout else figure(row.points),
        )
        for row in shown.table[:most]
    ]
