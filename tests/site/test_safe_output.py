"""Names stay text, secrets stay in, and a page runs only this site's own scripts."""

import csv
import re

import pytest
from django.contrib.auth.models import User

from tests.site.routes import CALLS, furnish
from tests.site.support import Page, id_of, play, ratings

NAMES = ("<b>Zoë</b>", "=1+1", "O'Neil, Jr")
READS = [call for call in CALLS if call.method == "GET"]


def is_page(reply):
    return reply.status_code == 200 and "html" in reply["Content-Type"]


@pytest.fixture
def awkward(north, south, api, member, visitor):
    north.name = '"><b>Zoë</b> club'
    north.save()
    things = furnish(north, api, member, visitor, NAMES, stranger='"><i>Xu')
    member.post(f"/matches/{things['match']}/dispute", {"reason": "<b>Zoë</b> lost"})
    return things


def test_names_are_never_markup(awkward, admin):
    typed = dict.fromkeys(("q", "name0-0", "nameb"), NAMES[0])
    for call in READS:
        for reply in (call.make(admin, awkward), call.make(admin, awkward, **typed)):
            if "html" in reply["Content-Type"]:
                assert "<b>Zoë</b>" not in reply.text, call
                assert "<i>Xu" not in reply.text, call


def test_a_row_of_history_escapes_its_context_and_club(awkward, api, visitor):
    play(api, NAMES[0], NAMES[1], context="<i>Blitz")
    for query in ("", "?club=south"):
        history = visitor.get(f"/players/{id_of(NAMES[0])}{query}").text.partition("<h2>History")[2]
        assert "&lt;i&gt;Blitz" in history
        assert "&lt;b&gt;Zoë&lt;/b&gt; club" in history
        assert "<b>Zoë" not in history


@pytest.mark.parametrize("path", ["/", "/results", "/clubs/north/report", "/players/{player}"])
def test_names_are_shown_as_they_were_typed(path, awkward, visitor):
    text = Page(visitor.get(path.format(**awkward))).text
    assert [name for name in NAMES if name not in text] == []


def test_the_api_gives_names_as_they_were_typed(awkward, visitor):
    assert set(ratings(visitor)) == set(NAMES)


def test_a_spreadsheet_would_run_no_name(awkward, visitor):
    lines = visitor.get("/?format=csv").content.decode("utf-8-sig").splitlines()
    assert {row["player"] for row in csv.DictReader(lines)} == {NAMES[0], "'=1+1", NAMES[2]}


def test_nothing_public_holds_an_account_or_the_member_link(things, officer, client):
    User.objects.update(email="pat@example.org")
    officer.post(f"/desk/matches/{things['waiting']}/accept")
    approved = things | {"match": things["waiting"]}
    for call in READS:
        text = call.make(client, approved).content.decode(errors="replace")
        for secret in ("pat@example.org", "north-officer", things["key"]):
            assert secret not in text, call


def test_every_reply_has_a_strict_policy(things, admin):
    for reply in [*(call.make(admin, things) for call in READS), admin.get("/nowhere")]:
        policy = reply["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy or reply.request["PATH_INFO"].endswith("/embed")
        assert not [loose for loose in ("unsafe", "*", "http") if loose in policy]
        assert reply["X-Content-Type-Options"] == "nosniff"


def test_no_page_needs_what_the_policy_forbids(things, admin):
    for call in READS:
        reply = call.make(admin, things)
        for tag, attributes in Page(reply).elements if is_page(reply) else ():
            assert tag != "style", call
            assert not [name for name in attributes if name == "style" or name[:2] == "on"], call
            if tag == "script" and attributes.get("type") != "application/json":
                assert attributes["src"].startswith("/static/"), call
            if tag == "link":
                assert re.match(r"/\w|data:", attributes["href"]), call


def test_a_fault_shows_no_debug_page(game, client, monkeypatch):
    monkeypatch.setattr(type(game), "system", property(lambda _: 1 / 0))
    client.raise_request_exception = False
    for path in ("/", "/api/v1/ratings"):
        reply = client.get(path)
        assert reply.status_code == 500
        assert "ZeroDivisionError" not in reply.text
