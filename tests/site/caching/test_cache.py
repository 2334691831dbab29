"""What is kept, for whom, and for how long."""

import gzip
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import Client, RequestFactory

from formbook.site.caching import store as stores
from formbook.site.caching.middleware import page_cache
from formbook.site.clubs.models import Club, Site, Token
from formbook.site.pages import tables
from tests.site.support import get, id_of, play, report

GZIP = {"Accept-Encoding": "gzip, deflate, br"}

counts_renders = pytest.mark.skipif(
    connection.vendor == "postgresql",
    reason="A write to any database of the server, such as another test's, empties the cache.",
)


@pytest.fixture
def renders(monkeypatch, api):
    """Grows each time that the table is worked out."""
    play(api, "Ann", "Bob")
    seen, game_page = [], tables.game_page
    monkeypatch.setattr(tables, "game_page", lambda *a, **k: seen.append(1) or game_page(*a, **k))
    return seen


def ask(view, path="/", **headers):
    return page_cache(view)(RequestFactory().get(path, headers=headers))


def test_a_page_is_kept_once_the_database_is_quiet(renders, client):
    def was_kept():
        before = len(renders)
        assert "Ann" in client.get("/").text
        return len(renders) == before

    assert not was_kept()
    assert any(was_kept() for _ in range(2000))


@counts_renders
def test_members_phones_share_a_page_until_something_is_written(renders, north, member_of, api):
    phones = [member_of(north) for _ in range(3)]
    assert len({phone.cookies["device"].value for phone in phones}) == 3
    for phone, language in zip(phones, ("en-GB,en;q=0.9", "en-US", "en"), strict=True):
        assert "Cy" not in phone.get("/", headers={"Accept-Language": language}).text
    assert len(renders) == 1
    play(api, "Cy", "Ann")
    assert all("Cy" in phone.get("/").text for phone in phones)
    assert len(renders) == 2


@pytest.mark.parametrize(
    "read",
    [
        lambda request: request.COOKIES.get("new"),
        lambda request: "new" in request.COOKIES,
        lambda request: dict(request.COOKIES),
        lambda request: len(request.COOKIES),
        lambda request: request.headers.get("x-new"),
        lambda request: "X-New" in request.headers,
        lambda request: dict(request.headers),
        lambda request: request.META.get("HTTP_X_NEW"),
        lambda request: request.accepts("text/html"),
        lambda request: request.build_absolute_uri(),
    ],
)
def test_whatever_a_view_reads_keeps_its_answers_apart(read):
    def view(request):
        return HttpResponse(repr(read(request)))

    other = {"Cookie": "new=1", "X-New": "1", "Accept": "image/png", "Host": "127.0.0.1"}
    plain = ask(view).text
    assert ask(view, **other).text == view(RequestFactory().get("/", headers=other)).text != plain
    assert ask(view).text == plain


def test_a_kept_page_is_refused_to_an_unknown_host(renders, client):
    assert client.get("/").status_code == 200
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_writes_outside_the_ledger_count_at_once(renders, north, member, visitor, api):
    def statuses():
        return [each.get("/api/v1/ratings").status_code for each in (visitor, member, api)]

    assert statuses() == [200, 200, 200]
    Site.objects.create(pk=1, private=True)
    assert statuses() == [401, 200, 200]
    with connection.cursor() as cursor:
        cursor.execute("UPDATE clubs_club SET member_key = name")
    assert statuses() == [401, 401, 200]
    Token.objects.update(revoked=True)
    assert statuses() == [401, 401, 401]


def test_a_clubs_midnight_ends_what_was_kept(north, clock):
    Club.objects.update(time_zone="Asia/Kathmandu")

    def today(request):
        return HttpResponse(str(Club.objects.get().today()))

    clock.advance(hours=6, minutes=14, seconds=59)
    assert ask(today).text == "2025-06-15"
    clock.advance(seconds=1)
    assert ask(today).text == "2025-06-16"


def test_an_undo_button_goes_on_time(north, api, member, visitor, clock):
    play(api, "Ann", "Bob", date="2025-06-01")
    page = f"/matches/{report(member, id_of('Bob'), id_of('Ann'))}"
    assert "/undo" not in visitor.get(page).text
    assert "/undo" in member.get(page).text
    assert "/undo" not in visitor.get(page).text
    clock.advance(days=1)
    assert "/undo" not in member.get(page).text


def test_a_message_is_shown_once_and_to_its_owner(renders, north, member_of):
    one, other = member_of(north), member_of(north)
    one.post(f"/matches/{get(one, 'matches')['matches'][0]['id']}/dispute", {"reason": "I won"})
    shown = ["Thank you" in each.get("/").text for each in (other, one, one, other)]
    assert shown == [False, True, False, False]


@counts_renders
def test_misses_at_one_moment_are_rendered_once():
    calls = []

    def slow(request):
        calls.append(1)
        time.sleep(0.1)
        return HttpResponse("page")

    def phone(_):
        try:
            return ask(slow).text
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as phones:
        assert set(phones.map(phone, range(6))) == {"page"}
    assert len(calls) == 1


def test_a_write_during_a_render_is_not_hidden(north):
    def view(request):
        name = Club.objects.get().name
        Club.objects.filter(name="North").update(name="Nord")
        return HttpResponse(name)

    assert [ask(view).text, ask(view).text] == ["North", "Nord"]


def test_memory_is_bounded_however_many_addresses_and_cookies(store, monkeypatch):
    monkeypatch.setattr(stores, "MOST_BYTES", 100_000)

    def view(request):
        return HttpResponse(request.COOKIES["me"].ljust(10_000))

    for number in range(40):
        for path in ("/", f"/?{number}"):
            assert ask(view, path, Cookie=f"me={number}").text.strip() == str(number)
            assert store.size <= 100_000
    assert store.size > 0


def test_an_etag_outlasts_writes_that_leave_the_page_alone(renders, client, api):
    known = {"If-None-Match": client.get("/", headers=GZIP)["ETag"]}
    Token.objects.update(name="Renamed")
    reply = client.get("/", headers=known)
    assert (reply.status_code, reply.content) == (304, b"")
    play(api, "Cy", "Ann")
    assert client.get("/", headers=known).status_code == 200


def test_a_304_keeps_the_pages_own_headers():
    def view(request):
        return HttpResponse("page", headers={"Access-Control-Allow-Origin": "*"})

    reply = ask(view, **{"If-None-Match": ask(view)["ETag"]})
    assert (reply.status_code, reply["Access-Control-Allow-Origin"]) == (304, "*")


def test_pages_are_compressed_for_those_who_ask(renders, client):
    small, plain = client.get("/", headers=GZIP), client.get("/")
    assert gzip.decompress(small.content) == plain.content
    assert int(small["Content-Length"]) == len(small.content) < len(plain.content) / 2
    assert "Accept-Encoding" in plain["Vary"]
    assert "Content-Encoding" not in client.get("/", headers={"Accept-Encoding": "gzip;q=0, br"})


def test_a_page_with_a_secret_is_neither_kept_nor_compressed(renders, member, officer, store):
    for client, path in (
        (member, "/clubs/north/report"),
        (member, "/sign-in"),
        (Client(), "/language"),
        (officer, "/desk/clubs/north/sheet"),
        (officer, "/"),
    ):
        reply = client.get(path, headers=GZIP)
        assert (reply.status_code, reply.get("Content-Encoding"), store.size) == (200, None, 0)
