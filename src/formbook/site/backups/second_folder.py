"""The copies that `serve --backup-to` keeps in a second folder.

A copy's name says whose it is and who had been erased, so no list is needed to look after them.
"""

from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from formbook.errors import InputError
from formbook.files import whole_file
from formbook.site.backups.automatic import DAILY, delete_drafts, delete_older_dailies
from formbook.site.backups.backup import SUFFIX, back_up, has_site_data
from formbook.site.clubs.models import Player
from formbook.site.digests import digest
from formbook.site.folder import file_lock
from formbook.site.ledger.models import Counter

# A laptop may be shut just after the night, so today's copy follows the day's changes.
_RENEWED_AFTER = timedelta(hours=1)


class LastCopy(BaseModel):
    folder: Path
    made: datetime | None = None
    # The ledger's counters when it was made.
    position: str = ""
    # These are blank unless the last try failed.
    failed: datetime | None = None
    cause: str = ""


def last_copy() -> LastCopy | None:
    """Return what is known of the copies in the folder that is now named, if one is."""
    if settings.BACKUP_TO is None:
        return None
    try:
        last = LastCopy.model_validate_json(settings.FOLDER.last_copy.read_bytes())
    except (FileNotFoundError, ValidationError):
        return LastCopy(folder=settings.BACKUP_TO)
    return last if last.folder == settings.BACKUP_TO else LastCopy(folder=settings.BACKUP_TO)


def copy_if_due(*, is_stopping: bool = False) -> None:
    """Make or renew today's copy, and then delete those that have expired."""
    if settings.BACKUP_TO is None:
        return
    # There is nothing to copy before set-up, but the desk must then know of a missing folder.
    if not has_site_data() and settings.BACKUP_TO.is_dir():
        return
    with file_lock(settings.FOLDER.path / "copy-lock"):
        last = last_copy()
        assert last
        try:
            now = _copied(last, is_stopping)
        except Exception as error:
            cause = getattr(error, "strerror", None) or str(error)
            _record(last.model_copy(update={"failed": timezone.now(), "cause": cause}))
            raise
        if now != last:
            _record(now)


def _copied(last: LastCopy, is_stopping: bool) -> LastCopy:
    folder, now = last.folder, timezone.now()
    # Making it again could put the copies on this disk, under a drive that is unplugged.
    if not folder.is_dir():
        raise InputError(f"The folder {folder} is not there. Is its drive connected?")
    # A restore brings the key along, so a new laptop takes over its old one's copies.
    site = digest(settings.FOLDER.secret())[:6]
    # Both are read before the copy is made, which can only make it seem older than it is.
    position = str(Counter.objects.values_list("ledger", "value", "edits").first())
    erased = list(Player.objects.filter(erased=True).order_by("pk").values_list("pk", flat=True))
    ending = f"{site}{f'-{digest(erased)[:6]}' if erased else ''}{SUFFIX}"
    today = folder / f"{DAILY}-{timezone.localdate()}-{ending}"
    is_old = is_stopping or not last.made or abs(now - last.made) >= _RENEWED_AFTER
    if not today.exists() or (is_old and position != last.position):
        back_up(today)
        last = LastCopy(folder=folder, made=now, position=position)
    current = sorted(folder.glob(f"{DAILY}-????-??-??-{ending}"))
    for middle in (site, f"{site}-??????"):
        for file in set(folder.glob(f"{DAILY}-????-??-??-{middle}{SUFFIX}")).difference(current):
            # An earlier copy still names someone who has since been erased.
            file.unlink()
    delete_older_dailies(current, today)
    delete_drafts(folder)
    return last.model_copy(update={"failed": None, "cause": ""})


def _record(last: LastCopy) -> None:
    with whole_file(settings.FOLDER.last_copy) as file:
        file.write(last.model_dump_json().encode())
