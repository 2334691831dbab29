"""Every route, with a well-formed request to it and the roles that may make that request."""

from io import BytesIO

from django.urls import URLResolver, get_resolver

import formbook as fb
from formbook.site.clubs import crests, keys
from formbook.site.clubs.models import Club, Crest, Game, Season, Token, Upload
from formbook.site.ledger.models import Revision
from tests.site.backups import routes as backups
from tests.site.calls import (
    ACCOUNT,
    ADMIN,
    ANYONE,
    MEMBER,
    OFFICER,
    REPORTER,
    TOKEN,
    Call,
    form_calls,
)
from tests.site.chat import routes as chat
from tests.site.events import routes as events
from tests.site.mail import routes as mail
from tests.site.sharing import routes as sharing
from tests.site.support import filled_in, id_of, play, report

DAY = "2025-01-31"
PASSWORD = "correct horse battery"

_WHERE = {"club": "north", "game": "backgammon"}
_ROWS = _WHERE | {"limit": 5, "offset": 0}
_SEARCH = {"q": "a", "as_of": DAY, "sort": "-change"}
_TABLE = _WHERE | _SEARCH | {"page": 1}
_RESULT = filled_in("Ann", "Bob", shape="duel", date=DAY, other_length=5, draw="", unrated="")
_FIELD = _RESULT | {"shape": "field", "place0": 1, "place1": 2, "side2": "{cy}", "place2": 3}
_CLUB = {"name": "East", "time_zone": "Europe/Oslo", "usual_length": 7}
_ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
_PASSWORDS = {"old_password": PASSWORD, "new_password1": "a" * 15, "new_password2": "a" * 15}
_OTHER_FIBS = {name: each.default for name, each in fb.Fibs.parameters().items()} | {"boost": 2}
_MERGE = {"b": "{bob}", "nameb": "", "keep": "this", "reason": "One person"}
_SPLIT = {"match": "{first}", "name": "Ann B", "first_day": "", "last_day": "", "reason": "Two"}
_SEASON = {"name": "Winter", "first_day": "2025-01-01", "last_day": DAY, "fewest_matches": 2}
# It reads both as results and as an old table.
_FILE = b"winner,loser,player,rating\nDi,Ed,Flo,1600\n"
_READING = {"dates": "dmy", "header": "", "table": "", "role1": "winner"}
_SMALL_LEAGUE = {"players": 2, "rounds": 2}
_BODY = {"winner": "Bob", "loser": "Ann", "length": 3, "date": DAY, "rated": True, "draw": False}

