"""The admin's test of the mail settings."""

import smtplib
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from formbook.site.intake.refusals import check_runs
from formbook.site.mail import tasks
from formbook.site.mail.authentication import suggested_setting
from formbook.site.mail.connections import ServerError, imap, smtp
from formbook.site.mail.message import Message, parse
from formbook.site.mail.receiving import judge_sender
from formbook.site.mail_settings import AUTHSERV_ID, PREFIX, MailSettings, Server
from formbook.site.mailbox.codes import SenderCheck
from formbook.site.mailbox.models import InboundEmail, PeriodicTask
from formbook.site.web.scope import scope_of

# The newest message alone may be from a sender whose domain has no DMARC.
_MESSAGES_JUDGED = 10


class Finding(NamedTuple):
    part: str
    # It is None if the test could not show either way.
    works: bool | None
    text: str


@login_required
@require_POST
def test_settings(request: HttpRequest) -> HttpResponse:
    check_runs(scope_of(request).actor, None)
    findings = try_settings(settings.MAIL, getattr(request.user, "email", ""))
    # Whatever the admin has just put right need not wait out its back-off.
    PeriodicTask.objects.filter(name__in=(tasks.FETCH, tasks.SEND), failures__gt=0).update(
        due=timezone.now()
    )
    return render(request, "mail/settings_check.html", {"findings": findings})


def try_settings(mail: MailSettings | None, own_address: str) -> list[Finding]:
    """Try each setting, without sending anything or marking anything as read."""
    if mail is None:
        advice = f"Set {PREFIX}ADDRESS and {PREFIX}SMTP, and start the site again."
        return [Finding("Settings", False, advice)]
    is_public = settings.MAIL_LINKS.startswith("https:")
    return [
        _tried("Sending", lambda: _sending(mail, own_address or mail.address)),
        _tried("Fetching", lambda: _fetching(mail)),
        _senders(mail),
        Finding(
            "Links",
            is_public,
            f"Links in mail go to {settings.MAIL_LINKS}."
            + ("" if is_public else " To open them safely from anywhere, give --url with https."),
        ),
    ]


def _tried(part: str, attempt: Callable[[], str]) -> Finding:
    try:
        return Finding(part, True, attempt())
    except ServerError as error:
        return Finding(part, False, str(error))


def _sending(mail: MailSettings, to: str) -> str:
    with smtp(mail.smtp) as backend:
        server = backend.connection
        assert server
        server.ehlo_or_helo_if_needed()
        code, said = server.mail(mail.address)
        if code == 250:
            # Many servers keep a refusal of the sender until here.
            code, said = server.rcpt(to)
        if code not in (250, 251):
            raise smtplib.SMTPSenderRefused(code, said, mail.address)
    return f"{mail.smtp.host} takes mail from {mail.address}."


def _fetching(mail: MailSettings) -> str:
    if mail.imap is None:
        return f"{PREFIX}IMAP is not set, so mail comes in only by formbook site mail."
    with imap(mail.imap) as box:
        unread = box.folder.status(mail.imap.folder, ["UNSEEN"])["UNSEEN"]
    said = ngettext(
        "{folder} at {host} opens, and has {count} unread message.",
        "{folder} at {host} opens, and has {count} unread messages.",
        unread,
    )
    return said.format(folder=mail.imap.folder, host=mail.imap.host, count=unread)


def _senders(mail: MailSettings) -> Finding:
    """Judge the latest real messages, since only they show what the provider writes."""
    try:
        latest = _latest_messages(mail.imap) if mail.imap else []
    except ServerError:
        return Finding("Senders", None, "No message could be fetched to judge.")
    verdicts = list(map(judge_sender, latest)) if mail.imap else _stored_verdicts()
    if SenderCheck.PASSED in verdicts:
        return Finding("Senders", True, "The sender of a recent message is proved by DMARC.")
    if not verdicts:
        advice = "Write to the site from a mailbox at another provider, and test again."
        return Finding("Senders", None, f"There is no message to judge. {advice}")
    sentences = ["The latest message's sender would be asked to confirm.", verdicts[0].label]
    if verdicts[0] == SenderCheck.OTHER_SERVER and latest:
        sentences.append(
            "If you sent it yourself, from another provider, "
            f"set {AUTHSERV_ID} to {suggested_setting(latest[0].headers)[:100]}."
        )
    # The other verdicts may be the fault of that one sender.
    is_settings = verdicts[0] in (SenderCheck.OTHER_SERVER, SenderCheck.UNNAMED_SERVER)
    return Finding("Senders", False if is_settings else None, " ".join(sentences))


def _latest_messages(server: Server) -> list[Message]:
    """Return the headers of the folder's last messages, the newest first."""
    with imap(server) as box:
        count = int(box.folder.set(server.folder, readonly=True)[1][0])
        wanted = f"{max(count - _MESSAGES_JUDGED + 1, 1)}:{count}"
        items = box.client.fetch(wanted, "(BODY.PEEK[HEADER])")[1] if count else []
    return [parse(item[1]) for item in reversed(items) if isinstance(item, tuple)]


def _stored_verdicts() -> list[SenderCheck]:
    emails = InboundEmail.objects.exclude(sender_check="").order_by("-pk")[:_MESSAGES_JUDGED]
    return [SenderCheck(code) for code in emails.values_list("sender_check", flat=True)]
