"""Whose mail counts, and who is answered."""

from email.utils import format_datetime

import pytest
from django.contrib.auth.models import User
from django.test import Client

from formbook.site.clubs.models import Club, Player, Site
from formbook.site.intake import throttle
from formbook.site.mail.receiving import receive
from formbook.site.mailbox import limits
from formbook.site.mailbox.models import InboundEmail
from tests.site.mail.emails import ADDRESS, ANN, BOB, CY, SERVER, raw_email
from tests.site.mail.servers import link_in
from tests.site.support import Page, database, id_of, play, report

pytestmark = pytest.mark.usefixtures("club")

PAT = "pat@four.example"
VOUCHER = f"Authentication-Results: {SERVER}; dmarc=pass header.from=one.example\n".encode()


def test_a_proved_players_report_counts_at_once(played, officer):
    outcome = receive(raw_email("I beat Bob 7-3", "Ann <Ann@One.Example>"))
    assert played("length") == [("Ann", "Bob", 7)]
    assert str(outcome) == "Took 1 result."
    match = outcome.email.results.get().match
    assert "Ann Lee, by email" in officer.get(f"/matches/{match}").text


@pytest.mark.parametrize(
    "raw",
    [
        raw_email("I beat Bob", dmarc=None),
        raw_email("I beat Bob", dmarc="fail"),
        # The forger's own header lies under the server's.
        VOUCHER.replace(b"pass", b"none") + raw_email("I beat Bob"),
        b"Authentication-Results: spf=none\n" + raw_email("I beat Bob"),
        b"ARC-" + raw_email("I beat Bob"),
        VOUCHER.replace(b" dmarc=pass ", b" =?utf-8?q?dmarc=3Dpass?= ")
        + raw_email("I beat Bob", dmarc=None),
        # Ann wrote this to someone else, who has passed it on with her signature.
        raw_email("I beat Bob", to=BOB),
    ],
    ids=range(7),
)
def test_a_sender_who_may_be_forged_moves_no_rating(raw, played, postbox, officer):
    receive(raw)
    assert played() == []
    assert link_in(postbox.collect()[ANN], "mail/confirm")
    assert "I beat Bob" in officer.get("/desk").text


@pytest.mark.parametrize(
    "sender",
    [
        f"From: {ANN}\nFrom: eve@one.example",
        f"From: eve@one.example\nFrom: {ANN}",
        f"From: {ANN}, eve@one.example",
        f"From: {ANN} <eve@one.example>",
        f'From: "{ANN}" <eve@one.example>',
        f"From: <{ANN}> <eve@one.example>",
        f"From: eve@one.example ({ANN})",
        "From: =?utf-8?q?ann?=@one.example",
        f"Sender: {ANN}\nReply-To: {ANN}",
    ],
)
def test_a_from_line_that_only_looks_like_hers(sender, played, postbox):
    raw = VOUCHER + f"{sender}\n".encode() + raw_email("Ann beat Bob", From=None, dmarc=None)
    assert receive(raw).email.state == "waiting"
    assert (played(), postbox.collect()) == ([], {})


def test_confirming_takes_a_post_and_works_once_with_no_cookie(played, postbox):
    Site.objects.create(pk=1, private=True)
    receive(raw_email("I beat Bob 7-3", dmarc=None, Reply_To="eve@five.example"))
    (mail,) = postbox.collect().values()
    assert mail["To"] == ANN
    assert "Bob" not in mail.get_content()
    link, before = link_in(mail, "mail/confirm"), database()
    assert "Ann Lee beat Bob Ray" in Page(Client().get(link)).text
    assert database() == before
    for _ in range(2):
        page = Client(enforce_csrf_checks=True).post(link, follow=True)
        assert played() == [("Ann", "Bob")]
        assert "1526.5" in page.text
    assert set(postbox.collect()) == {ANN, BOB}


def test_a_link_is_good_for_nothing_else(postbox, client, played):
    receive(raw_email("I beat Bob", dmarc=None))
    receive(raw_email("I beat Ann", CY, dmarc=None))
    mails = postbox.collect()
    ann, cy = (link_in(mails[each], "mail/confirm").rpartition("/")[2] for each in (ANN, CY))
    stop = link_in(mails[ANN], "mail/stop").rpartition("/")[2]
    swapped = f"{cy.partition('-')[0]}-{ann.partition('-')[2]}"
    for path in (f"confirm/{swapped}", f"confirm/{stop}", f"stop/{ann}", f"confirm/{ann[:-1]}"):
        assert client.post(f"/mail/{path}").status_code == 404
    Player.objects.filter(email=ANN).update(email="")
    assert client.post(f"/mail/confirm/{ann}").status_code == 404
    assert played() == []


def test_an_unknown_sender_waits_unanswered(played, postbox, officer):
    receive(raw_email("Ann beat Bob", "eve@five.example"))
    assert (played(), postbox.collect()) == ([], {})
    assert "eve@five.example" in officer.get("/desk").text


