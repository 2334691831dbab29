"""From a raw message to its outcome, in one transaction."""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from formbook.site.clubs.models import Club, Game
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.mail.authentication import check_sender
from formbook.site.mail.courtesies import unknown_lines
from formbook.site.mail.message import Message, parse
from formbook.site.mail.parsing import ParsedText, ResultParser
from formbook.site.mail.quotes import own_words
from formbook.site.mail.recording import record_for_sender
from formbook.site.mail.redaction import without_keys, without_quoted_links
from formbook.site.mail.senders import Sender
from formbook.site.mail.subject import with_subject
from formbook.site.mail.venue import is_written_to_site, venue_of
from formbook.site.mailbox import limits, outbox
from formbook.site.mailbox.codes import Reason, SenderCheck
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.wording import plural

# A clock that was never set starts at 1970, 2000 or 2001.
_EARLIEST_DATE = datetime(2005, 1, 1, tzinfo=UTC)

State = InboundEmail.State
Kind = OutboundEmail.Kind

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    email: InboundEmail
    is_repeat: bool = False

    def __str__(self) -> str:
        if self.is_repeat:
            return "This message has been delivered before. Nothing has changed."
        count = self.email.results.count()
        took = f"Took {plural(count, 'result')}." if count else ""
        rest = {
            State.WAITING: "The rest waits for an officer."
            if count
            else "It waits for an officer.",
            State.UNCONFIRMED: "It waits for its sender to confirm, or for an officer.",
            State.ASIDE: "It is set aside.",
        }.get(State(self.email.state))
        return " ".join(filter(None, (took, rest, self.email.reason)))


@dataclass(frozen=True)
class _Parsed:
    """A message that has been read and is not yet stored."""

    email: InboundEmail
    content: ParsedText
    has_unknown_words: bool = False


def receive(raw: bytes, arrived: datetime | None = None, recipient: str = "") -> Outcome:
    """Store a message and record its results. This raises only if the database can't be used.

    `arrived` is when it reached the mailbox, and `recipient` is the address that a mail server
    says it was delivered to.
    """
    now = timezone.now()
    message, arrived = replace(parse(raw), recipient=recipient), min(arrived or now, now)
    try:
        return _store(message, arrived, _read(message, arrived, message.fault))
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        # Otherwise it would come again for ever, and hold up every message behind it.
        _log.exception("A message could not be read.")
        return _store(message, arrived, _read(message, arrived, Reason.SITE_ERROR))


def holds_a_result(raw: bytes) -> bool:
    """Whether a message is a report, as opposed to mail that is no business of the site's."""
    message = parse(raw)
    text = f"{message.own_subject}\n{own_words(message.text)}"[: limits.LONGEST_WORDS]
    games, sender = list(Game.objects.all()), Sender.at(message.address)
    player_index = PlayerIndex(games)
    venue = venue_of(message, text, sender, player_index)
    game, club = venue.game or next(iter(games), None), venue.club or Club.objects.first()
    if not (game and club):
        return False
    return bool(
        ResultParser(player_index, game, club, club.today(), sender.player).read(text).results
    )


def judge_sender(message: Message) -> SenderCheck:
    domain = message.address.rpartition("@")[2]
    verdict = check_sender(message.headers, settings.MAIL_AUTHSERV_ID, domain)
    if verdict == SenderCheck.PASSED and not is_written_to_site(message):
        return SenderCheck.NOT_ADDRESSED
    return verdict


