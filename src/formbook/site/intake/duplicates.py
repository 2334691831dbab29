"""Second reports of a match: joining one to it, and taking one away again.

A duplicate is stored as a void match whose `twin` is the match that it repeats. So it keeps its
own version and its sender, and can yet stand in for the first report or count as another match.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from formbook.site.ledger.models import Action, Revision, State
from formbook.site.ledger.queries import duplicates_among
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer

# What a match's reporters can do to it. Anything else is an officer's decision, which stands.
REPORTERS_ACTIONS = (
    Action.DISPUTED,
    Action.CONFIRMED,
    Action.COMPLETED,
    Action.WITHDRAWN,
    Action.RESTATED,
    Action.SEPARATED,
)


def join(writer: Writer, match: Revision, second: Result) -> Revision:
    """Apply a second report, from someone whose reports count, to the match that it repeats."""
    first = match.result
    if match.state == State.VOID or first.teams != second.teams:
        return match
    if first.outcome != second.outcome:
        return writer.revise(match, Action.DISPUTED, match.state)
    if match.state == State.WAITING and not match.twin:
        # What a stranger typed is not published without an officer.
        confirmed = replace(second, date=first.date).completed_by(
            replace(first, context="", note="")
        )
        return writer.revise(match, Action.CONFIRMED, State.COUNTED, confirmed)
    if (completed := first.completed_by(second)) != first:
        return writer.revise(
            match, Action.COMPLETED, match.state, completed, disputed=match.disputed
        )
    return match


def fold_into(writer: Writer, waiting: Revision, match: int) -> Revision:
    """Make a waiting result, and any duplicates of its own, duplicates of another match."""
    reports = standing_reports(list(Revision.objects.of_match(waiting.match)))
    for each in reports:
        if each.duplicate_of:
            writer.revise(each, Action.JOINED, State.VOID, twin=match, hold=each.hold)
    stands = any(each.match == waiting.match for each in reports)
    return writer.revise(waiting, Action.JOINED, State.VOID, twin=match if stands else None)


def standing_reports(history: Sequence[Revision]) -> list[Revision]:
    """Return a match's reports that have not been undone, each with the change that sent it."""
    match = history[0].match
    reports = list(Revision.objects.duplicates().filter(twin=match))
    since = history[0].number
    for each in history:
        # It may have begun as a duplicate, and is its own first report from then on.
        if each.duplicate_of or each.action == Action.SEPARATED:
            since = each.number + bool(each.duplicate_of)
    own = [each for each in history if each.number >= since]
    is_withdrawn = any(
        each.action == Action.WITHDRAWN and not hasattr(each.change, "undone_by") for each in own
    )
    reports[:0] = [] if is_withdrawn else map(copy, own[:1])
    firsts = Revision.objects.select_related("change").in_bulk([each.match for each in reports])
    for each in reports:
        each.change = firsts[each.match].change
    return reports


def open_disputes(history: Sequence[Revision]) -> list[Revision]:
    """Return the disputes that no officer has settled and that give a reason, oldest first."""
    unsettled = list(takewhile(lambda each: each.disputed, reversed(history)))[::-1]
    return [each for each in unsettled if each.action == Action.DISPUTED and each.change.reason]


def withdraw(writer: Writer, report: int) -> Revision:
    """Undo one report. Return its match, which stands on any others."""
    current = Revision.objects.of_match(report).latest("number")
    if current.duplicate_of:
        writer.revise(current, Action.UNDONE, State.VOID)
        return restate(writer, current.duplicate_of)
    return restate(writer, report, without_first=True)


def restate(writer: Writer, match: int, *, without_first: bool = False) -> Revision:
    """Make a match say what its remaining reports do, after one has gone."""
    history = list(Revision.objects.of_match(match))
    current = history[-1]
    reports = [
        each for each in standing_reports(history) if not (without_first and each.match == match)
    ]
    if current.state == State.VOID:
        return current
    if not reports:
        return writer.revise(current, Action.UNDONE, State.VOID)
    lead = min(reports, key=lambda each: bool(each.hold))
    if all(each.action in REPORTERS_ACTIONS for each in history[1:]):
        alike = [each for each in reports if each.result.outcome == lead.result.outcome]
        result = reduce(
            Result.completed_by, (each.result for each in alike if not each.hold), lead.result
        )
        state = State.WAITING if lead.hold else State.COUNTED
        fields = {"hold": lead.hold, "club_id": lead.club_id}
    else:
        result, state, fields = current.result, State(current.state), {}
    contradicted = any(each.result.outcome != result.outcome for each in reports[1:])
    disputed = current.disputed and (contradicted or bool(open_disputes(history)))
    if not without_first and (result, state, disputed) == (
        current.result,
        current.state,
        current.disputed,
    ):
        return current
    action = Action.WITHDRAWN if without_first else Action.RESTATED
    return writer.revise(current, action, state, result, disputed=disputed, **fields)


def separate(
    writer: Writer, duplicate: Revision, action: Action = Action.RESTORED, hold: str = ""
) -> Revision:
    """Make a duplicate a match of its own, which waits if it has a `hold`."""
    assert duplicate.twin
    state = State.WAITING if hold else State.COUNTED
    match = writer.revise(duplicate, action, state, hold=hold, twin=None)
    restate(writer, duplicate.twin)
    return match


def having_other_reports(matches: Sequence[int]) -> set[int]:
    """Return those of these matches that are duplicates, or have some."""
    pairs = duplicates_among(Revision.objects.all()).items()
    return {match for pair in pairs for match in pair} & set(matches)
