"""Starts Django on a data folder. Nothing that has models may be imported before this."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import dj_database_url
import django
from django.conf import settings
from django.db import DatabaseError, connection

from formbook.errors import InputError
from formbook.site.folder import DataFolder
from formbook.site.sqlite_file import fail_if_replaced

_IF_DAMAGED = ". If it is damaged, restore a backup into a new data folder or database."


@contextmanager
def site(
    data: Path, *, create: bool, restoring: bool = False, adopting: bool = False
) -> Iterator[None]:
    """Open a site on the folder's own database, and bring that up to date.

    A job that is `restoring` may fill an empty database instead, and one that is `adopting` may
    use any. If the job succeeds, that database becomes the folder's own. If the job that made
    the folder fails and leaves the site empty, the folder is removed.
    """
    _check_database_url(os.environ.get("DATABASE_URL", ""))
    folder = DataFolder(data)
    os.environ["FORMBOOK_DATA"] = str(data.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "formbook.site.settings"
    os.environ.setdefault("NUMBA_CACHE_DIR", str(folder.cache.resolve()))
    created: list[Path] = []
    opened = False
    try:
        with folder.opening(create=create) as created:
            django.setup()
            from formbook.site.backups.ownership import Ownership, check_ownership, record_ownership

            ownership = check_ownership(folder, restoring=restoring, adopting=adopting)
            _open_database(folder)
            # An empty database may be a stray one, which a cron job must not tie the folder to.
            if ownership is Ownership.PRESUMED and (create or not _is_empty()):
                record_ownership(folder)
            _save_secret(folder)
            connection.close()
        opened = True
        yield
        if ownership is Ownership.TAKEN_OVER:
            record_ownership(folder)
    except BaseException as error:
        if created and (not opened or _is_empty()):
            _close()
            folder.undo_creation(created)
        if isinstance(error, DatabaseError):
            # Faults of the connection or of a statement each have a subclass.
            advice = _IF_DAMAGED if type(error) is DatabaseError else ""
            cause = " ".join(str(error).split())
            raise InputError(f"The database can't be used: {cause}{advice}") from None
        raise
    finally:
        _close()


def lab() -> None:
    """Start Django with no data folder, for the lab alone."""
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


def _open_database(folder: DataFolder) -> None:
    from formbook.site.backups.upgrade import upgrade_database

    if connection.vendor == "sqlite":
        if not folder.has_sqlite_data:
            folder.create_sqlite_file()
        fail_if_replaced(folder.database)
    upgrade_database()


def _save_secret(folder: DataFolder) -> None:
    """Save the key that the settings made up. A key from the environment stays out of backups."""
    if not folder.secret():
        is_given = os.environ.get("FORMBOOK_SECRET_KEY")
        folder.save_secret(secrets.token_urlsafe(50) if is_given else settings.SECRET_KEY)


def _is_empty() -> bool:
    from formbook.site.backups.backup import has_site_data

    try:
        return not has_site_data()
    except DatabaseError:
        return False


def _close() -> None:
    if settings.configured:
        connection.close()
