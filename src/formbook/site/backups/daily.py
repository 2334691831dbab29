"""The daily backups that a server keeps in its data folder."""

import logging
from pathlib import Path
from threading import Event

from django.conf import settings
from django.db import connection
from django.utils import timezone

from formbook.files import DRAFT_SUFFIX
from formbook.site.actions.erasure import empty_write_ahead_log
from formbook.site.backups.backup import SUFFIX, back_up_in_folder, holds_a_site
from formbook.site.folder import taking_turns

DAYS_KEPT = 7
_SECONDS_BETWEEN_LOOKS = 600
_SECONDS_IN_A_DAY = 24 * 3600


def back_up_daily(stop: Event) -> None:
    while not stop.is_set():
        try:
            back_up_if_due()
            empty_write_ahead_log()
        except Exception:
            # A disk that is full today must not end the backups for good.
            logging.getLogger(__name__).exception("The daily backup failed.")
        finally:
            connection.close()
        stop.wait(_SECONDS_BETWEEN_LOOKS)


def _daily_backups() -> list[Path]:
    """Oldest first."""
    return sorted(settings.FOLDER.backups.glob(f"daily-????-??-??{SUFFIX}"))


def back_up_if_due() -> None:
    # An empty database, such as a mistaken DATABASE_URL gives, must not push good backups out.
    if not holds_a_site():
        return
    folder = settings.FOLDER.backups
    folder.mkdir(mode=0o700, exist_ok=True)
    with taking_turns(folder / ".lock"):
        name = f"daily-{timezone.localdate()}"
        if (folder / f"{name}{SUFFIX}").exists():
            return
        made = back_up_in_folder(name)
        # By name today's need not be the last, if the clock was once wrong.
        for file in [file for file in _daily_backups() if file != made][: 1 - DAYS_KEPT]:
            file.unlink()
        # Left by a process that was killed.
        for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
            if draft.stat().st_mtime < timezone.now().timestamp() - _SECONDS_IN_A_DAY:
                draft.unlink()
