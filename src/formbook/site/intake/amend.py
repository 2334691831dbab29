"""Everything that can happen to a match after it is reported."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from django.utils import timezone

from formbook.site.clubs.models import Player
from formbook.site.clubs.roles import Actor
from formbook.site.intake.claims import Claim
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import (
    ConflictError,
    NotAllowedError,
    NotFoundError,
    RefusalError,
    check_runs,
)
from formbook.site.intake.report import announce
from formbook.site.intake.throttle import check_rate
from formbook.site.ledger import queries
from formbook.site.ledger.models import LONGEST_REASON, REMARKS, Action, Revision, State
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer
from formbook.wording import plural

TIME_TO_UNDO = timedelta(minutes=15)


def may_undo(actor: Actor, revisions: Sequence[Revision], within: timedelta = TIME_TO_UNDO) -> bool:
    """Their own report, while it is fresh and no officer has touched it."""
    first = revisions[0]
    return (
        bool(actor.device)
        and first.change.device == actor.device
        and actor.role_at(first.club_id) >= first.change.role
        and timezone.now() - first.change.at < within
        and all(revision.action == Action.DISPUTED for revision in revisions[1:])
    )


def may_dispute(actor: Actor, match: Revision, everyone: PlayerIndex) -> bool:
    """Members and officers, of any club at which one of the players has played."""
    return _concerns(actor, match, everyone) and not (match.disputed or _has_had_say(actor, match))


def _has_had_say(actor: Actor, match: Revision) -> bool:
    """A link in a mail disputes a match once, however often it is followed."""
    disputes = Revision.objects.filter(match=match.match, action=Action.DISPUTED)
    return bool(actor.sender_id) and disputes.filter(change__sender=actor.sender_id).exists()


def _concerns(actor: Actor, match: Revision, everyone: PlayerIndex) -> bool:
    players = match.result.players
    theirs = any(everyone.has_played(player, club) for club in actor.clubs for player in players)
    return match.state == State.COUNTED and (theirs or actor.is_admin)


def undo(actor: Actor, match: int, within: timedelta = TIME_TO_UNDO) -> Revision:
    with locked_with_players() as (counter, _):
        current = existing(match)
        if current.action == Action.UNDONE and current.change.device == actor.device:
            return current
        if not may_undo(actor, list(Revision.objects.of_match(match)), within):
            raise NotAllowedError(
                f"Only its sender can undo a report, for {_in_words(within)} and until an officer "
                "has touched it. Ask an officer."
            )
        undone = Writer(counter, actor, current.club).revise(current, Action.UNDONE, State.VOID)
        announce(actor, undone)
        return undone


def _in_words(time: timedelta) -> str:
    return plural(time.days, "day") if time.days else plural(time.seconds // 60, "minute")


def dispute(actor: Actor, match: int, reason: str) -> Revision:
    """The match goes on counting until an officer decides."""
    with locked_with_players() as (counter, everyone):
        current = existing(match)
        if not _concerns(actor, current, everyone):
            raise NotAllowedError(
                "Only a member of one of the players' clubs can dispute a result that counts."
            )
        if current.disputed:
            return current
        if _has_had_say(actor, current):
            raise ConflictError("You have disputed this result, and an officer has decided.")
        check_rate(actor, current.club)
        return Writer(counter, actor, current.club, _checked(reason)).revise(
            current, Action.DISPUTED, current.state
        )


def correct(
    actor: Actor,
    match: int,
    corrected: Callable[[Revision], Claim],
    reason: str,
    seen: int | None = None,
) -> Revision:
    """`corrected` makes the new result from the current one. A waiting result then counts."""
    with locked_with_players() as (counter, everyone):
        current = _for_officer(actor, match, seen)
        if current.state == State.VOID:
            raise ConflictError("This match is void. Restore it before correcting it.")
        claim = corrected(current)
        claim.check(current.game, current.club, everyone, already=current.result)
        writer = Writer(counter, actor, current.club, _checked(reason))
        result = claim.as_result(everyone, writer)
        if result == current.result and current.state == State.COUNTED and not current.disputed:
            return current
        claim.spell_newcomers(everyone, writer)
        return _counted(actor, writer, current, Action.CORRECTED, result)


def void(actor: Actor, match: int, reason: str) -> Revision:
    with locked_with_players() as (counter, _):
        current = _for_officer(actor, match)
        if current.state == State.VOID:
            return current
        return Writer(counter, actor, current.club, _checked(reason)).revise(
            current, Action.VOIDED, State.VOID
        )


def accept(actor: Actor, match: int, seen: int | None = None) -> Revision:
    """Approves a waiting result, upholds a disputed one, or restores a void one."""
    with locked_with_players() as (counter, _):
        current = _for_officer(actor, match)
        if current.state == State.COUNTED and not current.disputed:
            return current
        _check_unchanged(current, seen)
        merged = Player.objects.filter(pk__in=current.result.players).exclude(merged_into=None)
        if gone := merged.first():
            raise ConflictError(
                f"{gone} has since been merged with another player in this match. Undo that first."
            )
        actions = {
            State.WAITING: Action.APPROVED,
            State.VOID: Action.RESTORED,
            State.COUNTED: Action.UPHELD,
        }
        writer = Writer(counter, actor, current.club)
        return _counted(actor, writer, current, actions[State(current.state)])


def _counted(
    actor: Actor, writer: Writer, current: Revision, action: Action, result: Result | None = None
) -> Revision:
    """The players hear of a report that waited once it counts."""
    revision = writer.revise(current, action, State.COUNTED, result)
    if (current.action, current.state) == (Action.REPORTED, State.WAITING):
        announce(actor, revision)
    return revision


def existing(match: int) -> Revision:
    """A match as it now stands, or a refusal."""
    current = queries.current(match)
    if current is None:
        raise NotFoundError(f"There is no match {match}.")
    return current


def _for_officer(actor: Actor, match: int, seen: int | None = None) -> Revision:
    current = existing(match)
    check_runs(actor, current.club)
    _check_unchanged(current, seen)
    return current


def _check_unchanged(current: Revision, seen: int | None) -> None:
    since = Revision.objects.filter(match=current.match, number__gt=seen or current.number)
    if since.exclude(action__in=REMARKS).exists():
        raise ConflictError("This match was changed a moment ago. Look at it again first.")


def _checked(reason: str) -> str:
    reason = " ".join(reason.split())
    if not reason:
        raise RefusalError("Give a reason, in a few words.", "reason")
    if len(reason) > LONGEST_REASON or "\0" in reason:
        raise RefusalError(
            f"A reason is plain text of at most {LONGEST_REASON} characters.", "reason"
        )
    return reason
