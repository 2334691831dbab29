"""A change, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User

from formbook.site.clubs.models import Game, Season
from formbook.site.ledger.models import Change, Edit, Job, Revision
from formbook.site.standings.named_match import NamedMatch
from formbook.site.web.scope import Scope
from formbook.wording import plural

MOST_SHOWN = 30

_HEADLINES = {
    Job.IMPORT: "Imported {matches}",
    Job.PASTE: "Pasted {matches}",
    Job.OPENING: "Set opening ratings from an old table",
    Job.VOID_DEVICE: "Voided {matches} from one device",
    Job.DETAILS: "Changed the details of {player}",
    Job.HIDE: "Hid {player} from the table",
    Job.SHOW: "Put {player} back on the table",
    Job.MERGE: "Merged {other} into {player}",
    Job.SPLIT: "Gave {matches} of {player}'s to a new player, {other}",
    Job.ERASE: "Erased a player",
    Job.CLUB: "Changed the club's settings",
    Job.OFFICER: "Removed {officer} as an officer",
    Job.SYSTEM: "Changed how {game} is rated",
    Job.SEASON: "{verb} the season {season}",
}
# The fields that mean something to a reader. An address is for the club that recorded it.
_SHOWN = (
    *("name", "rating", "experience", "system_name", "time_zone", "usual_length", "idle_days"),
    *("members_wait", "first_day", "last_day", "fewest_matches"),
)
_SAID_ONLY = {"email": "the address changed", "final": "the final list changed"}


@dataclass(frozen=True)
class Amendment:
    before: tuple[Revision, NamedMatch] | None
    after: tuple[Revision, NamedMatch]


def headline(scope: Scope, change: Change) -> str:
    if change.undoes:
        return f"Undid: {headline(scope, change.undoes)}"
    revisions = change.revision_set.order_by("number")
    if change.job:
        words = _HEADLINES[Job(change.job)]
        matches = plural(revisions.count(), "match") if "{matches}" in words else ""
        about = {"player": change.player, "other": change.other, **_subject(change)}
        return words.format(matches=matches, **about)
    first, *others = revisions[:2]
    more = f", and {revisions.count() - 1:,} more" if others else ""
    return f"{first.get_action_display()}: {scope.named(first).headline}{more}"


def _subject(change: Change) -> dict[str, object]:
    """What only its first edit can tell."""
    if change.job not in (Job.SYSTEM, Job.SEASON, Job.OFFICER):
        return {}
    edit = change.edits.earliest("pk")
    if change.job == Job.SYSTEM:
        return {"game": Game.objects.get(pk=edit.row)}
    if change.job == Job.OFFICER:
        return {"officer": User.objects.filter(pk=edit.before["user_id"]).first() or "someone"}
    return {"verb": _done_to_season(edit), "season": _title_after(edit)}


def _done_to_season(edit: Edit) -> str:
    if edit.before is None or edit.after is None:
        return "Removed" if edit.before else "Added"
    if "final" in edit.after:
        return "Reopened" if edit.after["final"] is None else "Froze"
    return "Changed"


def _title_after(edit: Edit) -> str:
    """The season's title as this edit left it. The season itself may be gone."""
    history = Edit.objects.filter(table=Season._meta.label_lower, row=edit.row, pk__lte=edit.pk)
    versions = (each.after or each.before for each in history.order_by("-pk"))
    return str(next((values["name"] for values in versions if "name" in values), ""))


def amendments(scope: Scope, change: Change) -> Iterator[Amendment]:
    for after in change.revision_set.select_related("game").order_by("number")[:MOST_SHOWN]:
        before = Revision.objects.of_match(after.match).filter(number__lt=after.number).last()
        yield Amendment(
            (before, scope.named(before)) if before else None, (after, scope.named(after))
        )


def edits_in_words(change: Change) -> list[str]:
    edits = change.edits.select_related("player").order_by("pk")[:MOST_SHOWN]
    return [words for edit in edits if (words := _in_words(edit))]


def _in_words(edit: Edit) -> str:
    before, after = (_flat(values or {}) for values in (edit.before, edit.after))
    if edit.before is None or edit.after is None:
        verb = "added" if edit.before is None else "removed"
        facts = [f"{name} {value}" for name, value in (after or before).items()]
    else:
        verb = "changed"
        facts = [
            f"{name} from {before[name]} to {value}" if name in before else f"{name} {value}"
            for name, value in after.items()
            if before.get(name) != value
        ]
        facts += [words for field, words in _SAID_ONLY.items() if field in edit.after]
    kind = edit.table.partition(".")[2].capitalize()
    whose = f" ({edit.player})" if edit.player else ""
    return f"{kind}{whose} {verb}: {', '.join(facts)}." if facts else ""


def _flat(values: dict[str, Any]) -> dict[str, str]:
    shown = {name: values[name] for name in _SHOWN if name in values} | values.get("parameters", {})
    return {name.replace("_", " "): _spelled(value) for name, value in shown.items()}


def _spelled(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return f"{value:g}" if isinstance(value, float) else str(value)
