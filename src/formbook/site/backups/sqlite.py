"""Copying whole tables into and out of SQLite."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.db import connection

from formbook.site.backups.schema import Table


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Reads within this block see no later write, and hold up no writer."""
    # Django's own transactions take the write lock.
    connection.cursor().execute("SAVEPOINT snapshot")
    try:
        yield
    finally:
        connection.cursor().execute("RELEASE snapshot")


def copy_out(tables: list[Table], file: Path) -> dict[str, int]:
    """Copy the rows as they stood at one moment, and return each table's last id."""
    with closing(sqlite3.connect(file, timeout=30, isolation_level=None, uri=True)) as copy:
        copy.execute("ATTACH ? AS site", [str(connection.settings_dict["NAME"])])
        # A database in memory has no snapshots, and would be locked by its own transaction.
        copy.executescript("PRAGMA read_uncommitted = ON; PRAGMA main.synchronous = OFF; BEGIN")
        for table in tables:
            # A column that is not there must fail, and a bare quoted name would be taken for text.
            columns = ", ".join(f"{table.quoted}.{name} AS {name}" for name in table.columns)
            copy.execute(
                f"CREATE TABLE main.{table.quoted} AS SELECT {columns} FROM site.{table.quoted}"
            )
        last_ids = dict(copy.execute("SELECT name, seq FROM site.sqlite_sequence"))
        copy.execute("COMMIT")
    return {table.name: last_ids[table.name] for table in tables if table.name in last_ids}


def lock_migrations() -> None:
    """Do nothing, since a transaction here begins by taking the write lock."""


def lock_tables(tables: list[Table]) -> None:
    """Do nothing, for the same reason."""


def copy_in(table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    slots = ", ".join("?" * len(table.columns))
    with connection.wrap_database_errors:
        connection.connection.executemany(
            f"INSERT INTO {table.quoted} ({', '.join(table.columns)}) VALUES ({slots})", rows
        )


def set_last_id(table: Table, last: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table.name])
        cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table.name, last])


def integrity_errors() -> list[str]:
    with connection.cursor() as cursor:
        found = cursor.execute("PRAGMA integrity_check(10)").fetchall()
    return [" ".join(fault.split()) for (fault,) in found if fault != "ok"]
