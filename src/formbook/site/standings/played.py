"""Matches as people read them: with names, and with each player's rating before and after."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np

from formbook.matches import Array
from formbook.site.ledger.results import Result
from formbook.site.standings.directory import Directory
from formbook.site.standings.log import date_of, day_number
from formbook.site.standings.standings import Standings, Unrated
from formbook.systems.explanation import Explanation


@dataclass(frozen=True)
class Seat:
    id: int
    name: str
    # None where the match moves no rating.
    before: float | None = None
    after: float | None = None
    expected: float | None = None
    experience: int | None = None

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before


@dataclass(frozen=True)
class Side:
    place: int
    players: list[Seat]

    @property
    def name(self) -> str:
        return " & ".join(player.name for player in self.players)


@dataclass(frozen=True)
class Played:
    id: int
    club: int
    date: date
    length: int
    rated: bool
    sides: list[Side]

    @property
    def ranked(self) -> list[Side]:
        return sorted(self.sides, key=lambda side: side.place)

    @property
    def drawn(self) -> bool:
        return all(side.place == 1 for side in self.sides)

    @property
    def seats(self) -> list[Seat]:
        return [seat for side in self.sides for seat in side.players]

    @property
    def headline(self) -> str:
        first, *others = self.ranked
        if len(others) == 1:
            return f"{first.name} {'drew with' if self.drawn else 'beat'} {others[0].name}"
        winners = " and ".join(side.name for side in self.sides if side.place == 1)
        return f"{winners} {'tied in' if self.drawn else 'won'} a field of {len(self.sides)}"


@dataclass(frozen=True)
class Outing:
    """A match from one player's side."""

    match: Played
    player: int

    @property
    def side(self) -> Side:
        return next(
            side
            for side in self.match.sides
            if any(seat.id == self.player for seat in side.players)
        )

    @property
    def seat(self) -> Seat:
        return next(seat for seat in self.match.seats if seat.id == self.player)

    @property
    def outcome(self) -> str:
        return "draw" if self.match.drawn else "win" if self.side.place == 1 else "loss"

    @property
    def summary(self) -> str:
        sides, own = self.match.sides, self.side
        partners = " & ".join(seat.name for seat in own.players if seat.id != self.player)
        if len(sides) > 2:
            said = f"Placed {own.place} of {len(sides)}"
        else:
            verb = {"win": "Beat", "draw": "Drew with", "loss": "Lost to"}[self.outcome]
            said = f"{verb} {sides[sides[0] is own].name}"
        return f"{said}, with {partners}" if partners else said


def rated_match(standings: Standings, index: int) -> Played:
    """The match at a position in the log."""
    matches, seats = standings.log.matches, standings.log.seats
    start, length = int(matches["start"][index]), int(matches["length"][index])
    rows = slice(start, start + int(matches["size"][index]))
    players = [
        Seat(
            player,
            standings.directory.name(player),
            before[0],
            after[0],
            after[2],
            int(before[2]) + length,
        )
        for player, before, after in zip(
            *(seats[name][rows].tolist() for name in ("player", "before", "after")), strict=True
        )
    ]
    bounds = [seat for seat, lead in enumerate(seats["lead"][rows].tolist()) if lead]
    sides = [
        Side(int(seats["place"][start + first]), players[first:end])
        for first, end in pairwise([*bounds, len(players)])
    ]
    day = date_of(matches["day"][index])
    return Played(int(matches["id"][index]), int(matches["club"][index]), day, length, True, sides)


def without_ratings(directory: Directory, match: int, club: int, result: Result) -> Played:
    """For a match that is unrated, waiting or void."""
    sides = [
        Side(place, [Seat(player, directory.name(player)) for player in side])
        for side, place in zip(result.sides, result.places, strict=True)
    ]
    return Played(match, club, result.date, result.length, result.rated, sides)


def find_match(standings: Standings, match: int, club: int, result: Result) -> Played:
    index = standings.log.index_of(match)
    return (
        without_ratings(standings.directory, match, club, result)
        if index is None
        else rated_match(standings, index)
    )


class NewestFirst:
    """Rated and unrated matches as one list. Only the slice that is asked for is built."""

    def __init__(self, standings: Standings, indices: Array, unrated: Iterable[Unrated]) -> None:
        """`indices` are positions in the log, rising."""
        self._standings, self._indices, self._unrated = standings, indices, list(unrated)

    def __len__(self) -> int:
        return len(self._indices) + len(self._unrated)

    def __getitem__(self, wanted: slice) -> list[Played]:
        start, stop, _ = wanted.indices(len(self))
        matches, indices = self._standings.log.matches, self._indices[::-1][:stop]
        days = np.append(
            matches["day"][indices], [day_number(entry.result.date) for entry in self._unrated]
        )
        positions = np.append(
            matches["position"][indices], [entry.position for entry in self._unrated]
        )
        return [
            self._match(indices, row)
            for row in np.lexsort((positions, days))[::-1][start:stop].tolist()
        ]

    def _match(self, indices: Array, row: int) -> Played:
        if row < len(indices):
            return rated_match(self._standings, int(indices[row]))
        entry = self._unrated[row - len(indices)]
        return without_ratings(self._standings.directory, entry.id, entry.club, entry.result)


def results(standings: Standings, club: int | None = None, day: date | None = None) -> NewestFirst:
    """The matches at a club or at all, on a day or on all."""
    unrated = (
        entry
        for entry in standings.unrated.values()
        if club in (None, entry.club) and day in (None, entry.result.date)
    )
    return NewestFirst(standings, indices_of(standings, club, day), unrated)


def indices_of(standings: Standings, club: int | None, day: date | None = None) -> Array:
    matches = standings.log.matches
    first, end = 0, len(matches)
    if day:
        number = day_number(day)
        first, end = (int(matches["day"].searchsorted(number, side)) for side in ("left", "right"))
    return (
        np.arange(first, end)
        if club is None
        else first + np.flatnonzero(matches["club"][first:end] == club)
    )


def explanations(standings: Standings, match: Played) -> list[tuple[Seat, Explanation]]:
    """The arithmetic of each player's change. A match that moves no rating has none."""
    index = standings.log.index_of(match.id)
    if index is None:
        return []
    return list(zip(match.seats, standings.log.explain(index), strict=True))
