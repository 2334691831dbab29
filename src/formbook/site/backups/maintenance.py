"""The thread in which `formbook serve` makes backups and checkpoints."""

import logging
import time
from collections.abc import Callable
from functools import partial
from threading import Event

from django.db import connection

from formbook.site.backups.automatic import back_up_if_due
from formbook.site.backups.erasures import record_erasures
from formbook.site.backups.second_folder import copy_if_due
from formbook.site.sqlite_file import checkpoint, checkpoint_if_due

_SECONDS_BETWEEN_ROUNDS = 600
_SECONDS_BETWEEN_LOG_CHECKS = 2
_COPY_FAILED = "The backup could not be copied to its second folder."


def run_maintenance(stop: Event) -> None:
    while not stop.is_set():
        _attempt(back_up_if_due, "The daily backup failed.")
        _attempt(copy_if_due, _COPY_FAILED)
        _attempt(record_erasures, "The list of erased players could not be saved.")
        _attempt(checkpoint, "The database's checkpoint failed.")
        next_round = time.monotonic() + _SECONDS_BETWEEN_ROUNDS
        while not stop.wait(_SECONDS_BETWEEN_LOG_CHECKS) and time.monotonic() < next_round:
            if not _attempt(checkpoint_if_due, "The database's checkpoint failed."):
                # Trying again every few seconds would flood the log.
                stop.wait(next_round - time.monotonic())
    _attempt(record_erasures, "The list of erased players could not be saved.")
    _attempt(partial(copy_if_due, is_stopping=True), _COPY_FAILED)


def _attempt(task: Callable[[], None], failure: str) -> bool:
    """Return whether the task succeeded. A disk that is full today must not end the thread."""
    try:
        task()
    except Exception:
        logging.getLogger(__name__).exception(failure)
        return False
    finally:
        connection.close()
    return True
