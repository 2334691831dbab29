"""Copying whole tables into and out of PostgreSQL."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.db import connection, transaction

from formbook.site.backups.schema import Table

# Any number will do but 0x466F726D, which release 0.1 may have left held in a pool.
_MIGRATION_LOCK = 0x466F726E
_ROWS_AT_A_TIME = 10_000
# A backup spells values as Django does on SQLite, and PostgreSQL reads those spellings as they are.
_SPELLINGS = {
    "date": "to_char({}, 'YYYY-MM-DD')",
    "timestamp with time zone": (
        "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"
    ),
    "uuid": "replace({}::text, '-', '')",
}


@contextmanager
def read_snapshot(tables: list[Table]) -> Iterator[None]:
    """Reads within this block see no later write, and hold up no writer."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost:
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        # A table that a restore replaced meanwhile would look empty.
        _lock(tables, "ACCESS SHARE")
        yield
        # There is nothing to commit, and the block may have caught an error that ended it.
        transaction.set_rollback(True)


def copy_out(tables: list[Table], file: Path) -> dict[str, int]:
    """Copy the rows as they stood at one moment, and return each table's last id."""
    with read_snapshot(tables), closing(sqlite3.connect(file)) as copy, copy:
        copy.execute("PRAGMA synchronous = OFF")
        for table in tables:
            copy.execute(f"CREATE TABLE {table.quoted} ({', '.join(table.columns)})")
            insert = f"INSERT INTO {table.quoted} VALUES ({', '.join('?' * len(table.columns))})"
            spelled = (
                _SPELLINGS.get(str(field.db_type(connection)), "{}").format(column)
                for field, column in zip(table.fields, table.columns, strict=True)
            )
            with connection.chunked_cursor() as cursor:
                cursor.execute(f"SELECT {', '.join(spelled)} FROM {table.quoted}")
                while rows := cursor.fetchmany(_ROWS_AT_A_TIME):
                    copy.executemany(insert, rows)
        return {table.name: _last_id(table) for table in tables if table.serial}


def lock_migrations() -> None:
    """Make processes that start together take turns.

    The lock ends with the transaction. A session's lock would stay held in PgBouncer's pool.
    """
    connection.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])


def lock_tables(tables: list[Table]) -> None:
    _lock(tables, "ACCESS EXCLUSIVE")


def copy_in(table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    statement = f"COPY {table.quoted} ({', '.join(table.columns)}) FROM STDIN"
    with connection.cursor() as cursor:
        with connection.wrap_database_errors, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
        cursor.execute(f"ANALYZE {table.quoted}")


def set_last_id(table: Table, last: int) -> None:
    connection.cursor().execute(
        "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table.quoted, table.serial, last]
    )


def integrity_errors() -> list[str]:
    """Find none, since the server looks after its own files."""
    return []


def _last_id(table: Table) -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)",
            [table.quoted, table.serial],
        )
        return cursor.fetchone()[0] or 0


def _lock(tables: list[Table], mode: str) -> None:
    names = ", ".join(table.quoted for table in tables)
    connection.cursor().execute(f"LOCK TABLE {names} IN {mode} MODE")
