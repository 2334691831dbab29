"""Taking people's words and names out of stored mail."""

from collections.abc import Collection, Sequence
from functools import partial

from django.db.models import QuerySet

from formbook.site.clubs.models import Player
from formbook.site.clubs.scrubbing import Scrubber
from formbook.site.mailbox.models import InboundEmail, OutboundEmail, Recipient

_TEXT_FIELDS = ("address", "name", "message_id", "subject", "text", "attachments", "lines")


def blank(emails: QuerySet[InboundEmail]) -> None:
    """Empty these emails. Their hashes are kept, so a second delivery still counts for nothing."""
    OutboundEmail.objects.filter(in_reply_to__in=emails).delete()
    emails.update(
        state=InboundEmail.State.DONE,
        player=None,
        reasons=[],
        questions=[],
        **dict.fromkeys(_TEXT_FIELDS, ""),
    )


def with_text() -> QuerySet[InboundEmail]:
    return InboundEmail.objects.exclude(**dict.fromkeys(_TEXT_FIELDS, ""))


def erase_mail(
    records: Sequence[int], names: Sequence[str], known: Sequence[str], clubs: Collection[int]
) -> None:
    """Erase a player from mail, under the ledger's lock and before their records are blanked.

    Their own emails go. Other people's may hold results still to be recorded, so there only the
    names go, and the `known` addresses.
    """
    outbound_emails = OutboundEmail.objects.filter(player__in=records)
    own = InboundEmail.objects.filter(player__in=records)
    addresses = {
        *known,
        *outbound_emails.values_list("recipient__address", flat=True),
        *own.values_list("address", flat=True),
    } - {""}
    outbound_emails.delete()
    # One of a family keeps the address, and with it their waiting reports and any wish for no mail.
    others = Player.objects.filter(email__in=addresses).exclude(pk__in=records)
    shared = set(others.values_list("email", flat=True))
    from_there = InboundEmail.objects.filter(address__in=addresses)
    blank(own | from_there.exclude(address__in=shared, state__in=InboundEmail.OPEN))
    Recipient.objects.filter(address__in=addresses - shared).delete()

    scrubber = Scrubber(names, addresses - shared, clubs)
    for email in with_text().iterator():
        scrub = partial(scrubber, club=email.club_id)
        before = {field: getattr(email, field) for field in (*_TEXT_FIELDS, "questions")}
        after: dict[str, object] = {field: scrub(before[field]) for field in _TEXT_FIELDS}
        after["questions"] = [[scrub(line), code] for line, code in email.questions]
        if after != before:
            InboundEmail.objects.filter(pk=email.pk).update(**after)
