"""Mail through real processes: `formbook serve`, and `formbook site mail`."""

import re
import subprocess
import sys

import pytest

from tests.site.mail.emails import ADDRESS, ANN, BOB, SERVER, raw_email
from tests.site.mail.servers import PASSWORD, eventually, link_in

_IN_THE_SITE = """
import os, sys
from pathlib import Path
from formbook.site import boot
with boot.site(Path(sys.argv[1]), create=True):
    from formbook.site.clubs.models import Player
    from formbook.site.ledger.models import Revision
    from formbook.site.mailbox.models import PeriodicTask, InboundEmail
    exec(sys.argv[2])
"""
_SET_UP = f"""
from formbook.reading.read import read
from formbook.site.intake.importing import import_matches
import_matches(read(Path(sys.argv[1]).parent / "results.csv"), "North")
Player.objects.filter(name="Ann").update(email="{ANN}")
Player.objects.filter(name="Bob").update(email="{BOB}")
"""
# It takes over the turn of any process that has died.
_ROUND = """
from threading import Event
from formbook.site.mail.service import do_what_is_due
PeriodicTask.objects.all().delete()
do_what_is_due(Event())
"""
# It dies with nothing cleaned up: inside the transaction, or just after it.
_DIE_AFTER = """
from formbook.site.mail import fetching, receiving
work = {0}
{0} = lambda *given: (work(*given), os._exit(9))
"""


def python(installation, *arguments, raw=b""):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, input=raw, env=installation.environment, capture_output=True, timeout=120
    )


def inside(installation, code):
    return python(installation, "-c", _IN_THE_SITE, installation.data, code)


def pipe(installation, raw, *options):
    command = ("-m", "formbook", "site", "mail", "--data", installation.data, *options)
    return python(installation, *command, raw=raw)


@pytest.fixture
def site(installation, tmp_path):
    (tmp_path / "results.csv").write_text("date,winner,loser,length\n2025-01-10,Bob,Ann,7\n")
    done = inside(installation, _SET_UP)
    assert done.returncode == 0, done.stderr
    return installation


@pytest.fixture
def mailed(site, dovecot, postbox):
    values = {
        "ADDRESS": ADDRESS,
        "SMTP": postbox.url,
        "IMAP": dovecot.url,
        "PASSWORD": PASSWORD,
        "AUTHSERV_ID": SERVER,
        "SECONDS": "1",
    }
    site.environment |= {f"FORMBOOK_MAIL_{name}": value for name, value in values.items()}
    # The servers must stop before the mail servers do.
    with site:
        yield site


def leader(server):
    return server.get("/api/v1/ratings")["players"][0]["player"]


def test_mail_in_confirm_link_table_changed_receipts_out(mailed, dovecot, postbox):
    first, second = mailed.serve(2)
    dovecot.deliver(raw_email("I beat Bob 7-3", dmarc="none"))
    (request,) = eventually(lambda: postbox.to(ANN))
    link = link_in(request, "mail/confirm")
    port = int(re.search(r"http://127\.0\.0\.1:(\d+)", request.get_content())[1])
    assert port in (first.port, second.port)
    assert "Ann beat Bob 7–3" in first.get(link)
    assert leader(first) == "Bob"

    assert second.call("POST", link)[0] == 302
    assert leader(first) == "Ann"
    eventually(lambda: len(postbox.mails) == 3)
    # Newcomers at 7 points move by 4 × 5 × √7 × ½, which is where the import left them.
    assert "Ann, who won: 1473.5 →" in postbox.to(ANN)[1].get_content()
    assert "Bob, who lost: 1526.5 →" in postbox.to(BOB)[0].get_content()

    # Both processes are at the mailbox and the outbox.
    dovecot.deliver(*(raw_email("I beat Bob") for _ in range(10)))
    eventually(lambda: len(postbox.to(ANN)) >= 12 and not dovecot.unread())
    assert first.get("/api/v1/matches")["total"] == 12
    assert len({mail["Message-ID"] for mail in postbox.mails}) == len(postbox.mails)


def test_a_crash_neither_loses_nor_doubles_a_result(mailed, dovecot, postbox):
    dovecot.deliver(raw_email("I beat Bob"))
    for step in ("receiving.record_for_sender", "fetching.receive"):
        assert inside(mailed, _DIE_AFTER.format(step) + _ROUND).returncode == 9
        assert dovecot.unread() == 1
    done = inside(mailed, f"{_ROUND}print(Revision.objects.count())")
    assert (done.stdout.strip(), dovecot.unread()) == (b"2", 0)
    assert [mail["To"] for mail in postbox.mails] == [ANN, BOB]


def test_the_command_needs_no_settings(site):
    raw = raw_email("I beat Bob")
    outcomes = [
        pipe(site, raw),
        pipe(site, raw, "--authserv-id", SERVER, "--address", ADDRESS),
        pipe(site, raw_email("I beat Bob") + b"padding\n" * 1_500_000),
    ]
    assert [(each.returncode, each.stderr) for each in outcomes] == [(0, b"")] * 3
    unproved, proved, huge = (each.stdout.decode() for each in outcomes)
    assert "waits for its sender to confirm" in unproved
    assert "Took 1 result" in proved
    assert "over 5 MB" in huge


def test_the_command_takes_its_address_from_the_mail_server(site):
    site.environment["RECIPIENT"] = ADDRESS
    passed_on, own = (
        pipe(site, raw_email("I beat Bob", to=to), "--authserv-id", SERVER) for to in (BOB, ADDRESS)
    )
    assert b"waits for its sender to confirm" in passed_on.stdout
    assert b"Took 1 result" in own.stdout


def test_with_a_mistyped_folder_the_mail_server_keeps_the_message(installation):
    done = pipe(installation, raw_email("I beat Bob"))
    assert (done.returncode, installation.data.exists()) == (75, False)
    assert b"There is no site in" in done.stderr


def test_so_it_does_with_a_mistyped_option(installation):
    assert pipe(installation, raw_email("I beat Bob"), "--authserv").returncode == 75


def test_so_it_does_while_the_database_cant_be_used(tmp_path, installation):
    installation.environment.pop("DATABASE_URL", None)
    installation.data.mkdir()
    (installation.data / "secret-key").write_text("key")
    (installation.data / "site.sqlite3").write_text("This is not a database. " * 100)
    assert pipe(installation, raw_email("I beat Bob")).returncode == 75
