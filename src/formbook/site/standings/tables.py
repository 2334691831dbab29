"""The table as a page shows it: searched, sorted, and with each player's latest outcomes."""

from collections.abc import Callable
from functools import cache
from math import isnan
from typing import Any

import numpy as np

from formbook.engine.loop import outcome_of
from formbook.matches import Array
from formbook.site.standings.log import NO_SEAT, Log
from formbook.site.standings.ranking import Ranking, whole_numbers
from formbook.site.standings.standings import Standings

OUTCOMES = ("loss", "draw", "win")
_RECENT_MATCHES = 5


def _name_order(standings: Standings, ids: Array) -> Array:
    names = standings.directory.names[ids].str.normalize("NFKD").str.to_lowercase()
    return names.rank("dense").to_numpy().astype(float)


# What each order sorts by. The first click gives the best, the most or the surest first.
_ORDERS: dict[str, Callable[[Standings, Array], Array]] = {
    "rating": lambda standings, ids: -standings.ratings[ids],
    "name": _name_order,
    "margin": lambda standings, ids: standings.figures(ids)["margin"],
    "experience": lambda standings, ids: -standings.experience[ids],
    "change": lambda standings, ids: -_changes(standings.log, standings.log.latest[ids]),
}
SORTS = (*_ORDERS, *(f"-{name}" for name in _ORDERS))


def searched_and_sorted(
    standings: Standings, table: Ranking, search: str = "", sort: str = "rating"
) -> Ranking:
    """Filter a table by name and sort it. A minus before `sort` reverses the order.

    Players without a rank stay below the rest, and those without the figure come last.
    """
    if search:
        table = table[standings.directory.containing(search)[table.ids]]
    if sort == "rating":
        return table
    keys = _ORDERS[sort.lstrip("-")](standings, table.ids)
    return table[np.lexsort((-keys if sort.startswith("-") else keys, np.isnan(table.ranks)))]


def row_of(standings: Standings, table: Ranking, player: int | None) -> dict[str, Any] | None:
    row = table.position_of(player)
    return None if row is None else rows_of(standings, table[row : row + 1])[0]


def rows_of(standings: Standings, table: Ranking) -> list[dict[str, Any]]:
    """Return each player's figures, with their last `change` and their `recent` outcomes."""
    log, ids = standings.log, table.ids.tolist()
    last = log.latest[table.ids]
    columns = {
        "id": ids,
        "rank": whole_numbers(table.ranks),
        "player": standings.directory.names_of(ids),
        **{name: column.tolist() for name, column in standings.figures(table.ids).items()},
        "change": [None if isnan(change) else change for change in _changes(log, last).tolist()],
        "recent": map(_in_words, zip(*_recent(log, last).tolist(), strict=True)),
    }
    if table.moved is not None and table.is_new is not None:
        columns |= {"moved": whole_numbers(table.moved), "is_new": table.is_new.tolist()}
    blank: dict[str, Any] = dict.fromkeys(columns)
    rows = [blank.copy() for _ in ids]
    for name, column in columns.items():
        for row, cell in zip(rows, column, strict=True):
            row[name] = cell
    return rows


def _recent(log: Log, last: Array) -> Array:
    """Return the latest outcomes, with a column for each player, the oldest first. -1 is none."""
    if not len(log):
        return np.full((1, len(last)), -1)
    trail, previous = [last], log.seats["previous"]
    for _ in range(_RECENT_MATCHES - 1):
        # NO_SEAT is clipped to the log's first seat, which has none before it either.
        trail.append(previous.take(trail[-1], mode="clip"))
    seats = np.array(trail[::-1])
    return np.where(
        seats == NO_SEAT, -1, outcomes(log, np.maximum(seats.ravel(), 0)).reshape(seats.shape)
    )


@cache
def _in_words(recent: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(OUTCOMES[outcome] for outcome in recent if outcome >= 0)


def outcomes(log: Log, seats: Array) -> Array:
    """Return each seat's outcome, as an index into OUTCOMES."""
    places = log.seats["place"]
    if len(places) == 2 * len(log):
        # In a log of duels, the seats pair off.
        someone_lost = places[seats] != places[seats ^ 1]
    else:
        all_seats, owner = log.seats_in(log.match_of(seats))
        someone_lost = np.bincount(owner, places[all_seats] > 1, len(seats)) > 0
    found: Array = outcome_of(places[seats], 1, 1 + someone_lost)
    return found


def _changes(log: Log, last: Array) -> Array:
    """Return the change in each of these seats, or NaN where there is no seat."""
    change, seats = np.full(len(last), np.nan), last[last != NO_SEAT]
    change[last != NO_SEAT] = log.seats["after"][seats, 0] - log.seats["before"][seats, 0]
    return change
