"""Making a backup, while the site runs."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from formbook import __version__
from formbook.errors import InputError
from formbook.files import whole_file
from formbook.site.backups.archive import Manifest, looks_like_backup, pack
from formbook.site.backups.contents import describe_contents
from formbook.site.backups.database import vendor
from formbook.site.backups.schema import Schema, Table
from formbook.site.clubs.models import Club, Game

SUFFIX = ".backup"
# These are files on their way in, sessions (which would let a backup's reader in), failed sign-ins
# and the database's own identity.
_LEFT_OUT = ("clubs_upload", "django_session", "axes_", "backups_databaseidentity")


def has_site_data() -> bool:
    return Game.objects.exists() or Club.objects.exists() or User.objects.exists()


def backed_up_tables(schema: Schema) -> list[Table]:
    return [table for table in schema.tables if not table.name.startswith(_LEFT_OUT)]


def write_backup(into: IO[bytes], *, describe: bool = False) -> str:
    """Write a backup by the database's own migrations, so it can come before an upgrade.

    With `describe`, it returns what the backup holds, counted from the copied rows.
    """
    schema, made = Schema.of_database(), timezone.now()
    with TemporaryDirectory(prefix="formbook-backup-") as scratch:
        rows = Path(scratch, "rows")
        try:
            last_ids = vendor.copy_out(backed_up_tables(schema), rows)
            with closing(sqlite3.connect(rows)) as copy:
                contents = describe_contents(copy.cursor()) if describe else ""
        except sqlite3.Error as error:
            raise InputError(f"The backup can't be made: {error}.") from None
        manifest = Manifest(
            release=__version__,
            made=made,
            migrations=sorted(schema.migrations),
            last_ids=last_ids,
            # A key from the environment is for its owner to keep, so this is the folder's.
            secret_key=settings.FOLDER.secret(),
        )
        pack(manifest, rows, into)
    return contents


def back_up(file: Path, *, describe: bool = False) -> str:
    """Save what `write_backup` writes. It replaces an older backup, and no other file."""
    with whole_file(Path(os.path.realpath(file)), private=True) as draft:
        if file.is_dir():
            raise InputError(f"{file} is a folder. Name a file, such as {file / 'site'}{SUFFIX}.")
        if file.exists() and not (
            file.is_file() and (not file.stat().st_size or looks_like_backup(file))
        ):
            raise InputError(f"{file} is there already, and is not a backup. Choose another name.")
        return write_backup(draft, describe=describe)
