"""Reading stored mail."""

from django.db.models import QuerySet

from formbook.site.clubs.roles import Actor
from formbook.site.mailbox.models import InboundEmail, UnfetchedEmail

_TRIES_BEFORE_LISTING = 3


def emails_of(actor: Actor) -> QuerySet[InboundEmail]:
    """Return the emails that an officer may see. One of no club is the admin's alone."""
    emails = InboundEmail.objects.all()
    return emails if actor.is_admin else emails.filter(club__in=actor.officer_of)


def open_emails(actor: Actor) -> QuerySet[InboundEmail]:
    return emails_of(actor).filter(state__in=InboundEmail.OPEN).order_by("pk")


def emails_waiting(actor: Actor) -> int:
    return open_emails(actor).count()


def unfetched_emails() -> QuerySet[UnfetchedEmail]:
    """Return the messages that the server has refused often enough for the admin to be told."""
    return UnfetchedEmail.objects.filter(tries__gte=_TRIES_BEFORE_LISTING).order_by("uid")
