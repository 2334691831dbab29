"""Separate threads for each kind of request, so that one kind never waits behind another.

With waitress's single pool, eight reports that wait for an import would stop every page.
"""

from enum import Enum, auto
from typing import Any
from urllib.parse import parse_qs

from waitress.task import ThreadedTaskDispatcher

# This is the API's default `limit`.
_MOST_ROWS_OF_A_QUICK_READ = 1000
_BULK_PATHS = ("/desk/site/backup", "/desk/site/export")


class Pool(Enum):
    PAGES = auto()
    API_READS = auto()
    BULK_READS = auto()
    REPORTS = auto()
    OFFICERS = auto()
    SIGN_INS = auto()


# Python runs one thread at a time, so more threads for costly work would only slow the rest.
# Each thread may hold a database connection.
THREADS = {
    Pool.PAGES: 8,
    Pool.API_READS: 1,
    Pool.BULK_READS: 1,
    Pool.REPORTS: 3,
    Pool.OFFICERS: 3,
    Pool.SIGN_INS: 1,
}


def pool_for(method: str, path: str, query: str) -> Pool:
    if method not in ("GET", "HEAD"):
        # Anyone can make the server hash a password, which is slow by design.
        if path == "/sign-in":
            return Pool.SIGN_INS
        return Pool.OFFICERS if path.startswith("/desk") else Pool.REPORTS
    parameters = parse_qs(query)
    # A table as of a past day is a replay, and a card may have to be drawn.
    if path in _BULK_PATHS or path.endswith("/card.png") or "as_of" in parameters:
        return Pool.BULK_READS
    if not path.startswith("/api/"):
        return Pool.PAGES
    return Pool.API_READS if _is_small(parameters.get("limit", ["0"])[-1]) else Pool.BULK_READS


def _is_small(limit: str) -> bool:
    try:
        return float(limit) <= _MOST_ROWS_OF_A_QUICK_READ
    except ValueError:
        return False


class PooledDispatcher(ThreadedTaskDispatcher):
    """Hands each request to its pool. A request in a queue holds no thread."""

    def __init__(self) -> None:
        super().__init__()
        self._pools = {pool: ThreadedTaskDispatcher() for pool in Pool}
        for pool, dispatcher in self._pools.items():
            dispatcher.set_thread_count(THREADS[pool])

    def add_task(self, task: Any) -> None:
        request = task.requests[0]
        # A request that could not be parsed has no path.
        pool = (
            Pool.PAGES if request.error else pool_for(request.command, request.path, request.query)
        )
        self._pools[pool].add_task(task)

    def shutdown(self, cancel_pending: bool = True, timeout: int = 5) -> bool:
        # All stop taking requests at once, and then each is given time to finish.
        for dispatcher in self._pools.values():
            dispatcher.set_thread_count(0)
        for dispatcher in self._pools.values():
            dispatcher.shutdown(cancel_pending, timeout)
        return cancel_pending
