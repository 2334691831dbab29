"""What the log shows of a change: its headline, its edits and its revisions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import ngettext

from formbook.site.clubs.models import Game
from formbook.site.events.models import Entrant, Event, Pairing
from formbook.site.ledger.models import EVENT_JOBS, Change, Edit, Job, Revision
from formbook.site.standings.named_match import NamedMatch
from formbook.site.web.scope import Scope
from formbook.wording import listing

MOST_SHOWN = 30
_MOST_NAMED = 3

_HEADLINES = {
    Job.OPENING: "Set opening ratings from an old table",
    Job.DETAILS: "Changed the details of {player}",
    Job.HIDE: "Hid {player} from the table",
    Job.SHOW: "Put {player} back on the table",
    Job.MERGE: "Merged {other} into {player}",
    Job.ERASE: "Erased a player",
    Job.CLUB: "Changed the club's settings",
}
_EVENT_HEADLINES = {
    Job.DRAW: "Made the draw for {event}",
    Job.SWAP: "Swapped {player} and {other} in {event}",
    Job.ENTER: "Added {player} to {event}",
    Job.WITHDRAW: "Withdrew {player} from {event}",
    Job.REINSTATE: "Brought {player} back into {event}",
    Job.WALKOVER: "Gave {player} a walkover against {other} in {event}",
    Job.UNSETTLE: "Took a result out of {event}",
    Job.SETTLE: "Counted a match in {event}",
    Job.END: "Ended {event}",
    Job.REOPEN: "Went on with {event}",
    Job.CANCEL: "Cancelled {event}",
}
# These jobs' headlines have a singular and a plural.
_COUNTED_HEADLINES = {
    Job.IMPORT: ("Imported {count:,} match", "Imported {count:,} matches"),
    Job.PASTE: ("Pasted {count:,} match", "Pasted {count:,} matches"),
    Job.VOID_DEVICE: (
        "Voided {count:,} match from one device",
        "Voided {count:,} matches from one device",
    ),
    Job.SPLIT: (
        "Gave {count:,} match of {player}'s to a new player, {other}",
        "Gave {count:,} matches of {player}'s to a new player, {other}",
    ),
}
# The fields that mean something to a reader.
_LABELS = {
    "name": "Name",
    "rating": "Rating",
    "experience": "Experience",
    "system_name": "Rating system",
    "time_zone": "Time zone",
    "usual_length": "Usual match length",
    "usual_game_id": "Usual game",
    "game_id": "Game",
    "language": "Language",
    "idle_days": "Days until a player is idle",
    "experience_for_rank": "Experience needed for a rank",
    "accent": "Accent colour",
    "about": "About the club",
    "members_wait": "Members' reports wait",
    "date": "Date",
    "start_time": "Start time",
    "format": "Format",
    "earns_points": "Earns season points",
    "event_points": "Points for places",
    "first_day": "First day",
    "last_day": "Last day",
    "fewest_matches": "Matches needed for a prize",
}


@dataclass(frozen=True)
class FieldChange:
    label: str
    before: object
    after: object


@dataclass(frozen=True)
class EditSummary:
    edit: Edit
    fields: list[FieldChange]
    # The fields that changed but whose values are not shown. An address is for one club alone.
    withheld: set[str]


@dataclass(frozen=True)
class MatchVersion:
    revision: Revision
    match: NamedMatch


@dataclass(frozen=True)
class Amendment:
    before: MatchVersion | None
    after: MatchVersion


def headline(scope: Scope, change: Change) -> str:
    if change.undoes:
        return f"Undid: {headline(scope, change.undoes)}"
    if not change.job:
        return _match_headline(scope, change)
    job, players = Job(change.job), {"player": change.player, "other": change.other}
    if job in EVENT_JOBS:
        return _event_headline(change)
    if job in _COUNTED_HEADLINES:
        count = change.revision_set.count()
        return ngettext(*_COUNTED_HEADLINES[job], count).format(count=count, **players)
    if job in _HEADLINES:
        return _HEADLINES[job].format(**players)
    edit = change.edits.earliest("pk")
    if job == Job.SYSTEM:
        return f"Changed how {Game.objects.get(pk=edit.row)} is rated"
    if job == Job.OFFICER:
        officer = User.objects.filter(pk=edit.before["user_id"]).first()
        return f"Removed {officer} as an officer" if officer else "Removed an officer"
    return _season_headline(edit)


def _match_headline(scope: Scope, change: Change) -> str:
    first, *others = change.revision_set.order_by("number")[:2]
    action, match = first.get_action_display(), scope.named(first).headline
    if others:
        return f"{action}: {match}, and {change.revision_set.count() - 1:,} more"
    return f"{action}: {match}"


def _event_headline(change: Change) -> str:
    own = change.edits.filter(table=Event._meta.label_lower).order_by("pk")
    event = _title_after(own.reverse()[0])
    if change.job == Job.EVENT:
        return f"Changed {event}" if own[0].before else f"Set up {event}"
    if change.job != Job.ATTENDANCE:
        headline = _EVENT_HEADLINES[Job(change.job)]
        return headline.format(event=event, player=change.player, other=change.other)
    entrants = change.edits.exclude(player=None).select_related("player").order_by("pk")
    parts = [
        f"{words} {listing(players, _MOST_NAMED)}"
        for words, came in (("checked in", True), ("checked out", False))
        if (players := [edit.player for edit in entrants if bool(edit.after) == came])
    ]
    return f"{event}: {'; '.join(parts)}"


def _season_headline(edit: Edit) -> str:
    season = _title_after(edit)
    if edit.before is None:
        return f"Added the season {season}"
    if edit.after is None:
        return f"Removed the season {season}"
    if "final" not in edit.after:
        return f"Changed the season {season}"
    if edit.after["final"] is None:
        return f"Reopened the season {season}"
    return f"Froze the season {season}"


def _title_after(edit: Edit) -> str:
    """Return a season's or an event's title as this edit left it. The row itself may be gone."""
    history = Edit.objects.filter(table=edit.table, row=edit.row, pk__lte=edit.pk)
    versions = (each.after or each.before for each in history.order_by("-pk"))
    return str(next((values["name"] for values in versions if "name" in values), ""))


def amendments(scope: Scope, change: Change) -> Iterator[Amendment]:
    for after in change.revision_set.select_related("game").order_by("number")[:MOST_SHOWN]:
        before = Revision.objects.of_match(after.match).filter(number__lt=after.number).last()
        yield Amendment(
            MatchVersion(before, scope.named(before)) if before else None,
            MatchVersion(after, scope.named(after)),
        )


def shown_edits(change: Change) -> QuerySet[Edit]:
    """Leave out an event's entrants and pairings, since the headline says what became of them."""
    return change.edits.exclude(table__in=[each._meta.label_lower for each in (Entrant, Pairing)])


def edit_summaries(scope: Scope, change: Change) -> Iterator[EditSummary]:
    for edit in shown_edits(change).select_related("player").order_by("pk")[:MOST_SHOWN]:
        before, after = (_labelled(scope, values or {}) for values in (edit.before, edit.after))
        fields = [
            FieldChange(label, before.get(label), after.get(label))
            for label in after or before
            if before.get(label) != after.get(label)
        ]
        withheld = {"email", "final", "crest_id"}.intersection(edit.before or (), edit.after or ())
        if fields or withheld:
            yield EditSummary(edit, fields, withheld)


def _labelled(scope: Scope, values: dict[str, Any]) -> dict[str, object]:
    games = {game.pk: game for game in scope.games}
    shown = {
        label: games.get(values[name]) if name.endswith("game_id") else values[name]
        for name, label in _LABELS.items()
        if name in values
    }
    for name, value in values.get("parameters", {}).items():
        shown[name.replace("_", " ").capitalize()] = value
    return {
        label: f"{value:g}" if isinstance(value, float) else value for label, value in shown.items()
    }
