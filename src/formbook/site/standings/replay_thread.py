"""Work on a whole large log, arranged so that the process's memory stays near two logs' worth."""

import gc
from collections.abc import Callable, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
AnyLog = TypeVar("AnyLog", bound=Sized)

_MANY_MATCHES = 100_000

# The C allocator keeps freed memory for each thread that used it, so one thread does all of this.
_worker = ThreadPoolExecutor(1, "replay")


def on_replay_thread(
    method: Callable[Concatenate[AnyLog, Arguments], AnyLog],
) -> Callable[Concatenate[AnyLog, Arguments], AnyLog]:
    @wraps(method)
    def wrapper(log: AnyLog, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> AnyLog:
        if len(log) < _MANY_MATCHES:
            return method(log, *args, **kwargs)
        # Finished requests form cycles that hold older logs, and Python can't see their size.
        gc.collect()
        return _worker.submit(method, log, *args, **kwargs).result()

    return wrapper
