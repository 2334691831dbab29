"""Finding the settings by which a game's matches give a club's old table."""

from collections.abc import Mapping
from threading import Lock

import numpy as np

from formbook.analysis.reproducing.old_table import OldTable
from formbook.analysis.reproducing.reproduction import Reproduction, reproduce
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.matches import Array
from formbook.site.standings.standings import Standings
from formbook.systems.rating import Rating
from formbook.systems.system import System

# A search replays them up to a few thousand times. A match costs about the square of its size.
MOST_DUELS = 100_000

_one_at_a_time = Lock()


def settings_for(standings: Standings, club: int, rows: Mapping[str, Rating]) -> Reproduction:
    """Try the club's own matches, and failing that every club's."""
    log, directory = standings.log, standings.directory
    own = np.flatnonzero(log.matches["club"] == club)
    if not len(own):
        raise InputError(
            "Import the results that led to this table first. There are none here yet."
        )
    if _is_too_much(log.matches["size"][own]):
        raise InputError(
            f"The desk searches up to {MOST_DUELS:,} duels, or fewer of larger matches. "
            "For more, run formbook tune with --match."
        )
    rated = standings.rated_at(club)
    spellings = [
        *((player, directory.name(player)) for player in np.flatnonzero(rated).tolist()),
        *((player, name) for player, name, _ in directory.aliases if rated[player]),
    ]

    def opening(system: System) -> Roster:
        return standings.openings_under(system).roster(system)

    table, matches = OldTable.of(rows, spellings), log.as_matches()
    begin = opening if standings.openings.ratings else None
    with _one_at_a_time:
        found = [reproduce(matches.take(own), table, opening=begin)]
        if found[0].fit != "exact" and len(own) < len(log) and not _is_too_much(matches.sizes):
            found.append(reproduce(matches, table, opening=begin))
    return max(found, key=lambda each: (each.fit != "none", each.matched))


def _is_too_much(sizes: Array) -> bool:
    return bool((sizes.astype(int) ** 2).sum() > 4 * MOST_DUELS)
