"""The loop of a background thread of `formbook serve`."""

import logging
from collections.abc import Callable
from threading import Event

from django.db import DatabaseError, InterfaceError, connection

SECONDS_A_ROUND = 1
_SECONDS_WITHOUT_A_DATABASE = 15

_log = logging.getLogger(__name__)


def work_until(
    stop: Event, name: str, one_round: Callable[[Event], None], seconds: float = SECONDS_A_ROUND
) -> None:
    """Do a round of work every so many seconds, and outlast a database that goes away."""
    pause = seconds
    while not stop.wait(pause):
        try:
            one_round(stop)
            pause = seconds
        except (DatabaseError, InterfaceError) as error:
            _log.error("%s must wait for the database: %s", name, error)
            connection.close()
            pause = _SECONDS_WITHOUT_A_DATABASE
    connection.close()
