"""What an officer can do to a match after it is reported."""

from collections.abc import Callable

from django.utils.translation import gettext

from formbook.site.clubs.models import Player
from formbook.site.clubs.roles import Actor
from formbook.site.intake import duplicates
from formbook.site.intake.checks import check_result
from formbook.site.intake.newcomers import Newcomers, Who, identify_players
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import ConflictError, NotFoundError, RefusalError, check_runs
from formbook.site.intake.repeats import DuplicateFinder
from formbook.site.intake.report import announce
from formbook.site.intake.service import Answer
from formbook.site.ledger import queries
from formbook.site.ledger.models import (
    LONGEST_REASON,
    REMARKS,
    Action,
    Change,
    Hold,
    Revision,
    State,
)
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer

# After one of these, a match may be like a result that it was not like before.
_NEW_VERSIONS = (
    Action.REPORTED,
    Action.IMPORTED,
    Action.IMPORTED_UNDATED,
    Action.CORRECTED,
    Action.RESTORED,
    Action.REASSIGNED,
    Action.PUT_BACK,
)


class TwinError(ConflictError):
    """The officer has yet to say whether a waiting result is the match that it looks like."""


def correct(
    actor: Actor,
    match: int,
    corrected: Callable[[Revision], Result[Who]],
    reason: str | None,
    seen: int | None = None,
) -> Revision:
    """Replace a match's result with what `corrected` makes of it. A waiting one then counts."""
    with locked_with_players() as (counter, player_index):
        current = _for_officer(actor, match, seen)
        if current.state == State.VOID:
            raise ConflictError("This match is void. Restore it before correcting it.")
        given = corrected(current)
        check_result(given, current.game, current.club, player_index, current.result)
        writer = Writer(counter, actor, current.club, checked_reason(reason))
        result = Newcomers(player_index).admit(writer, given, counts=True)
        if result == current.result and current.state == State.COUNTED and not current.disputed:
            return current
        return _counted(actor, writer, current, Action.CORRECTED, result)


def void(actor: Actor, match: int, reason: str | None) -> Revision:
    with locked_with_players() as (counter, _):
        current = _for_officer(actor, match)
        if current.state == State.VOID:
            return current
        return Writer(counter, actor, current.club, checked_reason(reason)).revise(
            current, Action.VOIDED, State.VOID
        )


def twin_of(waiting: Revision, player_index: PlayerIndex) -> Revision | None:
    """Return the match that a waiting result may repeat, unless its sender said otherwise."""
    if waiting.state != State.WAITING:
        return None
    if waiting.twin:
        twin = existing(waiting.twin)
        twin = existing(twin.duplicate_of) if twin.duplicate_of else twin
        if twin.state != State.VOID and twin.match != waiting.match:
            return twin
    first = Revision.objects.get(number=waiting.match)
    finder = DuplicateFinder(waiting.game, player_index.standings(waiting.game), first.change)
    others = finder.candidates([waiting.result])
    # Results that were sent together are all different.
    others -= set(
        first.change.revision_set.filter(match__in=others).values_list("match", flat=True)
    )
    if first.sides == waiting.sides:
        # The sender was asked about each match as it then stood.
        since = Revision.objects.filter(match__in=others, number__gt=first.number)
        others = set(since.filter(action__in=_NEW_VERSIONS).values_list("match", flat=True))
    (found,) = finder.among(others, [waiting.result])
    return found.match if found else None


def match_like(
    current: Revision, result: Result[Who], player_index: PlayerIndex
) -> Revision | None:
    """Return another match that this one would seem to repeat, once it counts with this result."""
    result = identify_players(result, player_index)
    before = current.result
    if current.state == State.COUNTED and (before.date, before.outcome) == (
        result.date,
        result.in_order().outcome,
    ):
        return None
    # It is nobody's report, so no match is passed over as the sender's own.
    nobody = Change(club_id=current.club_id)
    finder = DuplicateFinder(current.game, player_index.standings(current.game), nobody)
    (found,) = finder.among(finder.candidates([result]) - {current.match}, [result])
    return found.match if found and found.agrees else None


def accept(
    actor: Actor, match: int, seen: int | None = None, answer: Answer | None = None
) -> Revision:
    """Approve a waiting result, uphold a disputed one, or restore a void one.

    If it may be another match, or was taken for one, `answer` says what it is.
    """
    with locked_with_players() as (counter, player_index):
        current = _for_officer(actor, match)
        if current.state == State.COUNTED and not current.disputed:
            return current
        _check_unchanged(current, seen)
        merged = Player.objects.filter(pk__in=current.result.players).exclude(merged_into=None)
        if gone := merged.first():
            raise ConflictError(
                f"{gone} has since been merged with another player in this match. Undo that first."
            )
        writer = Writer(counter, actor, current.club)
        twin = (
            existing(current.duplicate_of)
            if current.duplicate_of
            else twin_of(current, player_index)
        )
        if twin and answer is None and current.state == State.WAITING:
            if current.hold != Hold.CHANGED_ROW or twin.match != current.twin:
                raise TwinError(f"This may be match {twin.match} again. Say whether it is.")
            answer = Answer.REPLACE
        if answer in (Answer.SAME, Answer.REPLACE):
            return _join(actor, writer, current, twin, answer)
        if current.duplicate_of:
            return duplicates.separate(writer, current)
        actions = {
            State.WAITING: Action.APPROVED,
            State.VOID: Action.RESTORED,
            State.COUNTED: Action.UPHELD,
        }
        return _counted(actor, writer, current, actions[State(current.state)])


def _join(
    actor: Actor, writer: Writer, report: Revision, twin: Revision | None, answer: Answer
) -> Revision:
    """Make a report and its twin one match, which keeps the twin's id and place in the day."""
    if twin is None or twin.state == State.VOID:
        raise ConflictError("The other match was changed a moment ago. Look at it again first.")
    if not report.duplicate_of:
        report = duplicates.fold_into(writer, report, twin.match)
    result, old = report.result, twin.result
    if answer == Answer.REPLACE:
        check_runs(actor, twin.club)
        result = result.completed_by(old) if result.outcome == old.outcome else result
        return _counted(actor, writer, twin, Action.CORRECTED, result)
    joined = duplicates.join(writer, twin, result) if result.outcome == old.outcome else twin
    return joined if joined.change == writer.written else report


def _counted(
    actor: Actor, writer: Writer, current: Revision, action: Action, result: Result | None = None
) -> Revision:
    """Let a match count, and tell its players if it is a report that waited."""
    revision = writer.revise(current, action, State.COUNTED, result)
    if (current.action, current.state) == (Action.REPORTED, State.WAITING):
        announce(actor, revision)
    return revision


def existing(match: int) -> Revision:
    """Return a match as it now stands, or refuse an id that no match has."""
    current = queries.current(match)
    if current is None:
        raise NotFoundError(gettext("There is no match %(number)s.") % {"number": match})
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


def checked_reason(reason: str | None) -> str:
    """Return the reason, tidied. A person must give one, and a program may give None."""
    if reason is None:
        return ""
    reason = " ".join(reason.split())
    if not reason:
        raise RefusalError(gettext("Give a reason, in a few words."), "reason")
    if len(reason) > LONGEST_REASON or "\0" in reason:
        raise RefusalError(
            gettext("A reason is plain text of at most %(most)s characters.")
            % {"most": LONGEST_REASON},
            "reason",
        )
    return reason
