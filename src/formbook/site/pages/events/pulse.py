"""What open pages ask every few seconds, so that each is fetched again only when it has changed."""

from zlib import crc32

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from formbook.site.ledger.models import Counter
from formbook.site.pages.events.shown import ShownEvent

EVERYTHING = "all"


def position() -> str:
    """Read this before the event, so that a page is never older than its mark says."""
    return _mark(Counter.objects.values_list("ledger", "value", "edits").first())


def player_mark(shown: ShownEvent, player: int | None) -> str:
    """Return a mark that changes whenever a player's own page should."""
    row = shown.draw.entrant_rows.get(player or 0) if shown.draw else None
    is_waiting = player in dict(shown.waiting)
    own = row and row.withdrawn, is_waiting, shown.due_from(player)
    return _mark((shown.event.state, shown.winners, own))


def _mark(state: object) -> str:
    return f"{crc32(repr(state).encode()):08x}"


@require_safe
def pulse(request: HttpRequest, event: int) -> HttpResponse:
    marks = {EVERYTHING: position()}
    shown = ShownEvent.of(request, event)
    return JsonResponse(
        marks | {str(player): player_mark(shown, player) for player, _ in shown.entrants}
    )
