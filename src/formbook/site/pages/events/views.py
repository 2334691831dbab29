"""The pages of events that anyone may read."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from formbook.site.events import labels
from formbook.site.events.finishes import finishes
from formbook.site.events.models import Event
from formbook.site.pages.events import pulse
from formbook.site.pages.events.shown import ShownEvent
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import scope_of

_HONOURS_IN_A_PAGE = 30


@require_safe
def events(request: HttpRequest, club: str | None = None) -> HttpResponse:
    """List what is on and coming, and then the honours, in every game."""
    scope = scope_of(request).choose(club)
    own = Event.objects.filter(club=scope.club) if scope.club else Event.objects.all()
    own = own.select_related("club", "game")
    finished = own.filter(state=Event.State.FINISHED).order_by("-date", "-pk")
    page = page_of(request, finished.values_list("pk", flat=True), _HONOURS_IN_A_PAGE)
    directory = scope.player_index.directory
    honours = [
        (event, [directory.name(player) for player in places if places[player] == 1], entrants)
        for event, (places, entrants) in finishes(finished.filter(pk__in=list(page))).items()
    ]
    live = own.filter(state__in=(Event.State.PLANNED, Event.State.RUNNING)).order_by("date", "pk")
    return game_page(
        request,
        "pages/events/list.html",
        live=[(event, labels.format_name(event)) for event in live],
        honours=honours,
        page=page,
        runs=scope.table_club in scope.clubs_run,
    )


@require_safe
def event(request: HttpRequest, event: int) -> HttpResponse:
    mark, shown = pulse.position(), ShownEvent.of(request, event)
    runs = shown.scope.club in shown.scope.clubs_run
    return game_page(
        request, "pages/events/event.html", shown=shown, event=shown.event, mark=mark, runs=runs
    )


@require_safe
def screen(request: HttpRequest, event: int) -> HttpResponse:
    """Show an event on a television. Its code is the public page's, whoever is signed in."""
    mark, shown = pulse.position(), ShownEvent.of(request, event)
    link = shown.scope.absolute(reverse("event", args=[event]))
    # Publishing loads this module, and never shows a screen.
    import segno

    code = segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)
    return game_page(request, "pages/events/screen.html", shown=shown, mark=mark, code=code)
