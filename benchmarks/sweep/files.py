"""The library and the command line, on a file."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import formbook as fb
from benchmarks.measure import forget_peak, peak_megabytes, seconds

# A name, seconds, and the whole process's peak megabytes.
Timing = tuple[str, float, float]


# A child's peak memory starts at its parent's, so a small parent stands in between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
sys.exit(done.returncode)
"""


def command(name: str, *arguments: object, is_refused: bool = False, **environment: str) -> Timing:
    line = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "formbook", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, env=os.environ | environment)
    if bool(done.returncode) != is_refused:
        raise RuntimeError(f"formbook {name} ended with {done.returncode}: {done.stderr}")
    taken, megabytes = map(float, done.stdout.split())
    return f"formbook {name}", taken, megabytes


def time_commands(file: Path) -> Iterator[Timing]:
    a, b = fb.read(file).names.shown.sort()[:2]
    with tempfile.TemporaryDirectory() as cache:
        yield command("rate, with a cold cache", "rate", file, NUMBA_CACHE_DIR=cache)
    yield command("rate", "rate", file)
    yield command("rate --format json", "rate", file, "--format", "json")
    yield command("predict", "predict", file, a, b)
    yield command("history", "history", file, a)
    yield command("convert", "convert", file, "--format", "csv")
    yield command("evaluate", "evaluate", file)
    yield command("tune", "tune", file, "--system", "elo")
    yield command("smooth", "smooth", file)


def time_calls(file: Path) -> Iterator[Timing]:
    matches = fb.read(file)
    a, b = matches.names.shown.sort()[:2]
    calls = {
        "read": lambda: fb.read(file),
        "rate, Elo": lambda: fb.rate(matches, fb.Elo()).table,
        "rate, TrueSkill": lambda: fb.rate(matches, fb.TrueSkill()).table,
        "rate, Form": lambda: fb.rate(matches, fb.Form()).table,
        "history": lambda: fb.rate(matches, fb.Elo()).history,
        "predict": lambda: fb.rate(matches, fb.Elo()).predict(a, b),
        "evaluate": lambda: fb.evaluate(matches, [fb.Elo()]),
        "smooth, without bands": lambda: fb.smooth(matches, deviations=False).table,
    }
    yield from time_each(calls)


def time_each(calls: dict[str, Callable[[], object]]) -> Iterator[Timing]:
    """The best of five runs, or of as many as begin within three seconds."""
    for name, call in calls.items():
        forget_peak()
        times: list[float] = []
        while len(times) < 5 and sum(times) < 3:
            times.append(seconds(call, 1))
        yield f"fb.{name}", min(times), peak_megabytes()
