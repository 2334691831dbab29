"""`serve --room`. A phone is a client that has another address."""

import re
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.test import Client

from formbook.cli import room, run
from formbook.errors import InputError
from formbook.site.address import Address
from formbook.site.clubs import keys
from formbook.site.clubs.models import Site
from formbook.site.folder import DataFolder
from formbook.site.ledger.models import Change
from formbook.site.room import passes
from tests.site.officers.steps import do, said
from tests.site.routes import CALLS, PASSWORD
from tests.site.support import database, play
from tests.site.test_roles import is_refused, outcomes

LAPTOP, ON_THE_WIFI = "127.0.0.1:8000", "192.0.2.10:8000"


@pytest.fixture(autouse=True)
def _in_a_room(settings, monkeypatch):
    settings.IN_A_ROOM, settings.ROOT_URLCONF = True, "formbook.site.room.urls"
    settings.ALLOWED_HOSTS = ["*"]
    settings.LOCAL_URL, settings.PUBLIC_URL = f"http://{LAPTOP}", f"http://{ON_THE_WIFI}"
    monkeypatch.setattr(passes, "_passes", {})
    # The other fixtures' clients are on the laptop.
    monkeypatch.setattr("formbook.site.room.middleware.LOOPBACK_NAMES", ("127.0.0.1", "testserver"))


def phone(address="192.0.2.77"):
    return Client(REMOTE_ADDR=address, headers={"Host": ON_THE_WIFI})


def offered(officer):
    page = officer.post("/desk/clubs/north/phone").text
    return re.search(rf"http://{ON_THE_WIFI}(/pass/[\w-]+)", page)[1]


def with_a_pass(officer):
    own = phone()
    assert own.post(offered(officer)).url == "/desk"
    return own


def test_a_password_is_taken_on_the_laptop_alone(officer, north):
    account = {"username": "north-officer", "password": PASSWORD}
    tunnel = Client(headers={"Host": "tunnel.example.org"})
    pretender = Client(REMOTE_ADDR="192.0.2.77", headers={"Host": LAPTOP})
    for client in (phone(), tunnel, pretender):
        for path in ("/sign-in", f"/invitation/{keys.invite(north)}", "/desk/password"):
            page = client.get(path)
            assert page.status_code == 403
            assert 'type="password"' not in page.text
            assert f'href="http://{LAPTOP}{path}"' in page.text
        assert client.post("/sign-in", account).status_code == 403
        assert "sessionid" not in client.cookies
    assert Client(headers={"Host": LAPTOP}).post("/sign-in", account).url == "/desk"


def test_a_session_or_a_token_is_worth_nothing_on_the_wifi(things, admin, api):
    thief = phone()
    thief.cookies, thief.defaults = admin.cookies, api.defaults | thief.defaults
    guarded = [call for call in CALLS if "visitor" not in call.allowed]
    assert len(guarded) > 40
    for call, reply, changed in outcomes(thief, things, guarded):
        assert is_refused(reply), call
        assert not changed, call


def test_members_report_from_their_phones(north):
    member = phone()
    assert "Record the result" in member.get(f"/join/{north.member_key}", follow=True).text


def test_a_private_site_sends_a_new_phone_to_the_qr_code(north):
    assert "QR code" not in phone().get("/sign-in").text
    Site(pk=1, private=True).save()
    page = phone().get("/", follow=True).text
    assert "<h1>This site is private</h1>" in page
    assert "QR code" in page
    assert 'type="password"' not in page


def test_an_invitation_leads_to_the_laptop(officer):
    assert f"http://{LAPTOP}/invitation/" in officer.post("/desk/clubs/north/invite").text


def test_a_pass_runs_a_night_in_its_officers_name(api, officer):
    match, own = play(api, "Ann", "Bob"), with_a_pass(officer)
    assert "sessionid" not in own.cookies
    assert "The rest of the desk is on the laptop" in said(own.get("/desk"))
    do(own, f"/desk/matches/{match}/void", reason="Not played")
    change = do(own, "/desk/clubs/north/paste", text="Bob beat Ann", date="2025-01-01")
    assert Change.objects.get(pk=change).user.username == "north-officer"


