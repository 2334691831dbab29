"""Whatever is sent, the answer is never a server error."""

import json
from collections import defaultdict
from copy import deepcopy
from urllib.parse import quote

import pytest

import formbook as fb
from formbook.site.clubs.models import Game
from tests.site.routes import CALLS, DAY
from tests.site.support import JSON, database, id_of, play, post, rolled_back

NEVER_VALID = ["a\0b", "9" * 5000, "-1" + "0" * 30]
NUMBERS = ["9" * 5000, "-1", "0", "²", "nan"]
DATES = ["0001-01-01", "9999-12-31", "2025-02-30"]
JSON_VALUES = [None, True, 10**30, float("nan"), [[]], {"new": "\ud800"}]


def junk_for(call, usual):
    has_body = call.is_api and call.method in ("POST", "PATCH")
    is_number = not isinstance(usual, str) or usual.startswith("{")
    kind = NUMBERS if is_number else DATES if usual == DAY else ["9" * 5000]
    return ["a\0\ud800", *kind] + has_body * ["a\0", *JSON_VALUES]


@pytest.fixture
def anyone(admin, api):
    """The admin's browser, with a token too, so that junk gets as far as it can."""
    admin.defaults.update(api.defaults)
    admin.raise_request_exception = False
    return admin


def test_junk_in_any_parameter(things, anyone):
    faults, cookies = [], anyone.cookies
    # The lab's parameters have tests of their own.
    for call in (call for call in CALLS if not call.route.startswith("lab")):
        for name, usual in call.data.items():
            for junk in junk_for(call, usual):
                if call.method == "GET":
                    reply = call.make(anyone, things, **{name: junk})
                else:
                    anyone.cookies = deepcopy(cookies)
                    with rolled_back():
                        reply = call.make(anyone, things, **{name: junk})
                if reply.status_code >= 500:
                    faults.append(f"{call}, {name}={junk!r:.30}: {reply.exc_info[1]!r:.200}")
    assert faults == []


@pytest.mark.parametrize("junk", [*NEVER_VALID, "\ud800", "999999999", "2025-02-30"], ids=range(6))
def test_junk_in_any_path_is_refused(junk, things, anyone):
    nonsense = things | dict.fromkeys(things, quote(junk, errors="surrogatepass"))
    for call in CALLS:
        if "<" in call.route:
            assert 400 <= call.make(anyone, nonsense).status_code < 500, call


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_the_ends_of_the_calendar_had_no_play(day, things, visitor):
    assert visitor.get(f"/clubs/north/nights/{day}").status_code == 404
    assert visitor.get(f"/api/v1/clubs/north/nights/{day}").json()["total"] == 0


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"null", b"\xff", b"[" * 100_000, b" " * 2**21], ids=range(7)
)
def test_a_body_that_is_no_json_object_is_refused(body, api):
    reply = api.post("/api/v1/matches", body, JSON)
    assert reply.status_code in (400, 413, 422)
    assert reply.json()["detail"]


@pytest.mark.parametrize("field", ["club", "game", "winner", "\ud800"], ids=ascii)
def test_half_a_character_is_refused_with_an_idempotency_key_too(field, things, api):
    body = json.dumps({"club": "north", "winner": "Ann", "loser": "Bob", field: "\ud800"})
    assert (
        api.post("/api/v1/matches", body, JSON, headers={"Idempotency-Key": "1"}).status_code == 422
    )


@pytest.mark.parametrize("junk", [*NEVER_VALID, "\xff"], ids=range(4))
def test_junk_in_headers_and_cookies(junk, things, api, visitor):
    before = database()
    assert post(visitor, {"Authorization": f"Bearer {junk}"}).status_code == 401
    for cookie in ("sessionid", "device", "member-1", "messages", "csrftoken"):
        sent = {"Cookie": f"{cookie}={junk * 8}"}
        assert visitor.get("/desk", headers=sent).status_code == 302, cookie
    assert database() == before
    wrong = {"username": "admin", "password": "wrong", junk: junk}
    assert visitor.post(f"/sign-in?x={quote(junk)}", wrong).status_code in (200, 400)
    assert post(api, {"Idempotency-Key": junk}, winner="Ann", loser="Bob").status_code < 500


_BY_GAME = ("ratings", "players/<id>", "matches", "head-to-head", "<date>")


def test_every_page_opens_for_a_game_that_has_only_an_unrated_match(things, api, anyone):
    Game(name="Chess").use(fb.Glicko2()).save()
    play(api, "Di", "Ed", game="chess", rated=False)
    for player in (things["player"], id_of("Di")):
        for call in CALLS:
            if call.method == "GET":
                # Where the API can't be told a game, it refuses one.
                game = (
                    {} if call.is_api and not call.route.endswith(_BY_GAME) else {"game": "chess"}
                )
                reply = call.make(anyone, things | {"player": player}, **game)
                assert reply.status_code in (200, 302, 404), (call, reply.exc_info)


def test_every_page_answers_before_the_site_is_set_up(db, client):
    things = defaultdict(lambda: 1, part="curve", club="north", slug="north", day=DAY, date=DAY)
    for call in CALLS:
        assert call.make(client, things).status_code < 500, call
