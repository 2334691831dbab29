"""The library and the command line, on a file."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import formbook as fb
from benchmarks.measure import seconds

# A name, seconds, and peak megabytes where they can be told.
Timing = tuple[str, float, float | None]


def command(name: str, *arguments: object, **environment: str) -> Timing:
    line = [sys.executable, "-m", "formbook", *map(str, arguments)]
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            line, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            errors.seek(0)
            raise RuntimeError(f"formbook {name} failed: {errors.read()[-500:].decode()}")
    return f"formbook {name}", time.perf_counter() - start, usage.ru_maxrss / 1000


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
    }
    for name, call in calls.items():
        yield f"fb.{name}", seconds(call, 3), None
