"""Sorting the players of many runs at once."""

from collections.abc import Sequence

import numpy as np

from formbook.matches import Array

# NumPy sorts numbers of 16 bits by radix, which pays from about so many players.
_FEWEST_FOR_RADIX = 32
_LARGEST = np.iinfo(np.int16).max


def least_first(keys: Sequence[Array], lots: np.random.Generator | None = None) -> Array:
    """By run, the players in order of the first key, then of the next, and then by lot."""
    is_wide = keys[0].shape[1] >= _FEWEST_FOR_RADIX
    keys = [_in_quarters(key) if is_wide else key for key in keys]
    if lots:
        drawn = lots.random(keys[0].shape)
        keys.append((drawn * 2**16).astype(np.uint16) if is_wide else drawn)
    order: Array = np.lexsort(keys[::-1])
    return order


def _in_quarters(key: Array) -> Array:
    """As 16 bits, where that loses nothing. Points and most tie-breaks are whole quarters."""
    quarters = 4 * key
    short: Array = quarters.clip(-_LARGEST, _LARGEST).astype(np.int16)
    return short if np.array_equal(short, quarters) else key
