"""What the site sends, and the links in it."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from formbook.site.clubs.models import Site
from formbook.site.mail.receiving import receive
from formbook.site.mailbox import outbox
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from tests.site.mail.conftest import SITE
from tests.site.mail.emails import ADDRESS, ANN, BOB, CY, raw_email
from tests.site.mail.servers import link_in
from tests.site.support import Page, allow_every_shape, get, id_of, play, report

pytestmark = pytest.mark.usefixtures("clock", "club")


def press(mail, action, **more):
    """Opens a mail's link on a device with no cookie, and presses a button for its first match."""
    browser, link = Client(enforce_csrf_checks=True), link_in(mail, "mail/results")
    match = Page(browser.get(link)).value("match") or more.pop("match")
    return browser.post(link, {"match": match, "do": action, **more}), match


def test_both_players_get_both_ratings(postbox):
    receive(raw_email("I beat Bob", Message_ID="<1@one.example>"))
    mails = postbox.collect()
    # Two newcomers at 5 points move by 4 × 5 × √5 × ½.
    for mail in mails.values():
        assert "Ann Lee, who won: 1500.0 → 1522.4 (+22.4)" in mail.get_content()
        assert "Bob Ray, who lost: 1500.0 → 1477.6 (−22.4)" in mail.get_content()
        assert mail["From"] == f"North <{ADDRESS}>"
        assert mail["List-Unsubscribe"].strip() == f"<{SITE}{link_in(mail, 'mail/stop')}>"
    assert "to 5 (the club's usual length)" in mails[ANN].get_content()
    assert ("Undo" in mails[ANN].get_content(), "Dispute" in mails[BOB].get_content()) == (
        True,
        True,
    )
    assert (mails[ANN]["Auto-Submitted"], mails[BOB]["Auto-Submitted"]) == (
        "auto-replied",
        "auto-generated",
    )
    assert mails[ANN]["In-Reply-To"] == "<1@one.example>"
    assert postbox.collect() == {}


def test_the_sites_name_stays_text_in_a_header(postbox):
    name = 'Клуб "Север", <eve@five.example>; ' * 3 + "и друзья"
    Site.objects.create(pk=1, name=name)
    receive(raw_email("I beat Di"))
    (sender,) = postbox.collect()[ANN]["From"].addresses
    assert sender.addr_spec == ADDRESS
    assert sender.display_name.replace(" ", "") == name.replace(" ", "")


def test_a_second_match_starts_from_the_firsts_ratings(postbox):
    receive(raw_email("I beat Bob\nI beat Cy"))
    assert "Ann Lee, who won: 1522.4 →" in postbox.collect()[ANN].get_content()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ann v bob", "Who won"),
        ("Hello!", "No result was found"),
        ("Correct the Ann/Bob game", "officer"),
    ],
)
def test_the_answer_says_what_is_missing(text, said, postbox, officer):
    receive(raw_email(text))
    (answer,) = postbox.collect().values()
    assert said in answer.get_content()
    assert text in officer.get("/desk").text


@pytest.mark.parametrize("quote", ["{}", "From: Club\nSent: 15 June 2025 12:00\nTo: Ann\n\n{}"])
def test_no_mail_of_the_sites_reads_as_a_result(quote, postbox, played):
    allow_every_shape()
    receive(
        raw_email(
            "I beat Bob 7-3\nAnn & Bob beat Cy & Di\nI drew with Cy\n"
            "I beat Bob w/o\nCy beat Di\nann v di"
        )
    )
    before = played()
    assert len(before) == 3
    for address, mail in postbox.collect().items():
        back = raw_email(quote.format(mail.get_content()), address, subject=mail["Subject"])
        stored = receive(back).email
        assert (stored.results.count(), played()) == (0, before)
        assert link_in(mail, "mail/results") not in stored.text
        # Nor does it if a program has lost its margin.
        receive(raw_email(mail.get_content().replace("│", ""), address))
        assert not InboundEmail.objects.latest("pk").results.exists()


def test_an_answer_below_an_unmarked_receipt_is_read(postbox, played):
    receive(raw_email("I beat Bob"))
    quote = (
        "From: Club\nSent: 15 June 2025 12:00\nTo: Ann\n\n" + postbox.collect()[ANN].get_content()
    )
    receive(raw_email(f"{quote}\nI beat Cy", subject="RE: Recorded: 1 result"))
    assert played() == [("Ann", "Bob"), ("Ann", "Cy")]


def test_undo_works_once_and_the_opponent_hears(postbox, played, officer, clock):
    Site.objects.create(pk=1, private=True)
    receive(raw_email("I beat Bob"))
    receipt = postbox.collect()[ANN]
    clock.advance(hours=23)
    _, match = press(receipt, "undo")
    assert played() == []
    (news,) = postbox.collect().values()
    assert (news["To"], news["Subject"]) == (BOB, "Void: 1 result of yours")
    officer.post(f"/desk/matches/{match}/accept")
    assert press(receipt, "undo")[0].status_code == 403
    assert played() == [("Ann", "Bob")]


