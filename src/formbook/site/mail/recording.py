"""A letter's results into the ledger. All of this runs under the ledger's lock."""

from dataclasses import replace

from formbook.site.actions.pasting import add_claims
from formbook.site.clubs.roles import Actor
from formbook.site.intake.claims import Claim
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.report import record
from formbook.site.ledger.models import Counter, Revision, State
from formbook.site.mail.echoes import Echoes
from formbook.site.mail.reading import Reading, Understood
from formbook.site.mail.senders import Sender
from formbook.site.mailbox import outbox
from formbook.site.mailbox.models import Entry, Letter, Notice

_NOT_THEIRS = "Mail counts only for matches that its sender played, so an officer must enter this."
_ATTACHED = "Attachments are not read. Write results in the message itself."


def record_for_sender(
    counter: Counter, everyone: PlayerIndex, letter: Letter, reading: Reading
) -> None:
    """For a letter whose sender is proved. What can't be recorded is left in it for an officer."""
    game, club = letter.game_and_club
    sender = Sender.at(letter.address)
    # Both players may be writing from one address.
    echoes = Echoes(game, but=letter.address if len(sender.players) < 2 else "")
    before, matches, refused = counter.value, [], {}
    for understood in reading.results:
        try:
            actor = sender.actor(club.pk, understood.claim.players)
            if actor is None:
                raise RefusalError(_NOT_THEIRS)
            understood.claim.check(game, club, everyone)
            earlier = echoes.take(understood)
            if earlier and understood.length_given and earlier.length != understood.claim.length:
                raise RefusalError(
                    f"Someone has reported this as a match to {earlier.length}. "
                    "An officer will see whether it is the same one."
                )
            matches.append(_enter(counter, everyone, actor, letter, understood, earlier))
        except RefusalError as refusal:
            refused[understood] = str(refusal)
    unread = [[letter.attachments, _ATTACHED]] if letter.attachments else []
    letter.proved = True
    _leave(
        letter, reading.questions(refused) + unread, reading.lines_left(refused, everyone.directory)
    )
    is_answered = outbox.queue(Notice.Kind.RECEIPT, letter.address, letter=letter)
    _tell([each for each in matches if each.number > before], letter.address if is_answered else "")


def record_for_officer(actor: Actor, letter: Letter, results: list[Understood]) -> None:
    """As one change, like a pasted night. The officer has seen any match that they may repeat."""
    game, club = letter.game_and_club
    claims = [(each.sentence.line, each.claim) for each in results]
    matches = list(add_claims(actor, game, club, claims, None).revision_set.order_by("number"))
    for understood, match in zip(results, matches, strict=True):
        _note(letter, understood, match, is_echo=False)
    _leave(letter, [], "")
    _tell(matches)


def _leave(letter: Letter, questions: list[list[str]], lines: str) -> None:
    letter.state = Letter.State.WAITING if questions else Letter.State.DONE
    letter.questions, letter.lines, letter.reason = questions, lines if questions else "", ""
    letter.save()


def record_as_another(
    counter: Counter, everyone: PlayerIndex, entry: Entry, echoed: Revision
) -> None:
    """The sender says that what was taken for someone else's match was a second one."""
    letter, result = entry.letter, echoed.result
    game, club = letter.game_and_club
    actor = Sender.at(letter.address).actor(club.pk, result.players)
    if actor is None:
        raise RefusalError(_NOT_THEIRS)
    claim = Claim(entry.date, result.sides, result.places, entry.length, entry.rated)
    claim.check(game, club, everyone)
    match = record(counter, everyone, actor, game, club, claim, lambda _: None)
    entry.match, entry.is_echo = match.match, False
    entry.save()
    _tell([match], letter.address)


def _enter(
    counter: Counter,
    everyone: PlayerIndex,
    actor: Actor,
    letter: Letter,
    understood: Understood,
    earlier: Revision | None,
) -> Revision:
    game, club = letter.game_and_club
    claim = understood.claim
    if earlier:
        # If it lets a waiting report count, it changes only what it says itself.
        claim = replace(claim, date=min(claim.date, earlier.date), length=earlier.length)
    match = record(counter, everyone, actor, game, club, claim, lambda _: earlier)
    _note(letter, understood, match, is_echo=earlier is not None)
    return match


def _note(letter: Letter, understood: Understood, match: Revision, *, is_echo: bool) -> None:
    letter.entries.create(
        match=match.match,
        is_echo=is_echo,
        date=understood.claim.date,
        length=understood.claim.length,
        rated=understood.claim.rated,
        date_given=understood.date_given,
        length_given=understood.length_given,
    )


def _tell(matches: list[Revision], but: str = "") -> None:
    for match in matches:
        if match.state == State.COUNTED:
            outbox.tell_players(match, but)
