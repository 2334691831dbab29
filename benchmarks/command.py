"""The command line on a club's log, against the imports that it can't do without."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Finding, seconds


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def run() -> Iterator[Finding]:
    if "FORMBOOK_TEST_DATA" not in os.environ:
        print("The command line is not timed: FORMBOOK_TEST_DATA is not set.", file=sys.stderr)
        return
    log = Path(os.environ["FORMBOOK_TEST_DATA"], "backgammon", "club-matches.md")
    imports = seconds(partial(_run, sys.executable, "-c", "import polars, numpy"), 9)
    ours = seconds(partial(_run, Path(sys.executable).with_name("formbook"), "rate", log), 9)
    against = f"importing Polars and NumPy, {imports * 1e3:.0f} ms"
    yield Finding(
        "formbook rate, 2,801 matches", f"{ours * 1e3:.0f} ms", against, ours / imports, at_most=2.5
    )
