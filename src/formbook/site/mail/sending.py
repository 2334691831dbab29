"""Emptying the outbox. No lock is held while a server is spoken to."""

import logging
import re
import smtplib
from collections.abc import Iterator
from datetime import timedelta

from django.core.mail.backends.smtp import EmailBackend
from django.db import DatabaseError
from django.db.models import F, QuerySet
from django.utils import timezone

from formbook.site.mail.composing import compose
from formbook.site.mail.connections import smtp
from formbook.site.mail.tasks import LEASE, back_off
from formbook.site.mail_settings import MailSettings
from formbook.site.mailbox.models import OutboundEmail

# This is for one address. Later news waits, and gathers into one message.
MOST_NEWS_IN_AN_HOUR = 4
# Only an address that the server says does not exist is given up (RFC 3463). A provider that
# blocks a day's sending also answers 5xx, so any other refusal is tried while its link lasts.
_NO_SUCH_ADDRESS = re.compile(rb"5\.1\.(1|2|3|6|10)\b")
_MOST_REFUSALS = 10
_HOUR = timedelta(hours=1)

_log = logging.getLogger(__name__)


def due_emails() -> QuerySet[OutboundEmail]:
    return OutboundEmail.objects.filter(due__lte=timezone.now()).order_by("pk")


def send(mail: MailSettings) -> Iterator[None]:
    """Send the emails that are due, yielding after each."""
    with smtp(mail.smtp) as server:
        for number in list(due_emails().values_list("pk", flat=True)):
            if outbound := _take(number):
                _send(mail, server, outbound)
            yield


def _take(number: int) -> OutboundEmail | None:
    """Claim an email to send. Only one process's update finds the row still due."""
    now, row = timezone.now(), due_emails().filter(pk=number)
    recent = OutboundEmail.objects.filter(
        kind=OutboundEmail.Kind.NEWS,
        recipient__in=row.filter(kind=OutboundEmail.Kind.NEWS).values("recipient"),
        sent__gt=now - _HOUR,
    )
    if recent.count() >= MOST_NEWS_IN_AN_HOUR:
        row.update(due=now + _HOUR)
    if not row.update(due=now + LEASE, tries=F("tries") + 1):
        return None
    return (
        OutboundEmail.objects.select_related("recipient", "in_reply_to").filter(pk=number).first()
    )


def _send(mail: MailSettings, server: EmailBackend, outbound: OutboundEmail) -> None:
    # It may be erased at any moment, so it is never saved whole.
    row = OutboundEmail.objects.filter(pk=outbound.pk)
    later = timezone.now() + back_off(outbound.tries, timedelta(minutes=1), 4 * _HOUR)
    is_wanted = not (outbound.recipient.stopped and outbound.kind in OutboundEmail.UNASKED)
    try:
        message = compose(mail, outbound) if is_wanted else None
        if message:
            server.send_messages([message])
    except smtplib.SMTPDataError as error:
        row.update(due=later, refusal=max(error.smtp_code, 0))
    except smtplib.SMTPRecipientsRefused as error:
        ((code, said),) = error.recipients.values()
        is_hopeless = _NO_SUCH_ADDRESS.match(said) and outbound.tries >= _MOST_REFUSALS
        row.update(due=None if is_hopeless else later, refusal=max(code, 0))
    except (OSError, DatabaseError):
        # The others go first next time, in case it is this one that breaks the connection.
        row.update(due=later)
        raise
    except Exception:
        _log.exception("Outbound email %s could not be written.", outbound.pk)
        row.update(due=later)
    else:
        row.update(due=None, refusal=None, sent=timezone.now() if message else None)
