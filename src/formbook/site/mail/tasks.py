"""Periodic tasks. The database says whose turn it is, so that processes share the work."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from threading import Event

from django.utils import timezone

from formbook.site.mail.connections import ServerError, ServerFault
from formbook.site.mail_settings import MailSettings
from formbook.site.mailbox.models import PeriodicTask
from formbook.site.outbox.retries import LEASE, back_off

FETCH, SEND, CLEAN_UP = "fetch", "send", "tidy"
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=5), timedelta(minutes=10)
_SITE_ERROR = "site_error"

_log = logging.getLogger(__name__)


def make_all_due() -> None:
    """Free every task as a process starts. It may have crashed in one, or a fault been mended.

    If a task's holder is alive, no harm is done: an email is stored once, and sent once.
    """
    PeriodicTask.objects.update(due=timezone.now())


def run_if_due(name: str, steps: Iterable[None], rest: timedelta, stop: Event) -> None:
    """Run the task if it is due, and set when it next is."""
    now = timezone.now()
    task, _ = PeriodicTask.objects.get_or_create(name=name, defaults={"due": now})
    row = PeriodicTask.objects.filter(name=name)
    if task.due > now or not row.filter(due=task.due).update(due=now + LEASE):
        return
    failures, code, detail = task.failures, "", ""
    try:
        for _ in steps:
            failures = 0
            row.update(due=timezone.now() + LEASE)
            if stop.is_set():
                break
        failures = 0
    except ServerError as error:
        code, detail = error.fault, error.detail
        if (code, detail) != (task.error, task.error_detail):
            _log.error("%s", error)
    except Exception:
        code = _SITE_ERROR
        _log.exception("The mail task %r failed.", name)
    if code:
        failures += 1
        rest = back_off(failures, FIRST_RETRY, LONGEST_RETRY)
    row.update(due=timezone.now() + rest, failures=failures, error=code, error_detail=detail)


def task_errors(mail: MailSettings) -> list[str]:
    """Return what to change for each task that last failed."""
    servers, errors = {FETCH: mail.imap, SEND: mail.smtp}, []
    for task in PeriodicTask.objects.exclude(error=""):
        if task.error == _SITE_ERROR:
            errors.append("Something went wrong on the site's side. Its log has the cause.")
        elif server := servers.get(task.name):
            errors.append(str(ServerError(server, ServerFault(task.error), task.error_detail)))
    return errors
