"""The rest of an event, played many times at once. Arrays have a row for each time.

Players are numbered by their position in `event.entrants`.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from formbook.events.brackets import CHAMPION, CONSOLATION_WINNER, Feed
from formbook.events.event import Event
from formbook.events.knockout import Knockout
from formbook.events.open_play import OpenPlay
from formbook.events.records import members
from formbook.events.swiss import Swiss
from formbook.matches import Array

_NOBODY = -1
_REMATCH_REPAIRS = 4


class Dice(Protocol):
    runs: int
    random: np.random.Generator

    def play(self, a: Array, b: Array, length: int | None, *, draws: bool = True) -> Array:
        """Results for `a`. Each side is by run, match and member of the team."""


def final_places(event: Event, dice: Dice) -> Array:
    """By run and player. A knockout's places are shared, and elsewhere level players draw lots."""
    if isinstance(event, Knockout):
        return _knockout(event, dice)
    league = _League(event, dice)
    league.play_what_is_drawn()
    if isinstance(event, Swiss) and not event.finished:
        for round in range(event.round + 1, event.options["rounds"] + 1):
            league.play_swiss_round(event.length_in(round))
    elif isinstance(event, OpenPlay) and not event.finished and event.options["rounds"]:
        league.play_open_rounds(event.options["rounds"], 2 if event.options["doubles"] else 1)
    return league.places()


def _knockout(event: Knockout, dice: Dice) -> Array:
    numbers = {each.player: number for number, each in enumerate(event.entrants)}
    if event.finished:
        places = {row.player: row.place for row in event.table}
        return np.tile([places[player] for player in numbers], (dice.runs, 1))
    # The last column takes what is written about nobody.
    is_out = np.array([each.withdrawn for each in event.entrants] + [True])
    stages, runs = np.full((dice.runs, len(is_out)), CHAMPION), np.arange(dice.runs)
    bracket, through = event.bracket, dict[Feed, Array]()
    dropping = {feed for tie in bracket for feed in tie.slot.feeds}
    upper_winner = None
    for tie in bracket:
        a, b = (
            through[feed] if awaited else np.full(dice.runs, numbers.get(seat, _NOBODY))
            for feed, seat, awaited in zip(tie.slot.feeds, tie.seats, tie.awaited, strict=True)
        )
        if tie.winner is not None:
            a_wins = a == numbers[tie.winner]
        else:
            luck = dice.play(a[:, None, None], b[:, None, None], tie.length, draws=False)[:, 0]
            a_wins = (a != _NOBODY) & (is_out[b] | (~is_out[a] & (luck == 1)))
        if tie.slot.section == "final":
            # The second final is not played where the upper half's winner won the first.
            a_wins, upper_winner = a_wins | (a == upper_winner), a
        winner, loser = Feed("winner", tie.slot.number), Feed("loser", tie.slot.number)
        through[winner], through[loser] = np.where(a_wins, a, b), np.where(a_wins, b, a)
        if loser not in dropping:
            stages[runs, through[loser]] = tie.slot.stage
        elif tie.slot.section == "main":
            stages[runs, through[loser]] = CONSOLATION_WINNER
    stages, places_now = stages[:, :-1], np.ones((dice.runs, len(numbers)), int)
    for stage in np.unique(stages):
        places_now += (stages == stage).sum(axis=1, keepdims=True) * (stages < stage)
    return places_now


