"""The site with a million matches, against the same with a club's worth, both on loopback."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from subprocess import PIPE

import polars as pl

import formbook as fb
from benchmarks import logs
from benchmarks.measure import Finding, peak_megabytes, seconds

FORMBOOK = Path(sys.executable).with_name("formbook")
# An installed package has its bytecode, and so must a checkout.
_LEFT_OUT = ("DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _LEFT_OUT}
REPEATS = 40
MOST_MEGABYTES = 1000


@dataclass
class Server:
    process: subprocess.Popen
    connection: HTTPConnection
    token: str
    started: float = 0

    def ask(self, method: str, path: str, body: dict | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.connection.request(method, path, body and json.dumps(body), headers if body else {})
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} gave {response.status}: {content[:200]!r}")
        return content

    def table(self, turn: int) -> None:
        # With a new address each time, the page cache can't answer.
        self.ask("GET", f"/clubs/bench?turn={turn}")

    def player(self, turn: int) -> None:
        self.ask("GET", f"/players/{turn + 1}")

    def write(self, turn: int) -> None:
        result = {"club": "bench", "winner": f"Player {turn}", "loser": f"Player {turn + 1}"}
        self.ask("POST", "/api/v1/matches", result)

    def report(self, turn: int) -> None:
        self.write(turn)
        self.table(turn)

    def correct_the_first_match(self, turn: int) -> None:
        self.ask("PATCH", "/api/v1/matches/1", {"length": 7 + turn})
        self.table(turn)


@dataclass(frozen=True)
class Site:
    """A data folder, and the environment that chooses which Formbook works on it."""

    folder: Path
    environment: dict[str, str]

    @property
    def data(self) -> Path:
        return self.folder / "site"

    def command(self, *words: str | Path) -> str:
        line = [FORMBOOK, "site", *words, "--data", self.data]
        done = subprocess.run(line, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout.strip()

    def add(self, log: pl.DataFrame) -> None:
        log.write_parquet(file := self.folder / "log.parquet")
        self.command("import", file, "--club", "Bench")

    @contextmanager
    def served(self) -> Iterator[Server]:
        token, started = self.command("token"), time.perf_counter()
        line = [FORMBOOK, "serve", "--port", "0", "--data", self.data]
        with subprocess.Popen(line, env=self.environment, stdout=PIPE, text=True) as process:
            try:
                port = int(process.stdout.readline().rpartition(":")[2])
                connection = HTTPConnection("127.0.0.1", port, timeout=300)
                yield Server(process, connection, token, started)
            finally:
                process.terminate()


@contextmanager
def site_with(log: pl.DataFrame, environment: dict[str, str] = ENVIRONMENT) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), environment)
        site.add(log)
        yield site


@contextmanager
def serving(log: pl.DataFrame) -> Iterator[Server]:
    with site_with(log) as site, site.served() as server:
        yield server


def medians(
    work: Callable[[Server, int], None], servers: list[Server], repeats: int
) -> list[float]:
    """The servers take turns, so that a busy moment slows them alike."""
    times: list[list[float]] = [[] for _ in servers]
    for turn in range(repeats):
        for server, taken in zip(servers, times, strict=True):
            start = time.perf_counter()
            work(server, turn)
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def run() -> Iterator[Finding]:
    large, small = (
        log.with_columns(length=5) for log in (logs.duels(1_000_000), logs.duels(3000, players=70))
    )
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(log)) for log in (large, small)]
        for title, work, goal in (
            ("A table page", Server.table, 2),
            ("A player's page", Server.player, 2),
            ("A report, then the table", Server.report, 3),
        ):
            long, short = medians(work, servers, REPEATS)
            yield Finding(
                f"{title}, 1M matches",
                f"{long * 1e3:.1f} ms",
                f"3,000 matches, {short * 1e3:.1f} ms",
                long / short,
                at_most=goal,
            )

        (correction,) = medians(Server.correct_the_first_match, servers[:1], 9)
        replay = seconds(lambda: fb.rate(large, fb.Fibs()).history, 5)
        against = f"the library's replay with history, {replay * 1e3:.0f} ms"
        yield Finding(
            "Correcting match 1 of 1M, then the table",
            f"{correction * 1e3:.0f} ms",
            against,
            correction / replay,
            at_most=3,
        )

        if sys.platform == "linux":
            peak = peak_megabytes(servers[0].process.pid)
            yield Finding(
                "The server's peak memory",
                f"{peak:.0f} MB",
                "1 GB",
                peak / MOST_MEGABYTES,
                at_most=1,
            )
