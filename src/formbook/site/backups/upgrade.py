"""Migrating a site's database at start-up: after a backup, and wholly or not at all."""

from django.db import connection, transaction

from formbook.errors import InputError
from formbook.site.backups.database import vendor
from formbook.site.backups.schema import Schema


def upgrade_database() -> None:
    # A database that is up to date needs no lock, so a command doesn't wait for an import.
    if not _checked_schema().is_older:
        return
    # It needs Pydantic, which would slow the start of every command.
    from formbook.site.backups.automatic import back_up_before_upgrade

    # Django may commit a migration before it records it, and could then never run it again.
    # SQLite can alter tables only with its checks off, and can't switch them in a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        vendor.lock_migrations()
        # Another process may have upgraded it meanwhile.
        schema = _checked_schema()
        if schema.is_older and schema.migrations:
            vendor.lock_tables(schema.tables)
            back_up_before_upgrade(schema)
        Schema.latest().apply()


def _checked_schema() -> Schema:
    schema = Schema.of_database()
    if schema.is_newer:
        raise InputError(
            "This site's data is from a newer Formbook. Upgrade to open it, "
            "or restore a backup from before then into a new data folder or database."
        )
    return schema
