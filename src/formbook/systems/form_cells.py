"""Where Form keeps each figure in a state: the player's own, the match's, and the pool's."""

from collections.abc import Iterable, Sequence
from math import exp, fsum, log
from sys import float_info
from typing import NamedTuple, Self

from formbook.errors import InputError
from formbook.systems.lineup import State
from formbook.systems.parameters import check_number
from formbook.systems.rating import Rating
from formbook.systems.seating import check_rating

OWN_CELLS = (
    # Class plus form.
    "rating",
    "variance",
    "experience",
    "form",
    # Between the rating and form.
    "covariance",
    "form_variance",
    "matches",
    # A change that is already foreseen, and that the player's next match takes in.
    "due",
    # How much more than others the player feels the ground.
    "home",
    # The days since their last match.
    "idle",
    # 1 until a newcomer has been put at the pool's level for newcomers.
    "unplaced",
    # The pool's spread when the player last played, the slope of their rating in its logarithm,
    # and the part of their variance that comes of it.
    "own_spread",
    "spread_slope",
    "spread_variance",
    # The same for the pool's pace.
    "own_pace",
    "pace_slope",
    "pace_variance",
)
# As in `occasion_of`.
OCCASION_CELLS = ("ground", "lead", "total")
# `familiar` counts the player's matches in the context, and is below 0 if the match has none.
CONTEXT_CELLS = ("offset", "offset_variance", "familiar")


class Pool(NamedTuple):
    """What Form has learned from all the players together. `Pool()` has learned nothing."""

    # The matches played.
    seen: float = 0.0
    # How far above `start` a newcomer begins.
    level: float = 0.0
    # The first side's advantage, beyond the parameter, and the matches that it was learned from.
    advantage: float = 0.0
    hosted: float = 0.0
    # The variance of margins of victory, and the matches that it was learned from.
    noise: float = 0.0
    scored: float = 0.0
    widest_lead: float = 0.0
    # How widely newcomers differ, as a multiple of `deviation`.
    spread: float = 1.0
    spread_information: float = 0.0
    # How fast players change, as a multiple of `form`, `drift` and `match_drift`.
    pace: float = 1.0
    pace_information: float = 0.0
    # What twice the players are worth, beyond the parameter.
    numbers: float = 0.0
    numbers_information: float = 0.0
    # True if the first side is at home, in single updates that aren't `neutral`.
    home: float = 0.0

    @classmethod
    def of(cls, rating: Rating) -> Self:
        """The pool as it was when Form gave this rating."""
        return cls(*split_detail(check_rating(rating).detail)[1])


POOL_CELLS = tuple(f"pool_{name}" for name in Pool._fields)

RATING, VARIANCE, EXPERIENCE, FORM, COVARIANCE, FORM_VARIANCE, MATCHES, DUE, HOME = range(9)
IDLE, UNPLACED = range(9, 11)
OWN_SPREAD, SPREAD_SLOPE, SPREAD_VARIANCE, OWN_PACE, PACE_SLOPE, PACE_VARIANCE = range(11, 17)
OCCASION, CONTEXT, POOL = 17, 20, 23
GROUND, LEAD, TOTAL = range(OCCASION, CONTEXT)
OFFSET, OFFSET_VARIANCE, FAMILIAR = range(CONTEXT, POOL)
SEEN, LEVEL, ADVANTAGE, HOSTED, NOISE, SCORED, WIDEST_LEAD = range(POOL, POOL + 7)
SPREAD, SPREAD_INFORMATION, PACE, PACE_INFORMATION = range(POOL + 7, POOL + 11)
NUMBERS, NUMBERS_INFORMATION, HAS_HOME = range(POOL + 11, POOL + 14)

NO_CONTEXT: State = (0.0, 0.0, -1.0)

# In version 0.1 a rating's detail had only the first six of the player's cells and of the pool's.
_OWN_CELLS_BY_LENGTH = {0: 0, 12: 6, OCCASION - FORM + len(Pool._fields): OCCASION - FORM}


def split_detail(detail: State) -> tuple[State, State]:
    """What a rating's detail has of the player's cells from `form` on, and of the pool's."""
    if len(detail) not in _OWN_CELLS_BY_LENGTH:
        raise InputError(f"This is not the detail of a Form rating: {detail}.")
    own = _OWN_CELLS_BY_LENGTH[len(detail)]
    return detail[:own], detail[own:]


def from_copies(copies: Iterable[State]) -> Pool:
    """The latest of the pools that some ratings carry, each as its player last saw it.

    Each copy may rest on a few matches of its own, so their spreads and paces are averaged.
    """
    pools = [Pool(*each) for each in set(copies)]
    if len(pools) == 1:
        return pools[0]
    return max(pools)._replace(
        spread=_mean([(each.spread, each.spread_information) for each in pools]),
        pace=_mean([(each.pace, each.pace_information) for each in pools]),
    )


def _mean(scales: list[tuple[float, float]]) -> float:
    """The geometric mean, weighted by information."""
    known = fsum(information for _, information in scales)
    logs = fsum(log(scale) * information for scale, information in scales)
    return exp(logs / known) if known else 1.0


def is_sound(pool: Pool) -> bool:
    counts = pool.hosted, pool.noise, pool.scored
    known = pool.spread_information, pool.pace_information, pool.numbers_information
    return min(*counts, *known) >= 0 and min(pool.spread, pool.pace) > 0


def check_pool(figures: Sequence[float]) -> Pool:
    if isinstance(figures, (tuple, list)) and len(figures) == len(Pool._fields):
        most = float_info.max
        pool = Pool(*(check_number(each, "A pool's figure", -most, most) for each in figures))
        if is_sound(pool):
            return pool
    raise InputError(f"Expected a pool, as Pool() and Pool.of(rating) make, not {figures!r}.")
