"""Storing an event after a change. Only the rows that differ are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model

from formbook.site.events import redraws, signals
from formbook.site.events.draws import ENTRANT_FIELDS, MATCH, PAIRING_FIELDS, Draw, Paired
from formbook.site.events.models import Entrant, Event, Pairing
from formbook.site.ledger import edits
from formbook.site.ledger.models import Counter
from formbook.site.ledger.writer import Writer

Fields = dict[str, Any]
_ROWS_AT_A_TIME = 500


@dataclass
class Differences:
    """What must be written for the stored rows to say what a draw does."""

    removed: list[Model] = field(default_factory=list)
    changed: list[tuple[Model, Fields]] = field(default_factory=list)
    # A list for each model.
    added: list[Sequence[Model]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.removed or self.changed or any(self.added))

    def compare(
        self, event: Event, model: type[Model], rows: Mapping[int, Any], due: Mapping[int, Fields]
    ) -> None:
        self.removed += [row for key, row in rows.items() if key not in due]
        self.added.append([model(event=event, **due[key]) for key in due if key not in rows])
        for key, row in rows.items():
            self.note(row, due.get(key, {}))

    def note(self, row: Model, fields: Fields) -> None:
        if changed := {name: new for name, new in fields.items() if getattr(row, name) != new}:
            self.changed.append((row, changed))


def differences(draw: Draw, revision: int) -> Differences:
    """`revision` is the ledger's last, from which the pairings that have been called are dated."""
    event, play, found = draw.event, draw.play, Differences()
    entrants = {
        each.player: {"player_id": each.player, **_fields(each, ENTRANT_FIELDS)}
        for each in play.entrants
    }
    found.compare(event, Entrant, draw.entrant_rows, entrants)
    called = {each.number for each in newly_called(draw)}
    pairings = {each.number: _as_stored(draw, each) for each in play.drawn}
    for number, fields in pairings.items():
        if number in called or number not in draw.pairing_rows:
            fields["since"] = revision
    found.compare(event, Pairing, draw.pairing_rows, pairings)
    state = Event.State.FINISHED if play.finished else Event.State.RUNNING
    is_cancelled = event.state == Event.State.CANCELLED
    found.note(event, {"options": play.options, "state": event.state if is_cancelled else state})
    return found


def newly_called(draw: Draw) -> list[Paired]:
    """Return the pairings that are ready to be played, and were not when the draw was stored."""

    def was_ready(pairing: Paired) -> bool:
        row = draw.pairing_rows.get(pairing.number)
        return (
            row is not None
            and (row.board is not None, row.match, row.awarded) == (True, None, None)
            and _has_seats(row, pairing)
        )

    return [each for each in draw.play.pairings if not was_ready(each)]


def save(
    draw: Draw,
    counter: Counter,
    writer: Writer | None = None,
    *,
    is_news: bool = True,
    before: Draw | None = None,
) -> None:
    """Store a draw, and announce what is new in it. Load it again before any further change.

    With a `writer` it is an officer's job, which the log can put back. Without one it follows
    from the ledger, and goes back when the match does. A change of names alone is not news.
    `before` is how it stood, if an undo has put its rows back already.
    """
    event, found, called = draw.event, differences(draw, counter.value), newly_called(draw)
    if is_news:
        redraws.note(draw, before or draw)
    if not found:
        return
    was = event.state
    if writer:
        edits.delete(writer, found.removed)
        edits.update_each(writer, found.changed)
        for rows in found.added:
            edits.create(writer, rows)
        touch(writer, event)
    else:
        found.note(event, {"version": max(event.version + 1, counter.stamp)})
        _write(found)
    if is_news and called and event.state == Event.State.RUNNING:
        signals.pairings_ready.send(Event, draw=draw, pairings=called)
    if event.state == Event.State.FINISHED != was:
        signals.event_finished.send(Event, draw=draw)


def touch(writer: Writer, event: Event) -> None:
    """Mark an event as changed by a job. This edit also tells the log which event that was."""
    edits.update(writer, event, version=max(event.version + 1, writer.stamp))


def _write(found: Differences) -> None:
    for row in found.removed:
        row.delete()
    for row, fields in found.changed:
        vars(row).update(fields)
        row.save(update_fields=list(fields))
    for rows in filter(None, found.added):
        type(rows[0])._default_manager.bulk_create(rows, batch_size=_ROWS_AT_A_TIME)


def _fields(record: object, names: Sequence[str]) -> Fields:
    return {name: getattr(record, name) for name in names}


def _as_json(side: Any) -> Any:
    return list(side) if isinstance(side, tuple) else side


def _has_seats(row: Pairing | None, pairing: Paired) -> bool:
    return row is not None and (row.a, row.b) == (_as_json(pairing.a), _as_json(pairing.b))


def _as_stored(draw: Draw, pairing: Paired) -> Fields:
    is_as_it_was = pairing.is_open and _has_seats(draw.pairing_rows.get(pairing.number), pairing)
    return _fields(pairing, PAIRING_FIELDS) | {
        "number": pairing.number,
        "a": _as_json(pairing.a),
        "b": _as_json(pairing.b),
        "awarded": None if pairing.kind == MATCH else pairing.result,
        "match": draw.matches.get(pairing.number),
        "former": draw.lapsed.get(pairing.number) if is_as_it_was else None,
    }
