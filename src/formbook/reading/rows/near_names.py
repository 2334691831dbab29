"""Names that may be one player's. They are pointed out, and never joined."""

from itertools import islice

import numpy as np

from formbook.interface import option
from formbook.matches import Array, Matches

_MOST_NAMES, _MOST_PAIRS_CHECKED, _MOST_PAIRS_SHOWN = 1_000, 40, 5


def matches_of(matches: Matches, player: int) -> Array:
    return np.searchsorted(matches.starts, np.flatnonzero(matches.players == player), "right") - 1


def have_met(matches: Matches, one: int, other: int) -> bool:
    return bool(np.isin(matches_of(matches, one), matches_of(matches, other)).any())


def near_names(matches: Matches) -> list[tuple[str, str]]:
    """Pairs of a rarer and a commoner name that never stand in one match, the likeliest first."""
    shown = matches.names.shown
    if len(shown) > _MOST_NAMES:
        return []
    from formbook.name_matching import near_twins, simplified

    names = simplified(shown)
    rare, usual = near_twins(names, names).to_numpy().T
    played = np.bincount(matches.players, minlength=len(names))
    letters = names.str.split(" ").list.sort().list.join("").to_numpy()
    # A slip is rare, where "Maria" and "Marta" both play often.
    share = np.where(letters[rare] == letters[usual], 0, played[rare] / played[usual].clip(1))
    is_rarer = (played[rare] < played[usual]) | ((played[rare] == played[usual]) & (rare > usual))
    order = np.argsort(share, kind="stable")
    likely = order[(is_rarer & (3 * share <= 1))[order]][:_MOST_PAIRS_CHECKED]
    pairs = zip(rare[likely].tolist(), usual[likely].tolist(), strict=True)
    apart = (pair for pair in pairs if not have_met(matches, *pair))
    return [(shown[one], shown[other]) for one, other in islice(apart, _MOST_PAIRS_SHOWN + 1)]


def note_on_near_names(matches: Matches) -> tuple[str, ...]:
    pairs = near_names(matches)
    if not pairs:
        return ()
    shown = "; ".join(f'"{rare}" and "{usual}"' for rare, usual in pairs[:_MOST_PAIRS_SHOWN])
    more = ", and more" * (len(pairs) > _MOST_PAIRS_SHOWN)
    way_out = f"{option(aliases='FILE')} joins them."
    return (f"Near names, rated as different players: {shown}{more}. {way_out}",)