CALLS = [
    Call("GET", "", data=_TABLE),
    Call("GET", "", data=_TABLE | {"format": "csv"}),
    Call("GET", "results", data=_WHERE | {"page": 1}),
    Call("GET", "report", data=_WHERE),
    Call("GET", "head-to-head", data={"a": "{player}", "nameb": "Bob", "whob": "", "length": 5}),
    Call("GET", "names", data={"box": "0-0", "name0-0": "an"}),
    Call("GET", "players/<id:player>", data=_WHERE | {"elsewhere": "false", "page": 1}),
    *form_calls("me", ANYONE, {"a": "{player}", "namea": "", "whoa": ""}),
    Call("GET", "manifest.webmanifest", data=_WHERE),
    Call("GET", "accents/<colour:colour>.css"),
    Call("GET", "crests/<secret:picture>.png"),
    Call("GET", "icons/<secret:picture>/<id:side>.png"),
    Call("GET", "clubs/<str:club>"),
    Call("GET", "clubs/<str:club>/results"),
    Call("GET", "clubs/<str:club>/seasons"),
    Call("GET", "clubs/<str:club>/seasons/<id:season>", data={"page": 1}),
    Call("GET", "clubs/<str:club>/nights/<day:day>"),
    Call("GET", "clubs/<str:club>/report", data={"side0": "{player}", "length": 5, "date": DAY}),
    Call("POST", "clubs/<str:club>/report", data=_RESULT | {"who0-0": "", "echo": "another"}),
    Call("POST", "clubs/<str:club>/report", data=_FIELD),
    Call("GET", "clubs/<str:club>/stakes", data=_FIELD),
    Call("GET", "matches/<id:match>"),
    Call("POST", "matches/<id:match>/undo", REPORTER),
    Call("POST", "matches/<id:match>/another", REPORTER, thing="first"),
    Call("POST", "matches/<id:match>/dispute", MEMBER, {"reason": "I won"}),
    Call("GET", "join/<secret:key>"),
    *form_calls("language", ANYONE, {"language": "en", "next": "/results"}),
    Call("GET", "healthz"),
    Call("GET", "robots.txt"),
    Call("GET", "sign-in", data={"next": "/desk"}),
    Call("POST", "sign-in", data={"username": "Admin", "password": PASSWORD, "next": "/desk"}),
    Call("POST", "sign-out"),
    *form_calls("invitation/<secret:secret>", ANYONE, _ACCOUNT),
    Call("GET", "desk", ACCOUNT, {"page": 1}),
    *form_calls("desk/password", ACCOUNT, _PASSWORDS),
    *form_calls(
        "desk/matches/<id:match>/correct", OFFICER, _RESULT | {"reason": "Typo", "seen": "{match}"}
    ),
    *form_calls("desk/matches/<id:match>/void", OFFICER, {"reason": "Never played"}),
    Call("POST", "desk/matches/<id:match>/accept", OFFICER, {"seen": "{waiting}"}, "waiting"),
    *form_calls("desk/matches/<id:match>/move", OFFICER, {"to": "{second}"}, "first"),
    Call("GET", "desk/log", ACCOUNT, {"officers": "", "page": 1}),
    Call("GET", "desk/log/<id:change>", OFFICER),
    Call("POST", "desk/log/<id:change>/undo", OFFICER, {"reason": "A slip"}),
    Call("POST", "desk/log/<id:change>/void-device", OFFICER, {"reason": "A leak"}),
    *form_calls("desk/players/<id:player>", OFFICER, {"name": "Anna", "aliases": "Annie"}),
    *form_calls("desk/players/<id:player>/merge", OFFICER, _MERGE, "cy"),
    *form_calls("desk/players/<id:player>/split", OFFICER, _SPLIT),
    *form_calls("desk/players/<id:player>/erase", OFFICER, {"name": "{name}"}),
    *form_calls("desk/clubs/<str:club>", OFFICER, _CLUB | {"idle_days": 90, "members_wait": ""}),
    Call("POST", "desk/clubs/<str:club>/officers/<id:user>/remove", OFFICER),
    Call("GET", "desk/clubs/<str:club>/players", OFFICER, {"q": "a", "page": 1}),
    Call("POST", "desk/clubs/<str:club>/players/<id:player>/hide", OFFICER),
    *form_calls("desk/clubs/<str:club>/paste", OFFICER, {"text": "Di beat Ed", "date": DAY}),
    Call("GET", "desk/clubs/<str:club>/import", OFFICER),
    Call("POST", "desk/clubs/<str:club>/import", OFFICER, {"holds": "matches"}, file=_FILE),
    *form_calls("desk/clubs/<str:club>/import/<id:upload>", OFFICER, _READING),
    *form_calls("desk/clubs/<str:club>/import/<id:upload>/table", OFFICER, {"experience": 9}),
    Call("GET", "desk/clubs/<str:club>/import/<id:upload>/settings", OFFICER),
    Call("GET", "desk/clubs/<str:club>/import/<id:upload>/progress", OFFICER),
    Call("GET", "desk/clubs/<str:club>/forecasts", OFFICER),
    *form_calls("desk/clubs/<str:club>/new-season", OFFICER, _SEASON),
    *form_calls("desk/clubs/<str:club>/seasons/<id:season>", OFFICER, _SEASON),
    Call("POST", "desk/clubs/<str:club>/seasons/<id:season>/freeze", OFFICER),
    Call("POST", "desk/clubs/<str:club>/seasons/<id:season>/remove", OFFICER),
    *form_calls("desk/site/games/<str:game>/system", ADMIN, _OTHER_FIBS),
    Call("POST", "desk/site/tokens", ADMIN, {"token-name": "The scoreboard"}),
    Call("POST", "desk/site/tokens/<id:token>/revoke", ADMIN),
    *form_calls("desk/clubs/<str:club>/look", OFFICER, {"accent": "#aa0000", "about": "Fridays"}),
    Call("POST", "desk/clubs/<str:club>/invite", OFFICER),
    Call("POST", "desk/clubs/<str:club>/replace-link", OFFICER),
    Call("GET", "desk/clubs/<str:club>/sheet", OFFICER),
    *form_calls("desk/site", ADMIN, {"name": "The league"}),
    *form_calls("desk/site/new-club", ADMIN, _CLUB),
    Call("GET", "desk/site/new-game", ADMIN),
    Call("POST", "desk/site/new-game", ADMIN, {"kind": "backgammon", "name": "Nardi"}),
    *form_calls("desk/site/games/<str:game>", ADMIN, {"name": "Tavla"}),
    Call("GET", "explained"),
    Call("GET", "explained/<slug:part>"),
    Call("GET", "lab", data=_SMALL_LEAGUE),
    Call("GET", "lab/season", data=_SMALL_LEAGUE),
    Call("GET", "lab/seasons", data=_SMALL_LEAGUE),
    Call("GET", "lab/replay", data={"system": "elo", "k": 20}),
    Call("GET", "api/v1/docs"),
    Call("GET", "api/v1/openapi.json"),
    Call("GET", "api/v1/clubs"),
    Call("GET", "api/v1/games"),
    Call("GET", "api/v1/ratings", data=_ROWS | _SEARCH),
    Call("GET", "api/v1/players/<id>", data=_WHERE, thing="player"),
    Call("GET", "api/v1/players/<id>/matches", data=_ROWS | {"elsewhere": "no"}, thing="player"),
    Call("GET", "api/v1/head-to-head", data={"a": "{player}", "b": "{cy}", "length": 5}),
    Call("GET", "api/v1/matches", data=_ROWS | {"date": DAY}),
    Call("GET", "api/v1/matches/<id>", thing="match"),
    Call("GET", "api/v1/clubs/<slug>/nights/<date>"),
    Call("POST", "api/v1/matches", TOKEN, _WHERE | _BODY),
    Call("POST", "api/v1/matches", TOKEN, _WHERE | {"sides": ["Ann", "Cy"], "places": [1, 2]}),
    Call("PATCH", "api/v1/matches/<id>", TOKEN, _WHERE | _BODY | {"reason": "Typo"}, "match"),
    Call("DELETE", "api/v1/matches/<id>", TOKEN, {"reason": "Never played"}, "match"),
    *backups.CALLS,
    *mail.CALLS,
    *events.CALLS,
    *chat.CALLS,
    *sharing.CALLS,
]


