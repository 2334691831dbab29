"""The site's stated limits, from both sides, on processes whose memory and time are capped.

Limits of age, and mail's limits of rate, need a clock that can be moved: see test_timed_limits.
"""

import json
import re
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest

from tests.limits.cap import FEW_THREADS, GIBIBYTE, on_linux
from tests.site.backups.test_hosting import MEBIBYTE, Browser
from tests.site.mail.emails import ADDRESS, ANN, SERVER, message, raw_email
from tests.site.routes import PASSWORD
from tests.site.soak.conftest import in_full
from tests.site.support import filled_in

pytestmark = on_linux
DUEL = {"club": "north", "winner": "Player 0", "loser": "Player 1"}


def cap(process, seconds=60, memory=GIBIBYTE):
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (memory, memory))
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds))


def served(site, **caps):
    site.environment |= FEW_THREADS
    (server,) = site.serve()
    cap(server.process, **caps)
    return server


def admin_of(site, server):
    admin = Browser(f"http://127.0.0.1:{server.port}")
    account = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
    assert admin.submit(site.run("site", "invite").out.strip(), account).url.endswith("/desk")
    return admin


def assert_limits(limits):
    """Each is how to send a size, the most that is taken, and the cause that is given past that."""
    for send, most, cause in limits:
        status, words = send(most + 1)
        assert 400 <= status < 500, cause
        assert cause in str(words)
        status, words = send(most)
        assert status in (200, 201), (cause, words)


def test_the_api(site):
    site.python("from formbook.site.clubs.models import Game; Game.objects.update(has_fields=True)")
    server = served(site)

    def report(**fields):
        return server.call("POST", "/api/v1/matches", DUEL | fields, site.bearer)

    def field(count):
        sides = [{"new": f"Runner {number}"} for number in range(count)]
        body = {"club": "north", "sides": sides}
        return server.call("POST", "/api/v1/matches", body, site.bearer)

    def reason(size):
        return server.call("DELETE", f"/api/v1/matches/1?reason={'x' * size}", None, site.bearer)

    def body(size):
        padded = json.dumps(DUEL).ljust(size).encode()
        reply = Browser(f"http://127.0.0.1:{server.port}").open(
            "/api/v1/matches", padded, **site.bearer, **{"Content-Type": "application/json"}
        )
        return reply.status, reply.text

    def day(ordinal):
        return report(date=str(datetime.fromordinal(abs(ordinal)).date()))

    assert_limits(
        [
            (body, MEBIBYTE, "at most 1 MiB"),
            (field, 200, "200"),
            (lambda length: report(length=length), 999, "999"),
            (lambda size: report(loser={"new": "x" * size}), 120, "120"),
            (reason, 300, "300"),
            (day, -datetime(1800, 1, 1).toordinal(), "1800"),
            (day, datetime.now(UTC).toordinal(), "future"),
        ]
    )


@in_full
def test_a_reply_is_cut_at_the_most_rows(site, tmp_path):
    rows = "".join(f"Player {number},Player {number + 1}\n" for number in range(0, 50_000, 2))
    (tmp_path / "many.csv").write_text(f"winner,loser\n{rows}")
    assert site.run("site", "import", tmp_path / "many.csv", "--club", "North").code == 0
    server = served(site)
    for route, key in {"ratings": "players", "matches": "matches"}.items():
        for query, count in {"": 1000, "limit=25000": 25_000, "limit=25001": 25_000}.items():
            assert len(server.get(f"/api/v1/{route}?{query}")[key]) == count


def test_the_desk(site):
    admin = admin_of(site, served(site))

    def submit(path, **form):
        reply = admin.submit(path, form)
        return reply.status, reply.text

    def paste(text):
        return submit("/desk/clubs/north/paste", text=text, date="2025-02-01", rematches="on")

    def characters(count):
        lines = "Player 0 beat Player 1".ljust(999) + "\n"
        return paste(lines * 99 + "Player 2 beat" + "Player 3".rjust(count - 99_013))

    def aliases(count):
        names = "\n".join(f"Alias {number}" for number in range(count))
        return submit("/desk/players/1", name="Player 0", aliases=names)

    assert_limits(
        [
            (lambda count: paste("Player 0 beat Player 1\n" * count), 1000, "1,000 results"),
            (characters, 100_000, "at most 100000 characters"),
            (aliases, 50, "at most 50 aliases"),
        ]
    )
    assert json.loads(admin.open("/api/v1/matches").text)["total"] == 20 + 1000 + 100


