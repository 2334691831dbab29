"""Fetching and sending, against real servers that go down, refuse and hang up."""

import logging
import socket
from datetime import timedelta
from threading import Event

import pytest
from aiosmtpd.smtp import AuthResult
from django.db import OperationalError

from formbook.errors import InputError
from formbook.site.mail import connections, fetching
from formbook.site.mail.receiving import receive
from formbook.site.mail.sending import send
from formbook.site.mail.tasks import run_if_due
from formbook.site.mail_settings import mail_settings
from formbook.site.mailbox.models import InboundEmail, OutboundEmail, PeriodicTask
from tests.site.mail.emails import ADDRESS, ANN, BOB, raw_email
from tests.site.mail.servers import HOST, PASSWORD, Authority, Postbox, free_port
from tests.site.support import Page, database

pytestmark = pytest.mark.usefixtures("clock")


def test_the_next_message_is_read_after_one_that_cant_be(poll, dovecot, played):
    poll()
    huge = raw_email("I beat Cy") + b"padding\n" * 700_000
    dovecot.deliver(b"\xff\n", huge, raw_email("I beat Bob"))
    poll()
    assert played() == [("Ann", "Bob")]
    assert "over 5 MB" in InboundEmail.objects.order_by("pk")[1].reason
    assert (InboundEmail.objects.count(), dovecot.unread()) == (3, 0)


def test_old_mail_is_left_but_new_mail_is_read_even_if_opened(poll, dovecot, played):
    dovecot.deliver(raw_email("I beat Cy"), flags=r"\Seen \Deleted")
    poll()
    dovecot.deliver(raw_email("I beat Bob"), flags=r"\Seen")
    poll()
    poll()
    assert played() == [("Ann", "Bob")]
    with dovecot.inbox() as box:
        assert box.search(None, "ALL")[1] == [b"1 2"]


def test_a_connection_that_drops_between_storing_and_marking(poll, dovecot, played, monkeypatch):
    dovecot.deliver(raw_email("I beat Bob"), raw_email("I beat Cy"))
    raw = fetching._download

    def then_drop(box, uid):
        fetched = raw(box, uid)
        box.client.sock.shutdown(socket.SHUT_RDWR)
        return fetched

    with monkeypatch.context() as patch:
        patch.setattr(fetching, "_download", then_drop)
        poll()
    assert (played(), dovecot.unread()) == ([("Ann", "Bob")], 2)
    poll()
    assert (played(), dovecot.unread()) == ([("Ann", "Bob"), ("Ann", "Cy")], 0)


def test_a_message_stays_unread_while_the_database_is_locked(poll, dovecot, played, monkeypatch):
    def locked(*_):
        raise OperationalError("database is locked")

    dovecot.deliver(raw_email("I beat Bob"))
    with monkeypatch.context() as patch:
        patch.setattr("formbook.site.mail.recording.outbox.tell_players", locked)
        poll()
    assert (played(), InboundEmail.objects.count(), OutboundEmail.objects.count()) == ([], 0, 0)
    poll()
    assert played() == [("Ann", "Bob")]


def test_no_other_process_takes_a_task_until_its_holder_falls_silent(db, clock):
    done = []

    def other():
        done.append("other")
        yield

    def holder():
        for minutes in (2, 2, 4):
            clock.advance(minutes=minutes)
            run_if_due("fetch", other(), timedelta(), Event())
            done.append("holder")
            yield

    run_if_due("fetch", holder(), timedelta(), Event())
    assert done == ["holder", "holder", "other", "holder"]


def test_two_senders_at_one_outbox_send_each_email_once(club, postbox, settings):
    receive(raw_email("I beat Bob"))
    first = send(settings.MAIL)
    next(first)
    list(send(settings.MAIL))
    list(first)
    assert [mail["To"] for mail in postbox.mails] == [ANN, BOB]


def test_a_server_that_is_down_is_tried_ever_less_often(club, postbox, clock, admin):
    receive(raw_email("I beat Bob"))
    waits = []
    with postbox.down():
        for _ in range(9):
            # The second round is too soon.
            assert postbox.collect() == postbox.collect() == {}
            due = PeriodicTask.objects.get(name="send").due
            waits.append((due - clock.now).total_seconds())
            clock.now = due
    assert waits == [5, 10, 20, 40, 80, 160, 320, 600, 600]
    assert "Nothing answers at" in admin.get("/desk/site").text
    assert set(postbox.collect()) == {ANN, BOB}
    assert "Nothing answers at" not in admin.get("/desk/site").text


@pytest.mark.parametrize("reply", ["451 Try later", "550 Relaying denied", "hang up"])
def test_one_address_that_fails_holds_up_no_other(reply, club, postbox, clock):
    receive(raw_email("I beat Bob"))
    postbox.refusals[ANN] = reply
    postbox.collect()
    clock.advance(seconds=10)
    postbox.collect()
    assert [mail["To"] for mail in postbox.mails] == [BOB]
    postbox.refusals.clear()
    clock.advance(minutes=1)
    assert set(postbox.collect()) == {ANN}


def test_an_address_that_is_always_refused_is_given_up(club, postbox, clock):
    receive(raw_email("I beat Di"))
    postbox.refusals[ANN] = "550 5.1.1 No such user"
    for _ in range(12):
        postbox.collect()
        clock.advance(hours=5)
    assert list(OutboundEmail.objects.values_list("tries", "due", "refusal")) == [(10, None, 550)]


