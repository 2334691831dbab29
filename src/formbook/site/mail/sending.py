"""Sending the emails that wait in the outbox."""

import logging
import re
import smtplib
from collections.abc import Iterator
from datetime import timedelta

from django.core.mail.backends.smtp import EmailBackend
from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from formbook.site.mail.composing import compose
from formbook.site.mail.connections import smtp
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
    return OutboundEmail.objects.due().order_by("pk")


def send(mail: MailSettings) -> Iterator[None]:
    """Send the emails that are due, yielding after each."""
    with smtp(mail.smtp) as server:
        for number in list(due_emails().values_list("pk", flat=True)):
            if outbound := _take(number):
                _send(mail, server, outbound)
            yield


def _take(number: int) -> OutboundEmail | None:
    """Claim an email, unless it is news for an address that has had its fill this hour."""
    now, row = timezone.now(), OutboundEmail.objects.due().filter(pk=number)
    recent = OutboundEmail.objects.filter(
        kind=OutboundEmail.Kind.NEWS,
        recipient__in=row.filter(kind=OutboundEmail.Kind.NEWS).values("recipient"),
        sent__gt=now - _HOUR,
    )
    if recent.count() >= MOST_NEWS_IN_AN_HOUR:
        row.update(due=now + _HOUR)
    if not row.claim():
        return None
    return (
        OutboundEmail.objects.select_related("recipient", "in_reply_to").filter(pk=number).first()
    )


def _send(mail: MailSettings, server: EmailBackend, outbound: OutboundEmail) -> None:
    is_wanted = not (outbound.recipient.stopped and outbound.kind in OutboundEmail.UNASKED)
    try:
        message = compose(mail, outbound) if is_wanted else None
        if message:
            server.send_messages([message])
    except smtplib.SMTPDataError as error:
        outbound.retry_later(refusal=max(error.smtp_code, 0))
    except smtplib.SMTPRecipientsRefused as error:
        ((code, said),) = error.recipients.values()
        if _NO_SUCH_ADDRESS.match(said) and outbound.tries >= _MOST_REFUSALS:
            outbound.finish(sent=False, refusal=max(code, 0))
        else:
            outbound.retry_later(refusal=max(code, 0))
    except (OSError, DatabaseError):
        # The others go first next time, in case it is this one that breaks the connection.
        outbound.retry_later()
        raise
    except Exception:
        _log.exception("Outbound email %s could not be written.", outbound.pk)
        outbound.retry_later()
    else:
        outbound.finish(sent=bool(message), refusal=None)
