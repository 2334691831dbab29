"""Reading a large CSV file, against Polars' own reader and against itself."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

import formbook as fb
from benchmarks import logs
from benchmarks.measure import Finding, seconds

MATCHES = 5_000_000
REPEATS = 7

# A fresh process, less what it holds after reading a small file.
_PEAK_MEMORY = """
import re, sys
from pathlib import Path
import formbook as fb

peaks = []
for path in sys.argv[1:]:
    fb.read(path)
    peaks.append(int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]))
print(peaks[1] - peaks[0])
"""


def _compared(work: str, ours: float, other: str, theirs: float, goal: float) -> Finding:
    against = f"{other}, {theirs * 1e3:.0f} ms"
    return Finding(work, f"{ours * 1e3:.0f} ms", against, ours / theirs, at_most=goal)


def _peak_memory(tiny: Path, path: Path) -> int:
    return int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, tiny, path]))


def run() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        paths = {
            name: Path(folder, f"{name}.csv")
            for name in ("clean", "semicolons", "Windows-1252", "tenth", "tiny")
        }
        # One name in ten has an accent, or there would be nothing to decode.
        log = logs.duels(MATCHES).with_columns(pl.col("a", "b").str.replace(r"7$", "7 Müller"))
        log.write_csv(paths["clean"])
        log.write_csv(paths["semicolons"], separator=";", decimal_comma=True)
        paths["Windows-1252"].write_bytes(log.write_csv().encode("cp1252"))
        log.head(MATCHES // 10).write_csv(paths["tenth"])
        log.head(100).write_csv(paths["tiny"])
        del log

        def ours(name: str) -> float:
            return seconds(partial(fb.read, paths[name]), REPEATS)

        polars = seconds(partial(pl.read_csv, paths["clean"], try_parse_dates=True), REPEATS)
        clean = ours("clean")
        yield _compared("Read a CSV of 5M matches", clean, "polars.read_csv", polars, 2.5)
        for name in ("semicolons", "Windows-1252"):
            yield _compared(f"The same in {name}", ours(name), "the clean one", clean, 2)
        yield _compared("Read 5M matches", clean, "500,000", ours("tenth"), 12)

        if sys.platform == "linux":
            large, small = (_peak_memory(paths["tiny"], paths[name]) for name in ("clean", "tenth"))
            memory = (f"{large >> 10} MB", f"500,000, {small >> 10} MB")
            yield Finding("Peak memory to read 5M matches", *memory, large / small, at_most=12)