def furnish(club, api, member, visitor, names=("Ann", "Bob", "Cy"), stranger="Stranger"):
    """Gives the site one of each thing that a path can name."""
    ann, bob, cy = names
    first, second = play(api, ann, bob, date=DAY), play(api, cy, ann, date=DAY)
    report(member, id_of(ann), id_of(bob), date=DAY, echo="same")
    match = report(member, id_of(bob), id_of(ann))
    season = Season.objects.create(club=club, game=Game.objects.get(), **_SEASON | {"name": cy})
    crest = Crest.objects.create(
        digest="crest", png=crests.encoded(BytesIO(crests.plain_icon("#aa0000", 16)))
    )
    Club.objects.filter(pk=club.pk).update(crest=crest)
    return {
        "first": first,
        "second": second,
        "match": match,
        "change": Revision.objects.get(number=match).change_id,
        "season": season.pk,
        "user": club.officers.create(username="retiring").pk,
        "token": Token.objects.get().pk,
        "upload": Upload.objects.create(club=club, name=cy, content=_FILE).pk,
        "name": ann,
        "bob": id_of(bob),
        "waiting": report(visitor, stranger, id_of(ann)),
        "player": id_of(ann),
        "cy": id_of(cy),
        "key": club.member_key,
        "secret": keys.invite(club),
        "game": "backgammon",
        "part": "curve",
        "colour": "aa0000",
        "picture": crest.digest,
        "side": 192,
        **dict.fromkeys(("club", "slug"), club.slug),
        **dict.fromkeys(("day", "date"), DAY),
        **mail.furnish(club),
        **events.furnish(club, cy, [id_of(name) for name in names]),
        **chat.furnish(club),
    }


def all_routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from all_routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)
