"""A clear error in a forked process, where Polars would otherwise wait for ever.

Threads don't survive a fork. If Polars had started its own by then, the child hands them work and
nothing answers. Polars can't be asked about that, so the child tries a tiny query once.
"""

import os
from functools import cache
from threading import Thread

_FIRST_PROCESS = os.getpid()
# The query takes a millisecond. The rest is for a very busy machine.
_SECONDS_TO_ANSWER = 5.0


def check_polars_works() -> None:
    """Raise `RuntimeError` if this process was forked from one that had used Polars."""
    if (process := os.getpid()) != _FIRST_PROCESS and _trial_query(process).is_alive():
        raise RuntimeError(
            "This process was forked after its parent had used Polars, as Formbook does, and "
            "Polars would hang here. Start the workers with "
            'multiprocessing.get_context("spawn") or "forkserver", or use threads.'
        )


@cache
def _trial_query(process: int) -> Thread:
    """Return the query's thread, which has ended if Polars works. Each process has its own."""
    import polars as pl

    query = pl.LazyFrame({"key": [1, 2, 1]}).group_by("key").len()
    thread = Thread(target=query.collect, kwargs={"engine": "in-memory"}, daemon=True)
    thread.start()
    thread.join(_SECONDS_TO_ANSWER)
    return thread
