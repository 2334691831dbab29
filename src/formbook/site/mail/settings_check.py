"""The admin's test of the mail settings."""

import smtplib
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST

from formbook.site.intake.refusals import check_runs
from formbook.site.mail import tasks
from formbook.site.mail.connections import ServerError, imap, smtp
from formbook.site.mail_settings import AUTHSERV_ID, PREFIX, MailSettings
from formbook.site.mailbox.models import PeriodicTask
from formbook.site.web.scope import scope_of
from formbook.wording import plural


class Finding(NamedTuple):
    part: str
    works: bool
    words: str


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
    """It sends nothing, and marks nothing as read."""
    if mail is None:
        advice = f"Set {PREFIX}ADDRESS and {PREFIX}SMTP, and start the site again."
        return [Finding("Settings", False, advice)]
    server = settings.MAIL_AUTHSERV_ID
    is_public = settings.MAIL_LINKS.startswith("https:")
    return [
        _tried("Sending", lambda: _sending(mail, own_address or mail.address)),
        _tried("Fetching", lambda: _fetching(mail)),
        Finding(
            "Senders",
            True,
            f"A report counts at once if {server} finds that DMARC passes."
            if server
            else f"Every sender is asked to confirm. To spare them that, set {AUTHSERV_ID}.",
        ),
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
    return (
        f"{mail.imap.folder} at {mail.imap.host} opens, and has {plural(unread, 'unread message')}."
    )
