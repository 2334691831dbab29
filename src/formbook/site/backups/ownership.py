"""Whether the database that a command has reached is its data folder's own.

The folder and the database hold the same id, so a new host name or password changes nothing.
Every command comes through here, so what reads backups is imported only when it is needed.
"""

import json
import sqlite3
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from uuid import UUID

from django.db import connection

from formbook.errors import InputError
from formbook.files import whole_file
from formbook.site.backups.models import DatabaseIdentity
from formbook.site.clubs.models import Invitation
from formbook.site.folder import DataFolder
from formbook.site.ledger.models import Change

_IF_LOST = "If the database is lost, bring the site back with formbook site restore."
_IF_MOVED = "If the site has moved to this database, run formbook site adopt."


@dataclass(frozen=True)
class DatabaseRecord:
    """What a data folder remembers of its database."""

    uuid: UUID
    vendor: str
    # This is only for messages.
    description: str


class Ownership(Enum):
    # The folder's record names this database.
    RECORDED = auto()
    # The folder is new, or is from a release without records and shows no sign of another.
    PRESUMED = auto()
    # The database is another, which the command may make the folder's own if it succeeds.
    TAKEN_OVER = auto()


def check_ownership(folder: DataFolder, *, restoring: bool, adopting: bool) -> Ownership:
    """Raise unless the command may use this database. It changes nothing."""
    if adopting:
        if not (restoring or _holds_a_site(folder)):
            raise InputError(
                f"There is no site to adopt in {describe_database(folder)}. "
                f"Check DATABASE_URL. {_IF_LOST}"
            )
        return Ownership.TAKEN_OVER
    record = _read_record(folder)
    if record and record.uuid == _database_uuid(folder):
        return Ownership.RECORDED
    if not record and (not folder.is_set_up or _fits_unrecorded_folder(folder)):
        return Ownership.PRESUMED
    # A forgotten DATABASE_URL must not pass for a move to SQLite. Without a record, an empty
    # SQLite file is what a PostgreSQL site's folder has.
    may_lack_url = connection.vendor == "sqlite" and (
        record.vendor != "sqlite" if record else folder.database.exists()
    )
    is_empty = not _holds_a_site(folder)
    if restoring and is_empty and not may_lack_url:
        return Ownership.TAKEN_OVER
    sentences = [_mismatch(folder, record, is_empty=is_empty), "Nothing was changed."]
    if restoring:
        sentences.append("To restore into this database all the same, pass --adopt.")
    raise InputError(" ".join(sentences))


def _mismatch(folder: DataFolder, record: DatabaseRecord | None, *, is_empty: bool) -> str:
    """Say what is wrong, and the ways out."""
    site, here = f"The site in {folder.path}", describe_database(folder)
    if connection.vendor != "sqlite":
        hint = "Check DATABASE_URL. "
    elif record and record.vendor != "sqlite":
        return f"{site} uses {record.description}, but DATABASE_URL is not set."
    else:
        hint = "" if record else "If it uses PostgreSQL, set DATABASE_URL. "
    if record and record.description != here:
        hint = f"It uses {record.description}. {hint}"
    if is_empty:
        return f"{site} can't find its database: {here} is missing or empty. {hint}{_IF_LOST}"
    return f"{site} is not the one in {here}. {hint}{_IF_MOVED}"


def record_ownership(folder: DataFolder) -> None:
    identity, _ = DatabaseIdentity.objects.get_or_create(pk=1)
    record = DatabaseRecord(
        uuid=identity.uuid, vendor=connection.vendor, description=describe_database(folder)
    )
    with whole_file(folder.database_record) as file:
        file.write(json.dumps(asdict(record), indent=1, default=str).encode())


def describe_database(folder: DataFolder) -> str:
    if connection.vendor == "sqlite":
        return f"the file {folder.database.name}"
    name, host, port = (connection.settings_dict[key] for key in ("NAME", "HOST", "PORT"))
    return f'the PostgreSQL database "{name}" at {host or "localhost"}:{port or 5432}'


def _read_record(folder: DataFolder) -> DatabaseRecord | None:
    try:
        saved = json.loads(folder.database_record.read_bytes())
        return DatabaseRecord(UUID(str(saved["uuid"])), saved["vendor"], saved["description"])
    except FileNotFoundError:
        return None
    except (KeyError, TypeError, ValueError):
        raise InputError(
            f"{folder.database_record} is damaged. To write it again, run formbook site adopt "
            "with the site's usual DATABASE_URL, if it has one."
        ) from None


def _table_names(folder: DataFolder) -> list[str]:
    # Connecting to an empty SQLite file would write to it.
    if connection.vendor == "sqlite" and not folder.has_sqlite_data:
        return []
    return connection.introspection.table_names()


def _database_uuid(folder: DataFolder) -> UUID | None:
    if DatabaseIdentity._meta.db_table not in _table_names(folder):
        return None
    return DatabaseIdentity.objects.values_list("uuid", flat=True).first()


def _is_migrated(folder: DataFolder) -> bool:
    return Change._meta.db_table in _table_names(folder)


def _holds_a_site(folder: DataFolder) -> bool:
    from formbook.site.backups.backup import has_site_data

    return _is_migrated(folder) and has_site_data()


def _fits_unrecorded_folder(folder: DataFolder) -> bool:
    """Judge a folder of release 0.1, which has no record, by what else it holds."""
    from formbook.site.backups.automatic import DAILY, automatic_backups

    if not _is_migrated(folder):
        return False
    if not _holds_a_site(folder):
        # A server invites the admin at its first start, so a database without an invitation is
        # a stray one that a command made. Only a site with data has daily backups.
        has_other_database = connection.vendor != "sqlite" and folder.has_sqlite_data
        return Invitation.objects.exists() and not (
            has_other_database or automatic_backups(folder, DAILY)
        )
    return _has_latest_backed_up_change(folder)


def _has_latest_backed_up_change(folder: DataFolder) -> bool:
    """Tell the live database from another site's, and from one left behind by a move."""
    from formbook.site.backups.archive import unpacked
    from formbook.site.backups.automatic import BEFORE_RESTORE, DAILY, automatic_backups

    backups = automatic_backups(folder, DAILY, BEFORE_RESTORE)
    latest = max(backups, key=lambda file: file.stat().st_mtime, default=None)
    # A restore rightly takes the database back.
    if latest is None or latest.name.startswith(BEFORE_RESTORE):
        return True
    try:
        with unpacked(latest) as (_, rows), closing(sqlite3.connect(rows)) as backup:
            last = backup.execute("SELECT id, at FROM ledger_change ORDER BY id DESC").fetchone()
    except InputError:
        # A damaged backup proves nothing.
        return True
    if last is None:
        return True
    at = datetime.fromisoformat(last[1]).replace(tzinfo=UTC)
    return Change.objects.filter(pk=last[0], at=at).exists()
