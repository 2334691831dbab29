"""One more thread, for work that can go on beside the caller's."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Done = TypeVar("Done")


class SecondCore(ThreadPoolExecutor):
    """Does its work in order. Where Python refuses a thread, the caller does the work itself.

    That happens once the main thread has ended, or where a process may have no more threads.
    """

    def __init__(self) -> None:
        super().__init__(1)

    def submit(self, work: Callable[..., Done], /, *values: Any, **named: Any) -> Future[Done]:
        try:
            return super().submit(work, *values, **named)
        except RuntimeError:
            # Earlier work ends first, and all later work is refused too.
            self.shutdown()
        future: Future[Done] = Future()
        future.set_result(work(*values, **named))
        return future


def has_second_core() -> bool:
    """Only some platforms say which cores this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return (len(allowed(0)) if allowed else os.cpu_count() or 1) > 1