@pytest.mark.parametrize("reply", ["550 5.4.5 Daily sending limit exceeded", "554 Blocked"])
def test_a_days_sending_block_loses_no_link(reply, club, postbox, clock):
    receive(raw_email("I beat Di", dmarc=None))
    postbox.refusals[ANN] = reply
    for _ in range(12):
        postbox.collect()
        clock.advance(hours=4)
    postbox.refusals.clear()
    assert postbox.collect()[ANN]["Subject"] == "Please confirm your report"


def trial(admin):
    return " ".join(Page(admin.post("/desk/site/test-mail")).text.split())


@pytest.fixture
def secure_postbox(tmp_path):
    """It takes mail only over STARTTLS, and after a password."""

    def check(server, session, envelope, mechanism, given):
        right = (given.login.decode(), given.password.decode()) == (ADDRESS, PASSWORD)
        return AuthResult(
            success=right,
            handled=False,
            message=None if right else f"535 No {given.password.decode()}",
        )

    authority = Authority(tmp_path)
    options = {"require_starttls": True, "auth_required": True, "authenticator": check}
    with Postbox(tls_context=authority.context(), **options) as postbox:
        postbox.authority = authority
        yield postbox


# aiosmtpd warns of its own use of this.
@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_tls_is_verified(
    club, dovecot, secure_postbox, configure, admin, monkeypatch, tmp_path, caplog
):
    smtp = f"smtp://{HOST}:{secure_postbox.port}"
    imaps = (f"imaps://{HOST}:{dovecot.tls_port}", f"imap://{HOST}:{dovecot.port}")
    for imap in imaps:
        configure(SMTP=smtp, IMAP=imap, PASSWORD=PASSWORD)
        assert trial(admin).count("can't be trusted") == 2
    authorities = tmp_path / "authorities.pem"
    authorities.write_text(
        "".join(each.authority.file.read_text() for each in (dovecot, secure_postbox))
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(authorities))
    for imap in imaps:
        configure(SMTP=smtp, IMAP=imap, PASSWORD=PASSWORD)
        assert "To change" not in trial(admin)
    dovecot.deliver(raw_email("I beat Bob"))
    assert set(secure_postbox.collect()) == {ANN, BOB}

    configure(SMTP=smtp, IMAP=imaps[0], PASSWORD="wrong-s3cret")
    receive(raw_email("I beat Cy"))
    with caplog.at_level(logging.ERROR):
        secure_postbox.collect()
    page = trial(admin)
    assert page.count("Check FORMBOOK_MAIL_PASSWORD") == 2
    assert "refused to sign" in caplog.text
    assert "s3cret" not in page + caplog.text + str(database())


def test_each_fault_says_what_to_change(club, dovecot, postbox, configure, admin, monkeypatch):
    monkeypatch.setattr(connections, "SECONDS_TO_WAIT", 0.5)
    faults = [
        ({"SMTP": f"smtp://{HOST}:{free_port()}"}, "Check the port in FORMBOOK_MAIL_SMTP"),
        ({"SMTP": f"smtp://{HOST}:{postbox.port}"}, "doesn't offer STARTTLS"),
        ({"SMTP": f"smtps://{HOST}:{postbox.port}"}, "try smtp://"),
        ({"IMAP": f"imaps://{HOST}:{dovecot.port}"}, "try imap://"),
        ({"IMAP": f"imap://{HOST}:{dovecot.tls_port}"}, "whether it needs imaps://"),
        ({"IMAP": f"{dovecot.url}/Reports"}, 'no folder "Reports"'),
    ]
    for values, advice in faults:
        configure(PASSWORD=PASSWORD, **values)
        assert advice in trial(admin)
    assert postbox.mails == []


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"ADDRESS": ""}, "ADDRESS must be"),
        ({"ADDRESS": f"Club <{ADDRESS}>"}, "ADDRESS must be"),
        ({"SMTP": ""}, "SMTP must name a server"),
        ({"SMTP": "mail.example:465"}, "such as smtps://"),
        ({"SMTP": "smtps://me:s3cret@mail.example"}, "Take the password out"),
        ({"SMTP": "smtps://me:s3cret/x@mail.example"}, "SMTP must name a server"),
        ({"IMAP": "imaps://mail.example"}, "Set FORMBOOK_MAIL_PASSWORD"),
        ({"SECONDS": "0"}, "SECONDS must be"),
    ],
)
def test_a_bad_setting_is_named(values, advice):
    given = {"ADDRESS": ADDRESS, "SMTP": "smtps://mail.example"} | values
    with pytest.raises(InputError, match=advice) as raised:
        mail_settings({f"FORMBOOK_MAIL_{name}": given[name] for name in given})
    assert "s3cret" not in str(raised.value)


def test_a_relay_without_tls_is_not_sent_the_mailboxs_password(configure, settings):
    configure(IMAP="imaps://mail.example", PASSWORD=PASSWORD)
    assert (settings.MAIL.smtp.password, settings.MAIL.imap.password) == ("", PASSWORD)
    assert PASSWORD not in repr(settings.MAIL)
