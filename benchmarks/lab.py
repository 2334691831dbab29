"""The lab at its default size: one request, and a drag in a real browser."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.measure import Finding
from benchmarks.site import FORMBOOK, Server

REQUESTS = 300
SECONDS_OF_DRAG = 4
FEWEST_REDRAWS = 20

_COUNT_REDRAWS = """() => {
    window.redraws = 0;
    const isChart = (node) => node.id === "charts";
    new MutationObserver((changes) => {
        window.redraws += changes.some((change) => [...change.addedNodes].some(isChart));
    }).observe(document.querySelector("#lab"), { childList: true });
}"""


def _redraws_a_second(address: str) -> float:
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.goto(address)
        page.locator(".coverage").wait_for()
        page.evaluate(_COUNT_REDRAWS)
        box = page.locator("#slide-k").bounding_box()
        left, middle = box["x"], box["y"] + box["height"] / 2
        page.mouse.move(left, middle)
        page.mouse.down()
        start, moves = time.perf_counter(), 0
        while time.perf_counter() - start < SECONDS_OF_DRAG:
            moves += 1
            page.mouse.move(left + box["width"] * abs(moves % 80 - 40) / 40, middle)
        return page.evaluate("redraws") / (time.perf_counter() - start)


def run() -> Iterator[Finding]:
    with subprocess.Popen(
        [FORMBOOK, "lab", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            redraws = _redraws_a_second(address)
            server = Server(process, HTTPConnection(address.split("/")[2]), "")
            bare, lab = [], []
            for turn in range(REQUESTS):
                for path, times in (("/healthz", bare), (f"/lab/season?k={4 + turn / 4}", lab)):
                    start = time.perf_counter()
                    server.ask("GET", path)
                    times.append(time.perf_counter() - start)
        finally:
            process.terminate()
    yield Finding(
        "A drag in the lab",
        f"{redraws:.0f} redraws/s",
        f"{FEWEST_REDRAWS} a second",
        redraws / FEWEST_REDRAWS,
        at_least=1,
    )
    against = f"a bare Django view, {median(bare) * 1e3:.2f} ms"
    yield Finding(
        "A lab request",
        f"{median(lab) * 1e3:.1f} ms",
        against,
        median(lab) / median(bare),
        at_most=10,
    )
