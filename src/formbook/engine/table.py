"""A roster as a league table."""

import numpy as np
import polars as pl

from formbook.engine.loop import DRAWS, LAST_DAY, LOSSES, WINS
from formbook.engine.roster import EPOCH, Roster
from formbook.forks import check_polars_works
from formbook.matches import Array

# The number that NumPy takes for NaT.
_NO_DAY = np.int64(np.iinfo(np.int64).min)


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
    figures = figures_of(roster, states, numbers)
    level = figures["rating"][1:] == figures["rating"][:-1]
    rank = np.arange(1, len(numbers) + 1)
    rank[1:][level] = 0

    who = {"rank": np.maximum.accumulate(rank), "player": roster.names.shown[numbers]}
    further = {name: column.take(numbers) for name, column in more.items()}
    table = pl.DataFrame({**who, **figures, **further})
    if level.any():
        return table.sort("rank", "experience", "player", descending=[False, True, False])
    return table


def figures_of(roster: Roster, states: Array, players: Array) -> dict[str, Array]:
    """These players' part of each column of figures in the table."""
    system = roster.system
    states = states.take(players, axis=0)
    ratings, variances, experience = states[:, :3].T
    tally = roster.tally.take(players, axis=0)
    wins, draws, losses = (tally[:, cell].astype(np.int64) for cell in (WINS, DRAWS, LOSSES))
    return {
        "rating": ratings,
        "deviation": np.sqrt(variances),
        "margin": system.margin(ratings, variances),
        "matches": wins + draws + losses,
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "experience": experience.astype(np.int64),
        "provisional": roster.is_provisional(variances, experience),
        "last_played": last_played(roster, tally[:, LAST_DAY]),
        **{name: states[:, 3 + cell] for cell, name in enumerate(system.extra_columns)},
    }


def last_played(roster: Roster, days: Array) -> Array:
    """The tally's last days as dates, with NaT for a player who has none."""
    origin = (roster.span[0] - EPOCH).days if roster.span else 0
    return np.where(days < 0, _NO_DAY, days.astype(np.int64) + origin).view("datetime64[D]")
