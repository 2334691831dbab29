"""A full disk, and a database that goes away: a clear message, no damage, and no restart."""

import resource
import socket
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

import pytest

from tests.site.soak.clients import Writer, assert_has_just_these
from tests.site.soak.conftest import assert_sound

REPORT = {"club": "north", "winner": "Player 1", "loser": "Player 2"}


class Relay(ExitStack):
    """It stands between a site and its database, so that the database can be taken away."""

    def __init__(self, target):
        super().__init__()
        self._target, self._links, self._is_open = target, [], True
        self._listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.port = self._listener.getsockname()[1]
        self.callback(self._hang_up, [self._listener])
        self.callback(self._hang_up, self._links)
        Thread(target=self._accept, daemon=True).start()

    @contextmanager
    def cut(self):
        self._is_open = False
        self._hang_up(self._links)
        yield
        self._is_open = True

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if not self._is_open:
                    near.close()
                    continue
                far = socket.create_connection(self._target)
                self._links += [near, far]
                for ends in ((near, far), (far, near)):
                    Thread(target=self._carry, args=ends, daemon=True).start()

    @staticmethod
    def _carry(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)

    @staticmethod
    def _hang_up(links):
        for link in links:
            with suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
            link.close()


def carries_on(site, server, writer):
    for _ in range(20):
        writer.write()
    assert_has_just_these(site, server, [writer])
    assert_sound(site)


def test_a_database_that_goes_away_and_comes_back(site):
    if "DATABASE_URL" not in site.environment:
        pytest.skip("SQLite can't go away.")
    url = urlsplit(site.environment["DATABASE_URL"])
    with Relay((url.hostname, url.port)) as relay, site:
        site.environment["DATABASE_URL"] = url.geturl().replace(f":{url.port}/", f":{relay.port}/")
        (server,) = site.serve()
        writer = Writer(0, [server], site.bearer)
        carries_on(site, server, writer)
        with relay.cut():
            status, reply = server.call("POST", "/api/v1/matches", REPORT, site.bearer)
            assert (status, "does not answer" in reply["detail"]) == (503, True)
            for path in ("/", "/healthz", "/desk", "/clubs/north/report"):
                status, page = server.call("GET", path, headers={"Cookie": f"sessionid={'a' * 32}"})
                assert (status, "does not answer" in page) == (503, True), path
            refused = site.run("site", "token")
            assert (refused.code, "The database can't be used" in refused.err) == (1, True)
            assert url.password not in refused.err
        carries_on(site, server, writer)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It needs Linux.")
def test_a_disk_that_fills_and_is_cleared(site):
    if "DATABASE_URL" in site.environment:
        pytest.skip("PostgreSQL's disk is not this process's.")
    (server,) = site.serve()
    writer = Writer(0, [server], site.bearer)
    carries_on(site, server, writer)
    # No file may be written past its first kilobyte.
    _, most = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1024, most))
    status, reply = server.call("POST", "/api/v1/matches", REPORT, site.bearer)
    assert (status, "disk" in reply["detail"]) == (503, True)
    assert "Player 1" in server.get("/")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    carries_on(site, server, writer)
