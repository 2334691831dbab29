"""The points and tie-breaks of any event but a knockout, as `standings.py` has them for one run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from formbook.events.event import Event
from formbook.events.outlook.dice import Dice, of_players
from formbook.events.outlook.ordering import least_first
from formbook.events.records import Pairing, Side, members
from formbook.matches import Array


class _Meetings(NamedTuple):
    """Some pairings as seen from one seat, by run and pairing. A bye is against oneself."""

    players: Array
    opponents: Array
    points: Array
    were_played: bool


class Start:
    """The event as it stands, which is the same for every run."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.numbers = {each.player: number for number, each in enumerate(event.entrants)}
        rows = sorted(event.table, key=lambda row: self.numbers[row.player])
        self.present = np.flatnonzero([not row.withdrawn for row in rows])
        self.points = np.array([row.points for row in rows])
        self.difference = np.array([row.difference for row in rows], float)
        self.boxes = np.array([row.box for row in rows])

        settled = [each for each in event.drawn if each.result is not None]
        margins = [abs(each.score[0] - each.score[1]) for each in settled if each.score]
        self.usual_margin = float(np.mean(margins)) if margins else 0.0
        self.meetings: list[_Meetings] = []
        for were_played in (True, False):
            if some := [each for each in settled if (each.kind == "match") == were_played]:
                results = np.array([[each.result for each in some]])
                self.meetings += _meetings(*self._sides(some), results, were_played)
        # Both sides of the matches that are drawn, for each length.
        unplayed = event.unplayed
        self.unplayed = [
            (*self._sides([each for each in unplayed if each.length == length]), length)
            for length in dict.fromkeys(each.length for each in unplayed)
        ]

    def _sides(self, pairings: Sequence[Pairing]) -> tuple[Array, Array]:
        firsts = [each.a for each in pairings]
        seconds = [each.a if each.b is None else each.b for each in pairings]
        return self._seats(firsts), self._seats(seconds)

    def _seats(self, sides: Sequence[Side]) -> Array:
        return np.array([[[self.numbers[player] for player in members(side)] for side in sides]])


class League:
    """Some runs. `points` and `difference` are by run and player."""

    def __init__(self, start: Start, dice: Dice) -> None:
        self.start, self.dice = start, dice
        self.points = np.tile(start.points, (dice.runs, 1))
        self.difference = np.tile(start.difference, (dice.runs, 1))
        self.runs = np.arange(dice.runs)[:, None]
        self._meetings = [*start.meetings]

    def play(self, a: Array, b: Array, length: int | None) -> None:
        """Each side is by run, match and member of the team."""
        results = self.dice.play(a, b, length)
        self._meetings += _meetings(a, b, results, were_played=True)
        for side, scored in ((a, results), (b, 1 - results)):
            for players in np.moveaxis(side, 2, 0):
                self.points += self._totals(players, scored)
                self.difference += self._totals(players, (2 * scored - 1) * self.start.usual_margin)

    def give_bye(self, players: Array) -> None:
        """`players` is a column, with one for each run."""
        self.points[self.runs, players] += 1
        self._meetings.append(_Meetings(players, players, np.ones((1, 1)), were_played=False))

    def places(self) -> Array:
        """By run and player, within their box."""
        boxes = self.start.boxes
        keys = [np.broadcast_to(-boxes, self.points.shape), self.points]
        for name in self.start.event.tie_breaks:
            if name == "head_to_head":
                keys.append(self._head_to_head(_level_groups(keys)))
            else:
                keys.append(self._buchholz() if name == "buchholz" else self.difference)
        places = np.empty(self.points.shape, int)
        places[self.runs, least_first(keys, self.dice.random)] = np.arange(len(boxes), 0, -1)
        # Those in higher boxes don't count.
        places -= np.searchsorted(np.sort(boxes), boxes)
        return places

    def _buchholz(self) -> Array:
        total = np.zeros(self.points.shape)
        for players, opponents, points, were_played in self._meetings:
            if were_played:
                total += self._totals(players, of_players(self.points, opponents))
            else:
                total += self._totals(players, of_players(self.points, players) * points)
        return total

    def _head_to_head(self, groups: Array) -> Array:
        """Points scored within each level group, or none if some of the group have not met."""
        total, count = np.zeros(self.points.shape), len(self.start.boxes)
        # Each run, player and opponent as one number, so that a rematch can be counted once.
        met = [np.empty(0, int)]
        for players, opponents, points, _ in self._meetings:
            level = of_players(groups, players) == of_players(groups, opponents)
            level &= players != opponents
            total += self._totals(players, points * level)
            met.append(((self.runs * count + players) * count + opponents)[level])
        # Sorting is several times as fast as `np.unique`.
        pairs = np.sort(np.concatenate(met))
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        rivals_met = np.bincount(pairs // count, minlength=total.size)
        size = self._totals(groups, np.ones((1, 1)))
        all_met = self._totals(groups, rivals_met.reshape(total.shape)) == size * (size - 1)
        return np.where(of_players(all_met, groups), total, 0)

    def _totals(self, players: Array, values: Array) -> Array:
        """By run and player, the sum of the values that stand beside that player's number."""
        cells, values = np.broadcast_arrays(self.runs * self.points.shape[1] + players, values)
        totals = np.bincount(cells.ravel(), values.ravel(), self.points.size)
        return totals.reshape(self.points.shape)


def _meetings(a: Array, b: Array, results: Array, were_played: bool) -> Iterator[_Meetings]:
    for one in np.moveaxis(a, 2, 0):
        for other in np.moveaxis(b, 2, 0):
            yield _Meetings(one, other, results, were_played)
            yield _Meetings(other, one, 1 - results, were_played)


def _level_groups(keys: list[Array]) -> Array:
    """By run and player, a number that players share if they are level on every key."""
    order = least_first(keys)
    starts_group = np.zeros(order.shape, bool)
    for key in keys:
        starts_group[:, 1:] |= np.diff(np.take_along_axis(key, order, axis=1)) != 0
    groups = np.empty_like(order)
    np.put_along_axis(groups, order, np.cumsum(starts_group, axis=1), axis=1)
    return groups
