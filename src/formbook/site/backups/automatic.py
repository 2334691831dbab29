"""The backups that Formbook makes by itself in the data folder, and how long it keeps them."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from formbook.files import DRAFT_SUFFIX
from formbook.site.backups.backup import SUFFIX, back_up, has_site_data
from formbook.site.backups.schema import Schema
from formbook.site.folder import DataFolder, file_lock

DAILY, BEFORE_UPGRADE, BEFORE_RESTORE = "daily", "before-upgrade", "before-restore"
DAILY_BACKUPS_KEPT = 7
# An erased player stays in these backups, so they can't stay for ever.
SAFETY_BACKUP_LIFE = timedelta(days=30)
_SECONDS_IN_A_DAY = 24 * 3600


def automatic_backups(folder: DataFolder, *kinds: str) -> list[Path]:
    """List the backups of these kinds, each kind's oldest first."""
    patterns = (f"{kind}-????-??-??{'' if kind == DAILY else '-[0-9]*'}{SUFFIX}" for kind in kinds)
    return [file for pattern in patterns for file in sorted(folder.backups.glob(pattern))]


def back_up_before_upgrade(schema: Schema) -> Path:
    # Two upgrades on one day each keep their own backup.
    return _back_up_as(f"{BEFORE_UPGRADE}-{timezone.localdate()}-{len(schema.migrations)}")


def back_up_before_restore() -> Path:
    return _back_up_as(f"{BEFORE_RESTORE}-{timezone.now():%Y-%m-%d-%H%M%S-%f}")


def back_up_if_due() -> None:
    """Make today's backup if there is none, and then delete those that have expired."""
    # A site that is not set up yet must not push good backups out.
    if not has_site_data():
        return
    folder = settings.FOLDER.backups
    folder.mkdir(mode=0o700, exist_ok=True)
    with file_lock(folder / ".lock"):
        name = f"{DAILY}-{timezone.localdate()}"
        if (folder / f"{name}{SUFFIX}").exists():
            return
        made = _back_up_as(name)
        delete_older_dailies(automatic_backups(settings.FOLDER, DAILY), made)
        delete_expired_backups()
        delete_drafts(folder)


def delete_older_dailies(oldest_first: list[Path], todays: Path) -> None:
    # By name today's need not be the last, if the clock was once wrong.
    others = [file for file in oldest_first if file != todays]
    for file in others[: 1 - DAILY_BACKUPS_KEPT]:
        file.unlink()


def delete_drafts(folder: Path) -> None:
    """Delete what a process that was killed has left. The folder may hold others' files too."""
    for draft in folder.glob(f".{'[0-9a-f]' * 16}{DRAFT_SUFFIX}"):
        if draft.stat().st_mtime < timezone.now().timestamp() - _SECONDS_IN_A_DAY:
            draft.unlink()


def delete_expired_backups() -> None:
    """Delete old backups from before an upgrade or a restore. Call it after a new backup."""
    for kind in (BEFORE_UPGRADE, BEFORE_RESTORE):
        for file in automatic_backups(settings.FOLDER, kind):
            # The date comes from the name, since copying a folder resets its files' times.
            with suppress(ValueError):
                made = date.fromisoformat(file.name.removeprefix(f"{kind}-")[:10])
                if timezone.localdate() - made > SAFETY_BACKUP_LIFE:
                    file.unlink(missing_ok=True)


def _back_up_as(name: str) -> Path:
    folder: Path = settings.FOLDER.backups
    folder.mkdir(mode=0o700, exist_ok=True)
    back_up(file := folder / f"{name}{SUFFIX}")
    return file
