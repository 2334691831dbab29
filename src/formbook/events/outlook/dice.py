"""What decides the matches. The engine supplies it, since the formats know nothing of ratings."""

from typing import Protocol

import numpy as np

from formbook.matches import Array

NOBODY = -1


class Dice(Protocol):
    runs: int
    random: np.random.Generator

    def play(self, a: Array, b: Array, length: int | None, *, draws: bool = True) -> Array:
        """Results for `a`, by run and match. Each side is by run, match and member of the team."""


def of_players(table: Array, players: Array) -> Array:
    """Looks each run's players up in that run's row of the table."""
    if len(players) == 1:
        alike: Array = table.take(players[0], axis=1)
        return alike
    rows = np.arange(0, table.size, table.shape[1]).reshape(-1, *[1] * (players.ndim - 1))
    # This is far quicker than indexing by two arrays. For NOBODY it gives some other player's.
    return table.take(rows + players)
