"""Independent jobs, on this machine's cores or on a Dask cluster, with the same results."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from formbook.errors import InputError

# Calls a function with each tuple of arguments, and gives the results in order.
ShareOut = Callable[[Callable[..., Any], Iterable[tuple[Any, ...]]], list[Any]]

_SECONDS_TO_CONNECT = 10


@contextmanager
def workers(scheduler: str | None, *shared: object) -> Iterator[ShareOut]:
    """`shared` are large arguments that many jobs take. A cluster is sent each only once."""
    with ExitStack() as stack:
        # Compiled replays release the GIL, and threads share their code and their matches.
        config: dict[str, Any] = {"backend": "threading"}
        if scheduler is not None:
            client = stack.enter_context(_client(scheduler))
            config = {"backend": "dask", "client": client, "scatter": shared}

        @cache
        def pool() -> Any:
            from joblib import Parallel, parallel_config

            stack.enter_context(parallel_config(**config))
            return stack.enter_context(Parallel(n_jobs=-1))

        def share_out(job: Callable[..., Any], arguments: Iterable[tuple[Any, ...]]) -> list[Any]:
            calls = list(arguments)
            # Importing joblib takes longer than most lone jobs do.
            if len(calls) == 1 and scheduler is None:
                return [job(*calls[0])]
            from joblib import delayed

            return list(pool()(delayed(job)(*each) for each in calls))

        yield share_out


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. In Formbook\'s folder: pip install ".[dask]"'
        ) from None
    try:
        get_address_host_port(address)
    # A client that is given a malformed address hangs as it closes.
    except (NotImplementedError, ValueError):
        raise InputError(f'"{address}" is not an address. Write it as tcp://HOST:8786.') from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, RuntimeError) as error:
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