@in_full
@pytest.mark.parametrize(("role", "own", "in_all"), [("visitor", 20, 60), ("member", 120, 600)])
def test_reports_in_an_hour(role, own, in_all, site):
    admin = admin_of(site, served(site, seconds=240))
    join = re.search(r"/join/[\w-]+", admin.open("/desk/clubs/north").text)[0]

    def statuses_of_a_new_device(count):
        device = Browser(admin.address)
        device.open(join if role == "member" else "/")
        forms = (filled_in("Player 0", "Player 1", echo="another") for _ in range(count))
        return [device.submit("/clubs/north/report", form).status for form in forms]

    for _ in range(in_all // own):
        assert statuses_of_a_new_device(own + 1) == [200] * own + [429]
    assert statuses_of_a_new_device(1) == [429]


def test_the_lab(site):
    server = served(site)
    limits = {"players": 48, "rounds": 200, "length": 25, "sides": 8, "team_size": 5}
    limits |= {"spread": 10_000, "drift": 2000}
    for name, most in (limits | {"draws": 0.6}).items():
        status, words = server.call("GET", f"/lab/season?{name}={most + 1}")
        assert status == 400
        assert f"to {most:,}" in words
    for query in (limits, limits | {"sides": 2, "draws": 0.6}):
        assert "<svg" in server.get(f"/lab/season?{urlencode(query)}")


def test_a_crowd_in_the_lab_is_turned_away_and_the_table_is_still_served(site):
    server = served(site, seconds=120)

    def many_seasons(seed):
        return server.call("GET", f"/lab/seasons?players=48&rounds=200&seed={seed}")

    with ThreadPoolExecutor(12) as crowd:
        replies = crowd.map(many_seasons, range(12))
        assert "Player 0" in server.get("/clubs/north")
    by_status = dict(replies)
    assert by_status.keys() == {200, 429}
    assert "The lab is busy" in by_status[429]


@in_full
def test_an_upload(site):
    server = served(site, seconds=600, memory=4 * GIBIBYTE)
    admin, path = admin_of(site, server), "/desk/clubs/north/import"
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', admin.open(path).text)[1]
    row, found = b"2025-02-01,Player 0,Player 1,5\n", []
    count = 50 * MEBIBYTE // len(row) - 1

    def upload(size):
        part = '--cut\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n'.format
        head = f"{part('csrfmiddlewaretoken', '')}{token}\r\n{part('holds', '')}matches\r\n"
        head += part("file", '; filename="results.csv"')
        file = (b"date,winner,loser,length\n" + row * count).ljust(size, b"\n")
        kind = {"Content-Type": "multipart/form-data; boundary=cut"}
        found.append(admin.open(path, head.encode() + file + b"\r\n--cut--\r\n", **kind))
        # Every such form carries the refusal in an attribute, for its script.
        return found[-1].status, re.sub("<.*?>", "", found[-1].text, flags=re.S)

    assert_limits([(upload, 50 * MEBIBYTE, "That file is too large")])
    assert f"{count:,}" in found[-1].text


def of_bytes(size):
    built = message("I beat Player 1")
    built.add_attachment(bytes(36_000_000), maintype="image", subtype="png")
    return built.as_bytes().ljust(size, b" ")


def of_parts(count):
    built = message("I beat Player 1")
    for _ in range(count - 1):
        built.add_attachment(b"logo", maintype="image", subtype="png")
    return built.as_bytes()


def of_lines(count):
    raw = raw_email("I beat Player 1")
    return raw + b"\n" * (count - raw.count(b"\n"))


def of_tags(count):
    built = message("")
    built.set_content("I beat Player 1" + "<b>" * count, subtype="html")
    return built.as_bytes()


def of_text(size):
    return raw_email("I beat Player 1\n> ".ljust(size, "x"))


def of_own_words(size):
    return raw_email("I beat Player 1\n" + "Thanks".ljust(size - 20, "!") + " Ann")


def of_results(count):
    return raw_email("I beat Player 1\n" * count)


@in_full
@pytest.mark.parametrize(
    ("write", "most", "cause"),
    [
        (of_bytes, 50_000_000, "over 50 MB"),
        (of_parts, 100, "more than 100 parts"),
        (of_lines, 100_000, "more than 100,000 lines"),
        (of_tags, 100_000, "more than 100,000 HTML tags"),
        (of_text, 300_000, "over 300,000 characters"),
        (of_own_words, 30_000, "over 30,000 characters"),
        (of_results, 200, "more than 200 results"),
    ],
)
def test_mail(write, most, cause, site):
    site.python(
        "from formbook.site.clubs.models import Player\n"
        f"Player.objects.filter(name='Player 0').update(email='{ANN}')"
    )
    site.environment |= FEW_THREADS | {"FORMBOOK_MAIL_AUTHSERV_ID": SERVER}

    def deliver(size):
        command = [sys.executable, "-m", "formbook", "site", "mail", "--data", site.data]
        command += ["--address", ADDRESS]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=site.environment, **pipes) as process:
            cap(process, seconds=15)
            return " ".join(process.communicate(write(size))[0].decode().split())

    assert cause in deliver(most + 1)
    assert deliver(most).startswith("Took")
