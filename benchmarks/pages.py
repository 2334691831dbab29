"""A club's pages: unchanged, just after a write, and published.

`python -m benchmarks.pages` gives the same rows in processor time, for a busy Linux machine.
"""

import os
import re
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks import logs
from benchmarks.measure import Finding, per_second
from benchmarks.released import released
from benchmarks.site import ENVIRONMENT, Server, Site, site_with

PAGES = {
    "table": "/clubs/bench",
    "player's page": "/players/1",
    "API read": "/api/v1/ratings?limit=100",
}
WRK = ("wrk", "--threads", "1", "--connections", "16", "--duration", "1s", "--timeout", "30s")
BROWSER = ("Accept-Encoding: gzip, deflate, br", "Accept-Language: en-GB,en;q=0.9")
TURNS, WRITES, MATCHES = 3, 30, 3000

# Seconds so far, as a server is charged for them. With None, it is the commands that have ended.
Clock = Callable[[Server | None], float]


def wall_time(server: Server | None) -> float:
    return time.perf_counter()


def processor_time(server: Server | None) -> float:
    if server is None:
        return os.times().children_user + os.times().children_system
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def _rate(server: Server, path: str, headers: tuple[str, ...], clock: Clock) -> float:
    options = [word for header in headers for word in ("--header", header)]
    address, start = f"http://127.0.0.1:{server.connection.port}{path}", clock(server)
    report = subprocess.check_output([*WRK, *options, address], text=True)
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return int(re.search(r"(\d+) requests in", report)[1]) / (clock(server) - start)


def _members_cookies(site: Site, server: Server) -> str:
    """They have opened the member link, and have said which player they are."""
    with closing(sqlite3.connect(next(site.data.glob("*.sqlite3")))) as database:
        (key,) = database.execute("SELECT member_key FROM clubs_club").fetchone()
    server.connection.request("GET", f"/join/{key}")
    with server.connection.getresponse() as reply:
        reply.read()
        proof = reply.headers["Set-Cookie"].partition(";")[0]
    return f"Cookie: {proof}; device={'d' * 24}; me=2"


def unchanged(site: Site, server: Server, clock: Clock) -> Iterator[Finding]:
    readers = {"visitor": BROWSER, "member": (*BROWSER, _members_cookies(site, server))}
    for reader, headers in readers.items():
        paths = ("/healthz", *PAGES.values())
        turns = [[_rate(server, path, headers, clock) for path in paths] for _ in range(TURNS)]
        health, *rates = map(max, zip(*turns, strict=True))
        for page, rate in zip(PAGES, rates, strict=True):
            work, against = f"An unchanged {page}, {reader}", f"`/healthz`, {per_second(health)}"
            yield Finding(work, per_second(rate), against, rate / health, at_least=0.5)


def first_views(servers: list[Server], clock: Clock) -> Iterator[Finding]:
    """Each view is the first request after a report of its own, so it pays for catching up."""

    def after_a_write(server: Server, path: str, turn: int) -> float:
        server.write(turn % 60)
        start = clock(server)
        server.ask("GET", path)
        return clock(server) - start

    for number, (page, path) in enumerate(PAGES.items()):
        own = range(number * WRITES, (number + 1) * WRITES)
        turns = [[after_a_write(server, path, turn) for server in servers] for turn in own]
        ours, theirs = map(median, zip(*turns, strict=True))
        work, against = f"The first {page} after a write", f"the release, {theirs * 1e3:.1f} ms"
        yield Finding(work, f"{ours * 1e3:.1f} ms", against, ours / theirs, at_most=0.5)


def publishing(sites: list[Site], night: pl.DataFrame, clock: Clock) -> Iterator[Finding]:
    def publish(site: Site) -> float:
        start = clock(None)
        site.command("publish", site.folder / "public")
        return clock(None) - start

    def finding(work: str, goal: float) -> Finding:
        ours, theirs = map(publish, sites)
        return Finding(work, f"{ours:.1f} s", f"the release, {theirs:.1f} s", theirs / ours, goal)

    yield finding(f"Publishing {MATCHES:,} matches", 5)
    for site in sites:
        site.add(night)
    yield finding(f"Again, after a night of {len(night)} more", 20)


def run(clock: Clock = wall_time) -> Iterator[Finding]:
    log = logs.club_nights(101)
    with ExitStack() as stack:
        builds = ENVIRONMENT, stack.enter_context(released())
        sites = [stack.enter_context(site_with(log[:MATCHES], build)) for build in builds]
        yield from publishing(sites, log[MATCHES:], clock)
        servers = [stack.enter_context(site.served()) for site in sites]
        yield from first_views(servers, clock)
        yield from unchanged(sites[0], servers[0], clock)


if __name__ == "__main__":
    for finding in run(processor_time):
        print(finding, flush=True)
