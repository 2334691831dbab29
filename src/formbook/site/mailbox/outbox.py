"""Queueing mail, under the ledger's lock and in the transaction of what it tells of."""

from datetime import timedelta

from django.utils import timezone

from formbook.site.clubs.models import Player
from formbook.site.ledger.models import Revision
from formbook.site.mailbox.models import OutboundEmail, Recipient

# These limit the mail to one address in 24 hours. Anyone can set some off, by forging a sender.
MOST_IN_A_DAY = {
    OutboundEmail.Kind.RECEIPT: 30,
    OutboundEmail.Kind.CONFIRM: 10,
    OutboundEmail.Kind.UNRECORDED: 10,
    OutboundEmail.Kind.PROOF: 5,
    OutboundEmail.Kind.REMINDER: 1,
}


def queue(kind: OutboundEmail.Kind, address: str, **about: object) -> OutboundEmail | None:
    """Queue an email, unless the address has had its fill of this kind or doesn't want it."""
    recipient, _ = Recipient.objects.get_or_create(address=address)
    if recipient.stopped and kind in OutboundEmail.UNASKED:
        return None
    now = timezone.now()
    recent = recipient.outbound_emails.filter(kind=kind, queued__gt=now - timedelta(days=1))
    if kind in MOST_IN_A_DAY and recent.count() >= MOST_IN_A_DAY[kind]:
        return None
    return OutboundEmail.objects.create(kind=kind, recipient=recipient, due=now, **about)


def tell_players(match: Revision, but: str = "") -> None:
    """Queue news of a match. It joins any unsent news, so that a batch is one message."""
    players = Player.objects.filter(pk__in=match.result.players).exclude(email__in=("", but))
    for address, player in dict(players.values_list("email", "pk")).items():
        news = OutboundEmail.objects.filter(
            kind=OutboundEmail.Kind.NEWS, recipient__in=Recipient.objects.filter(address=address)
        )
        if not news.gather(match.match):
            queue(OutboundEmail.Kind.NEWS, address, player_id=player, matches=[match.match])
