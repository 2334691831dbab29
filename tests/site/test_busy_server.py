"""A real server that is kept waiting, asked for too much, or short of files."""

import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from types import SimpleNamespace

import pytest
from django.db import connection

from formbook.site.ledger.writer import locked
from formbook.site.server.request_pools import PooledDispatcher
from tests.site.backups.support import succeed

REPORT = {"club": "north", "winner": "Ann", "loser": "Bob", "length": 3}


@contextmanager
def long_write(site):
    if connection.vendor == "postgresql":
        with locked():
            yield
    else:
        with closing(sqlite3.connect(site.data / "site.sqlite3")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            yield


def test_reading_goes_on_while_many_reports_wait(site):
    bearer = {"Authorization": f"Bearer {succeed(site, 'token').out.strip()}"}
    (server,) = site.serve()
    with ThreadPoolExecutor(20) as pool:
        with long_write(site):
            send = ("POST", "/api/v1/matches", REPORT, bearer)
            reports = [pool.submit(server.call, *send) for _ in range(20)]
            time.sleep(0.5)
            for path in ("/", "/healthz", "/api/v1/matches", "/api/v1/matches?limit=25000"):
                server.get(path)
            assert not any(report.done() for report in reports)
        assert [report.result()[0] for report in reports] == [201] * 20


@pytest.mark.parametrize(
    "costly",
    [
        "GET /api/v1/matches?limit=25000",
        "GET /api/v1/matches?limit=5&%6Cimit=25_000",
        "GET /api/v1/ratings?as_of=2024-01-01",
        "HEAD /clubs/north?as_of=2024-01-01",
        "GET /desk/site/backup",
        "POST /desk/clubs/north/import/1",
        "POST /sign-in",
    ],
)
def test_costly_requests_hold_up_no_report_and_no_page(costly):
    def send(line, service):
        method, _, address = line.partition(" ")
        path, _, query = address.partition("?")
        request = SimpleNamespace(error=None, command=method, path=path, query=query)
        dispatcher.add_task(SimpleNamespace(requests=[request], service=service, cancel=service))

    dispatcher, release = PooledDispatcher(), Event()
    with ExitStack() as stack:
        stack.callback(dispatcher.shutdown)
        stack.callback(release.set)
        for _ in range(50):
            send(costly, release.wait)
        for line in ("POST /clubs/north/report", "POST /api/v1/matches", "GET /", "GET /api/v1/x"):
            send(line, (answered := Event()).set)
            assert answered.wait(10), line


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such limit.")
@pytest.mark.parametrize(("limit", "all_stay_open"), [("-Sn 256", True), ("-n 256", False)])
def test_idle_connections_shut_nobody_out_when_files_are_few(limit, all_stay_open, installation):
    installation.launcher[:0] = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh"]
    (server,) = installation.serve()

    def status(link):
        link.request("GET", "/healthz")
        with link.getresponse() as reply:
            reply.read()
            return reply.status

    links = [HTTPConnection("127.0.0.1", server.port, timeout=30) for _ in range(240)]
    for link in links:
        installation.callback(link.close)
        assert status(link) == 200
    if all_stay_open:
        assert status(links[0]) == 200
