"""Telling, with one query, whether anything at all has been written to the database.

The ledger's counter would miss settings, keys, tokens and whatever is stored next. The database
itself misses nothing, whichever process or program wrote it.
"""

from collections.abc import Hashable
from functools import cache
from threading import Lock

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_one_at_a_time = Lock()


def database_version() -> Hashable:
    """Return a value that is the same as an earlier one only if nothing was committed between."""
    if connection.vendor == "postgresql":
        # A snapshot names the finished transactions that wrote, in any database of the server.
        return _value(connection, "SELECT pg_current_snapshot()::text")
    with _one_at_a_time:
        return _value(_watcher(), "PRAGMA data_version")


@cache
def _watcher() -> BaseDatabaseWrapper:
    """SQLite's number is a connection's own, and leaves out its own writes. This one makes none."""
    watcher = connections.create_connection(DEFAULT_DB_ALIAS)
    watcher.inc_thread_sharing()
    return watcher


def _value(database: BaseDatabaseWrapper, query: str) -> Hashable:
    with database.cursor() as cursor:
        cursor.execute(query)
        value: Hashable = cursor.fetchall()[0][0]
    return value
