"""Options as each interface spells them: keywords in Python, and arguments on the command line."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_on_the_command_line = ContextVar("on_the_command_line", default=False)


@contextmanager
def command_line_spelling() -> Iterator[None]:
    """Messages that are worded within this block name arguments, and not keywords."""
    token = _on_the_command_line.set(True)
    try:
        yield
    finally:
        _on_the_command_line.reset(token)


def option(**keywords: Any) -> str:
    """These keywords of `formbook.read`, as the caller would type them."""
    if _on_the_command_line.get():
        return shlex.join(as_arguments(keywords))
    return ", ".join(f"{name}={value!r}" for name, value in keywords.items())


def as_arguments(keywords: Mapping[str, Any]) -> list[str]:
    arguments = []
    for name, given in keywords.items():
        flag = "column" if name == "columns" else name.replace("_", "-")
        if isinstance(given, bool):
            arguments.append(f"--{flag}" if given else f"--no-{flag}")
            continue
        if isinstance(given, Mapping):
            given = [f"{key}={','.join(_texts(value))}" for key, value in given.items()]
        for text in _texts(given):
            # A value such as -1=loss would be taken for another option.
            arguments += [f"--{flag}={text}"] if text.startswith("-") else [f"--{flag}", text]
    return arguments


def _texts(value: Any) -> list[str]:
    return [str(one) for one in (value if isinstance(value, list) else [value]) if one is not None]
