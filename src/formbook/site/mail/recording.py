"""Recording an email's results. All of this runs under the ledger's lock."""

from dataclasses import replace

from formbook.site.actions.pasting import add_claims
from formbook.site.clubs.roles import Actor
from formbook.site.intake.claims import Claim
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import RefusalError, TooManyError
from formbook.site.intake.report import record
from formbook.site.ledger.models import Counter, Revision, State
from formbook.site.mail.duplicates import DuplicateFinder
from formbook.site.mail.parsing import ParsedResult, ParsedText
from formbook.site.mail.senders import Sender
from formbook.site.mailbox import outbox
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.models import EmailedResult, InboundEmail, OutboundEmail


def record_for_sender(
    counter: Counter, everyone: PlayerIndex, email: InboundEmail, content: ParsedText
) -> None:
    """Record a proved sender's results. What can't be recorded is left in the email."""
    game, club = email.game_and_club
    sender = Sender.at(email.address)
    # Both players may be writing from one address.
    duplicates = DuplicateFinder(game, but=email.address if len(sender.players) < 2 else "")
    before, matches, refused = counter.value, [], {}
    for parsed in content.results:
        try:
            actor = sender.actor(club.pk, parsed.claim.players)
            if actor is None:
                refused[parsed] = Reason.NOT_THEIRS
                continue
            parsed.claim.check(game, club, everyone)
            earlier = duplicates.take(parsed)
            if earlier and parsed.length_given and earlier.length != parsed.claim.length:
                refused[parsed] = Reason.OTHER_LENGTH
                continue
            matches.append(_enter(counter, everyone, actor, email, parsed, earlier))
        except RefusalError as refusal:
            refused[parsed] = (
                Reason.THROTTLED if isinstance(refusal, TooManyError) else Reason.REFUSED
            )
    unread = [[email.attachments, Reason.ATTACHED.value]] if email.attachments else []
    email.proved = True
    _leave(
        email,
        content.question_codes(refused) + unread,
        content.lines_left(refused, everyone.directory),
    )
    is_answered = outbox.queue(OutboundEmail.Kind.RECEIPT, email.address, in_reply_to=email)
    _tell([each for each in matches if each.number > before], email.address if is_answered else "")


def record_for_officer(actor: Actor, email: InboundEmail, results: list[ParsedResult]) -> None:
    """Record results as one change, like a pasted night. The officer has seen any repeat."""
    game, club = email.game_and_club
    claims = [(each.sentence.line, each.claim) for each in results]
    matches = list(add_claims(actor, game, club, claims, None).revision_set.order_by("number"))
    for parsed, match in zip(results, matches, strict=True):
        _note(email, parsed, match, is_duplicate=False)
    _leave(email, [], "")
    _tell(matches)


def _leave(email: InboundEmail, questions: list[list[str]], lines: str) -> None:
    email.state = InboundEmail.State.WAITING if questions else InboundEmail.State.DONE
    email.questions, email.lines, email.reasons = questions, lines if questions else "", []
    email.save()


def record_as_another(
    counter: Counter, everyone: PlayerIndex, emailed: EmailedResult, original: Revision
) -> None:
    """The sender says that what was taken for someone else's match was a second one."""
    email, result = emailed.email, original.result
    game, club = email.game_and_club
    actor = Sender.at(email.address).actor(club.pk, result.players)
    if actor is None:
        raise RefusalError(Reason.NOT_THEIRS.label)
    claim = Claim(emailed.date, result.sides, result.places, emailed.length, emailed.rated)
    claim.check(game, club, everyone)
    match = record(counter, everyone, actor, game, club, claim, lambda _: None)
    emailed.match, emailed.is_duplicate = match.match, False
    emailed.save()
    _tell([match], email.address)


def _enter(
    counter: Counter,
    everyone: PlayerIndex,
    actor: Actor,
    email: InboundEmail,
    parsed: ParsedResult,
    earlier: Revision | None,
) -> Revision:
    game, club = email.game_and_club
    claim = parsed.claim
    if earlier:
        # If it lets a waiting report count, it changes only what it says itself.
        claim = replace(claim, date=min(claim.date, earlier.date), length=earlier.length)
    match = record(counter, everyone, actor, game, club, claim, lambda _: earlier)
    _note(email, parsed, match, is_duplicate=earlier is not None)
    return match


def _note(
    email: InboundEmail, parsed: ParsedResult, match: Revision, *, is_duplicate: bool
) -> None:
    email.results.create(
        match=match.match,
        is_duplicate=is_duplicate,
        date=parsed.claim.date,
        length=parsed.claim.length,
        rated=parsed.claim.rated,
        date_given=parsed.date_given,
        length_given=parsed.length_given,
    )


def _tell(matches: list[Revision], but: str = "") -> None:
    for match in matches:
        if match.state == State.COUNTED:
            outbox.tell_players(match, but)
