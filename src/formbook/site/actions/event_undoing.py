"""Undoing a job on an event.

If the event is as the job left it, its rows go back exactly, like any others. If results have come
in since, the job's opposite is done instead, provided that all that has been played can stay.
"""

from collections.abc import Iterator, Mapping, Sequence

from django.db.models import Count

from formbook.site.actions import event_moves
from formbook.site.actions.event_jobs import NamedId, library_refusals
from formbook.site.actions.event_players import hand_over
from formbook.site.actions.events import FIXED_BY_THE_DRAW, attend
from formbook.site.actions.rights import active_player
from formbook.site.events.draws import Draw
from formbook.site.events.models import TABLES, Event, Pairing
from formbook.site.events.saving import save, touch
from formbook.site.intake.amend import existing
from formbook.site.intake.refusals import ConflictError
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Counter, Edit, Job, Revision
from formbook.site.ledger.writer import Writer

_EVENT, _ENTRANT, _PAIRING = TABLES
_MOVED_ON = "{} has moved on since, so this can't be undone now. Undo the later changes first."


def undo_in_events(counter: Counter, writer: Writer, change: Change) -> dict[int, Draw | None]:
    """Undo what a change did to events. Return them as they were, to be redrawn after the rest."""
    exact, moved_on = [], {}
    for event, own in _by_event(change):
        if event and event.version == own[-1].after["version"]:
            exact.append((event, own))
        elif event:
            moved_on[event] = own
        elif change.job not in (Job.MERGE, Job.SPLIT):
            raise ConflictError("That event has been removed.")
    ids = {event.pk for event, _ in exact}
    before = {event.pk: Draw.load(event) for event, _ in exact if event.is_drawn}
    if change.job in (Job.MERGE, Job.SPLIT):
        ids |= _hand_back(counter, writer, change, moved_on, ids)
    else:
        for event, own in moved_on.items():
            with library_refusals():
                _reverse(counter, writer, change, event, own)
    for event, own in exact:
        for player in _entrants(own, "before") if change.job != Job.MERGE else ():
            active_player(player)
        if not edits.put_back(writer, own):
            raise ConflictError(_MOVED_ON.format(event))
    held = Pairing.objects.filter(match__in=Pairing.objects.filter(event__in=ids).values("match"))
    if ids and held.values("match").annotate(times=Count("pk")).filter(times__gt=1).exists():
        raise ConflictError("One of its matches has since been counted in another event.")
    return {event: before.get(event) for event in ids}


def redraw(counter: Counter, events: Mapping[int, Draw | None]) -> None:
    """A result may have been corrected meanwhile, without changing any of an event's rows."""
    for event in Event.objects.filter(pk__in=list(events), options__isnull=False).order_by("pk"):
        save(Draw.load(event).redrawn(), counter, before=events[event.pk])


def _by_event(change: Change) -> Iterator[tuple[Event | None, list[Edit]]]:
    """Each event's edits end with the one that raises its version."""
    own: list[Edit] = []
    for edit in change.edits.filter(table__in=TABLES).order_by("pk"):
        own.append(edit)
        if edit.table == _EVENT and list(edit.after) == ["version"]:
            yield Event.objects.filter(pk=edit.row).first(), own
            own = []


def _entrants(own: Sequence[Edit], only: str) -> list[int]:
    """Return the players who were entered only "before" the edits, or only "after" them."""
    other = "after" if only == "before" else "before"
    rows = (edit for edit in own if edit.table == _ENTRANT and getattr(edit, other) is None)
    return [edit.player_id for edit in rows if edit.player_id]


def _hand_back(
    counter: Counter,
    writer: Writer,
    change: Change,
    moved_on: dict[Event, list[Edit]],
    exact: set[int],
) -> set[int]:
    assert change.player_id
    assert change.other_id
    holder, owner = (change.player_id, change.other_id)[:: 1 if change.job == Job.MERGE else -1]
    matches = set(change.revision_set.values_list("match", flat=True))
    entered = [event.pk for event, own in moved_on.items() if holder in _entrants(own, "after")]
    return hand_over(counter, writer, holder, owner, matches, entered, but=exact)


def _reverse(
    counter: Counter, writer: Writer, change: Change, event: Event, own: list[Edit]
) -> None:
    if change.job == Job.EVENT:
        _reverse_settings(writer, event, own)
    elif change.job == Job.CANCEL:
        state = Event.State.RUNNING if event.is_drawn else Event.State.PLANNED
        edits.update(writer, event, state=state)
        touch(writer, event)
        if event.is_drawn:
            save(Draw.load(event).redrawn(), counter, writer)
    elif event.state == Event.State.CANCELLED:
        raise ConflictError(f"{event} has since been cancelled. Undo that first.")
    elif change.job == Job.ATTENDANCE and not event.is_drawn:
        back = [active_player(player).pk for player in _entrants(own, "before")]
        attend(writer, event, back, _entrants(own, "after"))
    elif change.job == Job.ATTENDANCE:
        raise ConflictError("The draw has been made since. Undo it first, or withdraw a player.")
    elif not event.is_drawn or _is_from_another_draw(change, event):
        raise ConflictError("The draw that this belongs to has been undone.")
    elif change.job == Job.DRAW:
        _take_back_draw(writer, Draw.load(event))
    else:
        save(_opposite(change, Draw.load(event), own), counter, writer)


