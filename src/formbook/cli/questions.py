"""The reader's questions: asked in a terminal, and printed for a script."""

import json
import shlex
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from itertools import pairwise
from typing import TYPE_CHECKING

from formbook.cli.console import printable, say
from formbook.errors import InputError
from formbook.interface import as_arguments
from formbook.reading.ambiguous import Ambiguous, Answer, located

if TYPE_CHECKING:
    from formbook.matches import Matches

# The command line with the answers so far, once there are any.
_answered: ContextVar[Sequence[str]] = ContextVar("answered", default=())


def with_questions(command: Callable[[list[str]], object], arguments: Sequence[str]) -> None:
    """Runs a command again with each answer's arguments. Commands read before they write."""
    arguments = list(arguments)
    _answered.set(())
    while True:
        try:
            command(arguments)
            return
        except Ambiguous as doubt:
            if "--format=json" in arguments or ("--format", "json") in pairwise(arguments):
                print(json.dumps(_as_json(doubt)))
                raise
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) or "-" in arguments:
                raise
            end = arguments.index("--") if "--" in arguments else len(arguments)
            arguments[end:end] = _ask(doubt)
            _answered.set(arguments)


def confirm(matches: "Matches") -> None:
    """After answers, shows what they make of the file, and the command that needs none."""
    if not _answered.get():
        return
    from formbook.reading.questions.wording import in_words

    count = len(matches)
    for index in sorted({0, count // 2, count - 1}):
        say(f"  Line {matches.facts['line'][index]}: {in_words(matches, index)}", "none")
    while (said := _prompt("Is that right? [Y/n]").lower()) not in ("", "y", "yes"):
        if said in ("n", "no"):
            raise InputError("Nothing was done. Run it again to give other answers.")
    say("Next time, this needs no questions:", "none")
    # On one line, so that it can be copied.
    print(printable(f"  formbook {shlex.join(_answered.get())}"), file=sys.stderr)


def _ask(doubt: Ambiguous) -> list[str]:
    say(located(doubt.source, doubt.question), "bold")
    if "owner" in doubt.answers[0].sets:
        return as_arguments({"owner": _prompt("Their name [Me]:") or "Me"})
    texts = [*(answer.text for answer in doubt.answers), "None of these"]
    say("\n".join(f"  {number}. {text}" for number, text in enumerate(texts, 1)), "none")
    numbers = [str(number + 1) for number in range(len(texts))]
    while (said := _prompt(f"Choose 1 to {len(texts)}:")) not in numbers:
        pass
    if said == numbers[-1]:
        raise InputError(doubt.otherwise)
    return _arguments(doubt.answers[int(said) - 1])


def _prompt(text: str) -> str:
    print(text, end=" ", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise KeyboardInterrupt
    return line.strip()


def _arguments(answer: Answer) -> list[str]:
    """What to add to the command that was run. A role that it gave already is cleared first."""
    earlier = answer.earlier
    again = (earlier.get("columns") or {}).keys() & answer.sets.get("columns", {}).keys()
    cleared = {role: None for role in sorted(again) if answer.sets["columns"][role]}
    new = {name: value for name, value in answer.sets.items() if earlier.get(name) != value}
    return as_arguments({"columns": cleared}) + as_arguments(new)


def _as_json(doubt: Ambiguous) -> dict[str, object]:
    answers = [{"text": one.text, "options": _arguments(one)} for one in doubt.answers]
    return {
        "source": doubt.source,
        "question": doubt.question,
        "answers": answers,
        "none_of_these": doubt.otherwise,
    }
