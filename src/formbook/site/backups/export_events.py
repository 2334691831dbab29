"""Every event's pairings and standings as CSV."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import polars as pl

from formbook.site.events.draws import Draw
from formbook.site.events.models import Event
from formbook.spreadsheet import for_excel

_EVENT = ("name", "format", "state", "date", "last_day")
_PAIRING = ("number", "section", "box", "round", "length", "kind", "result")


def event_files() -> Iterator[tuple[str, bytes]]:
    """Yield no file for a site without events. `match` is as in each game's file of matches."""
    events, pairings, standings = [], [], []
    for event in Event.objects.select_related("club", "game").order_by("pk"):
        own: dict[str, Any] = {"event": event.pk}
        start = event.start_time and f"{event.start_time:%H:%M}"
        where = {"start_time": start, "club": event.club.name, "game": event.game.name}
        events.append(own | _fields(event, _EVENT) | where)
        if event.is_drawn:
            draw = Draw.load(event)
            pairings += [own | row for row in _pairings(draw)]
            standings += [
                own | asdict(row) | {"player": draw.name(row.player), "id": row.player}
                for row in draw.play.table
            ]
    files = {"events": events, "event-pairings": pairings, "event-standings": standings}
    for stem, rows in files.items():
        if rows:
            yield f"{stem}.csv", for_excel(pl.DataFrame(rows, infer_schema_length=None))


def _pairings(draw: Draw) -> Iterator[dict[str, Any]]:
    for each in draw.play.drawn:
        sides = {"a": draw.name(each.a), "b": draw.name(each.b) or None}
        yield _fields(each, _PAIRING) | sides | {"match": draw.matches.get(each.number)}


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}
