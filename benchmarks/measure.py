"""Timing, and one line of the report."""

import gc
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The best of several runs. The same rule serves Formbook and its peers."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turns(works: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """The best of as many runs for each. They take turns, so that a busy spell slows all alike."""
    turns = [[seconds(work, 1) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*turns, strict=True)]


def peak_megabytes(process: int | str = "self") -> float:
    """On Linux."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def forget_peak() -> None:
    Path("/proc/self/clear_refs").write_text("5")


def per_second(rate: float) -> str:
    if rate >= 1e6:
        return f"{rate / 1e6:.3g}M/s"
    return f"{rate / 1e3:.3g}k/s" if rate >= 1e3 else f"{rate:.3g}/s"


@dataclass(frozen=True)
class Finding:
    work: str
    ours: str
    against: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or float("inf"))

    def __str__(self) -> str:
        goal = f"≥ {self.at_least:g}×" if self.at_least else f"≤ {self.at_most:g}×"
        ratio = f"{self.ratio:,.0f}×" if self.ratio >= 100 else f"{self.ratio:.3g}×"
        cells = (self.work, self.ours, self.against, ratio, goal, "met" if self.met else "MISSED")
        return f"| {' | '.join(cells)} |"


def race(work: str, ours: float, peers: dict[str, float], goal: float) -> Finding:
    """Our rate against the fastest of the peers' rates."""
    fastest = max(peers, key=peers.__getitem__)
    against = f"{fastest}, {per_second(peers[fastest])}"
    return Finding(work, per_second(ours), against, ours / peers[fastest], at_least=goal)
