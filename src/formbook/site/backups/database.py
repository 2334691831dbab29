"""The jobs that SQLite and PostgreSQL each do in their own way."""

from contextlib import AbstractContextManager

from django.db import connection

from formbook.site.backups import postgresql, sqlite
from formbook.site.backups.schema import Schema

vendor = postgresql if connection.vendor == "postgresql" else sqlite


def read_snapshot() -> AbstractContextManager[None]:
    """Reads within this block see no later write, and hold up no writer."""
    if vendor is sqlite:
        return sqlite.read_snapshot()
    return postgresql.read_snapshot(Schema.of_database().tables)