def _read(message: Message, arrived: datetime, fault: Reason | None) -> _Parsed:
    """Read a message outside the lock, since a long text takes a while."""
    sender, sender_check = Sender.at(message.address), judge_sender(message)
    text = without_keys(message.text)
    is_dated = message.date and _EARLIEST_DATE < message.date < arrived
    email = InboundEmail(
        identity=message.identity,
        state=State.WAITING,
        written=message.date if message.date and is_dated else arrived,
        sender_check=sender_check,
        proved=sender_check == SenderCheck.PASSED,
        is_known=sender.is_known,
        player_id=sender.player,
        address=message.address,
        name=message.name,
        message_id=message.message_id,
        subject=without_keys(message.subject),
        text=without_quoted_links(text),
        attachments=", ".join(message.attachments),
    )
    subject, words = ("", "") if fault else (without_keys(message.own_subject), own_words(text))
    if len(words) > limits.LONGEST_WORDS:
        fault, words = Reason.TOO_MANY_WORDS, ""
    player_index = PlayerIndex(list(Game.objects.all()))
    venue = venue_of(message, f"{subject}\n{words}", sender, player_index)
    email.club, email.club_source, email.game = venue.club, venue.club_source, venue.game
    email.lines = f"{subject}\n{words}".strip()
    if reason := fault or venue.doubt:
        email.reasons = [reason]
        return _Parsed(email, ParsedText())
    parser = ResultParser.of(email, player_index)
    email.lines, doubt = with_subject(subject, words, parser)
    content = parser.read(email.lines)
    if reason := doubt or content.fault:
        email.reasons = [reason]
    return _Parsed(email, content, bool(content.results and unknown_lines(email, content, parser)))


def _store(message: Message, arrived: datetime, parsed: _Parsed) -> Outcome:
    email = parsed.email
    with locked_with_players() as (counter, player_index):
        if earlier := InboundEmail.objects.filter(identity=email.identity).first():
            # A copy that proves nothing must not stand in the way of one that does.
            if not email.proved or earlier.proved or earlier.state == State.DONE:
                return Outcome(earlier, is_repeat=True)
            earlier.delete()
        email.state, email.reasons, answer = _triage(message, parsed)
        email.save()
        if not email.reasons:
            record_for_sender(counter, player_index, email, parsed.content)
        elif answer and not _is_old(arrived):
            outbox.queue(answer, email.address, in_reply_to=email)
        return Outcome(email)


def _triage(message: Message, parsed: _Parsed) -> tuple[State, list[Reason], Kind | None]:
    """Return the email's state, the reasons not to record it now, and the answer that it gets."""
    email, content = parsed.email, parsed.content
    if message.is_automatic or (settings.MAIL and settings.MAIL.is_own(message.address)):
        return State.WAITING if content.results else State.ASIDE, [Reason.AUTOMATIC], None
    old = [Reason.OLD] if _is_old(email.written) else []
    if not email.is_known:
        who = Reason.UNKNOWN_SENDER if email.address else Reason.NO_SENDER
        reasons = [*filter(None, [message.fault or content.fault]), *old, who]
        if _strangers_this_hour() >= limits.MOST_STRANGERS_IN_AN_HOUR:
            return State.ASIDE, [*reasons, Reason.TOO_MANY_STRANGERS], None
        return State.WAITING, reasons, None
    if reasons := [*email.reasons, *old]:
        return State.WAITING, reasons, Kind.RECEIPT if email.proved else Kind.UNRECORDED
    if not (content.results or content.questions()):
        # "Thanks!" needs no answer, and a robot that doesn't say it is one would answer that too.
        is_answered = email.proved and not message.is_reply
        return State.WAITING, [Reason.NO_RESULT], Kind.RECEIPT if is_answered else None
    if _reuses_an_id(email):
        return State.WAITING, [Reason.ALTERED_COPY], None
    if not email.proved or parsed.has_unknown_words:
        reason = Reason.UNKNOWN_WORDS if email.proved else Reason.UNPROVED
        return State.UNCONFIRMED, [reason], Kind.CONFIRM
    return State.WAITING, [], None


def _is_old(moment: datetime) -> bool:
    return moment < timezone.now() - limits.OLDEST_MESSAGE


def _strangers_this_hour() -> int:
    recent = InboundEmail.objects.filter(received__gt=timezone.now() - timedelta(hours=1))
    return recent.filter(is_known=False, state=State.WAITING).count()


def _reuses_an_id(email: InboundEmail) -> bool:
    """One copy of a message may come by a server that adds a footer. A forgery is not counted."""
    others = InboundEmail.objects.filter(address=email.address, message_id=email.message_id)
    return bool(email.message_id) and others.filter(proved=True).exists()
