"""The signed links in mail. Each names one stored row, and is good for one kind of page."""

from django.conf import settings
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy

from formbook.site.intake.refusals import NotFoundError
from formbook.site.mailbox.models import OutboundEmail, Recipient
from formbook.site.web.converters import parse_id

_SPENT = gettext_lazy(
    "This link is wrong or has expired: one lasts 30 days. If it was broken over "
    "two lines, copy the whole of it."
)


def token_of(row: OutboundEmail | Recipient) -> str:
    # More than the id is signed, since a site that is restored gives ids out again.
    facts = (
        (row.kind, row.recipient.address, int(row.queued.timestamp()))
        if isinstance(row, OutboundEmail)
        else (row.address,)
    )
    signature = salted_hmac("mail", ascii((row.pk, facts)), algorithm="sha256")
    return f"{row.pk}-{signature.hexdigest()[:28]}"


def link(page: str, *args: object) -> str:
    return f"{settings.MAIL_LINKS}{reverse(page, args=args)}"


def outbound_at(token: str, *kinds: OutboundEmail.Kind) -> OutboundEmail:
    outbound_emails = OutboundEmail.objects.filter(kind__in=kinds).select_related(
        "recipient", "in_reply_to"
    )
    outbound: OutboundEmail | None = outbound_emails.filter(pk=_id_in(token)).first()
    if outbound is None or not constant_time_compare(token, token_of(outbound)):
        raise NotFoundError(str(_SPENT))
    return outbound


def recipient_at(token: str) -> Recipient:
    recipient = Recipient.objects.filter(pk=_id_in(token)).first()
    if recipient is None or not constant_time_compare(token, token_of(recipient)):
        raise NotFoundError(str(_SPENT))
    return recipient


def _id_in(token: str) -> int:
    return parse_id(token.partition("-")[0]) or 0