class _League:
    """Any event that is decided on points."""

    def __init__(self, event: Event, dice: Dice) -> None:
        self.event, self.dice = event, dice
        self.numbers = {each.player: number for number, each in enumerate(event.entrants)}
        rows = sorted(event.table, key=lambda row: self.numbers[row.player])
        self.present = np.flatnonzero([not row.withdrawn for row in rows])
        self.boxes = np.array([row.box for row in rows])
        self.points = np.tile([row.points for row in rows], (dice.runs, 1))
        self.difference = np.tile([float(row.difference) for row in rows], (dice.runs, 1))
        self.runs = np.arange(dice.runs)[:, None]
        # For the tie-breaks: players, their opponents, their results, and whether it was a match.
        self.meetings: list[tuple[Array, Array, Array, bool]] = []
        self.played = np.array([row.played for row in rows])
        margins = [abs(each.score[0] - each.score[1]) for each in event.drawn if each.score]
        self.usual_margin = float(np.mean(margins)) if margins else 0.0
        for kind in (True, False):
            settled = [
                each
                for each in event.drawn
                if each.result is not None and (each.kind == "match") == kind
            ]
            if settled:
                a = self._seats([each.a for each in settled])
                b = self._seats([each.a if each.b is None else each.b for each in settled])
                self._note(a, b, np.array([[each.result for each in settled]]), kind)

    def _seats(self, sides: list[object]) -> Array:
        return np.array([[[self.numbers[player] for player in members(side)] for side in sides]])

    def _note(self, a: Array, b: Array, results: Array, is_match: bool) -> None:
        for one in np.moveaxis(a, 2, 0):
            for other in np.moveaxis(b, 2, 0):
                self.meetings.append((one, other, results, is_match))
                self.meetings.append((other, one, 1 - results, is_match))

    def _totals(self, players: Array, values: Array) -> Array:
        cells, values = np.broadcast_arrays(self.runs * self.points.shape[1] + players, values)
        totals = np.bincount(cells.ravel(), values.ravel(), self.points.size)
        return totals.reshape(self.points.shape)

    def _play(self, a: Array, b: Array, length: int | None) -> None:
        results = self.dice.play(a, b, length)
        self._note(a, b, results, True)
        for side, scored in ((a, results), (b, 1 - results)):
            for players in np.moveaxis(side, 2, 0):
                self.points += self._totals(players, scored)
                self.difference += self._totals(players, (2 * scored - 1) * self.usual_margin)

    def play_what_is_drawn(self) -> None:
        unplayed = self.event.unplayed
        for length in dict.fromkeys(each.length for each in unplayed):
            some = [each for each in unplayed if each.length == length]
            a, b = self._seats([each.a for each in some]), self._seats([each.b for each in some])
            self._play(a, b, length)
            np.add.at(self.played, np.concatenate([a, b]).ravel(), 1)

    def play_swiss_round(self, length: int | None) -> None:
        """A sketch of the real pairing: down the table, passing over those already met."""
        if len(self.present) < 2:
            return
        points = self.points[:, self.present]
        points += self.dice.random.random(points.shape) / 4
        if len(self.present) % 2:
            byes = sum(self._totals(a, (a == b) * results) for a, b, results, _ in self.meetings)
            had = np.broadcast_to(byes, self.points.shape)[:, self.present]
            points[self.runs[:, 0], (points + 1000 * had).argmin(axis=1)] = -1
        order = self.present[np.argsort(-points, axis=1)]
        if len(self.present) % 2:
            order, bye = order[:, :-1], order[:, -1:]
            self.points[self.runs, bye] += 1
            self._note(bye[..., None], bye[..., None], np.ones((1, 1)), False)
        met = np.zeros((*self.points.shape, self.points.shape[1]), bool)
        for a, b, _, is_match in self.meetings:
            met[self.runs, a, b] |= is_match
        for top in range(0, order.shape[1] - 2, 2):
            near = order[:, top + 1 : top + 2 + _REMATCH_REPAIRS]
            fresh = top + 1 + met[self.runs, order[:, [top]], near].argmin(axis=1)[:, None]
            order[:, [top + 1]], order[self.runs, fresh] = (
                order[self.runs, fresh],
                order[:, [top + 1]],
            )
        self._play(order[:, ::2, None], order[:, 1::2, None], length)

    def play_open_rounds(self, rounds: int, team: int) -> None:
        """Who will be free is unknown, so those with matches left meet at random."""
        while len(left := self.present[self.played[self.present] < rounds]) >= 2 * team:
            left = left[np.argsort(self.played[left], kind="stable")]
            left = left[: len(left) - len(left) % (2 * team)]
            order = self.dice.random.permuted(np.tile(left, (self.dice.runs, 1)), axis=1)
            seats = order.reshape(self.dice.runs, -1, 2, team)
            self.played[left] += 1
            self._play(
                seats[:, :, 0], seats[:, :, 1], self.event.length_in(self.played[left].max())
            )

    def places(self) -> Array:
        keys = [np.broadcast_to(-self.boxes, self.points.shape), self.points]
        for name in self.event.tie_breaks:
            keys.append(self.difference if name == "difference" else self._tie_break(name, keys))
        order = np.lexsort((self.dice.random.random(self.points.shape), *keys[::-1]))[:, ::-1]
        in_higher_boxes = np.searchsorted(np.sort(self.boxes), self.boxes)
        places: Array = np.argsort(order, axis=1) - in_higher_boxes + 1
        return places

    def _tie_break(self, name: str, keys: list[Array]) -> Array:
        total = np.zeros(self.points.shape)
        if name == "buchholz":
            for a, b, results, is_match in self.meetings:
                opponents = self.points[self.runs, b if is_match else a]
                total += self._totals(a, opponents * (1 if is_match else results))
            return total
        groups = _level_groups(keys)
        met = np.zeros((*self.points.shape, self.points.shape[1]), bool)
        for a, b, results in self._among(groups):
            total += self._totals(a, results)
            met[self.runs, a, b] = True
        level = groups[:, :, None] == groups[:, None, :]
        strangers = (level & ~met & ~np.eye(len(self.boxes), dtype=bool)).any(axis=2)
        return np.where(self._totals(groups, strangers)[self.runs, groups] == 0, total, 0)

    def _among(self, groups: Array) -> Iterator[tuple[Array, Array, Array]]:
        for a, b, results, _ in self.meetings:
            yield a, b, results * (groups[self.runs, a] == groups[self.runs, b]) * (a != b)


def _level_groups(keys: list[Array]) -> Array:
    """By run and player, a number that players share if they are level on every key."""
    order = np.lexsort(keys)
    steps = sum(np.diff(np.take_along_axis(key, order, 1), prepend=np.inf) != 0 for key in keys)
    groups = np.empty_like(order)
    np.put_along_axis(groups, order, np.cumsum(np.asarray(steps) > 0, axis=1) - 1, 1)
    return groups
