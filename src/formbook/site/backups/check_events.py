"""The rules that every event keeps."""

from collections.abc import Iterator

from django.db.models import Count

from formbook.site.events.draws import Draw
from formbook.site.events.models import Event, Pairing
from formbook.site.events.saving import differences

# SQLite lets any column hold anything, and a format can't be sure to notice what is wrong.
_UNREADABLE = (LookupError, ValueError, TypeError, AttributeError)


def event_faults() -> Iterator[str]:
    settled = Pairing.objects.exclude(match=None).values("match").annotate(times=Count("pk"))
    for row in settled.filter(times__gt=1).order_by("match"):
        yield f"Match {row['match']}: it is the result of {row['times']} pairings."
    for event in Event.objects.order_by("pk"):
        try:
            causes = list(_drawn_faults(event) if event.is_drawn else _undrawn_faults(event))
        except _UNREADABLE as error:
            causes = [f"its draw can't be read ({error!r})"]
        yield from (f"Event {event.pk}, {event}: {cause}." for cause in causes)


def _undrawn_faults(event: Event) -> Iterator[str]:
    if event.state not in (Event.State.PLANNED, Event.State.CANCELLED):
        yield f'its state is "{event.state}", but it has no draw'
    if event.pairings.exists():
        yield "it has pairings, but no draw"
    for row in event.entrants.exclude(player__merged_into=None):
        yield f"player {row.player_id} was merged into another"


def _drawn_faults(event: Event) -> Iterator[str]:
    draw = Draw.load(event)
    for pairing in draw.play.drawn:
        match = draw.pairing_rows[pairing.number].match
        if match and pairing.number not in draw.matches:
            yield f"match {match} does not count as a result of pairing {pairing.number}"
            return
        for stranger in set(pairing.players) - draw.entrant_rows.keys():
            yield f"pairing {pairing.number} has player {stranger}, who is not entered"
            return
    if differences(draw.redrawn(), 0):
        yield "its state or its pairings are not what its entrants and results give"
