"""Saying what a change does to an event, for an officer's preview."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from formbook.events.records import members
from formbook.site.events.draws import MATCH, Draw, Paired
from formbook.site.events.models import Event, Pairing
from formbook.wording import listing

_MOST_LISTED = 8
# For each event's name, the sentences.
Redraws = list[tuple[str, list[str]]]
_recorded: ContextVar[Redraws | None] = ContextVar("redraws", default=None)


@contextmanager
def recording_redraws() -> Iterator[Redraws]:
    redraws: Redraws = []
    token = _recorded.set(redraws)
    try:
        yield redraws
    finally:
        _recorded.reset(token)


def note(draw: Draw, before: Draw) -> None:
    """Describe how a draw differs from the rows of `before`, if a preview wants to know."""
    if (recorded := _recorded.get()) is not None:
        recorded.append((draw.event.name, list(_sentences(draw, before))))


def versus(draw: Draw, pairing: Paired | Pairing) -> str:
    return f"{draw.name(pairing.a)} v {draw.name(pairing.b)}"


def clash_sentences(draw: Draw) -> list[tuple[int, str]]:
    """Return each clash's pairing number and description."""
    return [
        (
            clash.pairing.number,
            f"The result of {versus(draw, clash.pairing)} does not agree with who went on to play "
            f"{_listed(draw, clash.later)}.",
        )
        for clash in getattr(draw.play, "clashes", ())
    ]


def _listed(draw: Draw, pairings: Sequence[Paired | Pairing]) -> str:
    named = [versus(draw, each) for each in pairings[:_MOST_LISTED]]
    return listing(named + [""] * (len(pairings) - len(named)), _MOST_LISTED)


def _key(pairing: Any) -> tuple[Any, ...]:
    return pairing.number, members(pairing.a), members(pairing.b)


def _sentences(draw: Draw, before: Draw) -> Iterator[str]:
    play, rows = draw.play, before.pairing_rows.values()
    held = {row.match for row in rows}
    was_open = [row for row in rows if row.kind == MATCH and row.match is None]
    stored, now = set(map(_key, rows)), set(map(_key, play.drawn))
    to_play = {_key(each) for each in play.drawn if each.is_open and not draw.is_closed}
    played = [each for each in play.drawn if each.number in draw.matches]
    kept = sorted(
        (each for each in played if draw.matches[each.number] in held),
        key=lambda each: -draw.matches[each.number],
    )
    parts: dict[str, Sequence[Paired | Pairing]] = {
        "Settled": [each for each in played if draw.matches[each.number] not in held],
        "No longer a result in it": [
            row for row in rows if row.match and row.match not in draw.matches.values()
        ],
        "To be played after all": [
            row for row in rows if row.awarded is not None and _key(row) in to_play
        ],
        "Kept as played, latest first": kept,
        "Not yet played, and taken out of the draw": [
            row for row in was_open if _key(row) not in now
        ],
        "Left unplayed": [row for row in was_open if draw.is_closed and _key(row) in now],
        "Newly paired": [each for each in play.unplayed if _key(each) not in stored],
    }
    yield from (f"{label}: {_listed(draw, each)}." for label, each in parts.items() if each)
    if not (parts["Not yet played, and taken out of the draw"] or parts["Newly paired"]):
        yield "Nothing is redrawn."
    for _, clash in clash_sentences(draw):
        yield f"{clash} The draw stands as played until you choose otherwise, on the event's desk."
    if play.finished:
        yield f"It is won by {listing([draw.name(each) for each in play.winners] or ['nobody'])}."
    elif before.event.state == Event.State.FINISHED:
        yield "It had finished, and is running again."
