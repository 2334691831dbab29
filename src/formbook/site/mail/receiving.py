"""From a raw message to its outcome, in one transaction."""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from formbook.site.clubs.models import Game
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.mail.authentication import dmarc_passed
from formbook.site.mail.message import Message, parse
from formbook.site.mail.parsing import ParsedText, ResultParser
from formbook.site.mail.quotes import own_words
from formbook.site.mail.recording import record_for_sender
from formbook.site.mail.senders import Sender
from formbook.site.mail.subject import with_subject
from formbook.site.mail.venue import is_written_to_site, venue_of
from formbook.site.mailbox import outbox
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.wording import plural

# Past this, mail from addresses that the site doesn't know is kept off the desk.
MOST_STRANGERS_IN_AN_HOUR = 60
# Room for the most results that a letter may have, each on a long line.
LONGEST_WORDS = 30_000
# An older date is a clock that was never set.
_OLDEST = timedelta(days=365)

_NO_SENDER = "It names no sender, or several."
_NO_RESULT = 'No result was found in it. Write one to a line, such as "I beat Bob 7-3".'
# A reply quotes its receipt, and officers must not be shown its keys.
_KEY = re.compile(r"\b\d{1,9}-[0-9a-f]{28}\b")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    email: InboundEmail
    is_repeat: bool = False

    def __str__(self) -> str:
        if self.is_repeat:
            return "This message has been delivered before. Nothing has changed."
        email, count = self.email, self.email.results.count()
        recorded = f"Took {plural(count, 'result')}." if count else ""
        rest = {
            InboundEmail.State.WAITING: "The rest waits" if count else "It waits",
            InboundEmail.State.UNCONFIRMED: "It waits for its sender to confirm, or",
        }.get(InboundEmail.State(email.state))
        where = f"{rest} for an officer." if rest else "" if count else "It is set aside."
        return " ".join(filter(None, (recorded, where, email.reason)))


def receive(raw: bytes) -> Outcome:
    """Once this returns, the message is stored. It raises only if the database can't be used."""
    message = parse(raw)
    try:
        return _receive(message, message.fault)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        # Otherwise it would come again for ever, and hold up every message behind it.
        _log.exception("A message could not be read.")
        return _receive(message, "The site failed to read it. Its log has the cause.")


def _receive(message: Message, fault: str) -> Outcome:
    # A long text takes a while to read, and other writers need not wait for that.
    email, content = _read(message, fault)
    with locked_with_players() as (counter, everyone):
        if earlier := InboundEmail.objects.filter(identity=email.identity).first():
            # A copy that proves nothing must not stand in the way of one that does.
            if not email.proved or earlier.proved or earlier.state == InboundEmail.State.DONE:
                return Outcome(earlier, is_repeat=True)
            earlier.delete()
        email.save()
        if not _is_held(email, message, content):
            record_for_sender(counter, everyone, email, content)
        return Outcome(email)


def _read(message: Message, fault: str) -> tuple[InboundEmail, ParsedText]:
    sender = Sender.at(message.address)
    now, domain = timezone.now(), message.address.rpartition("@")[2]
    email = InboundEmail(
        identity=message.identity,
        state=InboundEmail.State.WAITING,
        written=message.date if message.date and now - _OLDEST < message.date < now else now,
        proved=dmarc_passed(message.authentication, settings.MAIL_AUTHSERV_ID, domain)
        and is_written_to_site(message),
        is_known=sender.is_known,
        player_id=sender.player,
        address=message.address,
        name=message.name,
        message_id=message.message_id,
        subject=message.subject,
        text=_KEY.sub("…", message.text),
        attachments=", ".join(message.attachments),
    )
    subject, words = ("", "") if fault else (message.own_subject, own_words(email.text))
    if len(words) > LONGEST_WORDS:
        fault, words = f"It has over {LONGEST_WORDS:,} characters, not counting quotes.", ""
    everyone = PlayerIndex(list(Game.objects.all()))
    venue = venue_of(message, f"{subject}\n{words}", sender, everyone)
    email.club, email.why_club, email.game = venue.club, venue.why_club, venue.game
    email.lines, email.reason = f"{subject}\n{words}".strip(), fault or venue.doubt
    if email.reason:
        return email, ParsedText()
    parser = ResultParser.of(email, everyone)
    email.lines, doubt = with_subject(subject, words, parser)
    content = parser.read(email.lines)
    email.reason = doubt or content.fault
    return email, content


def _is_held(email: InboundEmail, message: Message, content: ParsedText) -> bool:
    """If its results can't be recorded now, says why, and answers whom it may."""
    state, answer = InboundEmail.State.WAITING, None
    if message.is_automatic or (settings.MAIL and settings.MAIL.is_own(message.address)):
        reason = "It is automatic or list mail, which is never answered."
        state = state if content.results else InboundEmail.State.ASIDE
    elif not email.is_known:
        reason = "No player or officer has that address." if email.address else _NO_SENDER
        reason = f"{message.fault or content.fault} {reason}".strip()
        if _strangers_this_hour() > MOST_STRANGERS_IN_AN_HOUR:
            state = InboundEmail.State.ASIDE
            reason += f" More than {MOST_STRANGERS_IN_AN_HOUR} such came in one hour."
    elif email.reason or not (content.results or content.questions()):
        reason = email.reason or _NO_RESULT
        # "Thanks!" needs no answer, and a robot that doesn't say it is one would answer that too.
        if email.proved and (email.reason or not message.is_reply):
            answer = OutboundEmail.Kind.RECEIPT
    elif _reuses_an_id(email):
        reason = "It may be an altered copy of an earlier message."
    elif not email.proved:
        reason = "Its sender may be forged, and has not confirmed it."
        state, answer = InboundEmail.State.UNCONFIRMED, OutboundEmail.Kind.CONFIRM
    else:
        return False
    email.state, email.reason = state, reason
    email.save(update_fields=["state", "reason"])
    if answer:
        outbox.queue(answer, email.address, in_reply_to=email)
    return True


def _strangers_this_hour() -> int:
    recent = InboundEmail.objects.filter(received__gt=timezone.now() - timedelta(hours=1))
    return recent.filter(is_known=False, state=InboundEmail.State.WAITING).count()


def _reuses_an_id(email: InboundEmail) -> bool:
    """One copy of a message may come by a server that adds a footer. A forgery is not counted."""
    others = InboundEmail.objects.filter(address=email.address, message_id=email.message_id)
    return bool(email.message_id) and others.filter(proved=True).exclude(pk=email.pk).exists()
