"""The page from which an officer runs one event."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from formbook.errors import InputError
from formbook.name_matching import alphabetical
from formbook.site.actions.event_jobs import check_size
from formbook.site.actions.events import first_draw
from formbook.site.clubs.models import new_secret
from formbook.site.events import draws
from formbook.site.events.draws import Draw, Paired
from formbook.site.events.labels import stage_name
from formbook.site.events.models import Entrant, Event
from formbook.site.events.redraws import clash_sentences
from formbook.site.intake.refusals import NotFoundError, RefusalError
from formbook.site.ledger import queries
from formbook.site.ledger.models import Change, Counter
from formbook.site.officers import log_entries
from formbook.site.officers.events import buttons
from formbook.site.officers.events.setting_up import own_event
from formbook.site.standings.lists import indices_of
from formbook.site.web.picker import NameBox, chips
from formbook.site.web.responses import form_view
from formbook.site.web.scope import Scope

_MOST_OFFERED = 60
_RECENT_MATCHES = 1000
_RESULTS_SHOWN = 20
_CHANGES_SHOWN = 6


@dataclass(frozen=True)
class Line:
    """A pairing as the desk lists it."""

    pairing: Paired
    a: str
    b: str
    stage: str
    match: int | None

    @property
    def players(self) -> str:
        return ",".join(map(str, self.pairing.players))

    @property
    def score(self) -> str:
        """Each side's total, the winner's first."""
        points = self.pairing.score or ()
        return "–".join(f"{each:g}" for each in (points if self.pairing.result else points[::-1]))


@login_required
@never_cache
@form_view
def event_desk(request: HttpRequest, event: int) -> HttpResponse:
    scope, found = own_event(request, event)
    box, error, status = NameBox("new"), "", 200
    if request.method == "POST":
        box = NameBox("new", request.POST.get("namenew", ""), request.POST.get("whonew", ""))
        try:
            return buttons.handle(buttons.Press(request, scope, found, box))
        except RefusalError as refusal:
            error, status = str(refusal), refusal.status
    position = "{}-{}".format(*Counter.objects.values_list("value", "edits").get())
    if request.method == "GET" and request.GET.get("shown") == position:
        return HttpResponse(status=204)
    if (loaded := draws.read(event)) is None:
        raise NotFoundError(f"There is no event {event}.")
    found, draw = loaded
    context = {
        "event": found,
        "game": scope.game,
        "box": box,
        "error": error,
        "position": position,
        "shown": ":" if "all" in request.GET else f":{_RESULTS_SHOWN}",
        "changes": _changes(scope, found),
    }
    context |= _running(scope, draw) if draw else _planned(request, scope, found)
    template = "officers/events/drawn.html" if draw else "officers/events/planned.html"
    return render(request, template, context, status=status)


def _changes(scope: Scope, event: Event) -> list[tuple[Change, str]]:
    latest = buttons.undoable(event).order_by("-pk")[:_CHANGES_SHOWN]
    return [(change, log_entries.headline(scope, change)) for change in latest]


def _planned(request: HttpRequest, scope: Scope, event: Event) -> dict[str, Any]:
    here = list(event.entrants.values_list("player", flat=True))
    # A form that comes back with a question keeps the ticks that have yet to be saved.
    arrived, left = buttons.ticks(request.POST)
    ticked = (set(here) | set(arrived)) - set(left)
    known = filter(scope.player_index.has_played, arrived)
    offered = list(dict.fromkeys([*here, *known, *_regulars(scope, event)]))
    name = scope.player_index.directory.name
    return {
        "here": here,
        "saved": set(map(str, here)),
        "ticked": set(map(str, ticked)),
        "chips": chips(scope, sorted(offered, key=lambda player: alphabetical(name(player)))),
        "notes": _notes(event, here),
        "rematches": buttons.rematches(event, len(here)),
    }


def _regulars(scope: Scope, event: Event) -> list[int]:
    """Return last time's entrants, then the club's latest players, then its other members."""
    earlier = Event.objects.filter(club=event.club_id, game=event.game_id, pk__lt=event.pk).last()
    log, index = scope.standings.log, scope.player_index
    seats, _ = log.seats_in(indices_of(scope.standings, event.club_id)[-_RECENT_MATCHES:])
    players = dict.fromkeys(
        [
            *Entrant.objects.filter(event=earlier).values_list("player", flat=True),
            *log.seats["player"][seats][::-1].tolist(),
            *np.flatnonzero(index.at(event.club_id))[:_MOST_OFFERED].tolist(),
        ]
    )
    directory = index.directory
    return [
        player
        for player in players
        if player not in directory.erased
        and player not in directory.merged_into
        and (event.club_id, player) not in directory.hidden
    ][:_MOST_OFFERED]


def _notes(event: Event, here: list[int]) -> list[str]:
    """Say what would stop or spoil the draw, such as more boxes than the players can fill."""
    if len(here) < 2:
        return []
    if event.format == Event.Format.KNOCKOUT:
        return first_draw(event, dict.fromkeys(here, 0.0)).notes
    if event.format != Event.Format.ROUND_ROBIN:
        return []
    try:
        check_size(first_draw(event, dict.fromkeys(here, 0.0)))
    except InputError as error:
        return [f"With {len(here)} players the draw can't be made: {error}"]
    return []


def _running(scope: Scope, draw: Draw) -> dict[str, Any]:
    play, event = draw.play, draw.event
    is_on = event.state == Event.State.RUNNING
    ready = play.pairings if is_on else []
    numbers = {each.number for each in ready}
    later = [
        each
        for each in ([] if draw.is_closed else play.drawn)
        if each.is_open and each.number not in numbers
    ]
    settled = sorted(
        (each for each in play.drawn if not each.is_open),
        key=lambda each: (
            -draw.matches.get(each.number, draw.pairing_rows[each.number].since),
            each.number,
        ),
    )
    by_name = sorted(play.entrants, key=lambda each: alphabetical(draw.name(each.player)))
    players = chips(scope, [each.player for each in by_name])
    withdrawn = {str(each.player) for each in by_name if each.withdrawn}
    return {
        "draw": draw,
        "is_on": is_on,
        "key": new_secret(),
        "ready": _lines(draw, ready),
        "later": _lines(draw, sorted(later, key=lambda each: each.round)),
        "settled": _lines(draw, settled),
        "waiting": [draw.name(each) for each in play.waiting] if is_on else [],
        "winners": [draw.name(each) for each in play.winners],
        "notes": play.notes if is_on else [],
        "clashes": clash_sentences(draw),
        "table": [(row, draw.name(row.player)) for row in play.table],
        "has_boxes": play.options.get("boxes", 1) > 1,
        "has_points": not draws.is_knockout(event),
        "present": [each for each in players if each.value not in withdrawn],
        "withdrawn": [each for each in players if each.value in withdrawn],
        "queued": queries.queue([event.club_id])
        .filter(game=event.game_id, match__gt=event.since)
        .count()
        if is_on
        else 0,
    }


def _lines(draw: Draw, pairings: Iterable[Paired]) -> list[Line]:
    last_rounds = {tie.slot.section: tie.slot.round for tie in getattr(draw.play, "bracket", ())}
    has_boxes = draw.play.options.get("boxes", 1) > 1
    return [
        Line(
            each,
            draw.name(each.a),
            draw.name(each.b),
            f"Box {each.box} · " * has_boxes + stage_name(each, last_rounds),
            draw.matches.get(each.number),
        )
        for each in pairings
    ]