def test_a_flood_of_strangers_is_kept_off_the_desk(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STRANGERS_IN_AN_HOUR", 2)
    states = [receive(raw_email("Buy", f"{n}@five.example")).email.state for n in range(3)]
    assert states == ["waiting", "waiting", "aside"]


def test_a_player_reports_only_their_own_matches(played, postbox):
    stored = receive(raw_email("I beat Bob\nCy beat Di", subject="")).email
    assert played() == [("Ann", "Bob")]
    assert (stored.state, stored.lines) == ("waiting", "Cy beat Di")
    assert "only for matches that its sender played" in postbox.collect()[ANN].get_content()


def test_an_officer_reports_for_their_own_club(officer, south, played):
    User.objects.update(email=PAT)
    receive(raw_email("Cy beat Di\n2025-01-09: Ann beat Bob", PAT))
    elsewhere = receive(raw_email("Di Fox beat Cy Young", PAT, to="results+south@club.example"))
    assert played("club") == [("Ann", "Bob", "north"), ("Cy", "Di", "north")]
    assert (elsewhere.email.state, elsewhere.email.club) == ("waiting", south)


def test_at_a_shared_address_i_could_be_either(played):
    Player.objects.filter(email=BOB).update(email=ANN)
    assert receive(raw_email("I beat Cy")).email.state == "waiting"
    receive(raw_email("Bob beat Cy\nAnn beat Di"))
    assert played() == [("Bob", "Cy"), ("Ann", "Di")]


@pytest.mark.parametrize(
    ("text", "why"),
    [("2025-06-07: I beat Bob", "more than a week old"), ("I beat Zed Moss", "from another club")],
)
def test_a_members_rules_apply(text, why, clock, api, south, played, postbox):
    play(api, "Zed Moss", "Yan Oak", club="south", rated=False)
    receive(raw_email(text))
    assert played() == []
    (receipt,) = postbox.collect().values()
    assert why in receipt.get_content().replace("\n│", "")


def test_a_club_can_have_every_members_report_wait(member, officer, played):
    Club.objects.update(members_wait=True)
    receive(raw_email("I beat Bob"))
    report(member, id_of("Cy Young"), id_of("Di Fox"))
    report(officer, id_of("Di Fox"), id_of("Ann Lee"))
    assert played() == [("Di", "Ann")]
    assert officer.get("/desk").text.count("an officer approves each report") == 2


def test_what_is_over_the_throttle_waits(monkeypatch, played, clock):
    monkeypatch.setattr(throttle, "LIMITS", dict.fromkeys(throttle.LIMITS, (2, 9)))
    stored = receive(raw_email("I beat Bob 7-3 x3", subject="")).email
    receive(raw_email("I beat Di", CY))
    assert played() == [("Ann", "Bob"), ("Ann", "Bob"), ("Cy", "Di")]
    assert stored.lines == "2025-06-15: Ann Lee beat Bob Ray 7-3, 7 points"


@pytest.mark.parametrize(
    "head",
    [
        "Auto-Submitted: auto-replied",
        "Auto-Submitted: Auto-Generated (failure)",
        "Return-Path: <>",
        "From MAILER-DAEMON Sun Jun 15 12:00:00 2025",
        "List-Id: <club.lists.example>",
        "Precedence: bulk",
        "X-Autoreply: yes",
    ],
)
def test_automatic_mail_is_never_answered(head, postbox, played):
    texts = ("I am away until Monday.", "I beat Bob")
    states = [receive(f"{head}\n".encode() + raw_email(text)).email.state for text in texts]
    assert states == ["aside", "waiting"]
    assert (played(), postbox.collect()) == ([], {})


def test_mail_that_says_it_is_not_automatic_counts(played):
    receive(
        b"From ann@one.example Sun Jun 15 12:00:00 2025\n"
        + raw_email("I beat Bob", Auto_Submitted="no")
    )
    assert played() == [("Ann", "Bob")]


def test_the_site_never_answers_itself(postbox, played):
    Player.objects.filter(email=ANN).update(email=ADDRESS)
    receive(raw_email("I beat Bob", ADDRESS))
    assert (played(), postbox.collect()) == ([], {})


def test_an_unmarked_out_of_office_reply_starts_no_loop(postbox):
    receive(raw_email("I beat Bob"))
    news = postbox.collect()[BOB]
    receive(raw_email("I am away.", BOB, subject="Out of office", In_Reply_To=news["Message-ID"]))
    assert postbox.collect() == {}


def test_a_message_delivered_twice_counts_once(played, postbox):
    raw = raw_email("I beat Bob")
    receive(raw)
    again = receive(b"Received: by another.example\r\n" + raw.replace(b"\n", b"\r\n"))
    assert again.is_repeat
    assert played() == [("Ann", "Bob")]
    assert set(postbox.collect()) == {ANN, BOB}


def test_a_copy_with_a_footer_added_is_not_counted_again(played):
    raw = raw_email("I beat Bob")
    receive(raw)
    assert receive(raw + b"\nScanned for viruses\n").email.state == "waiting"
    assert played() == [("Ann", "Bob")]


@pytest.mark.parametrize(
    ("text", "more"),
    [("I lost to Bob", {}), ("I beat Bob", {}), ("I beat Bob", {"Auto_Submitted": "auto-replied"})],
)
def test_a_forgery_that_borrows_an_id_shuts_nothing_out(text, more, clock, played):
    same = {"Message_ID": "<1@one.example>", "Date": format_datetime(clock.now)}
    receive(raw_email(text, dmarc="fail", **same, **more))
    receive(raw_email("I beat Bob", **same))
    assert played() == [("Ann", "Bob")]
    assert not InboundEmail.objects.filter(
        state="unconfirmed", lines__contains="I beat Bob"
    ).exists()
