"""Both servers are killed outright, again and again, amid writes, an import and mail."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, timedelta
from http.client import HTTPConnection, HTTPException
from io import BytesIO
from random import Random
from threading import Event

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.site.mail.letters import ADDRESS, SERVER, letter
from tests.site.mail.servers import PASSWORD, Dovecot, Postbox, eventually
from tests.site.soak.clients import Writer, assert_has_just_these, counted
from tests.site.soak.conftest import IS_FULL, assert_sound, ratings_at, replay_of_export

KILLS = 50 if IS_FULL else 2
WRITERS, ROWS, LETTERS = 4, 2000, 12
OFFICER = "officer@one.example"

_SET_UP = f"""
import sys
from pathlib import Path
from django.contrib.auth.models import User
from django.test import Client
from formbook.reading.read import read
from formbook.site.reporting.importing import import_matches
user = User.objects.create_superuser("admin", "{OFFICER}")
for club in ("Files", "Post"):
    first = read([dict(date="2020-01-01", winner="Ann", loser="Bob")])
    import_matches(first, club).club.officers.add(user)
browser = Client()
browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
Path(sys.argv[1], "session").write_text(browser.cookies["sessionid"].value)
"""
# A dead process's turn at the mailbox would otherwise take minutes to lapse.
_LAPSE = "from formbook.site.mailbox.models import Chore; Chore.objects.all().delete()"


@pytest.fixture
def mailbox(site):
    with Dovecot() as dovecot, Postbox() as postbox, site:
        site.python(_SET_UP)
        values = {"ADDRESS": ADDRESS, "SMTP": postbox.url, "IMAP": dovecot.url, "SECONDS": "1"}
        values |= {"PASSWORD": PASSWORD, "AUTHSERV_ID": SERVER}
        site.environment |= {f"FORMBOOK_MAIL_{name}": value for name, value in values.items()}
        yield dovecot


def import_day(site, server, day):
    """Uploads and imports a day's matches as an officer does. It says if that was acknowledged."""
    token = "x" * 32
    headers = {
        "Cookie": f"sessionid={(site.data / 'session').read_text()}; csrftoken={token}",
        "X-CSRFToken": token,
        "Content-Type": MULTIPART_CONTENT,
    }
    file = BytesIO(b"date,winner,loser\n" + f"{day},Ann,Bob\n".encode() * ROWS)
    path = "/desk/clubs/files/import"
    with suppress(OSError, HTTPException):
        for form in ({"file": file, "holds": "matches"}, {"dates": ""}):
            with closing(HTTPConnection("127.0.0.1", server.port, timeout=120)) as link:
                link.request("POST", path, encode_multipart(BOUNDARY, form), headers)
                reply = link.getresponse()
                assert reply.status == 302, reply.read()
                path = reply.headers["Location"]
        return True
    return False


def test_nothing_acknowledged_is_lost_and_nothing_is_half_done(site, mailbox, tmp_path):
    random, servers, done = Random(1), site.serve(2), Event()
    writers = [Writer(number, servers, site.bearer, outages=True) for number in range(WRITERS)]
    imports, amid_mail = {}, 0
    to = ADDRESS.replace("@", "+post@")

    def write(writer):
        while not done.is_set():
            writer.write()

    with ThreadPoolExecutor(WRITERS + 1) as pool:
        writing = pool.map(write, writers)
        try:
            for kill in range(KILLS):
                mailbox.deliver(*(letter("Ann beat Bob", OFFICER, to=to) for _ in range(LETTERS)))
                day = str(date(2021, 1, 1) + timedelta(kill))
                importing = pool.submit(import_day, site, servers[kill % 2], day)
                time.sleep(random.uniform(0.2, 2.5))
                for server in servers:
                    server.kill()
                imports[day], amid_mail = importing.result(), amid_mail + bool(mailbox.unread())
                assert_sound(site)
                site.python(_LAPSE)
                servers[:] = site.serve(2)
        finally:
            done.set()
        list(writing)
    eventually(lambda: not mailbox.unread(), 300)

    writes, cut_short = sum(each.writes for each in writers), KILLS - sum(imports.values())
    print(f"{KILLS} kills, {writes:,} writes; {cut_short} amid an import, {amid_mail} amid mail")
    assert_has_just_these(site, servers[0], writers)
    assert len(counted(servers[1], "post")) == 1 + KILLS * LETTERS
    by_day = Counter(match["date"] for match in counted(servers[0], "files").values())
    for day, acknowledged in imports.items():
        assert by_day[day] in ({ROWS} if acknowledged else {0, ROWS}), day
    assert ratings_at(servers[1]) == pytest.approx(replay_of_export(site, tmp_path / "export"))
    assert_sound(site)
