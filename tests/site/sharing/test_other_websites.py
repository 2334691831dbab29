"""Feeds, embeds and cross-origin reads."""

from xml.etree import ElementTree

import pytest

from formbook.site.clubs.models import Site
from tests.site.routes import CALLS
from tests.site.support import Page, patch, play

ATOM = {"": "http://www.w3.org/2005/Atom"}
ORIGIN = {"Origin": "https://club.example"}
ALLOWS = "Access-Control-Allow-Origin"


def entries(client, path="/results.atom"):
    reply = client.get(path)
    assert reply["Content-Type"].startswith("application/atom+xml")
    feed = ElementTree.fromstring(reply.content)
    # RFC 4287 requires these.
    assert all(
        feed.findtext(name, None, ATOM) for name in ("id", "title", "updated", "author/name")
    )
    return [
        {part.tag.partition("}")[2]: part.text for part in entry}
        for entry in feed.findall("entry", ATOM)
    ]


def test_the_feed_has_what_counts_and_follows_a_correction(clock, south, api, visitor):
    first = play(api, "<b>Zoë</b>", "Bob", score=[5, 2])
    play(api, "Cy", "Di", club="south")
    api.delete(f"/api/v1/matches/{play(api, 'Slip', 'Bob')}?reason=Slip")
    clock.advance(hours=1)
    assert patch(api, first, score=[5, 3], reason="Typo").status_code == 200
    assert [each["title"] for each in entries(visitor)] == [
        "Cy beat Di",
        "<b>Zoë</b> beat Bob 5–3",
    ]
    (entry,) = entries(visitor, "/clubs/north/results.atom")
    assert entry["id"] == f"http://testserver/matches/{first}"
    assert (entry["published"][11:16], entry["updated"][11:16]) == ("12:00", "13:00")
    assert entry["summary"].startswith("&lt;b&gt;Zoë&lt;/b&gt; beat Bob")


def test_the_feed_holds_the_latest_fifty(import_text, north, visitor):
    assert entries(visitor) == []
    import_text("winner,loser\n" + "".join(f"P{number},Bob\n" for number in range(60)))
    titles = [each["title"] for each in entries(visitor)]
    assert (len(titles), titles[0], titles[-1]) == (50, "P59 beat Bob", "P10 beat Bob")


def test_only_embeds_may_be_framed_and_they_hold_nothing_to_press(things, admin, visitor):
    framed = []
    for call in (call for call in CALLS if call.method == "GET"):
        reply = call.make(admin, things)
        is_free = "frame-ancestors 'none'" not in reply["Content-Security-Policy"]
        assert is_free == ("X-Frame-Options" not in reply), call
        if is_free:
            framed.append(call.route)
            assert reply.content == call.make(visitor, things).content
            assert not {"form", "button", "script"} & {tag for tag, _ in Page(reply).elements}
    assert framed == [call.route for call in CALLS if call.route.endswith("embed")]


def test_an_embed_has_the_rows_that_are_asked_for(things, visitor):
    counts = [visitor.get(f"/embed?rows={rows}").text.count('scope="row"') for rows in ("", 2)]
    assert counts == [3, 2]
    for rows in (0, 201, "many"):
        assert "from 1 to 200" in visitor.get(f"/embed?rows={rows}").text


def preflight(client, method):
    return client.options(
        "/api/v1/matches", headers=ORIGIN | {"Access-Control-Request-Method": method}
    )


@pytest.mark.parametrize("path", ["/api/v1/ratings", "/api/v1/matches/999", "/results.atom"])
def test_any_website_may_read_without_credentials(path, things, visitor):
    reply = visitor.get(path, headers=ORIGIN)
    assert (reply[ALLOWS], reply.get("Access-Control-Allow-Credentials")) == ("*", None)


def test_no_website_may_write_or_read_a_page(things, api, visitor):
    allowed = preflight(visitor, "GET")
    assert (allowed.status_code, allowed["Access-Control-Allow-Methods"]) == (204, "GET, HEAD")
    assert "Authorization" not in allowed["Access-Control-Allow-Headers"]
    write = api.delete(f"/api/v1/matches/{things['match']}?reason=Slip", headers=ORIGIN)
    for reply in (preflight(visitor, "POST"), write, visitor.get("/", headers=ORIGIN)):
        assert ALLOWS not in reply


def test_a_private_site_allows_no_other_origin(things, api, member):
    Site.objects.create(pk=1, private=True)
    for client in (api, member):
        assert ALLOWS not in client.get("/api/v1/ratings", headers=ORIGIN)
        assert ALLOWS not in preflight(client, "GET")
