"""Independent jobs, on this machine's cores or on a Dask cluster, with the same results."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from formbook.errors import InputError

# Calls a function on each item, and gives the results in order.
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]

_SECONDS_TO_CONNECT = 10


@contextmanager
def workers(scheduler: str | None) -> Iterator[Spread]:
    from joblib import Parallel, delayed, parallel_config

    with ExitStack() as stack:
        if scheduler is None:
            # Compiled replays release the GIL, and threads share their code and their matches.
            stack.enter_context(parallel_config("threading"))
        else:
            client = stack.enter_context(_client(scheduler))
            stack.enter_context(parallel_config("dask", client=client))
        parallel = stack.enter_context(Parallel(n_jobs=-1))
        yield lambda job, items: parallel(delayed(job)(item) for item in items)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs Dask: pip install "formbook[dask]"') from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f'There is no Dask scheduler at "{address}": {error}. Start one with: dask scheduler'
        ) from None
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
    except TimeoutError:
        client.close()
        raise InputError(
            f'The scheduler at "{address}" has no workers. Start one with: dask worker {address}'
        ) from None
    return client
