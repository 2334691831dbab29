"""Decides when compiling pays, and keeps what has been compiled. It imports numba only then."""

import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

# About what it costs to import numba and load compiled code from its cache.
_SECONDS_TO_LOAD = 1.0
# Work that is quicker than this never imports numba, however often it comes.
_SMALL_SECONDS = 0.03

_compiled: dict[tuple[Hashable, ...], Callable[..., Any] | None] = {}
_plain_seconds: defaultdict[tuple[Hashable, ...], float] = defaultdict(float)


def numba_is_loaded() -> bool:
    return "formbook.engine.compiler" in sys.modules


def worth_compiling(function: Callable[..., Any], kind: Hashable, plain_seconds: float) -> bool:
    """Yes once the plain runs of this kind, with this one, have cost as much as loading would."""
    key = (function, kind)
    if key in _compiled:
        return _compiled[key] is not None
    if plain_seconds < _SMALL_SECONDS:
        return False
    _plain_seconds[key] += plain_seconds
    return _plain_seconds[key] > _SECONDS_TO_LOAD


def run(function: Callable[..., Any], *arguments: Any, plain_seconds: float) -> Any:
    """Call a function of flat arrays and numbers, whose types are always the same."""
    long_and_loaded = numba_is_loaded() and plain_seconds > _SMALL_SECONDS
    if long_and_loaded or worth_compiling(function, None, plain_seconds):
        return (compiled(function, None, arguments) or function)(*arguments)
    # A memoryview's items are plain numbers, which are quicker than an array's.
    return function(*(getattr(argument, "data", argument) for argument in arguments))


def compiled(
    function: Callable[..., Any], kind: Hashable, arguments: Sequence[Any]
) -> Callable[..., Any] | None:
    """`function` compiled for arguments like these, or None if it can't be.

    Nothing checks later arguments, so calls of one `kind` must agree in every type.
    """
    key = (function, kind)
    if key not in _compiled:
        from formbook.engine.compiler import NotCompilableError, compile_for

        try:
            _compiled[key] = compile_for(function, arguments)
        except NotCompilableError as error:
            warnings.warn(
                f"This system runs uncompiled, which is slower. numba said: {error}", stacklevel=2
            )
            _compiled[key] = None
    return _compiled[key]
