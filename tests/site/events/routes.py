"""The routes of events."""

from formbook.site.actions import events
from formbook.site.clubs.models import Game
from formbook.site.clubs.roles import Actor
from formbook.site.events.models import Event
from tests.site.calls import MEMBER, OFFICER, Call, form_calls

_DESK = "desk/events/<id:event>"
_SETTINGS = {
    "name": "Winter cup",
    "format": "swiss",
    "date": "2025-01-31",
    "start_time": "19:30",
    "last_day": "",
    "rounds": 3,
    "length": "5, 7",
}
_PAIRING = {"pairing": "{pairing}", "players": "{paired}", "winner": "a"}
_JOBS = [
    {"job": "result", "score": "7-3", "key": "once", **_PAIRING},
    {"job": "walkover", **_PAIRING},
    {"job": "swap", "one": "{player}", "other": "{bob}", "seen": 1},
    {"job": "enter", "namenew": "Zed", "whonew": ""},
    {"job": "withdraw", "player": "{bob}"},
    {"job": "end"},
    {"job": "cancel"},
]
_TAP = {"number": "{pairing}", "players": "{paired}", "result": 1, "score": "", "key": "once"}
CALLS = [
    Call("GET", "events", data={"club": "north", "page": 1}),
    Call("GET", "clubs/<str:club>/events"),
    *(Call("GET", f"events/<id:event>{page}") for page in ("", "/screen", "/pulse", "/play")),
    *(
        Call("GET", f"events/<id:event>{page}", thing="planned")
        for page in ("", "/screen", "/play")
    ),
    Call("GET", "events/<id:event>/play", data={"pairing": "{pairing}", "who": "me"}),
    Call("POST", "events/<id:event>/check-in", data={"a": "{player}", "namea": "", "mine": "yes"}),
    Call("POST", "events/<id:event>/check-in", MEMBER, {"a": "{bob}", "here": "yes"}, "planned"),
    Call("POST", "events/<id:event>/report", data=_TAP),
    Call("GET", "desk/clubs/<str:club>/events", OFFICER, {"page": 1}),
    Call("GET", "desk/clubs/<str:club>/new-event", OFFICER, {"follows": "{event}"}),
    Call("POST", "desk/clubs/<str:club>/new-event", OFFICER, _SETTINGS),
    *form_calls(f"{_DESK}/settings", OFFICER, _SETTINGS, "planned"),
    *form_calls(_DESK, OFFICER, {"job": "draw", "here": "{bob}", "was": ""}, "planned"),
    Call("GET", _DESK, OFFICER, {"all": "", "shown": "1-1"}),
    *(Call("POST", _DESK, OFFICER, job) for job in _JOBS),
    Call("GET", "api/v1/events", data={"club": "north", "state": "running", "limit": 5}),
    Call("GET", "api/v1/events/<id>", thing="event"),
]


def furnish(club, name, players):
    """Start a Swiss of three players, and plan a knockout for which the first has checked in."""
    admin, game, made = Actor(is_admin=True), Game.objects.earliest("pk"), {}
    for thing, format, here in (("event", "swiss", players), ("planned", "knockout", players[:1])):
        event = Event(club=club, game=game, name=name, date=club.today(), format=format)
        events.add_event(admin, event)
        events.set_attendance(admin, event.pk, here)
        made[thing] = event.pk
    events.make_draw(admin, made["event"])
    pairing = Event.objects.get(pk=made["event"]).pairings.get(board=1)
    return made | {"pairing": pairing.number, "paired": f"{pairing.a},{pairing.b}"}
