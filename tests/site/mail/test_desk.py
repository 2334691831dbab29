"""Officers and waiting mail, what pages say of email, and forgetting."""

from datetime import date
from urllib.parse import parse_qs, urlsplit

import pytest
from django.contrib.auth.models import User

from formbook.site.actions.erasure import erase
from formbook.site.clubs.models import Alias, Player, Upload
from formbook.site.clubs.roles import Actor
from formbook.site.intake.players import PlayerIndex
from formbook.site.mail.parsing import ResultParser
from formbook.site.mail.receiving import receive
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from tests.site.mail.emails import ANN, BOB, CY, raw_email
from tests.site.mail.servers import link_in
from tests.site.officers.steps import who_is_who
from tests.site.routes import PASSWORD
from tests.site.support import Page, database, id_of, play, report

pytestmark = pytest.mark.usefixtures("clock", "club")

EVE, PAT = "eve@five.example", "pat@four.example"


def opened(client, stored):
    """Return an email's path, and its form as the page fills it in."""
    path = f"/desk/mail/{stored.pk}"
    page = Page(client.get(path))
    fields = {name: page.value(name) for name in ("seen", "date", "game")}
    return path, fields | {"lines": stored.lines, "club": "north"}


def test_an_officer_records_a_strangers_report_as_it_stands(officer, played, postbox):
    stored = receive(raw_email("Ann beat Bob 7-3", EVE, Date="13 Jun 2025 20:00 +0000")).email
    path, form = opened(officer, stored)
    assert "Ann Lee beat Bob Ray 7–3, to 7, on 13 June 2025" in Page(officer.get(path)).text
    assert officer.post(path, form).url == "/desk"
    assert officer.post(path, form).status_code == 409
    assert played("date") == [("Ann", "Bob", "2025-06-13")]
    assert set(postbox.collect()) == {ANN, BOB}
    assert 'class="count"' not in officer.get("/desk").text


def test_what_is_left_of_an_email_keeps_its_heading(officer, played):
    stored = receive(raw_email("13 June:\nI beat Bob\nAnn v Cy")).email
    path, form = opened(officer, stored)
    assert officer.post(path, form).status_code == 422
    officer.post(path, form | {"lines": stored.lines.replace("Ann v", "I lost to")})
    assert played("date") == [("Ann", "Bob", "2025-06-13"), ("Cy", "Ann", "2025-06-13")]


def test_one_doubtful_line_holds_back_all_and_check_records_nothing(officer, played):
    path, form = opened(officer, receive(raw_email("Ann beat Bob\nann v cy", EVE)).email)
    assert officer.post(path, form).status_code == 422
    assert officer.post(path, form | {"lines": "Ann beat Bob", "check": ""}).status_code == 200
    assert played() == []


def test_a_new_player_is_added_on_request_and_once(officer, played):
    path, form = opened(
        officer, receive(raw_email("Flo Hart beat Ann\nBob beat Flo Hart", EVE)).email
    )
    assert officer.post(path, form).status_code == 422
    officer.post(path, form | {"add": "on"})
    assert played() == [("Flo", "Ann"), ("Bob", "Flo")]
    assert Player.objects.filter(name="Flo Hart").count() == 1


def test_an_officer_is_asked_about_a_near_name_and_another_clubs_player(admin, api, south, played):
    play(api, "Flo Hart", "Gus Orr", club="south", rated=False)
    path, form = opened(admin, receive(raw_email("Flo Hart beat Ann\nBob beat Di Foxe", EVE)).email)
    page = admin.post(path, form | {"add": "on", "club": "north"})
    assert (page.status_code, page.context["names"].unanswered) == (422, ["Di Foxe", "Flo Hart"])
    answers = who_is_who(page, {"Di Foxe": "Di Fox", "Flo Hart": "Flo Hart (South"})
    admin.post(path, form | {"add": "on", "club": "north"} | answers)
    assert played() == [("Flo", "Ann"), ("Bob", "Di")]
    assert Player.objects.count() == 6


def test_an_officer_is_warned_of_a_repeat(officer, member, played):
    path, form = opened(officer, receive(raw_email("Ann beat Bob", EVE)).email)
    match = report(member, id_of("Ann Lee"), id_of("Bob Ray"))
    assert f"It repeats match {match}" in officer.post(path, form).text
    officer.post(path, form | {"again": "on"})
    assert len(played()) == 2


@pytest.mark.parametrize("first", ["sender", "officer"])
def test_sender_and_officer_cant_both_record_it(first, officer, client, postbox, played):
    path, form = opened(officer, receive(raw_email("I beat Bob\nCy beat Di", dmarc=None)).email)
    link = link_in(postbox.collect()[ANN], "mail/confirm")
    steps = [lambda: client.post(link), lambda: officer.post(path, form | {"again": "on"})]
    for step in steps if first == "sender" else steps[::-1]:
        step()
    assert played().count(("Ann", "Bob")) == 1


def test_a_dismissed_email_leaves_the_desk_and_can_still_be_recorded(officer, played):
    stored = receive(raw_email("Ann beat Bob", EVE)).email
    officer.post(f"/desk/mail/{stored.pk}/dismiss")
    assert "Ann beat Bob" not in officer.get("/desk").text
    assert "Ann beat Bob" in officer.get("/desk/mail").text
    officer.post(*opened(officer, stored))
    assert played() == [("Ann", "Bob")]


