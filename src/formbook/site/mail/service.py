"""The thread in which `formbook serve` fetches and sends mail."""

from datetime import timedelta
from functools import cache
from threading import Event

from django.conf import settings

from formbook.site.mail import tasks
from formbook.site.mail.fetching import fetch
from formbook.site.mail.housekeeping import clean_up
from formbook.site.mail.sending import due_emails, send
from formbook.site.outbox.worker import SECONDS_A_ROUND, work_until

_BETWEEN_CLEANUPS = timedelta(minutes=15)


def handle_mail(stop: Event) -> None:
    free_tasks_once = cache(tasks.make_all_due)

    def one_round(stop: Event) -> None:
        free_tasks_once()
        do_what_is_due(stop)

    # Without settings there is only tidying to do.
    seconds = SECONDS_A_ROUND if settings.MAIL else _BETWEEN_CLEANUPS.total_seconds()
    work_until(stop, "Mail", one_round, seconds)


def do_what_is_due(stop: Event) -> None:
    mail = settings.MAIL
    if mail and mail.imap:
        rest = timedelta(seconds=mail.seconds_between_polls)
        tasks.run_if_due(tasks.FETCH, fetch(mail.imap), rest, stop)
    tasks.run_if_due(tasks.CLEAN_UP, clean_up(), _BETWEEN_CLEANUPS, stop)
    if mail and due_emails().exists():
        tasks.run_if_due(tasks.SEND, send(mail), timedelta(), stop)
