"""The final places in finished events. They are remembered, since a page may list hundreds."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from django.db.models import Max, OuterRef, QuerySet, Subquery

from formbook.site.events.draws import Draw
from formbook.site.events.models import Event, Pairing
from formbook.site.ledger import models as ledger


def final_places(events: QuerySet[Event]) -> dict[Event, Mapping[int, int]]:
    """Return each player's place in each event, by id."""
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
    return {each: _places(each, each.version, each.revised, each.ledger) for each in marked}


@lru_cache(maxsize=4096)
def _places(event: Event, *state: object) -> Mapping[int, int]:
    """Only those who took part have a place. A box's places come after the last box's."""
    draw = Draw.load(event)
    table = draw.play.table
    in_box = Counter(row.box for row in table)
    found: dict[int, int] = {}
    for row in table:
        if row.played or (row.points and not row.withdrawn):
            above = sum(size for box, size in in_box.items() if box < row.box)
            found.setdefault(draw.merged.get(row.player, row.player), above + row.place)
    return found
