"""The table as a page shows it: searched, sorted, and with each player's latest outcomes."""

from math import isnan

import numpy as np
import polars as pl

from formbook.engine.loop import outcome_of
from formbook.matches import Array
from formbook.site.standings.log import NO_SEAT, Log
from formbook.site.standings.standings import Standings

OUTCOMES = ("loss", "draw", "win")
_RECENT_MATCHES = 5

# What each order sorts by. The first click gives the best, the most or the surest first.
_ORDERS = {
    "rating": -pl.col("rating"),
    "name": pl.col("player").str.normalize("NFKD").str.to_lowercase(),
    "margin": pl.col("margin"),
    "experience": -pl.col("experience"),
    "change": -pl.col("change"),
}
SORTS = (*_ORDERS, *(f"-{name}" for name in _ORDERS))


def searched_and_sorted(
    standings: Standings, table: pl.DataFrame, search: str = "", sort: str = "rating"
) -> pl.DataFrame:
    """Filter a table by name and sort it. A minus before `sort` reverses the order.

    Players without a rank stay below the rest.
    """
    if search:
        table = table.filter(standings.directory.containing(search)[table["id"].to_numpy()])
    if sort.endswith("change"):
        change = _changes(standings.log, standings.log.latest[table["id"].to_numpy()])
        table = table.hstack([pl.Series("change", change, nan_to_null=True)])
    if sort != "rating":
        table = table.sort(
            _ORDERS[sort.lstrip("-")],
            descending=sort.startswith("-"),
            nulls_last=True,
            maintain_order=True,
        ).sort(pl.col("rank").is_null(), maintain_order=True)
    return table


def position_in(table: pl.DataFrame, player: int) -> int | None:
    """Return the number of a player's row. Polars's `index_of` takes twenty times as long."""
    found = np.flatnonzero(table["id"].to_numpy() == player)
    return int(found[0]) if len(found) else None


def with_recent_play(standings: Standings, rows: pl.DataFrame) -> list[dict[str, object]]:
    """Add each row's `change` in its last match, and its `recent` outcomes, oldest first."""
    log = standings.log
    trail = [log.latest[rows["id"].to_numpy()]]
    for _ in range(_RECENT_MATCHES - 1):
        earlier, played = trail[-1].copy(), trail[-1] != NO_SEAT
        earlier[played] = log.seats["previous"][earlier[played]]
        trail.append(earlier)
    seats = np.stack(trail[::-1], axis=1)
    latest = np.full(seats.shape, -1)
    latest[seats != NO_SEAT] = outcomes(log, seats[seats != NO_SEAT])
    columns = rows.to_dict(as_series=False)
    if standings.directory.erased:
        columns["player"] = list(map(standings.directory.name, columns["id"]))
    columns["change"] = [
        None if isnan(change) else change for change in _changes(log, trail[0]).tolist()
    ]
    columns["recent"] = [
        [OUTCOMES[outcome] for outcome in recent if outcome >= 0] for recent in latest.tolist()
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def outcomes(log: Log, seats: Array) -> Array:
    """Return each seat's outcome, as an index into OUTCOMES."""
    all_seats, owner = log.seats_in(log.match_of(seats))
    someone_lost = np.bincount(owner, log.seats["place"][all_seats] > 1, len(seats)) > 0
    found: Array = outcome_of(log.seats["place"][seats], 1, 1 + someone_lost)
    return found


def _changes(log: Log, last: Array) -> Array:
    """Return the change in each of these seats, or NaN where there is no seat."""
    change, seats = np.full(len(last), np.nan), last[last != NO_SEAT]
    change[last != NO_SEAT] = log.seats["after"][seats, 0] - log.seats["before"][seats, 0]
    return change
