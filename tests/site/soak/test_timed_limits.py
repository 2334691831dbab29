"""The stated limits of age and rate, at their real figures, a second to either side."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client

from formbook.site.clubs.keys import invite
from formbook.site.mail.housekeeping import clean_up
from formbook.site.mail.receiving import receive
from formbook.site.mailbox.models import InboundEmail
from tests.limits.cap import capped, on_linux
from tests.site.mail.conftest import club, configure, postbox
from tests.site.mail.emails import ANN, BOB, raw_email
from tests.site.mail.servers import link_in
from tests.site.mail.test_receipts import press
from tests.site.officers.steps import upload
from tests.site.routes import PASSWORD
from tests.site.support import filled_in, get, id_of, report, send, state_of

__all__ = ["club", "configure", "postbox"]
pytestmark = [on_linux, pytest.mark.usefixtures("clock", "club")]


@pytest.fixture(autouse=True)
def _capped():
    with capped(seconds=30):
        yield


@pytest.fixture
def around(clock):
    """What `look` finds a second before that much time has passed, and a second after."""

    def around(look, **span):
        found = []
        for step in (span | {"seconds": -1}, {"seconds": 2}):
            clock.advance(**step)
            # A server does this every quarter of an hour.
            list(clean_up())
            found.append(look())
        return found

    return around


def assert_refused(reply, status, cause):
    assert reply.status_code == status
    assert cause in reply.text


def test_a_member_can_undo_for_15_minutes(member, api, around):
    matches = [report(member, id_of("Ann Lee"), id_of(name)) for name in ("Bob Ray", "Di Fox")]
    to_undo = iter(matches)
    _, late = around(lambda: member.post(f"/matches/{next(to_undo)}/undo"), minutes=15)
    assert_refused(late, 403, "15 minutes")
    assert [state_of(api, match) for match in matches] == ["void", "counted"]


def test_a_sender_can_undo_for_a_day(postbox, api, around):
    receipts = []
    for loser in ("Bob", "Di"):
        receive(raw_email(f"I beat {loser}"))
        receipts.append(postbox.collect()[ANN])
    matches = sorted(match["id"] for match in get(api, "matches")["matches"] if match["rated"])
    to_undo = zip(receipts, matches, strict=True)

    def undo():
        receipt, match = next(to_undo)
        return press(receipt, "undo", match=match)[0]

    _, late = around(undo, days=1)
    assert_refused(late, 403, "for 1 day")
    assert [state_of(api, match) for match in matches] == ["void", "counted"]


def test_a_link_in_mail_lasts_30_days(postbox, client, around):
    receive(raw_email("I beat Bob"))
    link = link_in(postbox.collect()[ANN], "mail/results")
    early, late = around(lambda: client.get(link), days=30)
    assert early.status_code == 200
    assert_refused(late, 404, "30 days")


@pytest.mark.parametrize(("seconds", "sent"), [(-1, {ANN, BOB}), (1, set())])
def test_mail_that_cannot_be_sent_is_kept_for_30_days(seconds, sent, postbox, clock):
    receive(raw_email("I beat Bob"))
    with postbox.down():
        postbox.collect()
    clock.advance(days=30, seconds=seconds)
    assert set(postbox.collect()) == sent


def test_a_messages_text_is_kept_for_90_days(around):
    receive(raw_email("I beat Bob"))
    assert around(lambda: InboundEmail.objects.get().text, days=90) == ["I beat Bob", ""]


def test_an_invitation_lasts_7_days(client, around):
    path = f"/invitation/{invite(None)}"
    early, late = around(lambda: client.get(path), days=7)
    assert early.status_code == 200
    assert_refused(late, 404, "7 days")


def test_a_members_report_counts_at_once_for_a_week(member, api, clock):
    players, today = (id_of("Ann Lee"), id_of("Bob Ray")), clock.now.date()
    matches = [report(member, *players, date=today - timedelta(days)) for days in (7, 8)]
    assert [state_of(api, match) for match in matches] == ["counted", "waiting"]


def test_an_upload_is_kept_for_a_day(officer, around):
    path = upload(officer, "winner,loser\nAnn Lee,Bob Ray\n")
    early, late = around(lambda: officer.get(path), days=1)
    assert early.status_code == 200
    assert_refused(late, 404, "within a day")


def test_an_officer_is_reminded_after_an_hour_and_then_daily(officer, visitor, postbox, around):
    User.objects.update(email="officer@club.example")
    report(visitor, id_of("Ann Lee"), id_of("Bob Ray"))
    for span in ({"hours": 1}, {"days": 1}):
        assert around(lambda: list(postbox.collect()), **span) == [[], ["officer@club.example"]]


@pytest.mark.parametrize(("days", "matches"), [(2, 1), (3, 2)])
def test_an_undated_line_is_compared_with_two_days_before(days, matches, api, clock):
    receive(raw_email("I beat Bob"))
    clock.advance(days=days)
    receive(raw_email("I lost to Ann", BOB))
    assert sum(match["rated"] for match in get(api, "matches")["matches"]) == matches


def test_60_strangers_an_hour_reach_the_desk(around):
    def write():
        return receive(raw_email("Hello", "eve@five.example")).email

    assert [write().state for _ in range(61)] == ["waiting"] * 60 + ["aside"]
    early, late = around(write, hours=1)
    assert (early.state, late.state) == ("aside", "waiting")
    assert "More than 60" in early.reason


@pytest.mark.parametrize(("dmarc", "most"), [("pass", 30), ("none", 10)])
def test_answers_to_an_address_in_a_day(dmarc, most, postbox, around):
    def is_answered():
        receive(raw_email("I beat Di", dmarc=dmarc))
        # A result that gets no receipt is still news to its players.
        return any(mail["In-Reply-To"] for mail in postbox.collect().values())

    assert [is_answered() for _ in range(most + 1)] == [True] * most + [False]
    assert around(is_answered, days=1) == [False, True]
    assert InboundEmail.objects.count() == most + 3


def test_4_pieces_of_news_an_hour_and_the_rest_in_one(member, postbox, around):
    def subjects():
        return [mail["Subject"] for mail in postbox.collect().values()]

    for count in (1, 1, 1, 1, 0, 0):
        report(member, id_of("Ann Lee"), id_of("Di Fox"))
        assert len(subjects()) == count
    assert around(subjects, hours=1) == [[], ["Reported: 2 results of yours"]]


def test_a_visitor_sends_20_reports_an_hour(visitor, around):
    def send_one():
        return send(visitor, filled_in(id_of("Ann Lee"), id_of("Di Fox"), echo="another"))

    assert [send_one().status_code for _ in range(21)] == [302] * 20 + [429]
    early, late = around(send_one, hours=1)
    assert_refused(early, 429, "20 from a device")
    assert late.status_code == 302


def test_10_wrong_passwords_and_then_none_for_15_minutes(officer, around):
    def sign_in(password=PASSWORD):
        return Client().post("/sign-in", {"username": "north-officer", "password": password})

    for count, status in ((9, 302), (10, 429)):
        for _ in range(count):
            sign_in("wrong")
        assert sign_in().status_code == status
    early, late = around(sign_in, minutes=15)
    assert_refused(early, 429, "15 minutes")
    assert late.status_code == 302
