"""What members and visitors can do after a report: undo it, answer for it, or dispute a match."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext, ngettext

from formbook.site.clubs.roles import Actor
from formbook.site.intake import duplicates
from formbook.site.intake.amend import checked_reason, existing
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import ConflictError, NotAllowedError
from formbook.site.intake.report import announce
from formbook.site.intake.service import Answer
from formbook.site.intake.throttle import check_rate
from formbook.site.ledger.models import Action, Hold, Revision, State
from formbook.site.ledger.writer import Writer

TIME_TO_UNDO = timedelta(minutes=15)


def own_report(
    actor: Actor, history: Sequence[Revision], within: timedelta = TIME_TO_UNDO
) -> Revision | None:
    """Return the actor's report of a match, if it is fresh and no officer has touched it."""
    is_untouched = all(each.action in duplicates.REPORTERS_ACTIONS for each in history[1:])
    if not (actor.device and is_untouched) or history[-1].state == State.VOID:
        return None
    for report in reversed(duplicates.standing_reports(history)):
        change = report.change
        if (
            change.device == actor.device
            and actor.role_at(report.club_id) >= change.role
            and timezone.now() - change.at < within
        ):
            return report
    return None


def undo(actor: Actor, match: int, within: timedelta = TIME_TO_UNDO) -> Revision:
    """Return the match, which still stands if someone else has reported it too."""
    with locked_with_players() as (counter, _):
        current = existing(match)
        history = list(Revision.objects.of_match(match))
        report = own_report(actor, history, within)
        was_undone = current.action in (Action.UNDONE, Action.WITHDRAWN, Action.RESTATED)
        if not report and was_undone and current.change.device == actor.device:
            return current
        if not report:
            raise _too_late(within)
        writer, after = Writer(counter, actor, report.club), current
        for each in reversed(duplicates.standing_reports(history)):
            # They may also have sent it before they had the member link.
            if each.match == report.match or (each.hold and each.change.device == actor.device):
                after = duplicates.withdraw(writer, each.match)
        if after.state == State.VOID:
            announce(actor, after)
        return after


def undone_message(match: Revision) -> str:
    if match.state == State.VOID:
        return gettext("Undone. Every rating is as it was.")
    if match.state == State.WAITING:
        return gettext(
            "Your report is undone. Someone else's report of the match waits for an officer."
        )
    return gettext("Your report is undone. The match stands, since someone else reported it too.")


def answer_for(
    actor: Actor, match: int, answer: Answer, within: timedelta = TIME_TO_UNDO
) -> Revision:
    """Take a sender's word on whether their uncounted report is a match of its own.

    `match` is the one that it was joined to, or the report itself if that waits.
    """
    with locked_with_players() as (counter, _):
        current = existing(match)
        own = own_report(actor, list(Revision.objects.of_match(match)), within)
        if not own:
            raise _too_late(within)
        report = existing(own.match)
        writer = Writer(counter, actor, report.club)
        if report.duplicate_of and answer == Answer.ANOTHER:
            after = duplicates.separate(writer, report, Action.SEPARATED, report.hold)
        elif report.hold != Hold.OTHER_WINNER or not report.twin:
            return current
        elif answer == Answer.ANOTHER or (twin := existing(report.twin)).state == State.VOID:
            after = writer.revise(report, Action.SEPARATED, State.COUNTED)
        else:
            duplicates.fold_into(writer, report, twin.match)
            return duplicates.join(writer, twin, report.result)
        if after.state == State.COUNTED:
            announce(actor, after)
        return after


def _too_late(within: timedelta) -> NotAllowedError:
    days, minutes = within.days, within.seconds // 60
    if days:
        time = ngettext("%(count)s day", "%(count)s days", days) % {"count": days}
    else:
        time = ngettext("%(count)s minute", "%(count)s minutes", minutes) % {"count": minutes}
    return NotAllowedError(
        gettext(
            "Only its sender can undo or change a report, for %(time)s and until an "
            "officer has touched it. Ask an officer."
        )
        % {"time": time}
    )


def may_dispute(actor: Actor, match: Revision, player_index: PlayerIndex) -> bool:
    """Whether the actor belongs to a club of one of the players, and has yet to dispute."""
    return _concerns(actor, match, player_index) and not (
        _has_had_say(actor, match) or _open_dispute(actor, match)
    )


def _concerns(actor: Actor, match: Revision, player_index: PlayerIndex) -> bool:
    theirs = any(
        player_index.has_played(player, club)
        for club in actor.clubs
        for player in match.result.players
    )
    return match.state == State.COUNTED and (theirs or actor.is_admin)


def _has_had_say(actor: Actor, match: Revision) -> bool:
    """Whether this sender of mail has disputed the match, which they can do only once."""
    disputes = Revision.objects.filter(match=match.match, action=Action.DISPUTED)
    return bool(actor.sender_id) and disputes.filter(change__sender=actor.sender_id).exists()


def _open_dispute(actor: Actor, match: Revision, reason: str | None = None) -> bool:
    """Whether this device has a dispute that is not settled, for any reason or for this one."""
    history = list(Revision.objects.of_match(match.match)) if match.disputed else []
    return any(
        each.change.device == actor.device and reason in (None, each.change.reason)
        for each in duplicates.open_disputes(history)
    )


def dispute(actor: Actor, match: int, reason: str) -> Revision:
    """Record a dispute. The match goes on counting until an officer decides."""
    reason = checked_reason(reason)
    with locked_with_players() as (counter, player_index):
        current = existing(match)
        if not _concerns(actor, current, player_index):
            raise NotAllowedError(
                gettext(
                    "Only a member of one of the players' clubs can dispute a result that counts."
                )
            )
        # The form may have been sent twice.
        if _open_dispute(actor, current, reason):
            return current
        if _has_had_say(actor, current) and not _open_dispute(actor, current):
            raise ConflictError(
                gettext("You have disputed this result, and an officer has decided.")
            )
        check_rate(actor, current.club)
        writer = Writer(counter, actor, current.club, reason)
        return writer.revise(current, Action.DISPUTED, current.state)
