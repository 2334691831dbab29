"""Keeping a site's SQLite file durable: its settings, its checkpoints, and noticing its loss.

In SQLite before 3.51.3, a checkpoint that overlaps another connection's commit can corrupt the
file (https://sqlite.org/wal.html#walresetbug). Automatic checkpoints can overlap one, and so can
a TRUNCATE checkpoint, which carries on without the write lock if it can't get it. So neither is
used. `checkpoint` holds the write lock throughout, and SQLite's own checkpoint at the close of
the last connection has the file to itself.
"""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Any

from django.conf import settings
from django.db import OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

_PRAGMAS = (
    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
    # On macOS a plain fsync leaves the data in the drive's cache. This covers checkpoints too.
    "PRAGMA fullfsync=ON; "
    # An erased name must leave both the file and its log, which is cut short when it restarts.
    "PRAGMA secure_delete=ON; PRAGMA journal_size_limit=0; "
    "PRAGMA wal_autocheckpoint=0"
)
# SQLite's automatic checkpoint would come at about this size.
_LONGEST_LOG_BYTES = 4 << 20


def database_settings(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        # With this mode, a missing file is an error and is not created.
        "NAME": f"{file.resolve().as_uri()}?mode=rw",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A writer takes the lock before it reads, or concurrent writers would lose updates.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": _PRAGMAS,
        },
    }


def checkpoint() -> None:
    """Move the write-ahead log into the database, and drop the old pages that it holds.

    A long write or read prevents that, so the server tries again every few minutes.
    """
    if connection.vendor != "sqlite" or connection.is_in_memory_db():  # type: ignore[attr-defined]
        return
    try:
        with closing(_connect()) as writer, closing(_connect()) as copier:
            writer.execute("BEGIN IMMEDIATE")
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            writer.execute("COMMIT")
            # The log restarts at the next write, so here is one that changes nothing.
            writer.execute("PRAGMA user_version=0")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise


def checkpoint_if_due() -> None:
    log = settings.FOLDER.write_ahead_log
    if log.exists() and log.stat().st_size > _LONGEST_LOG_BYTES:
        checkpoint()


def _connect() -> sqlite3.Connection:
    name = connection.settings_dict["NAME"]
    opened = sqlite3.connect(name, timeout=1, isolation_level=None, uri=True)
    opened.executescript(_PRAGMAS)
    return opened


def fail_if_replaced(file: Path) -> None:
    """Make every later query fail if the file is deleted, emptied or swapped for another.

    SQLite would go on writing to a deleted file, and all of that would be lost.
    """
    opened, lost = file.stat(), Event()

    def guard(execute: Callable[..., Any], *query: Any) -> Any:
        try:
            now = file.stat()
        except FileNotFoundError:
            now = None
        if not (now and now.st_size and os.path.samestat(now, opened)):
            lost.set()
        if lost.is_set():
            raise OperationalError(f"{file} was deleted or replaced while Formbook was running.")
        return execute(*query)

    def install(connection: BaseDatabaseWrapper, **_: object) -> None:
        if guard not in connection.execute_wrappers:
            connection.execute_wrappers.append(guard)

    connection_created.connect(install, weak=False)
