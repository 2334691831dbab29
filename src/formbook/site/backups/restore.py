"""Bringing a site back from a backup: all of it, or none."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from formbook.errors import InputError
from formbook.files import whole_file
from formbook.site.backups.archive import Note, from_a_newer_release
from formbook.site.backups.backup import back_up_in_folder, holds_a_site, kept_tables
from formbook.site.backups.database import vendor
from formbook.site.backups.schema import Schema, Table
from formbook.site.ledger.models import Counter


@dataclass(frozen=True)
class Restored:
    # A backup of the site that was there, if one was.
    replaced: Path | None
    has_new_key: bool


def restore(file: Path, note: Note, rows: Path, *, replace: bool) -> Restored:
    """One transaction builds the backup's own tables, fills them, and migrates them to today's."""
    then, now = Schema(frozenset(note.migrations)), Schema.of_database()
    if then.is_newer:
        raise from_a_newer_release(file)
    # Asked again under the lock, which a refusal should not have to wait for.
    _replaces_a_site(allowed=replace)
    try:
        # SQLite can alter tables only with its checks off, and can't switch them in a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            vendor.shut_out_writers(now.tables)
            replaced = _set_aside() if _replaces_a_site(allowed=replace) else None
            _drop(now)
            then.apply()
            _fill(then, note, rows)
            connection.check_constraints()
            now.apply()
            # Running servers then forget what they have in memory.
            Counter.objects.update(ledger=uuid4())
    except (DatabaseError, sqlite3.Error, OSError) as error:
        raise InputError(f"{file} can't be restored, and nothing was changed: {error}") from None
    return Restored(replaced, _take_key(note.secret_key))


def _replaces_a_site(*, allowed: bool) -> bool:
    replaces = holds_a_site()
    if replaces and not allowed:
        raise InputError(
            "There is a site here already. Restore into a new data folder or database, "
            "or pass --replace, which keeps a backup of the site that it replaces."
        )
    return replaces


def _set_aside() -> Path:
    return back_up_in_folder(f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S-%f}")


def _drop(schema: Schema) -> None:
    with connection.cursor() as cursor:
        for table in schema.tables:
            cursor.execute(connection.SchemaEditorClass.sql_delete_table % {"table": table.quoted})
    MigrationRecorder(connection).flush()


def _fill(schema: Schema, note: Note, rows: Path) -> None:
    with closing(sqlite3.connect(rows)) as source:
        for table in kept_tables(schema):
            _fill_table(table, source, note.last_ids.get(table.name, 0))


def _fill_table(table: Table, source: sqlite3.Connection, last_id: int) -> None:
    # A migration may have put rows there, which the backup has too.
    connection.cursor().execute(f"DELETE FROM {table.quoted}")
    columns = ", ".join(f"{table.quoted}.{column}" for column in table.columns)
    vendor.copy_in(table, source.execute(f"SELECT {columns} FROM {table.quoted}"))
    if table.serial:
        (highest,) = source.execute(f'SELECT max("{table.serial}") FROM {table.quoted}').fetchone()
        if last := max(last_id, highest or 0):
            vendor.set_last_id(table, last)


def _take_key(key: str | None) -> bool:
    """Members' phones are known by cookies that were signed with it."""
    if not key or key == settings.FOLDER.secret():
        return False
    with whole_file(settings.FOLDER.secret_file, private=True) as file:
        file.write(key.encode())
    return True
