"""The `formbook` command. Each subcommand is the module of its name, loaded when it is run."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from cyclopts import App, CycloptsError, Parameter

from formbook import __version__
from formbook.cli.console import complain
from formbook.cli.questions import with_questions
from formbook.errors import InputError
from formbook.interface import command_line_spelling

COMMANDS = {
    "rate": "Print the table of ratings.",
    "predict": "Give the chances in a coming match.",
    "forecast": "Give the chances in each of a list of fixtures.",
    "outlook": "Give each player's chance of each final place in a league.",
    "balance": "Make even teams from the players who are there.",
    "pair-up": "Pair a queue for close matches between fresh opponents.",
    "event": "Run a cup, a league or a club night: draw it and record results.",
    "history": "Show how each match moved a rating.",
    "convert": "Show or save the results as they were understood.",
    "evaluate": "Score how well each system would have forecast the results.",
    "tune": "Find the parameters that forecast best.",
    "smooth": "Fit whole-history or Bradley-Terry ratings to all the results at once.",
    "simulate": "Rate simulated seasons, and compare the ratings with the truth.",
    "lab": "Open the lab and the explanation in a browser.",
    "serve": "Run the club site.",
    "site": "Look after a site's data: import, back up, publish and more.",
}

_BAD_INPUT, _BAD_USAGE, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141
# EX_TEMPFAIL in sysexits.h. After any other failure a mail server returns the message.
TRY_LATER = 75
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SERVERS = {"lab", "serve"}
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def build_app(chosen: str = "") -> App:
    app = App(
        name="formbook",
        help="Results in, ratings out. Start with: formbook rate results.csv",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        # The chosen command's help is its docstring. The others are listed without loading them.
        listed: dict[str, Any] = {} if name == chosen else {"help": summary}
        module = name.replace("-", "_")
        app.command(f"formbook.cli.{module}:{module}", name=name, sort_key=order, **listed)
    return app


@command_line_spelling()
def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit code."""
    chosen = arguments[0] if arguments and arguments[0] in COMMANDS else ""
    is_mail = list(arguments[:2]) == ["site", "mail"]
    try:
        with_questions(
            partial(build_app(chosen), exit_on_error=False, print_error=False), arguments
        )
        sys.stdout.flush()
    except CycloptsError as error:
        complain(f"{error}\nSee {f'formbook {chosen}'.strip()} --help.")
        return TRY_LATER if is_mail else _BAD_USAGE
    except InputError as error:
        complain(str(error))
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except Exception as error:
        if _is_out_of_memory(error):
            # The traceback's frames hold the memory that printing may need.
            error.__traceback__ = None
            complain("There is not enough memory for this. Free some, or try a smaller job.")
        elif isinstance(error, OSError) and error.errno in _DISK_FULL:
            _drop_output()
            complain(f"The output can't be written: {error.strerror}.")
        else:
            raise
        return TRY_LATER if is_mail else _BAD_INPUT
    return 0


def _drop_output() -> None:
    """Python flushes standard output again on exit, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_out_of_memory(error: BaseException | None) -> bool:
    """A library may have wrapped the error in one of its own, as a failed import does."""
    if error is None:
        return False
    is_refused = isinstance(error, OSError) and error.errno == errno.ENOMEM
    return is_refused or isinstance(error, MemoryError) or _is_out_of_memory(error.__cause__)


def main() -> NoReturn:
    # Python gives None for a stream that the caller has closed, as some daemons do.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if not _SERVERS.intersection(sys.argv[1:2]):
        # Most of what a short job imports or reads lasts until its end, so it is seldom garbage.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    code = run(sys.argv[1:])
    # Python would otherwise search every imported module for garbage, only to exit.
    gc.freeze()
    sys.exit(code)
