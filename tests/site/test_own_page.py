"""A phone that says whose it is."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from formbook.site.actions import erasure, events, merging
from formbook.site.clubs.models import Game
from formbook.site.clubs.roles import Actor
from tests.site.events.night import Night
from tests.site.support import Page, allow_every_shape, id_of, play, report, state_of


@pytest.fixture(autouse=True)
def _played(clock, api):
    """The order is Ann, Zoe, Cy, Bob at first, and then Zoe passes Ann."""
    play(api, "Ann", "Bob", date="2025-05-01", length=9)
    play(api, "Zoe", "Cy", date="2025-05-01", length=1)
    play(api, "Zoe", "Bob", date="2025-06-14", length=11)


def claim(client, name):
    assert client.post("/me", {"a": id_of(name)}).status_code == 302


def marked(client, path="/"):
    return [name.text() for name in LexborHTMLParser(client.get(path).text).css("tr.me th a")]


def test_it_marks_the_row_until_it_is_taken_back(visitor):
    visitor.get("/me", {"a": id_of("Zoe")})
    assert marked(visitor) == []
    claim(visitor, "Zoe")
    assert marked(visitor) == marked(visitor, "/clubs/north/nights/2025-06-14") == ["Zoe"]
    visitor.post("/me", {"forget": ""})
    assert marked(visitor) == []


def test_the_page_has_the_rank_the_week_and_the_rivals(visitor):
    claim(visitor, "Zoe")
    page = LexborHTMLParser(visitor.get("/me").text)
    assert "You are No. 1, up 1 place in a week." in page.text()
    assert "1 match" in page.css_first(".figures").text()
    rivals = [
        (row.css_first("a").text(), row.css_first("small").text(), row.css("td")[-1].text())
        for row in page.css("tbody tr")
    ]
    assert rivals == [
        ("Ann", "Just below you", "0–0"),
        ("Bob", "A regular opponent", "1–0"),
        ("Cy", "A regular opponent", "1–0"),
    ]


def test_they_come_first_on_the_form_and_nothing_is_chosen_for_them(member):
    allow_every_shape()
    claim(member, "Zoe")
    for shape, side in (
        ("duel", "side0"),
        ("duel", "side1"),
        ("teams", "side1"),
        ("field", "side0"),
    ):
        page = Page(member.get("/clubs/north/report", {"shape": shape}))
        assert page.inputs(side)[0]["value"] == str(id_of("Zoe"))
        assert page.value(side) is None


def test_it_gives_no_rights(visitor, api):
    claim(visitor, "Zoe")
    assert state_of(api, report(visitor, id_of("Zoe"), id_of("Ann"))) == "waiting"
    assert visitor.post("/matches/3/dispute", {"reason": "No"}).status_code == 403


def test_a_typed_name_is_asked_about_if_it_is_not_exact(visitor):
    reply = visitor.post("/me", {"namea": "Zoey"})
    assert reply.status_code == 422
    answer = Page(reply).inputs("whoa")[0]["value"]
    visitor.post("/me", {"namea": "Zoey", "whoa": answer})
    assert marked(visitor) == ["Zoe"]


def test_it_follows_a_merge_and_ends_with_an_erasure(visitor):
    claim(visitor, "Cy")
    merging.merge(Actor(is_admin=True), id_of("Ann"), id_of("Cy"), "")
    assert marked(visitor) == ["Ann"]
    erasure.erase(Actor(is_admin=True), id_of("Ann"))
    assert "Which player are you?" in visitor.get("/me").text


def test_a_cookie_does_not_reveal_a_waiting_name(visitor, client):
    report(visitor, "Stranger", id_of("Ann"))
    for value in (id_of("Stranger"), 999, "junk", "9" * 30, 0):
        client.cookies["me"] = str(value)
        for path in ("/", "/me", "/clubs/north/report"):
            reply = client.get(path)
            assert (reply.status_code, "Stranger" in reply.text) == (200, False)
    assert client.post("/me", {"a": id_of("Stranger")}).status_code == 422


def test_the_page_opens_on_their_own_club_and_game(api, south, visitor, game):
    chess = Game(name="Chess").use(game.system)
    chess.save()
    play(api, "Di", "Ed", club="south", game="chess")
    claim(visitor, "Di")
    text = Page(visitor.get("/me")).text
    assert "South" in text
    assert "You are No. 1." in text
    assert "No rated match yet." in visitor.get("/me?game=backgammon").text


def next_match(client):
    return [each.text() for each in LexborHTMLParser(client.get("/me").text).css(".menu b")]


def test_their_next_match_follows_the_event(visitor, member):
    Night("knockout", ["Ann", "Bob", "Cy", "Zoe"])
    claim(visitor, "Zoe")
    assert next_match(visitor) == ["Against Bob"]
    report(member, id_of("Zoe"), id_of("Bob"), echo="another")
    assert next_match(visitor) == []
    report(member, id_of("Cy"), id_of("Ann"))
    assert next_match(visitor) == ["Against Cy"]


def test_a_walk_in_has_a_page_before_their_first_match(visitor):
    night, admin = Night("knockout", ["Ann"], drawn=False), Actor(is_admin=True)
    events.set_attendance(admin, night.id, ["Walt"])
    events.make_draw(admin, night.id)
    claim(visitor, "Walt")
    assert next_match(visitor) == ["Against Ann"]
    assert visitor.get(f"/players/{id_of('Walt')}").status_code == 200
