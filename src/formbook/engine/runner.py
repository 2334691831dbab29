"""Runs a function plain or compiled, whichever ends sooner.

Machine code that an earlier process saved is cheap to load. numba is imported only to make more.
"""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain
from threading import Event, Lock
from types import FunctionType
from typing import Any

import numpy as np

from formbook.engine.foreign import is_foreign, survey
from formbook.errors import InputError

# About what it costs to import numba and compile something short.
SECONDS_TO_COMPILE = 1.0
# Our own code is compiled sooner, since later processes gain by it too.
_SECONDS_TO_COMPILE_OURS = 0.5
# About what it costs to load saved code. Quicker work never starts that, however often it comes.
_SECONDS_TO_LOAD = 0.03
# Nor is quicker work than this counted once there has been long work.
_TINY_SECONDS = 0.002

# None stands for a function that can't be compiled.
_compiled: dict[Hashable, Callable[..., Any] | None] = {}
_not_saved: set[Hashable] = set()
_plain_seconds: defaultdict[Hashable, float] = defaultdict(float)
# Set once this process has had work worth compiling. It then compiles the lesser steps too.
_long_work_seen = Event()
# numba is told of each function once, and a second thread must not compile before it has been.
_compiling = Lock()


class CheckFailedError(Exception):
    """A user's compiled system stopped part-way. The work must be done again, plain."""


def choose(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    plain_seconds: float,
    compile: bool | None = None,
) -> Callable[..., Any]:
    """The way to call `function` with arguments just like these, in which arrays stand for lists.

    A user's system can only be the first argument, and may then raise `CheckFailedError`.
    """
    return compiled(function, arguments, plain_seconds, compile) or partial(_run_plain, function)


def run(function: Callable[..., Any], *arguments: Any, plain_seconds: float) -> Any:
    return choose(function, arguments, plain_seconds)(*arguments)


def compiled(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    plain_seconds: float,
    compile: bool | None = None,
) -> Callable[..., Any] | None:
    """As `choose`, but None where that would run plain.

    Unless `compile` says, code is loaded or made once plain runs, with this one, cost as much.
    """
    assert isinstance(function, FunctionType)
    if compile is False:
        return None
    foreign = is_foreign(arguments[0])
    key = (function, _kind(arguments), foreign and survey(function, arguments[0])[1])
    # Short work doesn't wait while another thread compiles.
    if waits := compile or plain_seconds > _SECONDS_TO_COMPILE_OURS:
        _long_work_seen.set()
    if key not in _compiled:
        spent = _count(key, plain_seconds)
        compile = compile or spent > _cost_of_compiling(foreign)
        load = spent > _SECONDS_TO_LOAD and not foreign and key not in _not_saved
        if (compile or load) and _compiling.acquire(waits):
            try:
                _fetch(key, function, arguments, compile)
            finally:
                _compiling.release()
    found = _compiled.get(key)
    return partial(_run_checked, found) if found and foreign else found


def _count(key: Hashable, plain_seconds: float) -> float:
    """The time that plain runs of this kind will have taken, or 0 if this one is too short."""
    if plain_seconds < (_TINY_SECONDS if _long_work_seen.is_set() else _SECONDS_TO_LOAD):
        return 0
    _plain_seconds[key] += plain_seconds
    return _plain_seconds[key]


def _cost_of_compiling(foreign: bool) -> float:
    # A user's system is never saved, so each process pays in full.
    if foreign:
        return SECONDS_TO_COMPILE
    return _SECONDS_TO_LOAD if _long_work_seen.is_set() else _SECONDS_TO_COMPILE_OURS


def _fetch(
    key: Hashable, function: FunctionType, arguments: tuple[Any, ...], compile: bool
) -> None:
    if key in _compiled:
        return
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        _compiled[key] = None
        return
    try:
        if found := _load_or_compile(function, arguments, compile):
            _compiled[key] = found
        else:
            _not_saved.add(key)
    # numba's refusals share no base class, and the plain path gives the same answer.
    except Exception as error:
        warnings.warn(f"This system runs uncompiled: {_cause(error)}", stacklevel=2)
        _compiled[key] = None
    if compile:
        _long_work_seen.set()


def _load_or_compile(
    function: FunctionType, arguments: tuple[Any, ...], compile: bool
) -> Callable[..., Any] | None:
    from formbook.engine import code_cache
    from formbook.engine.machine_code import link
    from formbook.engine.signatures import signature_of

    signature = signature_of(function, arguments)
    name = None if any(map(is_foreign, arguments)) else code_cache.key_of(function, signature)
    if name and (code := code_cache.load(name)):
        # Code that needs something of numba's is compiled again, which imports that.
        with suppress(LookupError):
            return link(code, signature.kinds)
    if not compile:
        return None
    from formbook.engine.compiler import compile_for

    code = compile_for(function, arguments, signature)
    if name:
        code_cache.save(name, code)
    return link(code, signature.kinds)


def _run_checked(call: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return call(*arguments)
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
