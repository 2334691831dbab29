"""A roster as a league table."""

import numpy as np
import polars as pl

from formbook.engine.loop import DRAWS, LAST_DAY, LOSSES, WINS
from formbook.engine.roster import EPOCH, Roster
from formbook.forks import check_polars_works
from formbook.matches import Array


def listed(roster: Roster) -> Array:
    """Which players have played, or came with an opening rating."""
    tally = roster.tally
    shown: Array = (tally[:, WINS] | tally[:, DRAWS] | tally[:, LOSSES]) > 0
    shown[roster.opened] = True
    return shown


def league_table(roster: Roster, states: Array, shown: Array, **more: Array) -> pl.DataFrame:
    """The players marked in `shown`, best first. Level players share a rank.

    `more` has further columns, by player.
    """
    check_polars_works()
    states = np.ascontiguousarray(states[:, : 3 + len(roster.system.extra_columns)])
    numbers = np.flatnonzero(shown)
    numbers = numbers.take(np.argsort(-states[numbers, 0]))
    states, tally = states.take(numbers, axis=0), roster.tally.take(numbers, axis=0)
    ratings = states[:, 0]
    level = ratings[1:] == ratings[:-1]
    rank = np.arange(1, len(numbers) + 1)
    rank[1:][level] = 0

    deviation = np.sqrt(states[:, 1])
    wins, draws, losses = (tally[:, cell].astype(np.int64) for cell in (WINS, DRAWS, LOSSES))
    table = pl.DataFrame(
        {
            "rank": np.maximum.accumulate(rank),
            "player": roster.names.shown[numbers],
            "rating": ratings,
            "deviation": deviation,
            "margin": roster.system.margin(ratings, states[:, 1]),
            "matches": wins + draws + losses,
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "experience": states[:, 2].astype(np.int64),
            "provisional": roster.is_provisional(states[:, 1], states[:, 2]),
            "last_played": last_played(roster, tally[:, LAST_DAY]),
            **{name: states[:, 3 + cell] for cell, name in enumerate(roster.system.extra_columns)},
            **{name: column.take(numbers) for name, column in more.items()},
        }
    )
    if level.any():
        return table.sort("rank", "experience", "player", descending=[False, True, False])
    return table


def last_played(roster: Roster, days: Array) -> pl.Series:
    origin = (roster.span[0] - EPOCH).days if roster.span else 0
    return pl.Series(days + origin).cast(pl.Date).scatter(np.flatnonzero(days < 0), None)
