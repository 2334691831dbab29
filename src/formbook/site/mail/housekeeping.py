"""Reminding officers of what waits, and forgetting old mail and uploads."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from formbook.site.clubs.models import Club, Upload
from formbook.site.clubs.roles import Actor
from formbook.site.ledger.models import Revision
from formbook.site.ledger.queries import queue
from formbook.site.ledger.writer import locked
from formbook.site.mailbox import erasure, outbox
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.site.mailbox.queries import open_emails
from formbook.site.web.identity import officer

# An outbound email is kept for the sake of its link.
LINKS_LAST, TEXT_KEPT = timedelta(days=30), timedelta(days=90)
# Most emails are confirmed, and most reports seen to, sooner than this.
_PATIENCE = timedelta(hours=1)


def results_waiting(actor: Actor) -> QuerySet[Revision]:
    return queue(club for club in Club.objects.values_list("pk", flat=True) if actor.runs(club))


def clean_up() -> Iterator[None]:
    with locked():
        closed = erasure.with_text().exclude(state__in=InboundEmail.OPEN)
        erasure.blank(closed.filter(received__lt=timezone.now() - TEXT_KEPT))
        OutboundEmail.objects.filter(queued__lt=timezone.now() - LINKS_LAST).delete()
        Upload.forget_old()
        if settings.MAIL:
            _remind_officers()
    yield


def _remind_officers() -> None:
    a_while_ago = timezone.now() - _PATIENCE
    for user in User.objects.filter(is_active=True).exclude(email=""):
        actor = officer(user)
        if (
            open_emails(actor).filter(received__lt=a_while_ago).exists()
            or results_waiting(actor).filter(change__at__lt=a_while_ago).exists()
        ):
            outbox.queue(OutboundEmail.Kind.REMINDER, user.email, user=user)
