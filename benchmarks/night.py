"""A report from a phone in a Swiss of 64, on an idle site and with the whole room following."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks import logs
from benchmarks.measure import Finding
from tests.browser.server import serving

PHONES, ROUNDS = 64, 2
# As live.js asks, and far more often than a room of 32 boards reports.
ASK_EVERY, REPORT_EVERY = 2.0, 0.7
_HIDDEN = re.compile(r'type="hidden" name="(\w+)" value="([^"]*)"')
_WATCHED = re.compile(r'data-watch="(\w+)" data-mark="(\w+)"')


class Phone:
    def __init__(self, address: str, key: str, player: int) -> None:
        self.address = address
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.send("check-in", self.open(f"/join/{key}"), a=player)

    def open(self, path: str, form: dict | None = None) -> str:
        with self._opener.open(self.address + path, form and urlencode(form).encode()) as reply:
            return reply.read().decode()

    def send(self, action: str, page: str, **fields: object) -> str:
        return self.open(f"/events/1/{action}", dict(_HIDDEN.findall(page)) | fields)

    def follow(self, path: str) -> None:
        while watched := _WATCHED.search(self.open(path)):
            while json.loads(self.open("/events/1/pulse"))[watched[1]] == watched[2]:
                time.sleep(ASK_EVERY)


def _start_swiss(data: Path, keys) -> None:
    from formbook.site import boot

    with boot.site(data, create=True):
        import formbook as fb
        from formbook.site.actions import events
        from formbook.site.clubs.roles import Actor
        from formbook.site.events.models import Event
        from formbook.site.intake.importing import import_matches

        log = logs.duels(3000, players=70).with_columns(length=5)
        done, admin = import_matches(fb.read(log), "Bench"), Actor(is_admin=True)
        club = done.game.clubs.get()
        event = Event(club=club, game=done.game, name="Open", date=club.today(), format="swiss")
        events.add_event(admin, event)
        events.set_attendance(admin, event.pk, range(1, PHONES + 1))
        events.make_draw(admin, event.pk)
        keys.put(club.member_key)


def _room(address: str, key: str, ready) -> None:
    """Half the phones are on their own page, half on the event's, and there is a television."""
    paths = ["/events/1/play", "/events/1"] * (PHONES // 2) + ["/events/1/screen"]
    for number, path in enumerate(paths):
        Thread(target=Phone(address, key, number % PHONES + 1).follow, args=[path]).start()
    ready.put(True)


@contextmanager
def _running(work, *arguments) -> Iterator:
    """Run in another process until it says that it is ready, and end it afterwards."""
    context = get_context("spawn")
    queue = context.Queue()
    process = context.Process(target=work, args=(*arguments, queue))
    process.start()
    try:
        yield queue.get(timeout=300)
    finally:
        process.terminate()
        process.join()


def _reports(address: str, key: str) -> list[float]:
    """Each is timed from the tap until the next page has come."""
    times = []
    for player in list(range(1, PHONES + 1)) * ROUNDS:
        phone = Phone(address, key, player)
        if 'name="result"' in (page := phone.open("/events/1/play")):
            time.sleep(REPORT_EVERY)
            start = time.perf_counter()
            phone.send("report", page, result=player % 2)
            times.append(time.perf_counter() - start)
    return times


def _night(followed: bool) -> list[float]:
    with (
        TemporaryDirectory() as folder,
        _running(_start_swiss, Path(folder, "site")) as key,
        serving("--data", Path(folder, "site")) as server,
    ):
        if not followed:
            return _reports(server.address, key)
        with _running(_room, server.address, key):
            return _reports(server.address, key)


def run() -> Iterator[Finding]:
    idle, busy = _night(False), _night(True)
    for title, measure in (
        ("median", median),
        ("ninth decile", lambda each: quantiles(each, n=10)[-1]),
    ):
        yield Finding(
            f"A report with 64 phones and a screen following, {title}",
            f"{measure(busy) * 1e3:.0f} ms",
            f"an idle site, {measure(idle) * 1e3:.0f} ms",
            measure(busy) / measure(idle),
            at_most=2,
        )
