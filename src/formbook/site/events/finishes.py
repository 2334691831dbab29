"""The final places in finished events. They are remembered, since a page may list hundreds."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Max, OuterRef, QuerySet, Subquery

from formbook.site.events.draws import Draw
from formbook.site.events.models import Event, Pairing
from formbook.site.ledger import models as ledger


class Finish(NamedTuple):
    # By id, for those who took part. A box's places come after the last box's.
    places: Mapping[int, int]
    # Everyone in the event's table. One who never played still has a row, and may be above others.
    entrants: int


def finishes(events: QuerySet[Event]) -> dict[Event, Finish]:
    revisions = ledger.Revision.objects.filter(match=OuterRef("match")).order_by("-number")
    latest = (
        Pairing.objects.filter(event=OuterRef("pk"))
        .values("event")
        .annotate(latest=Max(Subquery(revisions.values("number")[:1])))
    )
    marked = events.annotate(
        revised=Subquery(latest.values("latest")),
        ledger=Subquery(ledger.Counter.objects.values("ledger")[:1]),
    )
    return {each: _finish(each, each.version, each.revised, each.ledger) for each in marked}


@lru_cache(maxsize=4096)
def _finish(event: Event, *state: object) -> Finish:
    draw = Draw.load(event)
    table = draw.play.table
    in_box = Counter(row.box for row in table)
    found: dict[int, int] = {}
    for row in table:
        if row.played or (row.points and not row.withdrawn):
            above = sum(size for box, size in in_box.items() if box < row.box)
            found.setdefault(draw.merged.get(row.player, row.player), above + row.place)
    return Finish(found, len(table))
