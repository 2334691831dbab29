"""How common draws are."""

from formbook.matches import Array, Matches
from formbook.systems.system import draw_chance

_MOST, _HALVINGS = 0.999, 30


def two_sided(matches: Matches) -> Array:
    has_two: Array = matches.side_counts == 2
    return has_two


def drawn(matches: Matches) -> Array:
    """Which matches are two-sided draws."""
    level = matches.places[matches.starts[:-1]] == matches.places[matches.starts[1:] - 1]
    is_draw: Array = two_sided(matches) & level
    return is_draw


def draw_share(matches: Matches, expected: Array, counts: Array | int = 1) -> float:
    """The share of draws between equals that would have given as many draws as there were.

    `expected` has the two-sided matches' expected scores, each standing for `counts` of them.
    """
    return share_for(matches.fact("weight")[drawn(matches)].sum(), expected, counts)


def share_for(draws: float, expected: Array, counts: Array | int = 1) -> float:
    """The same, for this many draws."""
    low, high = 0.0, _MOST
    for _ in range(_HALVINGS if draws else 0):
        middle = (low + high) / 2
        too_few = (counts * draw_chance(expected, middle)).sum() < draws
        low, high = (middle, high) if too_few else (low, middle)
    return low
