"""An iCalendar feed of events."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from formbook.site.events.models import Event
from formbook.site.sharing.access import public_scope
from formbook.site.sharing.words import event_in_words
from formbook.site.web.scope import Scope

if TYPE_CHECKING:
    import icalendar

MOST_EVENTS = 500
PAST_EVENTS_KEPT = timedelta(days=365)
_DAY = timedelta(days=1)


@require_safe
def calendar(request: HttpRequest, club: str | None = None) -> HttpResponse:
    import icalendar

    scope = public_scope(request).choose(club)
    feed = icalendar.Calendar(version="2.0", prodid="-//Formbook//Events//EN")
    # The standard's name for a calendar, and the one that most programs read.
    for name in ("name", "x-wr-calname"):
        feed.add(name, str(scope.table_club or scope.title))
    events = Event.objects.alias(end=Coalesce("last_day", "date")).select_related("game")
    events = events.filter(end__gte=timezone.localdate() - PAST_EVENTS_KEPT)
    events = events.filter(club=scope.club) if scope.club else events
    for event in events.order_by("-date", "pk")[:MOST_EVENTS]:
        feed.add_component(_entry(scope, event))
    return HttpResponse(feed.to_ical(), content_type="text/calendar; charset=utf-8")


def _entry(scope: Scope, event: Event) -> "icalendar.Event":
    import icalendar

    club, entry = scope.clubs_by_id[event.club_id], icalendar.Event()
    address = scope.absolute(reverse("event", args=[event.pk]))
    entry.add("uid", f"event-{event.pk}@{urlsplit(address).hostname}")
    # It is the same all day, so that an unchanged feed keeps its ETag.
    entry.add("dtstamp", timezone.now().replace(hour=0, minute=0, second=0, microsecond=0))
    entry.add("sequence", event.version)
    entry.add("summary", event.name)
    entry.add("description", f"{club} · {event.game}\n{event_in_words(event)}\n{address}")
    entry.add("url", address)
    entry.add("status", "CANCELLED" if event.state == Event.State.CANCELLED else "CONFIRMED")
    last_day = event.last_day or event.date
    if event.start_time and last_day == event.date:
        start = datetime.combine(event.date, event.start_time, ZoneInfo(club.time_zone))
        entry.add("dtstart", start.astimezone(UTC))
    else:
        entry.add("dtstart", event.date)
        entry.add("duration", last_day - event.date + _DAY)
    return entry
