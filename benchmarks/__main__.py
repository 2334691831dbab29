"""Runs the benchmarks named on the command line, or all of them, and fails if a goal is missed."""

import os
import platform
import sys
from importlib import import_module

SUITES = (
    *("replay", "contests", "single", "scaling", "reading", "records", "typed", "smoothing"),
    *("leaderboards", "decisions", "events", "command", "site", "pages", "desk", "night", "lab"),
)


def main(chosen: list[str]) -> str | None:
    if unknown := set(chosen) - set(SUITES):
        return f"There is no benchmark {unknown.pop()}. They are: {', '.join(SUITES)}."
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Formbook | Against | Ratio | Goal | |\n|---|--:|---|--:|--:|---|")
    missed = 0
    for suite in chosen or SUITES:
        for finding in import_module(f"benchmarks.{suite}").run():
            print(finding, flush=True)
            missed += not finding.met
    return f"\n{missed} missed." if missed else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
