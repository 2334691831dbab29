"""A knockout's bracket, and the cross-table of a round robin or a Swiss."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from formbook.events.knockout import Tie
from formbook.site.events import labels
from formbook.site.events.draws import Paired
from formbook.site.events.models import Event
from formbook.site.pages.events.shown import Row, ShownEvent
from formbook.wording import local_number

# So many rounds fit side by side on a wide screen or on paper.
_ROUNDS_ACROSS = 5


@dataclass(frozen=True)
class Line:
    """One seat of a tie. With no player, `text` says who is to come."""

    text: str
    player: int | None = None
    mark: str = ""
    went_on: bool = False


@dataclass(frozen=True)
class ShownTie:
    number: int
    lines: list[Line]
    board: int | None
    match: int | None
    # It has one player at most, so a phone leaves it out.
    is_idle: bool


@dataclass(frozen=True)
class Round:
    name: str
    length: int | None
    ties: list[ShownTie]
    # Each two of its ties lead to one in the next round, unless an officer has swapped them.
    joins: bool


@dataclass(frozen=True)
class Entry:
    """One pairing in a cross-table, from one player's side."""

    mark: str
    # In a Swiss, the opponent's line in the table.
    against: int | None
    match: int | None


def bracket(shown: ShownEvent) -> Iterator[tuple[str, list[list[Round]]]]:
    """Yield each section's name and its rounds, in groups that fit across a page."""
    for section, ties in groupby(shown.bracket, lambda tie: tie.slot.section):
        rounds = []
        in_rounds = [list(some) for _, some in groupby(ties, lambda tie: tie.slot.round)]
        for some, following in zip(in_rounds, [*in_rounds[1:], []], strict=True):
            name = labels.round_name(section, some[0].slot.round, shown.last_rounds[section])
            feeds = [feed for tie in following for feed in tie.slot.feeds]
            joins = feeds == [tie.slot.winner for tie in some]
            rounds.append(Round(name, some[0].length, [_tie(shown, tie) for tie in some], joins))
        rounds = [each for each in rounds if not all(tie.is_idle for tie in each.ties)]
        ends = reversed(range(len(rounds), 0, -_ROUNDS_ACROSS))
        if groups := [rounds[max(end - _ROUNDS_ACROSS, 0) : end] for end in ends]:
            yield labels.section_name(section), groups


def _tie(shown: ShownEvent, tie: Tie) -> ShownTie:
    assert shown.draw
    pairing, lines = tie.pairing, []
    for feed, player, is_awaited in zip(tie.slot.feeds, tie.seats, tie.awaited, strict=True):
        if player is not None:
            mark = _mark(pairing, player, scores=True) if pairing and pairing.b is not None else ""
            lines.append(Line(shown.name(player), player, mark, player == tie.winner))
        elif is_awaited:
            source = (
                _("Winner of %(number)s") if feed.source == "winner" else _("Loser of %(number)s")
            )
            lines.append(Line(source % {"number": feed.number}))
        else:
            lines.append(Line(pgettext("no opponent in this round", "Bye")))
    is_idle = any(
        seat is None and not due for seat, due in zip(tie.seats, tie.awaited, strict=True)
    )
    board = pairing.board if pairing and pairing.is_open and shown.is_live else None
    return ShownTie(tie.slot.number, lines, board, shown.draw.matches.get(tie.slot.number), is_idle)


def _mark(pairing: Paired, player: int, *, scores: bool = False) -> str:
    if pairing.is_open:
        return ""
    if pairing.kind != "match":
        return "+" if player == pairing.winner else "−"
    if scores and pairing.score:
        return local_number(f"{pairing.score[player == pairing.b]:g}")
    if scores:
        # Beside other ties' scores, 1 and 0 would read as one.
        return "✓" if player == pairing.winner else ""
    return "½" if pairing.winner is None else "1" if player == pairing.winner else "0"


def cross_table(shown: ShownEvent, rows: list[Row]) -> list[tuple[Row, list[list[Entry] | None]]]:
    """Return each row's cells: one for each round of a Swiss, or else for each opponent."""
    assert shown.draw
    lines = {row.standing.player: line for line, row in enumerate(rows, 1)}
    is_swiss = shown.event.format == Event.Format.SWISS
    cells: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for each in shown.play.drawn:
        for player, other in ((each.a, each.b), (each.b, each.a)):
            if player in lines and (is_swiss or not each.is_open):
                column, against = (
                    (each.round, lines.get(other)) if is_swiss else (lines[other], None)
                )
                entry = Entry(_mark(each, player), against, shown.draw.matches.get(each.number))
                cells[lines[player], column].append(entry)
    columns = range(1, (shown.play.round if is_swiss else len(rows)) + 1)
    return [
        (row, [cells[line, each] if is_swiss or each != line else None for each in columns])
        for line, row in enumerate(rows, 1)
    ]
