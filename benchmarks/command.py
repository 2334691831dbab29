"""A new process, against the imports and the reading that it can't do without."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import logs
from benchmarks.measure import Finding, in_turns, seconds

RUNS = 9
FORMBOOK = Path(sys.executable).with_name("formbook")
_RATE = "import sys, formbook; formbook.rate(sys.argv[1]).table"
_READ = "import sys, numpy, polars; polars.read_csv(sys.argv[1])"


def _run(*command: str | Path, **settings: str) -> None:
    # An installed package has its bytecode, and so must a checkout.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | settings
    subprocess.run(command, check=True, capture_output=True, env=environment)


def _compared(work: str, ours: float, other: str, theirs: float, goal: float) -> Finding:
    against = f"{other}, {theirs * 1e3:,.0f} ms"
    return Finding(work, f"{ours * 1e3:,.0f} ms", against, ours / theirs, at_most=goal)


def _scripts(folder: Path) -> Iterator[Finding]:
    large, small = folder / "large.csv", folder / "small.csv"
    logs.duels(1_000_000).write_csv(large)
    logs.duels(250_000).write_csv(small)
    python = partial(_run, sys.executable, "-c", NUMBA_CACHE_DIR=str(folder))
    cold = seconds(partial(python, _RATE, large), 1)
    works = [partial(python, code, path) for path in (large, small) for code in (_RATE, _READ)]
    long, long_read, short, short_read = in_turns(works, RUNS)
    baseline = "imports and polars.read_csv"
    yield _compared("A script, 1M duels", long, baseline, long_read, 2.2)
    yield _compared("A script, 250,000 duels", short, baseline, short_read, 2.2)
    yield _compared("The smaller script against the larger", short, "1M duels", long, 1)
    yield _compared("A script, 1M duels, compiling first", cold, baseline, long_read, 10)


def run() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _scripts(Path(folder))
    if "FORMBOOK_TEST_DATA" not in os.environ:
        print("The command line is not timed: FORMBOOK_TEST_DATA is not set.", file=sys.stderr)
        return
    log = Path(os.environ["FORMBOOK_TEST_DATA"], "backgammon", "club-matches.md")
    imports = partial(_run, sys.executable, "-c", "import polars, numpy")
    ours, theirs = in_turns([partial(_run, FORMBOOK, "rate", log), imports], RUNS)
    yield _compared("formbook rate, 2,801 matches", ours, "importing Polars and NumPy", theirs, 2.5)
