"""Killing servers outright, at a moment when they are writing."""

import fcntl

from django.db import connection

from tests.site.mail.servers import eventually

_OPEN_WRITES = """
SELECT 1 FROM pg_stat_activity
WHERE datname = current_database() AND state = 'idle in transaction' AND backend_xid IS NOT NULL
"""
# The byte that SQLite's writer locks: WALINDEX_LOCK_OFFSET, in its wal.c.
_WRITE_LOCK = 120


def is_amid_a_write(site):
    """Whether a frozen server has a transaction open that writes. No data is read or changed."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_OPEN_WRITES)
            return bool(cursor.fetchall())
    with open(site.data / "site.sqlite3-shm", "rb") as index:
        try:
            fcntl.lockf(index, fcntl.LOCK_SH | fcntl.LOCK_NB, 1, _WRITE_LOCK)
        except (BlockingIOError, PermissionError):
            return True
    return False


def kill(site, servers, *, aimed, writes_are_over=lambda: False):
    """It says if that was amid a write. An aimed kill waits for such a moment."""

    def is_the_moment():
        for server in servers:
            server.freeze()
        if not aimed or is_amid_a_write(site) or writes_are_over():
            return True
        for server in servers:
            server.thaw()
        return False

    eventually(is_the_moment)
    # Their ports are about to be anyone's.
    doomed, servers[:] = servers[:], []
    was_writing = is_amid_a_write(site)
    for server in doomed:
        server.kill()
    return was_writing
