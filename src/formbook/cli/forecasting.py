"""What `evaluate` and `tune` share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from cyclopts import Group, Parameter

from formbook.analysis.evaluation import Score
from formbook.analysis.tuning import Progress
from formbook.cli.console import terminal
from formbook.cli.output import about
from formbook.systems.system import System

SYSTEMS = Group("The systems", sort_key=1)
Settings = Annotated[list[str] | None, Parameter(group=SYSTEMS, metavar="NAME=VALUE")]
Share = Annotated[float, Parameter(group=SYSTEMS, metavar="SHARE")]
Scheduler = Annotated[str | None, Parameter(group=SYSTEMS, metavar="ADDRESS")]


def name_set(setting: str) -> str:
    """The parameter that a --set names."""
    return setting.partition("=")[0].strip().lower().replace("-", "_")


def as_options(system: System) -> str:
    return " ".join([f"--system {system.name}", *(f"--set {each}" for each in system.settings())])


@contextmanager
def search_progress() -> Iterator[Progress | None]:
    """A search can't know how long it will take, so this shows where it has got to."""
    if not sys.stderr.isatty() or not (console := terminal(sys.stderr)):
        yield None
        return
    steps: dict[str, int] = {}
    with console.status("Replaying the matches") as status:

        def advance(system: System, log_loss: float) -> None:
            step = steps[system.title] = steps.get(system.title, 0) + 1
            status.update(f"Tuning {system.title}: step {step}, log-loss {log_loss:.5f}")

        yield advance


def record(score: Score) -> dict[str, Any]:
    names = ("log_loss", "brier", "accuracy", "behind", "margin", "three_way")
    return about(score.system) | {name: getattr(score, name) for name in names}
