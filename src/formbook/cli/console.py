"""Messages and progress, on standard error."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import TextWrapper
from threading import Timer
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console

# Work that ends sooner shows no progress bar.
_PATIENCE_SECONDS = 0.7
# A name could otherwise move the cursor, or turn the line round.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def terminal(stream: TextIO) -> "Console | None":
    """Rich's view of the stream, if it is a terminal. A pipe is spared the slow import."""
    if not stream.isatty() and not os.environ.get("FORCE_COLOR"):
        return None
    from rich.console import Console

    return Console(file=stream)


def say(text: str, style: str = "dim") -> None:
    if console := terminal(sys.stderr):
        console.out(
            "\n".join(wrapped(printable(text), console.width)), style=style, highlight=False
        )
    else:
        print(printable(text), file=sys.stderr)


def wrapped(text: str, width: int) -> list[str]:
    """Lines that break between words. A path or an option stays whole, so that it can be copied."""
    lines = []
    for line in text.split("\n"):
        indent = " " * (len(line) - len(line.lstrip(" ")))
        wrapper = TextWrapper(
            width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
        lines += wrapper.wrap(line) or [""]
    return lines


def complain(text: str) -> None:
    say(text, "red")


@contextmanager
def progress_bar(
    first_stage: str = "Reading", verb: str = "Rating"
) -> Iterator[Callable[[int, int], None] | None]:
    """Shows long work in a terminal. Yields a callback for the matches done and in all."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=terminal(sys.stderr), transient=True, redirect_stdout=False)
    task = bar.add_task(first_stage, total=None)

    def advance(done: int, total: int) -> None:
        stage = f"{verb} {total:,} matches" if done else "Getting ready"
        bar.update(task, description=stage, completed=done, total=total if done else None)

    timer = Timer(_PATIENCE_SECONDS, bar.start)
    timer.start()
    try:
        yield advance
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
