"""Old mail, private mail and damaged mail in a real IMAP folder."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from formbook.site.mail import fetching
from formbook.site.mail.receiving import receive
from formbook.site.mailbox.models import InboundEmail, UnfetchedEmail
from tests.site.mail.emails import ANN, BOB, message, raw_email

pytestmark = pytest.mark.usefixtures("clock")

EVE = "eve@five.example"
IN_2024 = datetime(2024, 3, 5, 20, tzinfo=UTC)


@pytest.mark.parametrize("date", [format_datetime(IN_2024), None, "1 Jan 1970 00:00 +0000"])
@pytest.mark.parametrize("looks_before", [0, 1])
def test_old_mail_waits_under_its_own_date(date, looks_before, poll, dovecot, played, postbox):
    for _ in range(looks_before):
        poll()
    dovecot.deliver(raw_email("I beat Bob", Date=date), arrived=IN_2024)
    poll()
    stored = InboundEmail.objects.get()
    assert (stored.state, stored.reasons, stored.written) == ("waiting", ["old"], IN_2024)
    assert (played(), postbox.mails) == ([], [])


@pytest.mark.parametrize(("days", "state"), [(6, "done"), (8, "waiting"), (800, "waiting")])
def test_old_mail_from_a_pipe_waits_too(days, state, club, clock):
    date = format_datetime(clock.now - timedelta(days=days))
    assert receive(raw_email("I beat Bob", Date=date)).email.state == state


def test_marking_old_mail_unread_does_nothing(poll, dovecot):
    dovecot.deliver(raw_email("I beat Bob"), flags=r"\Seen", arrived=IN_2024)
    poll()
    with dovecot.inbox() as box:
        box.store("1", "-FLAGS", r"\Seen")
    poll()
    assert (InboundEmail.objects.count(), dovecot.unread()) == (0, 1)


def test_the_first_look_leaves_private_mail_alone(poll, dovecot, played):
    private = [raw_email("Your test results are in.", EVE), raw_email("Dinner at 7-8?", BOB)]
    dovecot.deliver(*private, raw_email("I beat Bob"), raw_email("Cy beat Di", EVE))
    poll()
    # Nor is it taken when someone moves it back from an archive.
    dovecot.deliver(raw_email("My will is in the drawer.", BOB), arrived=IN_2024)
    poll()
    assert [each.text for each in InboundEmail.objects.order_by("pk")] == [
        "I beat Bob",
        "Cy beat Di",
    ]
    assert (played(), dovecot.unread()) == ([("Ann", "Bob")], 3)


def test_the_first_look_goes_back_only_so_far(poll, dovecot, played, monkeypatch):
    monkeypatch.setattr(fetching, "MOST_IN_A_BACKLOG", 2)
    dovecot.deliver(*(raw_email(f"I beat {loser}") for loser in ("Bob", "Cy", "Di")))
    poll()
    assert played() == [("Ann", "Cy"), ("Ann", "Di")]


@pytest.mark.parametrize("ending", ["mended", "deleted"])
def test_a_message_that_the_server_refuses_holds_up_no_other(ending, poll, dovecot, played, admin):
    poll()
    dovecot.deliver(raw_email("I beat Cy"), raw_email("I beat Bob"))
    file = dovecot.file_with(b"I beat Cy")
    file.chmod(0)
    poll()
    poll()
    assert played() == [("Ann", "Bob")]
    assert "hand over" not in admin.get("/desk").text
    poll()
    assert all("its UID is 1" in admin.get(path).text for path in ("/desk", "/desk/site"))
    file.chmod(0o600) if ending == "mended" else file.unlink()
    poll()
    assert played()[1:] == ([("Ann", "Cy")] if ending == "mended" else [])
    assert not UnfetchedEmail.objects.exists()


def test_a_result_beside_large_photos_is_read_and_answered(poll, dovecot, played, postbox):
    mail = message("I beat Cy 7-4")
    for size in (3_800_000, 3_000_000):
        mail.add_attachment(bytes(size), "image", "jpeg", filename="board.jpg")
    mail.add_attachment(bytes(9), "video", "quicktime", filename="board.mov")
    # Apple Mail goes on with the text below a photo.
    mail.add_attachment("I lost to Di", disposition="inline")
    poll()
    dovecot.deliver(mail.as_bytes())
    poll()
    assert played("length") == [("Ann", "Cy", 7), ("Di", "Ann", 5)]
    assert postbox.to(ANN)[0]["Subject"] == "Recorded: 2 results"
    assert InboundEmail.objects.get().state == "done"


@pytest.mark.parametrize("dmarc", ["pass", "none"])
def test_the_sender_of_too_large_a_message_is_told(dmarc, club, postbox, monkeypatch):
    monkeypatch.setattr("formbook.site.mailbox.limits.LARGEST_MESSAGE", 5000)
    mail = message("I beat Cy 7-4", dmarc=dmarc)
    mail.add_attachment(bytes(9000), "image", "jpeg")
    stored = receive(mail.as_bytes()[:5001]).email
    assert (stored.state, stored.text) == ("waiting", "I beat Cy 7-4")
    assert "It is over 50 MB" in postbox.collect()[ANN].get_content()
