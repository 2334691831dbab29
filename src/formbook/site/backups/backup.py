"""Making a backup, while the site runs."""

import os
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from formbook import __version__
from formbook.errors import InputError
from formbook.files import whole_file
from formbook.site.backups.archive import Note, begins_as_a_backup, pack
from formbook.site.backups.database import vendor
from formbook.site.backups.schema import Schema, Table
from formbook.site.clubs.models import Club, Game

SUFFIX = ".backup"
# Files on their way in; sessions, which would let a backup's reader in; and failed sign-ins.
_LEFT_OUT = ("clubs_upload", "django_session", "axes_")


def holds_a_site() -> bool:
    return Game.objects.exists() or Club.objects.exists() or User.objects.exists()


def kept_tables(schema: Schema) -> list[Table]:
    return [table for table in schema.tables if not table.name.startswith(_LEFT_OUT)]


def write_backup(into: IO[bytes]) -> None:
    """It goes by the database's own migrations, so it can come before an upgrade."""
    schema, made = Schema.of_database(), timezone.now()
    with TemporaryDirectory(prefix="formbook-backup-") as scratch:
        rows = Path(scratch, "rows")
        try:
            last_ids = vendor.copy_out(kept_tables(schema), rows)
        except sqlite3.Error as error:
            raise InputError(f"The backup can't be made: {error}.") from None
        note = Note(
            release=__version__,
            made=made,
            migrations=sorted(schema.migrations),
            last_ids=last_ids,
            # The folder's own. One from the environment is for its owner to keep.
            secret_key=settings.FOLDER.secret(),
        )
        pack(note, rows, into)


def back_up(file: Path) -> None:
    """It replaces an older backup, and no other file."""
    with whole_file(Path(os.path.realpath(file)), private=True) as draft:
        if file.is_dir():
            raise InputError(f"{file} is a folder. Name a file, such as {file / 'site'}{SUFFIX}.")
        if file.exists() and not (
            file.is_file() and (not file.stat().st_size or begins_as_a_backup(file))
        ):
            raise InputError(f"{file} is there already, and is not a backup. Choose another name.")
        write_backup(draft)


def back_up_in_folder(name: str) -> Path:
    folder: Path = settings.FOLDER.backups
    folder.mkdir(mode=0o700, exist_ok=True)
    back_up(file := folder / f"{name}{SUFFIX}")
    return file


def back_up_before_upgrade(schema: Schema) -> None:
    # An upgrade that fails halfway and is tried again must not overwrite the first backup.
    back_up_in_folder(f"before-upgrade-{timezone.localdate()}-{len(schema.migrations)}")
