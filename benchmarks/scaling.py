"""How time and memory grow with the number of matches."""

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
MOST_BYTES_A_DUEL = 150

# A fresh process, so that memory freed earlier can't hide what the replay takes. Writing 5 to
# clear_refs resets Linux's record of the peak.
_PEAK_MEMORY = """
import re, sys
from pathlib import Path
import formbook as fb, polars as pl

def kilobytes(name):
    return int(re.search(name + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1])

log = pl.read_ipc(sys.argv[1]).rechunk()
log.hash_rows()
for _ in range(2):
    fb.rate(log.head(400_000), sys.argv[2]).table
Path("/proc/self/clear_refs").write_text("5")
before = kilobytes("VmRSS")
fb.rate(log, sys.argv[2]).table
print(1024 * (kilobytes("VmHWM") - before))
"""


def _table(log: pl.DataFrame, system: str) -> pl.DataFrame:
    return fb.rate(log, system).table


def run() -> Iterator[Finding]:
    small, large = logs.duels(MATCHES // 10), logs.duels(MATCHES)
    for system in ("elo", "glicko2"):
        long, short = (seconds(partial(_table, log, system), 5) for log in (large, small))
        against = f"500,000 in {short * 1e3:.0f} ms"
        yield Finding(
            f"{system}, 5M duels", f"{long * 1e3:.0f} ms", against, long / short, at_most=12
        )

    if sys.platform != "linux":
        print("Peak memory is measured only on Linux.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.arrow")
        large.write_ipc(path)
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, path, "glicko2"]))
    each = peak / MATCHES
    allowed = f"{MOST_BYTES_A_DUEL} bytes"
    yield Finding(
        "Peak memory a duel", f"{each:.0f} bytes", allowed, each / MOST_BYTES_A_DUEL, at_most=1
    )
