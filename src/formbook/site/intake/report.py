"""One result from the form or the API."""

from django.conf import settings

from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor
from formbook.site.intake.lengths import with_length
from formbook.site.intake.newcomers import Who
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.service import Answer, Intake, Outcome, Status
from formbook.site.ledger import queries
from formbook.site.ledger.models import Change, Revision, State
from formbook.site.ledger.results import Result
from formbook.site.mailbox.outbox import tell_players


def report(
    actor: Actor,
    game: Game,
    club: Club,
    result: Result[Who],
    *,
    request: tuple[str, str] | None = None,
    answer: Answer | None = Answer.ANOTHER,
    asked_about: int | None = None,
) -> Outcome:
    """Take one result. The same `request`, a key and its body's hash, again changes nothing."""
    with locked_with_players() as (counter, player_index):
        if outcome := repeated(request):
            return outcome
        intake = Intake(counter, player_index, actor, game, club, request=request)
        result = with_length(result, game, club, player_index.standings(game))
        outcome = intake.take_one(result, answer, asked_about)
        if outcome.began_to_count:
            announce(actor, outcome.match)
        return outcome


def announce(actor: Actor, match: Revision) -> None:
    """Mail a match's players, unless a program sent it, since that may send a whole history."""
    if settings.MAIL and (actor.device or actor.user_id) and not actor.token_id:
        tell_players(match)


def repeated(request: tuple[str, str] | None) -> Outcome | None:
    """Return what came of this very request, if it has been here before."""
    change = Change.objects.filter(request_key=request[0]).first() if request else None
    if not (change and request):
        return None
    if change.request_body != request[1]:
        raise RefusalError("That Idempotency-Key was already used for a different request.")
    own = queries.current(change.revision_set.earliest("number").match)
    assert own
    if own.duplicate_of and (match := queries.current(own.duplicate_of)):
        return Outcome(Status.DUPLICATE, match, own.match)
    return Outcome(
        Status.WAITING if own.state == State.WAITING else Status.RECORDED, own, own.match
    )