def _is_from_another_draw(change: Change, event: Event) -> bool:
    draws = Edit.objects.filter(table=_EVENT, row=event.pk, change__job=Job.DRAW)
    return draws.filter(change__gt=change.pk).exists()


def _reverse_settings(writer: Writer, event: Event, own: list[Edit]) -> None:
    first = own[0]
    if event.is_drawn and (first.before is None or first.before.keys() & FIXED_BY_THE_DRAW):
        raise ConflictError("The draw has been made since. Undo it first, or cancel the event.")
    if first.before is None:
        edits.delete(writer, [event])
    elif edits.put_back(writer, [first]):
        touch(writer, event)
    else:
        raise ConflictError(_MOVED_ON.format(event))


def _take_back_draw(writer: Writer, draw: Draw) -> None:
    """Whoever has come since stays checked in, and whoever has withdrawn is no longer here."""
    if any(each.is_played for each in draw.play.drawn):
        raise ConflictError(
            f"{draw.event} has results, so its draw can't be undone. Void those or take them out "
            "of the event first, or cancel the event."
        )
    edits.delete(writer, draw.pairing_rows.values())
    for row in draw.entrant_rows.values():
        if row.withdrawn or row.player_id in draw.merged:
            edits.delete(writer, [row])
        else:
            edits.update(writer, row, seed=None, rating=None, box=1, turn=0)
    edits.update(writer, draw.event, options=None, state=Event.State.PLANNED)
    touch(writer, draw.event)


def _opposite(change: Change, draw: Draw, own: list[Edit]) -> Draw:
    play, pairings = draw.play, [edit for edit in own if edit.table == _PAIRING]
    match change.job:
        case Job.END:
            return draw.with_play(play.reopen())
        case Job.REOPEN:
            return draw.with_play(play.close())
        case Job.WALKOVER | Job.SETTLE:
            return _opened_again(draw, pairings)
        case Job.UNSETTLE:
            return _settled_again(draw, pairings)
    player = NamedId.of(active_player(change.player_id or 0).pk)
    match change.job:
        case Job.ENTER:
            return draw.with_play(play.remove(player))
        case Job.WITHDRAW:
            return event_moves.reinstated(draw, player)
        case Job.REINSTATE:
            return draw.with_play(play.withdraw(player))
    return _swapped_back(change, draw, pairings)


def _rows_as_left(draw: Draw, pairings: Sequence[Edit], *names: str) -> list[Pairing]:
    """Return the pairings in which the job set these fields, or refuse if any has changed again."""
    rows = {row.pk: row for row in draw.pairing_rows.values()}
    found = []
    for edit in pairings:
        left = {name: value for name in names if (value := (edit.after or {}).get(name))}
        if edit.before is not None and left:
            row = rows.get(edit.row)
            if row is None or any(getattr(row, name) != left[name] for name in left):
                raise ConflictError(_MOVED_ON.format(draw.event))
            found.append(row)
    return found


def _opened_again(draw: Draw, pairings: Sequence[Edit]) -> Draw:
    settling = [
        edit
        for edit in pairings
        if edit.after and (edit.after.get("match") or edit.after.get("kind") == "walkover")
    ]
    (row,) = _rows_as_left(draw, settling, "kind", "match")
    play = draw.play.correct(row.number, None)
    if any(clash.pairing.number == row.number for clash in getattr(play, "clashes", ())):
        raise ConflictError(
            "That pairing's players have played on since, so this can't be undone. Void those "
            "matches or take them out of the event first."
        )
    return draw.with_play(play)


def _settled_again(draw: Draw, pairings: Sequence[Edit]) -> Draw:
    matches = sorted(match for edit in pairings if (match := (edit.before or {}).get("match")))
    # A clash can't be made again, and neither can a walkover's place in the order of play.
    if not matches:
        raise ConflictError(_MOVED_ON.format(draw.event))
    for match in matches:
        draw = event_moves.with_match(draw, existing(match))
    return draw


def _swapped_back(change: Change, draw: Draw, pairings: Sequence[Edit]) -> Draw:
    one, other = (NamedId.of(player or 0) for player in (change.player_id, change.other_id))
    theirs = [
        match
        for each in draw.play.drawn
        if (one in each.players or other in each.players)
        and (match := draw.matches.get(each.number))
    ]
    if Revision.objects.filter(number__in=theirs, change__gt=change.pk).exists() or any(
        row.match or row.kind == "walkover" for row in _rows_as_left(draw, pairings, "a", "b")
    ):
        raise ConflictError(
            "One of the swapped pairings has been played since, so this can't be undone."
        )
    return draw.with_play(draw.play.swap(one, other))
