"""Each result that is waiting gets the earlier match that it may repeat, for the desk to show."""

import re
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q

_NEAR = timedelta(days=2)


def find_twins(apps: Any, editor: Any) -> None:
    revisions = apps.get_model("ledger", "Revision").objects
    later = revisions.filter(match=OuterRef("match"), number__gt=OuterRef("number"))
    current = revisions.filter(~Exists(later)).order_by("-match")
    taken: set[int] = set()
    for waiting in list(current.filter(state="waiting", twin=None)):
        sender = revisions.get(number=waiting.match).change
        begins = sender.revision_set.earliest("number").number
        earlier = current.filter(game=waiting.game_id, state="counted", match__lt=begins)
        near = Q(date__range=(waiting.date - _NEAR, waiting.date + _NEAR))
        if waiting.hold == "changed-row":
            imported = revisions.filter(club=waiting.club_id, action__in=("imported", "undated"))
            rows = earlier.filter(near | Q(sides=waiting.sides), match__in=imported.values("match"))
            twin = _former_row(waiting, [row for row in rows if row.match not in taken])
        else:
            if sender.device:
                # Whoever had seen their own report counted had played again.
                own = revisions.filter(change__device=sender.device, action="reported")
                earlier = earlier.exclude(match__in=own.values("match"))
            likes = (each for each in earlier.filter(near) if _teams(each) == _teams(waiting))
            twin = next((each.match for each in likes if each.match not in taken), None)
        if twin:
            taken.add(twin)
            revisions.filter(number=waiting.number).update(twin=twin)
    if editor.connection.vendor == "postgresql":
        # A later migration in the same transaction can't alter a table that has checks pending.
        editor.connection.check_constraints()


def _former_row(changed: Any, rows: list[Any]) -> int | None:
    """The file is gone, so this answers only if one version of a row is the closest."""
    rows = [row for row in rows if _facts(row) != _facts(changed)]
    same_day = [row for row in rows if row.date == changed.date]
    other_result = [row for row in same_day if _players(row) == _players(changed)]
    other_day = [row for row in rows if _facts(row)[1:] == _facts(changed)[1:]]
    other_player = [row for row in same_day if _players(row) & _players(changed)]
    closest = other_result or other_day + other_player
    return closest[0].match if len(set(map(_facts, closest))) == 1 else None


def _facts(row: Any) -> tuple[object, ...]:
    return row.date, row.sides, row.places, row.length


def _players(row: Any) -> set[str]:
    return set(re.findall(r"\d+", row.sides))


def _teams(row: Any) -> set[frozenset[str]]:
    return {frozenset(side.split(",")) for side in row.sides.split(";")}


class Migration(migrations.Migration):
    dependencies = [("ledger", "0004_no_english_reasons")]

    operations = [migrations.RunPython(find_twins)]
