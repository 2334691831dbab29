"""A club's events, and setting one up."""

import re
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from formbook.site.actions import events as jobs
from formbook.site.clubs.models import Club
from formbook.site.events.models import Event
from formbook.site.intake.refusals import NotFoundError
from formbook.site.officers.access import as_officer
from formbook.site.officers.events.form import EventForm
from formbook.site.officers.previews import finished
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import refusals_on
from formbook.site.web.responses import form_page, form_view, page_of, posted
from formbook.site.web.scope import Scope, scope_of

_CURRENT = (Event.State.PLANNED, Event.State.RUNNING)
_COPIED = ("name", "format", "settings", "start_time", "earns_points")


def own_event(request: HttpRequest, event: int) -> tuple[Scope, Event]:
    found = Event.objects.select_related("club", "game").filter(pk=event).first()
    if found is None:
        raise NotFoundError(f"There is no event {event}.")
    as_officer(request, found.club.slug)
    return scope_of(request).at(found.club_id, found.game_id), found


@login_required
@require_safe
def events(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    all_events = Event.objects.filter(club=own).select_related("game")
    listed = all_events.annotate(players=Count("entrants"))
    context = {
        "club": own,
        "current": listed.filter(state__in=_CURRENT).order_by("date", "pk"),
        "page": page_of(request, listed.exclude(state__in=_CURRENT).order_by("-date", "-pk")),
    }
    return render(request, "officers/events/list.html", context)


@login_required
@form_view
def new_event(request: HttpRequest, club: str) -> HttpResponse:
    own, scope = as_officer(request, club), scope_of(request)
    event = _proposed(request, scope, own)
    form = EventForm(posted(request), event)
    with refusals_on(form):
        if form.is_valid():
            vars(event).update(form.event_fields)
            change = jobs.add_event(scope.actor, event)
            if change is None:
                messages.info(request, "This event is set up already. Give another its own name.")
                return redirect(_desk_of(event))
            return finished(request, change, "Now tick who is here.", _desk_of(event))
    heading = f"The next cycle of {event.follows}" if event.follows else "Start an event"
    games = None if event.follows else scope.game_tabs
    return _form_page(request, form, heading=heading, button="Next: who is here", games=games)


def _proposed(request: HttpRequest, scope: Scope, club: Club) -> Event:
    """Return a new event for today, like the one in the address, or else like the last."""
    earlier = Event.objects.filter(club=club).select_related("game")
    if named := parse_id(request.GET.get("follows") or request.GET.get("like", "")):
        if (model := earlier.filter(pk=named).first()) is None:
            raise NotFoundError(f"{club} has no event {named}.")
        scope.at(club.pk, model.game_id)
    else:
        model = earlier.filter(game=scope.game).last()
    event = Event(club=club, game=scope.game, date=club.today(), name="Club night")
    if model is None:
        event.format, event.settings = Event.Format.KNOCKOUT, {"length": [club.usual_length]}
        return event
    vars(event).update({name: getattr(model, name) for name in _COPIED})
    if model.last_day:
        event.last_day = event.date + (model.last_day - model.date)
    if named and "follows" in request.GET and model.format == Event.Format.ROUND_ROBIN:
        event.follows = model
        # "Ladder 3" is followed by "Ladder 4".
        event.name = re.sub(r"(?<=\s)\d{1,2}$", lambda last: str(int(last[0]) + 1), model.name)
    return event


@login_required
@form_view
def edit_event(request: HttpRequest, event: int) -> HttpResponse:
    scope, found = own_event(request, event)
    form = EventForm(posted(request), found)
    with refusals_on(form):
        if form.is_valid():
            change = jobs.change_event(scope.actor, event, **form.event_fields)
            return finished(request, change, "Saved.", _desk_of(found))
    return _form_page(request, form, heading=found.name, button="Save", back=_desk_of(found))


def _desk_of(event: Event) -> str:
    return reverse("desk-event", args=[event.pk])


def _form_page(request: HttpRequest, form: EventForm, **words: Any) -> HttpResponse:
    game = scope_of(request).game
    return form_page(request, "officers/events/form.html", form=form, game=game, **words)