def test_even_the_admins_pass_reaches_no_further(things, north, south, api, admin):
    own, reached = with_a_pass(admin), set()
    desk = [call for call in CALLS if call.route.startswith("desk")]
    for call, reply, _ in outcomes(own, things, desk):
        if not is_refused(reply):
            reached.add(call.route)
            assert north.member_key not in reply.text
    assert {route for route in reached if "event" not in route} == {
        "desk",
        "desk/clubs/<str:club>/paste",
        *(f"desk/matches/<id:match>/{job}" for job in ("accept", "correct", "void", "move")),
    }
    assert own.post("/desk/clubs/north/phone").status_code == 403
    assert own.get("/desk/clubs/south/paste").status_code == 403


def test_a_code_works_once_and_only_when_its_button_is_pressed(officer, clock):
    link, before = offered(officer), database()
    assert "Use this phone" in phone().get(link).text
    assert phone().post(link).status_code == 302
    assert phone("192.0.2.78").post(link).status_code == 404
    link = offered(officer)
    clock.advance(minutes=5)
    assert phone().post(link).status_code == 404
    assert database() == before


def test_neither_a_code_nor_anothers_cookie_is_a_pass(officer):
    thief = phone("192.0.2.78")
    thief.cookies = with_a_pass(officer).cookies
    assert thief.get("/desk").status_code == 403
    thief.cookies["night-pass"] = offered(officer).removeprefix("/pass/")
    assert thief.get("/desk").status_code == 403


def test_the_page_cache_keeps_nothing_of_a_pass(transactional_db, officer, clock):
    own = with_a_pass(officer)
    assert "north-officer" not in phone().get("/").text
    assert "Sign out north-officer" in own.get("/").text
    assert "north-officer" not in phone().get("/").text


@pytest.mark.parametrize("end", ["time", "laptop", "sign-out", "new code", "removal"])
def test_a_pass_ends(officer, north, clock, end):
    own = with_a_pass(officer)
    assert own.get("/desk/clubs/north/paste").status_code == 200
    assert "192.0.2.77" in officer.get("/desk/clubs/north/phone").text
    {
        "time": lambda: clock.advance(hours=8),
        "laptop": lambda: officer.post("/desk/clubs/north/phone/end"),
        "sign-out": lambda: own.post("/sign-out"),
        "new code": lambda: offered(officer),
        "removal": lambda: north.officers.remove(User.objects.get()),
    }[end]()
    assert own.get("/desk/clubs/north/paste").status_code == 403


def test_only_a_clubs_officers_give_or_end_its_passes(north, outsider, member):
    for client in (outsider, member):
        for path in ("/desk/clubs/north/phone", "/desk/clubs/north/phone/end"):
            assert is_refused(client.post(path))


def test_the_terminal_shows_the_member_link_and_its_code(north):
    *_, link, code = room.advice(SimpleNamespace(for_phones=[f"http://{ON_THE_WIFI}"]))
    assert link.endswith(f"http://{ON_THE_WIFI}/join/{north.member_key}")
    assert set(code) == set("█▀▄ \n")


@pytest.mark.parametrize("options", [["--url", "https://example.org"], ["--host", "192.0.2.10"]])
def test_a_room_has_no_proxy_and_no_other_address(options, capsys):
    assert run(["serve", "--room", *options]) == 1
    assert "--room" in capsys.readouterr().err


def test_a_command_that_finds_no_site_points_to_the_rooms(tmp_path, monkeypatch):
    monkeypatch.setattr("formbook.site.folder.user_data_path", lambda *_, **__: tmp_path)

    def refusal():
        with pytest.raises(InputError) as caught, DataFolder(tmp_path / "x").opening(create=False):
            pass
        return str(caught.value)

    assert "--room" not in refusal()
    (tmp_path / "site").mkdir()
    DataFolder(tmp_path / "site").save_secret("a key")
    assert f'add --data "{tmp_path / "site"}"' in refusal()


def test_a_second_start_points_to_the_first():
    with Address.bind("127.0.0.1", 0, None).listener as first:
        port = first.getsockname()[1]
        with pytest.raises(InputError, match=f"running already, open http://127.0.0.1:{port}"):
            Address.bind("127.0.0.1", port, None)
