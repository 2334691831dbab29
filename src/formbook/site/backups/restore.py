"""Bringing a site back from a backup: all of it, or none."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from formbook.errors import InputError
from formbook.site.backups.archive import Manifest, newer_release_error
from formbook.site.backups.automatic import back_up_before_restore
from formbook.site.backups.backup import backed_up_tables, has_site_data
from formbook.site.backups.contents import describe_site
from formbook.site.backups.database import vendor
from formbook.site.backups.erasures import erased_players_present, record_erasures
from formbook.site.backups.models import DatabaseIdentity
from formbook.site.backups.schema import Schema, Table
from formbook.site.clubs.models import Player
from formbook.site.ledger.models import Counter


@dataclass(frozen=True)
class RestoreResult:
    contents: str
    # These players were erased after the backup was made.
    unerased: list[Player]
    # This is a backup of the site that was there, if there was one.
    replaced: Path | None
    has_new_key: bool


def restore(file: Path, manifest: Manifest, rows: Path, *, replace: bool) -> RestoreResult:
    """One transaction builds the backup's own tables, fills them, and migrates them to today's."""
    then, now = Schema(frozenset(manifest.migrations)), Schema.of_database()
    if then.is_newer:
        raise newer_release_error(file)
    # This is asked again under the lock, which a refusal should not have to wait for.
    _replaces_a_site(allowed=replace)
    try:
        # SQLite can alter tables only with its checks off, and can't switch them in a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            vendor.lock_tables(now.tables)
            replaced = back_up_before_restore() if _replaces_a_site(allowed=replace) else None
            record_erasures()
            identity = list(DatabaseIdentity.objects.all())
            _drop(now)
            then.apply()
            _fill(then, manifest, rows)
            connection.check_constraints()
            now.apply()
            DatabaseIdentity.objects.bulk_create(identity)
            # Running servers then forget what they have in memory.
            Counter.objects.update(ledger=uuid4())
            contents, unerased = describe_site(), erased_players_present()
    except (DatabaseError, sqlite3.Error, OSError) as error:
        raise InputError(f"{file} can't be restored, and nothing was changed: {error}") from None
    return RestoreResult(contents, unerased, replaced, _take_key(manifest.secret_key))


def _replaces_a_site(*, allowed: bool) -> bool:
    replaces = has_site_data()
    if replaces and not allowed:
        raise InputError(
            "There is a site here already. Restore into a new data folder or database, "
            "or pass --replace, which keeps a backup of the site that it replaces."
        )
    return replaces


def _drop(schema: Schema) -> None:
    with connection.cursor() as cursor:
        for table in schema.tables:
            cursor.execute(connection.SchemaEditorClass.sql_delete_table % {"table": table.quoted})
    MigrationRecorder(connection).flush()


def _fill(schema: Schema, manifest: Manifest, rows: Path) -> None:
    with closing(sqlite3.connect(rows)) as source:
        for table in backed_up_tables(schema):
            _fill_table(table, source, manifest.last_ids.get(table.name, 0))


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
    """Take the key that signed members' cookies, and return whether it is a new one."""
    if not key or key == settings.FOLDER.secret():
        return False
    settings.FOLDER.save_secret(key)
    return True