def test_an_email_of_no_club_is_the_admins(admin, officer, outsider, played):
    stored = receive(raw_email("Ann beat Bob", EVE)).email
    seen = [EVE in each.get("/desk").text for each in (admin, officer, outsider)]
    assert seen == [True, False, False]
    admin.post(*opened(admin, stored))
    assert played("club") == [("Ann", "Bob", "north")]


def test_an_officer_cant_record_at_another_club(officer, south, played):
    path, form = opened(officer, receive(raw_email("Cy beat Di")).email)
    assert officer.post(path, form | {"club": "south"}).status_code == 422
    assert played() == []


def test_an_officers_address_takes_their_password_and_its_link(officer, outsider, postbox):
    def address():
        return User.objects.get(username="north-officer").email

    form = {"address": PAT.upper(), "password": PASSWORD}
    assert officer.post("/desk/address", form | {"password": "wrong"}).status_code == 422
    officer.post("/desk/address", form)
    link = link_in(postbox.collect()[PAT], "desk/address")
    assert (officer.get(link).status_code, outsider.post(link).status_code) == (200, 403)
    assert address() == ""
    officer.post(link)
    assert address() == PAT
    officer.post("/desk/address", form | {"address": ""})
    assert (officer.post(link).status_code, address()) == (404, "")


def test_the_report_pages_example_is_ready_to_fill_in(south, member, played):
    links = [each.get("href", "") for _, each in Page(member.get("/clubs/north/report")).elements]
    (mailto,) = [urlsplit(link) for link in links if link.startswith("mailto:")]
    assert mailto.path == "results%2Bnorth@club.example"
    (body,) = parse_qs(mailto.query)["body"]
    for text in (body, body.replace("NAME", "Bob")):
        receive(raw_email(text, to="results+north@club.example"))
    assert played("length") == [("Ann", "Bob", 5)]


@pytest.mark.parametrize("path", ["/clubs/north/report", "/explained", "/desk", "/desk/site"])
def test_pages_speak_of_mail_only_if_there_is_any(path, admin, settings):
    assert "mail" in Page(admin.get(path)).text.lower()
    settings.MAIL = None
    assert "mail" not in admin.get(path).text.lower()


def test_with_no_mail_nothing_is_queued(settings, member):
    settings.MAIL = None
    report(member, id_of("Ann Lee"), id_of("Bob Ray"))
    assert not OutboundEmail.objects.exists()


def test_erasure_leaves_no_word_of_them(postbox, played):
    own = raw_email("I beat Bob", f"Ann Lee <{ANN}>")
    receive(own)
    postbox.collect()
    receive(raw_email("I beat Di", dmarc=None))
    receive(raw_email(f"Annie v Cy\nDi beat Bob\nAsk {ANN}, or Mrs LEE", CY, subject="Ann's night"))
    Alias.objects.create(player_id=id_of("Ann Lee"), name="Annie", key="annie")
    erase(Actor(is_admin=True), id_of("Ann Lee"))
    stored = str(
        [rows for table, rows in database().items() if table.startswith("mailbox")]
    ).lower()
    assert [word for word in ("ann", "lee") if word in stored] == []
    assert "Di beat Bob" in InboundEmail.objects.get(address=CY).lines
    assert set(postbox.collect()) == {CY}
    assert receive(own).is_repeat
    assert played() == [("Former", "Bob")]


def test_erasure_spares_a_relatives_report_and_another_clubs_ann(club, south):
    Player.objects.filter(name="Di Fox").update(email=ANN)
    receive(raw_email("Di beat Cy\nClub: North", ANN, dmarc=None))
    receive(raw_email("Ann beat Zed\nClub: South", EVE))
    erase(Actor(is_admin=True), id_of("Ann Lee"))
    waiting = InboundEmail.objects.filter(state__in=InboundEmail.OPEN).order_by("pk")
    assert [each.text.split("\n")[0] for each in waiting] == ["Di beat Cy", "Ann beat Zed"]


def test_an_upload_that_is_left_is_tidied_away(club, postbox, clock):
    Upload.objects.create(club=club, name="log.csv", content=b"Ann,Bob")
    postbox.collect()
    assert Upload.objects.exists()
    clock.advance(days=1, minutes=1)
    postbox.collect()
    assert not Upload.objects.exists()


def test_old_mail_is_forgotten_unless_it_waits(postbox, clock, client):
    receive(raw_email("I beat Bob"))
    receive(raw_email("Ann beat Cy", EVE))
    link = link_in(postbox.collect()[ANN], "mail/results")
    clock.advance(days=91)
    postbox.collect()
    assert [each.text for each in InboundEmail.objects.order_by("pk")] == ["", "Ann beat Cy"]
    assert client.get(link).status_code == 404


def test_a_result_that_is_left_for_later_is_spelled_with_its_details(club, game):
    everyone = PlayerIndex([game])
    parser = ResultParser(everyone, game, club, date(2025, 6, 15), id_of("Ann Lee"))
    (first,) = parser.read('lost to Bob (black) 3-5, context: blitz, note: a "close" one').results
    assert (first.result.home, first.result.note) == (1, 'a "close" one')
    (again,) = parser.read(first.spelled(everyone.directory)).results
    assert again.result == first.result
