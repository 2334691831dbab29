"""Starts Django on a data folder. Nothing that has models may be imported before this."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import dj_database_url
import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from formbook.errors import InputError
from formbook.site.folder import DataFolder

# Any number, so long as every process uses the same.
_MIGRATION_LOCK = 0x466F726D
_IF_DAMAGED = ". If it is damaged, restore a backup into a new data folder or database."


@contextmanager
def site(data: Path, *, create: bool) -> Iterator[None]:
    """An open site, with its database brought up to date.

    If the job that made its folder fails and leaves the site empty, the folder goes again.
    """
    _check_database_url(os.environ.get("DATABASE_URL", ""))
    folder = DataFolder(data)
    os.environ["FORMBOOK_DATA"] = str(data.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "formbook.site.settings"
    os.environ.setdefault("NUMBA_CACHE_DIR", str(folder.cache.resolve()))
    made: list[Path] = []
    opened = False
    try:
        with folder.opening(create=create) as made:
            django.setup()
            _migrate()
        opened = True
        yield
    except BaseException as error:
        if made and (not opened or _is_empty()):
            _close()
            folder.unmake(made)
        if isinstance(error, DatabaseError):
            # Faults of the connection or of a statement each have a subclass.
            advice = _IF_DAMAGED if type(error) is DatabaseError else ""
            cause = " ".join(str(error).split())
            raise InputError(f"The database can't be used: {cause}{advice}") from None
        raise
    finally:
        _close()


def lab() -> None:
    """Django with no data folder, for the lab alone."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "formbook.site.lab_settings"
    django.setup()


def _check_database_url(url: str) -> None:
    if not url:
        return
    if not url.startswith(("postgres://", "postgresql://")):
        raise InputError("DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
    try:
        dj_database_url.parse(url)
    except ValueError:
        raise InputError(
            "DATABASE_URL can't be read. Its form is postgresql://user:password@host:port/name, "
            "with any punctuation in the password percent-encoded."
        ) from None
    if not find_spec("psycopg"):
        raise InputError(
            'PostgreSQL needs an extra. In Formbook\'s folder: pip install ".[postgres]"'
        )


def _migrate() -> None:
    from formbook.site.backups.backup import back_up_before_upgrade
    from formbook.site.backups.schema import Schema

    if connection.vendor == "postgresql":
        # Held until the connection closes, so that processes which start together take turns.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    schema = Schema.of_database()
    if schema.is_newer:
        raise InputError(
            "This site's data is from a newer Formbook. Upgrade to open it, "
            "or restore a backup from before then into a new data folder or database."
        )
    if schema.is_older:
        if schema.migrations:
            back_up_before_upgrade(schema)
        # Django may commit a migration before it records it, and could then never run it again.
        # SQLite can alter tables only with its checks off, and can't switch them in a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            call_command("migrate", verbosity=0, skip_checks=True)
    connection.close()


def _is_empty() -> bool:
    from formbook.site.backups.backup import holds_a_site

    try:
        return not holds_a_site()
    except DatabaseError:
        return False


def _close() -> None:
    if settings.configured:
        connection.close()
