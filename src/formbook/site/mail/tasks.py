"""Jobs that come round. The database says whose turn it is, so that processes share the work."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from threading import Event

from django.utils import timezone

from formbook.site.mail.connections import ServerError
from formbook.site.mailbox.models import PeriodicTask

FETCH, SEND, CLEAN_UP = "fetch", "send", "tidy"
# After this long without a sign of life, a process is taken to have died.
LEASE = timedelta(minutes=3)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=5), timedelta(minutes=10)

_log = logging.getLogger(__name__)


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    return min(first * (1 << min(failures - 1, 20)), longest)


def make_all_due() -> None:
    """For a process that starts: a turn may be its own from before a crash, or a fault mended.

    If the turn's holder is alive, no harm is done: a letter is stored once, a notice taken once.
    """
    PeriodicTask.objects.update(due=timezone.now())


def run_if_due(name: str, steps: Iterable[None], rest: timedelta, stop: Event) -> None:
    """Does the chore if it is due, and sets when it next is."""
    now = timezone.now()
    task, _ = PeriodicTask.objects.get_or_create(name=name, defaults={"due": now})
    row = PeriodicTask.objects.filter(name=name)
    if task.due > now or not row.filter(due=task.due).update(due=now + LEASE):
        return
    failures, error_text = task.failures, ""
    try:
        for _ in steps:
            failures = 0
            row.update(due=timezone.now() + LEASE)
            if stop.is_set():
                break
        failures = 0
    except ServerError as error:
        error_text = str(error)
        if error_text != task.error_text:
            _log.error("%s", error_text)
    except Exception:
        error_text = "Something went wrong on the site's side. Its log has the cause."
        _log.exception("The mail chore %r failed.", name)
    if error_text:
        failures += 1
        rest = back_off(failures, FIRST_RETRY, LONGEST_RETRY)
    row.update(due=timezone.now() + rest, failures=failures, error_text=error_text)
