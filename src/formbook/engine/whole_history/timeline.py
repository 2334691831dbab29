"""The unknowns of the fit: a knot for each player on each day that they played."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from formbook.engine.whole_history.strips import strips
from formbook.matches import Array, Matches
from formbook.names import Names


@dataclass(frozen=True, eq=False)
class Timeline:
    """Knots are in order of player, then day. Without drift, each player has only one."""

    # Those who have played, in the order of their first matches.
    names: Names
    # By knot: the index into `names`, and the day, counted from 1970.
    players: Array
    days: Array
    # By seat in the matches: the player, and the knot.
    seated: Array
    knots: Array

    @classmethod
    def of(cls, matches: Matches, *, drifting: bool) -> Self:
        # The reader numbers players in no fixed order, and sampled bands should be repeatable.
        order = _by_first_seat(matches.players, len(matches.names))
        numbers = np.empty(len(matches.names), np.int32)
        numbers[order] = np.arange(len(order))
        names = replace(matches.names, shown=matches.names.shown.gather(order))
        players = np.empty(len(matches.players), np.int32)
        # In strips, since `take` first makes a wider copy of its indices.
        for strip in strips(slice(0, len(players))):
            numbers.take(matches.players[strip], out=players[strip], mode="clip")
        if not (drifting and matches.span):
            everyone = np.arange(len(names))
            return cls(names, everyone, np.zeros(len(names), np.int32), players, players)

        # Seats are in order of day already. Sorting packed keys is far quicker than an argsort.
        keys = _packed(players, np.arange(len(players), dtype=np.int32))
        keys.sort()
        owners, seats = (keys >> 32).astype(np.int32), np.bitwise_and(keys, 0xFFFF_FFFF, out=keys)
        days = np.repeat(days_of(matches), matches.sizes).take(seats)
        fresh = np.append(True, (owners[1:] != owners[:-1]) | (days[1:] != days[:-1]))
        knots = np.empty(len(seats), np.int32)
        knots.put(seats, fresh.cumsum(dtype=np.int32) - 1)
        return cls(names, owners[fresh], days[fresh], players, knots)

    def __len__(self) -> int:
        return len(self.players)

    @cached_property
    def firsts(self) -> Array:
        """Each player's first knot."""
        return np.flatnonzero(np.append(True, self.players[1:] != self.players[:-1]))

    @cached_property
    def lasts(self) -> Array:
        lasts: Array = np.append(self.firsts[1:], len(self)) - 1
        return lasts

    def by_player(self, values: Array) -> Array:
        """The sum over each player's knots."""
        return np.add.reduceat(values[: len(self)], self.firsts)

    def carried_over(self, earlier: Self, strengths: Array) -> Array:
        """Each knot's strength as it last stood on another timeline, or 0 for a newcomer."""
        _, numbers = earlier.names.joined(self.names)
        players = numbers[self.players]
        known = players < len(earlier.names)
        players = players[known]
        latest = _packed(earlier.players, earlier.days).searchsorted(
            _packed(players, self.days[known]), side="right"
        )
        carried = np.zeros(len(self))
        carried[known] = strengths[np.maximum(latest - 1, earlier.firsts[players])]
        return carried


def days_of(matches: Matches) -> Array:
    """Each match's day, counted from 1970. Undated ones at the start take the first date."""
    return matches.facts["date"].backward_fill().to_physical().to_numpy()


def _by_first_seat(seated: Array, count: int) -> Array:
    firsts = np.full(count, len(seated))
    for strip in strips(slice(0, len(seated))):
        np.minimum.at(firsts, seated[strip], np.arange(strip.start, strip.stop))
        # A small pool has all been seen early.
        if count < strip.stop - strip.start and firsts.max() < len(seated):
            break
    order: Array = seated[np.sort(firsts[firsts < len(seated)])]
    return order


def _packed(major: Array, minor: Array) -> Array:
    keys: Array = np.left_shift(major, 32, dtype=np.int64)
    keys += minor
    return keys
