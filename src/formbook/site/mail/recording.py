"""Recording an email's results. All of this runs under the ledger's lock."""

from collections import defaultdict

from formbook.site.actions.pasting import paste_results
from formbook.site.clubs.roles import Actor
from formbook.site.events.lengths import with_drawn_lengths
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import RefusalError, TooManyError
from formbook.site.intake.service import Intake, Outcome
from formbook.site.ledger.models import Counter
from formbook.site.mail.parsing import ParsedResult, ParsedText
from formbook.site.mail.senders import Sender
from formbook.site.mailbox import outbox
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.models import InboundEmail, OutboundEmail


def record_for_sender(
    counter: Counter, player_index: PlayerIndex, email: InboundEmail, content: ParsedText
) -> None:
    """Record a proved sender's results. What can't be recorded is left in the email."""
    game, club = email.game_and_club
    sender = Sender.at(email.address)
    refused: dict[ParsedResult, Reason] = {}
    # A family may share an address, and each of its results is sent as by whoever played.
    intakes: dict[Actor, Intake] = {}
    batches = defaultdict(list)
    for parsed in content.results:
        if (actor := sender.actor(club.pk, parsed.result.players)) is None:
            refused[parsed] = Reason.NOT_THEIRS
            continue
        try:
            intakes.setdefault(actor, Intake(counter, player_index, actor, game, club)).check(
                parsed.result
            )
            batches[actor].append(parsed)
        except RefusalError:
            refused[parsed] = Reason.REFUSED
    outcomes = []
    for actor, batch in batches.items():
        intake = intakes[actor]
        results = with_drawn_lengths([parsed.result for parsed in batch], club, game)
        twins = intake.twins(results, is_shared=len(sender.players) > 1)
        for parsed, result, twin in zip(batch, results, twins, strict=True):
            try:
                outcomes += intake.take([(result, twin)])
            except TooManyError:
                refused[parsed] = Reason.THROTTLED
    unread = [[email.attachments, Reason.ATTACHED.value]] if email.attachments else []
    email.proved = True
    _leave(
        email,
        content.question_codes(refused) + unread,
        content.lines_left(refused, player_index.directory),
    )
    is_answered = outbox.queue(OutboundEmail.Kind.RECEIPT, email.address, in_reply_to=email)
    _keep_and_tell(email, outcomes, but=email.address if is_answered else "")


def record_for_officer(actor: Actor, email: InboundEmail, results: list[ParsedResult]) -> None:
    """Record results as one change, like a pasted night. The officer has seen any repeat."""
    game, club = email.game_and_club
    filled = with_drawn_lengths([each.result for each in results], club, game)
    lines = [(each.sentence.line, result) for each, result in zip(results, filled, strict=True)]
    pasted = paste_results(actor, game, club, lines, add_repeats=True)
    _leave(email, [], "")
    _keep_and_tell(email, pasted.outcomes)


def _leave(email: InboundEmail, questions: list[list[str]], lines: str) -> None:
    email.state = InboundEmail.State.WAITING if questions else InboundEmail.State.DONE
    email.questions, email.lines, email.reasons = questions, lines if questions else "", []
    email.save()


def _keep_and_tell(email: InboundEmail, outcomes: list[Outcome], but: str = "") -> None:
    for outcome in outcomes:
        email.results.create(match=outcome.report)
        if outcome.began_to_count:
            outbox.tell_players(outcome.match, but)
