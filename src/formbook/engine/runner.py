"""Runs a function plain or compiled, whichever ends sooner. numba is imported only when it pays."""

import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain
from threading import Lock
from types import FunctionType
from typing import Any

import numpy as np

from formbook.engine.foreign import is_foreign, survey
from formbook.errors import InputError

# About what it costs to import numba and load compiled code from its cache.
SECONDS_TO_LOAD = 1.0
# Work that is quicker than this never imports numba, however often it comes.
_SMALL_SECONDS = 0.03
# Nor is quicker work than this compiled once numba is there.
_TINY_SECONDS = 0.002

_compiled: dict[Hashable, Callable[..., Any] | None] = {}
_plain_seconds: defaultdict[Hashable, float] = defaultdict(float)
# numba is told of each function once, and a second thread must not compile before it has been.
_compiling = Lock()


class CheckFailedError(Exception):
    """A user's compiled system stopped part-way. The work must be done again, plain."""


def numba_is_loaded() -> bool:
    return "formbook.engine.compiler" in sys.modules


def choose(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    plain_seconds: float,
    compile: bool | None = None,
) -> Callable[..., Any]:
    """The way to call `function` with arguments just like these, in which arrays stand for lists.

    Unless `compile` says, it is compiled once plain runs, with this one, cost as much as that.
    A user's system can only be the first argument, and may then raise `CheckFailedError`.
    """
    assert isinstance(function, FunctionType)
    foreign = is_foreign(arguments[0])
    key = (function, _kind(arguments), foreign and survey(function, arguments[0])[1])
    # Short work doesn't wait while another thread compiles.
    waits = compile is not None or plain_seconds > SECONDS_TO_LOAD
    if compile is None:
        compile = key in _compiled or _pays_to_compile(key, plain_seconds, foreign)
    if compile and key not in _compiled and _compiling.acquire(waits):
        try:
            if key not in _compiled:
                _compiled[key] = _compile(function, arguments)
        finally:
            _compiling.release()
    if not compile or not (compiled := _compiled.get(key)):
        return partial(_run_plain, function)
    return partial(_run_checked, compiled) if foreign else compiled


def run(function: Callable[..., Any], *arguments: Any, plain_seconds: float) -> Any:
    return choose(function, arguments, plain_seconds)(*arguments)


def _pays_to_compile(key: Hashable, plain_seconds: float, foreign: bool) -> bool:
    # A user's system is never in the cache, so it is dear even once numba is loaded.
    cheap = numba_is_loaded() and not foreign
    if plain_seconds < (_TINY_SECONDS if numba_is_loaded() else _SMALL_SECONDS):
        return False
    _plain_seconds[key] += plain_seconds
    return _plain_seconds[key] > (_SMALL_SECONDS if cheap else SECONDS_TO_LOAD)


def _run_checked(compiled: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return compiled(*arguments)
    # Only plain Python can say whether it is an error, and which.
    except Exception as error:
        raise CheckFailedError from error


def _run_plain(function: Callable[..., Any], *arguments: Any) -> Any:
    """NumPy's items are slow, so the function sees memoryviews, and lists of tuples for rows."""
    copies = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.ndim == 1:
                return value.data
            copies.append((value, list(map(tuple, value.tolist()))))
            return copies[-1][1]
        if is_dataclass(value) and not value.__dataclass_params__.frozen:  # type: ignore[union-attr]
            return type(value)(*(plain(getattr(value, field.name)) for field in fields(value)))  # type: ignore[misc]
        return value

    returned = function(*map(plain, arguments))
    for array, rows in copies:
        if {*map(len, rows)} - {array.shape[1]}:
            raise InputError(f"A system must give each player a tuple of {array.shape[1]} numbers.")
        array.flat[:] = np.fromiter(chain.from_iterable(rows), array.dtype, array.size)
    return returned


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any] | None:
    try:
        from formbook.engine.compiler import compile_for

        return compile_for(function, arguments)
    # numba's refusals share no base class, and the plain path gives the same answer.
    except Exception as error:
        warnings.warn(f"This system runs uncompiled: {_cause(error)}", stacklevel=2)
        return None


def _cause(error: Exception) -> str:
    """numba buries the cause in pages about the functions that led to it."""
    if missing := re.search(r"Unknown attribute '(\w+)'", str(error)):
        return f"it uses .{missing[1]}, which is not a number, a tuple, a method or plain math."
    if place := re.search(r'File "(.*)", line (\d+)', str(error)):
        return f"numba can't compile line {place[2]} of {place[1]}."
    return str(error)


def _kind(value: Any) -> object:
    """All that compiled code takes on trust."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape[1:]
    if isinstance(value, tuple):
        return tuple(map(_kind, value))
    if is_dataclass(value):
        return type(value), *(_kind(getattr(value, field.name)) for field in fields(value))
    return type(value)
