"""Reporting a result."""

from collections.abc import Callable
from datetime import timedelta
from typing import Literal

from django.conf import settings
from django.utils import timezone

from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor, Role
from formbook.site.intake.claims import Claim
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.intake.throttle import check_rate
from formbook.site.ledger import queries
from formbook.site.ledger.models import Action, Change, Counter, Revision, State
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer
from formbook.site.mailbox.outbox import tell_players

OLDEST_THAT_COUNTS_AT_ONCE = timedelta(days=7)
# How far back to look for the other player's report of the same match.
_ECHO_WINDOW = timedelta(days=2)

# What the reporter says of a result that someone else has already sent.
Echo = Literal["ask", "same", "another"]


class AlreadyReportedError(ConflictError):
    def __init__(self, earlier: Revision) -> None:
        super().__init__(
            "Someone has already reported this result. Is it the same match, or another?"
        )
        self.earlier = earlier


def report(
    actor: Actor,
    game: Game,
    club: Club,
    claim: Claim,
    *,
    request: tuple[str, str] | None = None,
    echo: Echo = "another",
) -> Revision:
    """Records a result, and returns the match as it now stands.

    `request` is a key and a hash of the request's body. The same request again changes nothing.
    """
    with locked_with_players() as (counter, everyone):
        if match := repeated(request):
            return match
        claim.check(game, club, everyone)

        def same_as(result: Result) -> Revision | None:
            earlier = None if echo == "another" else _reported_by_another(actor, game, club, result)
            if earlier and echo == "ask":
                raise AlreadyReportedError(earlier)
            if echo == "same" and not earlier:
                raise RefusalError("The earlier report has since been voided. Send yours again.")
            return earlier

        before = counter.value
        match = record(counter, everyone, actor, game, club, claim, same_as, request)
        if match.number > before and match.state == State.COUNTED:
            announce(actor, match)
        return match


def record(
    counter: Counter,
    everyone: PlayerIndex,
    actor: Actor,
    game: Game,
    club: Club,
    claim: Claim,
    same_as: Callable[[Result], Revision | None],
    request: tuple[str, str] | None = None,
) -> Revision:
    """Under the lock, for a checked claim. `same_as` finds an earlier report of it."""
    check_rate(actor, club)
    why_wait = _why_wait(actor, club, claim, everyone)
    writer = Writer(counter, actor, club, why_wait, request)
    result = claim.as_result(everyone, writer)
    earlier = same_as(result)
    if why_wait:
        return earlier or writer.add(game, result, State.WAITING)
    if earlier and (earlier.state, earlier.club_id) != (State.WAITING, club.pk):
        return earlier
    claim.spell_newcomers(everyone, writer)
    if earlier:
        return writer.revise(earlier, Action.APPROVED, State.COUNTED, result)
    return writer.add(game, result, State.COUNTED)


def announce(actor: Actor, match: Revision) -> None:
    """Mails its players. A program may send a whole history, so its writes tell nobody."""
    if settings.MAIL and (actor.device or actor.user_id) and not actor.token_id:
        tell_players(match)


def repeated(request: tuple[str, str] | None) -> Revision | None:
    """The match that this very request has already recorded."""
    change = Change.objects.filter(request_key=request[0]).first() if request else None
    if not (change and request):
        return None
    if change.request_body != request[1]:
        raise RefusalError("That Idempotency-Key was already used for a different request.")
    return queries.current(Revision.objects.get(change=change).match)


def _why_wait(actor: Actor, club: Club, claim: Claim, everyone: PlayerIndex) -> str:
    """A rating is shared between clubs, so one leaked member link must do little harm."""
    role = actor.role_at(club.pk)
    if role == Role.VISITOR:
        return "It was sent without the club's member link."
    if role == Role.MEMBER:
        if club.members_wait:
            return "At this club an officer approves each report."
        if claim.date < club.today() - OLDEST_THAT_COUNTS_AT_ONCE:
            return "It is more than a week old."
        if any(
            isinstance(who, int) and not everyone.has_played(who, club.pk) for who in claim.players
        ):
            return "It is the first match here for a player from another club."
    return ""


def _reported_by_another(actor: Actor, game: Game, club: Club, result: Result) -> Revision | None:
    """The last like result, if another device sent it. From this device, it is a rematch."""
    changes = Change.objects.filter(club=club, at__gt=timezone.now() - _ECHO_WINDOW).exclude(
        device=""
    )
    reports = Revision.objects.filter(change__in=changes, action=Action.REPORTED)
    devices = dict(reports.values_list("match", "change__device"))
    that_day = Revision.objects.filter(
        match__in=reports.values("match"), game=game, date=result.date
    )
    alike = [
        revision
        for revision in that_day.exclude(state=State.VOID).current().order_by("-match")
        if revision.result.outcome == result.outcome
    ]
    return alike[0] if alike and devices[alike[0].match] != actor.device else None
