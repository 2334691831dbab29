"""Events, their pairings and their standings."""

import datetime as dt
from dataclasses import asdict
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query
from pydantic import BaseModel, Field

from formbook.events.records import Kind, members
from formbook.site.api.reads import Paging
from formbook.site.api.replies import Reply
from formbook.site.events import draws
from formbook.site.events.draws import Draw
from formbook.site.events.models import Event
from formbook.site.intake.refusals import NotFoundError
from formbook.site.web.scope import Scope, scope_of

State = Literal["planned", "running", "finished", "cancelled"]


class PlayerName(BaseModel):
    id: int
    name: str


class EventOut(BaseModel):
    id: int
    name: str
    club: str
    game: str
    format: Literal["knockout", "double-knockout", "swiss", "round-robin", "open"]
    state: State
    date: dt.date
    start_time: dt.time | None = Field(description="On the club's clock.")
    last_day: dt.date | None


class Events(BaseModel):
    total: int
    events: list[EventOut]


class EntrantOut(PlayerName):
    seed: int | None = Field(description="Null until the draw.")
    withdrawn: bool


class PairingOut(BaseModel):
    number: int
    section: str
    box: int
    round: int
    a: list[PlayerName] = Field(description="This side has White, or is at home.")
    b: list[PlayerName] = Field(description="Empty for a bye.")
    length: int | None
    board: int | None
    ready: bool = Field(description="It is to be played now.")
    kind: Kind
    result: float | None = Field(description="For side a: 1, 0.5 or 0.")
    score: tuple[float, float] | None = Field(description="Each side's total.")
    match: int | None = Field(description="The id of the match that settled it.")


class StandingOut(PlayerName):
    place: int = Field(description="Within the box.")
    box: int
    played: int
    won: int
    drawn: int
    lost: int
    points: float
    buchholz: float
    difference: float
    withdrawn: bool


class EventDetail(EventOut):
    entrants: list[EntrantOut]
    pairings: list[PairingOut] = []
    standings: list[StandingOut] = []
    tie_breaks: list[str] = []
    winners: list[PlayerName] = Field([], description="Empty until the event is finished.")


def events(request: HttpRequest, rows: Query[Paging], state: State | None = None) -> Reply:
    """Cups, leagues and club nights, latest first. Without `game`, those of every game."""
    scope = scope_of(request).choose()
    game = scope.game if rows.game else None
    wanted = {"club": scope.club, "game": game, "state": state}
    found = Event.objects.filter(**{name: value for name, value in wanted.items() if value})
    latest = found.order_by("-date", "-pk")[rows.wanted]
    return {"total": found.count(), "events": [_event_out(scope, each) for each in latest]}


def event(request: HttpRequest, id: int) -> Reply:
    """One event, with its entrants, the pairings drawn so far, and its standings."""
    if (loaded := draws.read(id)) is None:
        raise NotFoundError(f"There is no event {id}.")
    found, draw = loaded
    waiting = found.entrants.select_related("player").order_by("pk")
    entrants = [
        vars(row) | {"id": row.player_id, "name": row.player.name}
        for row in (draw.entrant_rows.values() if draw else waiting)
    ]
    details = _draw_out(draw) if draw else {}
    return _event_out(scope_of(request), found) | {"entrants": entrants} | details


def _event_out(scope: Scope, event: Event) -> Reply:
    game = next(each for each in scope.games if each.pk == event.game_id)
    return vars(event) | {"club": scope.clubs_by_id[event.club_id].slug, "game": game.slug}


def _draw_out(draw: Draw) -> Reply:
    play, state = draw.play, draw.event.state
    ready = {each.number for each in play.pairings if state == Event.State.RUNNING}

    def named(side: Any) -> list[Reply]:
        return [{"id": player, "name": draw.name(player)} for player in members(side)]

    pairings = [
        asdict(each)
        | {
            "a": named(each.a),
            "b": named(each.b),
            "ready": each.number in ready,
            "match": draw.matches.get(each.number),
        }
        for each in play.drawn
    ]
    return {
        "pairings": pairings,
        "standings": [asdict(row) | named(row.player)[0] for row in play.table],
        "tie_breaks": play.tie_breaks,
        "winners": named(play.winners) if state == Event.State.FINISHED else [],
    }
