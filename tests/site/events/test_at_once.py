"""Two officers at two servers press every button at once, and the servers are killed mid-round."""

import re
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from threading import Barrier
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.site.routes import PASSWORD

PLAYERS = 8
SET_UP = f"""
from django.contrib.auth.models import User
for name in ("one", "two"):
    User.objects.create_user(name, password={PASSWORD!r}, is_superuser=True)
"""


class Officer:
    def __init__(self, server, name):
        self.server = server
        self._browser = build_opener(HTTPCookieProcessor(CookieJar()), ProxyHandler({}))
        self._token = self._token_on(self._open("/sign-in"))
        self._token = self._token_on(self.post("/sign-in", username=name, password=PASSWORD))

    def _open(self, path, body=None):
        with self._browser.open(f"http://127.0.0.1:{self.server.port}{path}", body, 60) as reply:
            return reply.read().decode()

    def _token_on(self, page):
        return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]

    def post(self, path, **form):
        body = urlencode(form | {"csrfmiddlewaretoken": self._token}, doseq=True)
        return self._open(path, body.encode())


def test_two_officers_double_taps_and_a_restart_lose_and_double_nothing(installation, tmp_path):
    servers = installation.serve(2)
    rows = "".join(f"2025-01-01,P{number},P{number + 1}\n" for number in range(1, PLAYERS))
    (tmp_path / "old.csv").write_text(f"date,winner,loser\n{rows}")
    installation.run("site", "import", tmp_path / "old.csv", "--club", "North")
    installation.python(SET_UP)
    officers = [Officer(*each) for each in zip(servers, ("one", "two"), strict=True)]
    together = Barrier(4, timeout=60)

    def all_press(path="/desk/events/1", **form):
        def press(officer):
            together.wait()
            officer.post(path, **form)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(press, officers * 2))
        return officers[0].server.get("/api/v1/events/1")

    def report(pairing):
        players = ",".join(str(pairing[side][0]["id"]) for side in "ab")
        return all_press(job="result", pairing=pairing["number"], players=players, winner="a")

    def ready(event):
        return [each for each in event["pairings"] if each["ready"]]

    all_press("/desk/clubs/north/new-event", name="Cup", format="swiss", date="2025-02-01")
    everyone = [row["id"] for row in servers[0].get("/api/v1/ratings")["players"]]
    one, other, *_ = ready(all_press(job="draw", here=everyone))
    event = all_press(job="swap", one=one["b"][0]["id"], other=other["b"][0]["id"], seen=3)
    assert [each["b"] for each in ready(event)[:2]] == [other["b"], one["b"]]
    for _ in range(6):
        event = report(ready(event)[0])

    for server in servers:
        server.kill()
    for officer, server in zip(officers, installation.serve(2), strict=True):
        officer.server = server
    assert server.get("/api/v1/events/1") == event
    # A phone that lost its signal sends its last report again.
    assert report(next(each for each in event["pairings"] if each["match"])) == event
    while ready(event):
        event = report(ready(event)[0])

    assert (event["state"], server.get("/api/v1/events")["total"]) == ("finished", 1)
    assert [row["played"] for row in event["standings"]] == [3] * PLAYERS
    assert server.get("/api/v1/matches")["total"] == PLAYERS - 1 + 12
    assert installation.run("site", "check").code == 0
    backup = tmp_path / "night.backup"
    assert installation.run("site", "backup", backup).code == 0
    officer.post("/desk/events/1", job="cancel")
    for officer in officers:
        officer.server.kill()
    assert installation.run("site", "restore", backup, "--replace").code == 0
    assert installation.serve()[0].get("/api/v1/events/1") == event
