"""Both servers are killed outright, again and again, amid writes, an import and mail."""

import socket
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, timedelta
from http.client import HTTPConnection, HTTPException
from io import BytesIO
from random import Random
from threading import Event

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.site.mail.emails import ADDRESS, SERVER, raw_email
from tests.site.mail.servers import PASSWORD, Dovecot, Postbox, eventually
from tests.site.soak.clients import Writer, assert_has_just_these, counted
from tests.site.soak.conftest import IS_FULL, assert_sound, ratings_at, replay_of_export
from tests.site.soak.killing import kill

KILLS, WRITES_BETWEEN = (50, 60) if IS_FULL else (2, 12)
# What goes on beside the API's writes, kill by kill.
BESIDE = ("import", "mail", "nothing")
WRITERS, ROWS, LETTERS = 4, 5000 if IS_FULL else 2000, 12
OFFICER, POST = "officer@one.example", ADDRESS.replace("@", "+post@")
IMPORT = "/desk/clubs/files/import"
# Less than the 3 minutes in which a dead process's turn at the mailbox would lapse.
_PATIENCE = 120

_SET_UP = f"""
import sys
from pathlib import Path
from django.contrib.auth.models import User
from django.test import Client
from formbook.reading.read import read
from formbook.site.intake.importing import import_matches
user = User.objects.create_superuser("admin", "{OFFICER}")
for club, day in (("Files", "2020-01-01"), ("Post", "2020-02-01")):
    first = read([dict(date=day, winner="Ann", loser="Bob")])
    import_matches(first, club).club.officers.add(user)
browser = Client()
browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
Path(sys.argv[1], "session").write_text(browser.cookies["sessionid"].value)
"""


@pytest.fixture
def mailbox(site):
    with Dovecot() as dovecot, Postbox() as postbox, site:
        site.python(_SET_UP)
        values = {"ADDRESS": ADDRESS, "SMTP": postbox.url, "IMAP": dovecot.url, "SECONDS": "1"}
        values |= {"PASSWORD": PASSWORD, "AUTHSERV_ID": SERVER}
        site.environment |= {f"FORMBOOK_MAIL_{name}": value for name, value in values.items()}
        yield dovecot


def submit(site, server, path, **form):
    """Sends a form as the officer, and says where it leads. None if it was never answered."""
    token = "x" * 32
    headers = {
        "Cookie": f"sessionid={(site.data / 'session').read_text()}; csrftoken={token}",
        "X-CSRFToken": token,
        "Content-Type": MULTIPART_CONTENT,
    }
    link = HTTPConnection("127.0.0.1", server.port, timeout=120)
    with suppress(OSError, HTTPException), closing(link):
        link.request("POST", path, encode_multipart(BOUNDARY, form), headers)
        reply = link.getresponse()
        assert reply.status == 302, reply.read()
        return reply.headers["Location"]
    return None


def test_nothing_acknowledged_is_lost_and_nothing_is_half_done(site, mailbox, tmp_path):
    random, servers, done = Random(1), site.serve(2), Event()
    writers = [Writer(number, servers, site.bearer, outages=True) for number in range(WRITERS)]
    imports, letters, kills = {}, 0, Counter()

    def write(writer):
        while not done.is_set():
            writer.write()

    def written():
        for failed in filter(Future.done, writing):
            failed.result()
        return sum(writer.writes for writer in writers)

    def await_a_steady_stream():
        enough = written() + WRITES_BETWEEN
        eventually(lambda: written() >= enough, _PATIENCE)

    def await_mail(unread):
        eventually(lambda: mailbox.unread() <= unread, _PATIENCE)

    with ThreadPoolExecutor(WRITERS + 1) as pool:
        writing = [pool.submit(write, writer) for writer in writers]
        try:
            for number in range(KILLS):
                lap, turn = divmod(number, len(BESIDE))
                await_a_steady_stream()
                if BESIDE[turn] == "import":
                    day, server = str(date(2021, 1, 1) + timedelta(number)), servers[number % 2]
                    file = BytesIO(b"date,winner,loser\n" + f"{day},Ann,Bob\n".encode() * ROWS)
                    path = submit(site, server, IMPORT, file=file, holds="matches")
                    imports[day] = pool.submit(submit, site, server, path, dates="")
                elif BESIDE[turn] == "mail":
                    post = [raw_email("Ann beat Bob", OFFICER, to=POST) for _ in range(LETTERS)]
                    mailbox.deliver(*post)
                    letters += LETTERS
                    await_mail(LETTERS - 1)
                time.sleep(random.uniform(0, 0.3))
                # Those that are not aimed can fall between a commit and its reply.
                kills["in a transaction"] += kill(site, servers, aimed=lap % 2 == 0)
                kills["amid mail"] += bool(mailbox.unread())
                servers[:] = site.serve(2)
                assert_sound(site)
                await_mail(0)
        finally:
            done.set()

    kills["amid an import"] = sum(not reply.result() for reply in imports.values())
    cut_off = sum(writer.cut_off for writer in writers)
    print(f"{KILLS} kills: {dict(kills)}. {written():,} writes, of which {cut_off} were cut off.")
    assert_has_just_these(site, servers[0], writers)
    assert len(counted(servers[1], "post")) == 1 + letters
    by_day = Counter(match["date"] for match in counted(servers[0], "files").values())
    for day, reply in imports.items():
        assert by_day[day] in ({ROWS} if reply.result() else {0, ROWS}), day
    assert ratings_at(servers[1]) == pytest.approx(replay_of_export(site, tmp_path / "export"))
    assert_sound(site)


def test_a_server_that_is_killed_in_its_turn_at_the_mailbox_resumes_at_once(site, mailbox):
    imap = site.environment["FORMBOOK_MAIL_IMAP"]
    # A mailbox that never greets keeps the server in its turn.
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(_PATIENCE)
        site.environment["FORMBOOK_MAIL_IMAP"] = f"imap+plain://127.0.0.1:{silent.getsockname()[1]}"
        (server,) = site.serve()
        with silent.accept()[0]:
            server.kill()
    site.environment["FORMBOOK_MAIL_IMAP"] = imap
    mailbox.deliver(raw_email("Ann beat Bob", OFFICER, to=POST))
    (server,) = site.serve()
    eventually(lambda: not mailbox.unread(), _PATIENCE)
    assert len(counted(server, "post")) == 2