def test_only_the_reporter_can_undo_and_only_for_a_day(postbox, played, clock):
    receive(raw_email("I beat Bob"))
    mails = postbox.collect()
    assert press(mails[BOB], "undo")[0].status_code == 403
    clock.advance(hours=25)
    assert press(mails[ANN], "undo")[0].status_code == 403
    assert played() == [("Ann", "Bob")]


def test_dispute_works_once(postbox, officer, api):
    Site.objects.create(pk=1, private=True)
    receive(raw_email("I beat Bob"))
    news = postbox.collect()[BOB]
    assert press(news, "dispute", reason="")[0].status_code == 422
    _, match = press(news, "dispute", reason="It was 5-4 to me")
    assert "Disputed by Bob Ray, by email" in officer.get("/desk").text
    officer.post(f"/desk/matches/{match}/accept")
    assert press(news, "dispute", reason="Still", match=match)[0].status_code == 409
    assert not get(api, f"matches/{match}")["disputed"]


def test_a_link_reaches_no_other_match(postbox, client, api):
    other = play(api, "Bob Ray", "Cy Young")
    receive(raw_email("I beat Bob"))
    link = link_in(postbox.collect()[BOB], "mail/results")
    assert client.post(link, {"match": other, "do": "dispute", "reason": "No"}).status_code == 403


def test_what_was_taken_for_the_same_match_can_be_made_another_once(postbox, played, client):
    receive(raw_email("I beat Bob"))
    postbox.collect()
    receive(raw_email("I lost to Ann", BOB))
    (receipt,) = postbox.collect().values()
    assert "recorded once" in receipt.get_content()
    _, match = press(receipt, "another")
    client.post(link_in(receipt, "mail/results"), {"match": match, "do": "another"})
    assert played() == [("Ann", "Bob")] * 2


def test_stopping_the_mail_and_starting_it(postbox):
    receive(raw_email("I beat Bob"))
    news = postbox.collect()[BOB]
    assert news["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    program, link = Client(enforce_csrf_checks=True), link_in(news, "mail/stop")
    receive(raw_email("I beat Bob"))
    assert program.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert set(postbox.collect()) == {ANN}
    receive(raw_email("I beat Di", BOB))
    assert set(postbox.collect()) == {BOB}
    program.post(link, {"resume": ""})
    receive(raw_email("I beat Bob"))
    assert set(postbox.collect()) == {ANN, BOB}


def test_a_report_on_the_site_tells_its_players_once_it_counts(member, visitor, officer, postbox):
    report(member, id_of("Ann Lee"), id_of("Di Fox"))
    waiting = report(visitor, id_of("Bob Ray"), id_of("Cy Young"))
    assert set(postbox.collect()) == {ANN}
    officer.post(f"/desk/matches/{waiting}/accept")
    assert set(postbox.collect()) == {BOB, CY}


def test_a_report_undone_before_the_post_goes_is_no_news(member, postbox):
    member.post(f"/matches/{report(member, id_of('Ann Lee'), id_of('Bob Ray'))}/undo")
    assert postbox.collect() == {}


def test_programs_and_imports_tell_nobody(api, import_text):
    play(api, "Ann Lee", "Bob Ray")
    assert import_text("winner,loser\nBob Ray,Cy Young\n").code == 0
    assert not OutboundEmail.objects.exists()


def test_past_its_cap_news_gathers_into_one_message(member, postbox, clock):
    for _ in range(7):
        report(member, id_of("Ann Lee"), id_of("Di Fox"))
        postbox.collect()
    assert len(postbox.mails) == 4
    clock.advance(minutes=61)
    assert postbox.collect()[ANN]["Subject"] == "Reported: 3 results of yours"


@pytest.mark.parametrize(("kind", "dmarc"), [("receipt", "pass"), ("confirm", "fail")])
def test_answers_to_one_address_are_capped(kind, dmarc, monkeypatch, postbox, clock):
    monkeypatch.setitem(outbox.MOST_IN_A_DAY, kind, 2)
    for hours in (0, 0, 0, 25):
        clock.advance(hours=hours)
        receive(raw_email("ann v bob", dmarc=dmarc))
        postbox.collect()
    assert (len(postbox.mails), InboundEmail.objects.count()) == (3, 4)


def test_officers_get_one_note_a_day_while_reports_wait(officer, outsider, visitor, postbox, clock):
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(email=f"{user}@club.example")
    match = report(visitor, id_of("Ann Lee"), id_of("Bob Ray"))
    stored = receive(raw_email("Hello", "eve@five.example", to="results+north@club.example")).email
    notes = []
    for hours in (0, 2, 12, 13):
        clock.advance(hours=hours)
        notes.append({to: mail["Subject"] for to, mail in postbox.collect().items()})
    note = {"north-officer@club.example": "On your desk: 2 reports"}
    assert notes == [{}, note, {}, note]
    officer.post(f"/desk/matches/{match}/void", {"reason": "No"})
    officer.post(f"/desk/mail/{stored.pk}/dismiss")
    clock.advance(days=2)
    assert postbox.collect() == {}
