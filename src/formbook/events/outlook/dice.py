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
