"""The thread in which `formbook serve` fetches and sends mail."""

import logging
from datetime import timedelta
from threading import Event

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from formbook.site.mail import tasks
from formbook.site.mail.fetching import fetch
from formbook.site.mail.housekeeping import clean_up
from formbook.site.mail.sending import due_emails, send

_SECONDS_A_ROUND = 1
_SECONDS_WITHOUT_A_DATABASE = 15
_BETWEEN_CLEANUPS = timedelta(minutes=15)

_log = logging.getLogger(__name__)


def handle_mail(stop: Event) -> None:
    # Without settings there is only tidying to do.
    usual = _SECONDS_A_ROUND if settings.MAIL else _BETWEEN_CLEANUPS.total_seconds()
    pause, is_starting = usual, True
    while not stop.wait(pause):
        try:
            if is_starting:
                tasks.make_all_due()
                is_starting = False
            do_what_is_due(stop)
            pause = usual
        except (DatabaseError, InterfaceError) as error:
            _log.error("Mail must wait for the database: %s", error)
            connection.close()
            pause = _SECONDS_WITHOUT_A_DATABASE
    connection.close()


def do_what_is_due(stop: Event) -> None:
    mail = settings.MAIL
    if mail and mail.imap:
        rest = timedelta(seconds=mail.seconds_between_polls)
        tasks.run_if_due(tasks.FETCH, fetch(mail.imap), rest, stop)
    tasks.run_if_due(tasks.CLEAN_UP, clean_up(), _BETWEEN_CLEANUPS, stop)
    if mail and due_emails().exists():
        tasks.run_if_due(tasks.SEND, send(mail), timedelta(), stop)
