"""An event's picture card and its embed."""

from django.http import HttpRequest, HttpResponse
from django.utils.formats import date_format, time_format
from django.views.decorators.http import require_safe

from formbook.site.events.models import Event
from formbook.site.pages.events.shown import ShownEvent
from formbook.site.sharing.access import public_scope
from formbook.site.sharing.cards import ROWS_IN_A_COLUMN, Card, Row, picture
from formbook.site.sharing.embeds import embed_page, rows_wanted
from formbook.site.sharing.words import (
    and_more,
    boards_in_words,
    champions,
    event_in_words,
    joined_by_dots,
)
from formbook.site.web.templatetags.formbook import figure


@require_safe
def event_card(request: HttpRequest, event: int) -> HttpResponse:
    scope, shown = public_scope(request), ShownEvent.of(request, event)
    title, summary = shown.event.name, _summary(shown)
    if shown.event.state == Event.State.PLANNED:
        return picture(scope, Card(title, summary, figures=_start(shown.event)))
    if rows := _standings(shown, 2 * ROWS_IN_A_COLUMN):
        return picture(scope, Card(title, summary, rows))
    # Until there is something to rank, the card says who plays whom.
    fitting = ROWS_IN_A_COLUMN - (len(shown.boards) > ROWS_IN_A_COLUMN)
    stage, pairings = _pairings(shown, fitting)
    return picture(scope, Card(title, joined_by_dots(summary, stage), sentences=pairings))


@require_safe
def event_embed(request: HttpRequest, event: int) -> HttpResponse:
    public_scope(request)
    shown, most = ShownEvent.of(request, event), rows_wanted(request)
    stage, pairings = _pairings(shown, most)
    return embed_page(
        request,
        "sharing/event_embed.html",
        shown=shown,
        summary=_summary(shown),
        stage=stage,
        pairings=pairings,
        rows=_standings(shown, most),
    )


def _summary(shown: ShownEvent) -> str:
    return joined_by_dots(event_in_words(shown.event), champions(shown))


def _start(event: Event) -> list[tuple[str, str]]:
    day = date_format(event.date, "l"), date_format(event.date, "MONTH_DAY_FORMAT")
    return [day, ("", time_format(event.start_time))] if event.start_time else [day]


def _pairings(shown: ShownEvent, most: int) -> tuple[str, list[str]]:
    stage, lines = boards_in_words(shown, shown.boards)
    return stage, [*lines[:most], and_more(len(lines) - most)] if len(lines) > most else lines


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
