"""How much a site or a backup holds, for a command to report."""

import sqlite3

from django.db import connection
from django.db.backends.utils import CursorWrapper

from formbook.wording import plural

# This is plain SQL, so that it runs on a backup's rows as well as on either database.
_COUNTS = """
SELECT
    (SELECT count(*) FROM clubs_game),
    (SELECT count(*) FROM clubs_club),
    (SELECT count(*) FROM ledger_revision WHERE state = 'counted'
        AND number IN (SELECT max(number) FROM ledger_revision GROUP BY "match"))
"""


def describe_site() -> str:
    with connection.cursor() as cursor:
        return describe_contents(cursor)


def describe_contents(cursor: CursorWrapper | sqlite3.Cursor) -> str:
    """Return a phrase such as "1 game, 2 clubs, 300 matches"."""
    cursor.execute(_COUNTS)
    return ", ".join(map(plural, cursor.fetchone(), ("game", "club", "match")))
