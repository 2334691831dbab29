"""Emptying the outbox. No lock is held while a server is spoken to."""

import logging
import smtplib
from collections.abc import Iterator
from datetime import timedelta
from email.utils import formataddr

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.db import DatabaseError
from django.db.models import F, QuerySet
from django.utils import timezone

from formbook.site.clubs.models import Club, Site
from formbook.site.mail import links
from formbook.site.mail.composing import Draft, draft_for
from formbook.site.mail.connections import smtp
from formbook.site.mail.tasks import LEASE, back_off
from formbook.site.mail_settings import MailSettings
from formbook.site.mailbox.models import OutboundEmail

# To one address. Later news waits, and gathers into one message.
MOST_NEWS_IN_AN_HOUR = 4
# A refusal for good is often the sender's own settings at fault, so it too is tried again.
_MOST_REFUSALS = 10
_HOUR = timedelta(hours=1)

_log = logging.getLogger(__name__)


def due_emails() -> QuerySet[OutboundEmail]:
    return OutboundEmail.objects.filter(due__lte=timezone.now()).order_by("pk")


def send(mail: MailSettings) -> Iterator[None]:
    """A step a notice."""
    with smtp(mail.smtp) as server:
        for number in list(due_emails().values_list("pk", flat=True)):
            if outbound := _take(number):
                _send(mail, server, outbound)
            yield


def _take(number: int) -> OutboundEmail | None:
    """Only one process's update finds the row still due."""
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
        words = draft_for(outbound) if is_wanted else None
        if words:
            server.send_messages([message_for(mail, outbound, words)])
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
        code = (
            error.smtp_code
            if isinstance(error, smtplib.SMTPDataError)
            else max(code for code, _ in error.recipients.values())
        )
        is_hopeless = code >= 500 and outbound.tries >= _MOST_REFUSALS
        row.update(due=None if is_hopeless else later, refusal=max(code, 0))
    except (OSError, DatabaseError):
        # The others go first next time, in case it is this one that breaks the connection.
        row.update(due=later)
        raise
    except Exception:
        _log.exception("Notice %s could not be written.", outbound.pk)
        row.update(due=later)
    else:
        row.update(due=None, refusal=None, sent=timezone.now() if words else None)


def message_for(mail: MailSettings, outbound: OutboundEmail, words: Draft) -> EmailMessage:
    stop = links.link("mail-stop", links.token_of(outbound.recipient))
    is_answer = outbound.in_reply_to is not None
    headers = {
        "Auto-Submitted": "auto-replied" if is_answer else "auto-generated",
        # Exchange looks only at this.
        "X-Auto-Response-Suppress": "All",
        "List-Unsubscribe": f"<{stop}>",
        # The same in each try, so that a mailbox can drop a second copy.
        "Message-ID": f"<{outbound.pk}.{outbound.queued:%Y%m%d%H%M%S%f}@{mail.domain}>",
    }
    if stop.startswith("https:"):
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    if outbound.in_reply_to and outbound.in_reply_to.message_id:
        headers |= dict.fromkeys(("In-Reply-To", "References"), outbound.in_reply_to.message_id)
    title = Site.load().title(list(Club.objects.all()[:2]))
    footer = f"Sent by {title}. To stop its mail about your results:\n{stop}\n"
    body = "\n\n".join([*words.paragraphs, footer])
    sender = formataddr((title, mail.address))
    return EmailMessage(words.subject, body, sender, [outbound.recipient.address], headers=headers)
