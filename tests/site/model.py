"""A ledger kept by hand: a list of matches, from which `fb.rate` works out what to expect."""

from dataclasses import dataclass, field
from datetime import date
from itertools import count

import polars as pl

import formbook as fb


@dataclass
class Match:
    club: str
    date: date
    sides: list[list[str]]
    places: list[int]
    length: int
    rated: bool = True
    counts: bool = True
    id: int = 0
    turn: int = 0

    @property
    def players(self):
        return [name for side in self.sides for name in side]

    def place_of(self, name):
        return next(place for side, place in self.ranking if name in side)

    @property
    def ranking(self):
        return list(zip(self.sides, self.places, strict=True))

    def outcome_for(self, name):
        if len(set(self.places)) == 1:
            return "draw"
        return "win" if self.place_of(name) == min(self.places) else "loss"

    def rivals_of(self, name):
        """Each other side, and the player's score against it."""
        own = self.place_of(name)
        return [
            (side, 1 if own < place else 0.5 if own == place else 0)
            for side, place in self.ranking
            if name not in side
        ]


@dataclass
class Model:
    matches: list[Match] = field(default_factory=list)
    _turns: count = field(default_factory=count)

    def add(self, match):
        match.turn = next(self._turns)
        self.matches.append(match)

    def correct(self, match, new):
        """It keeps its turn within its day, or goes to the end of another."""
        if new.date != match.date:
            match.turn = next(self._turns)
        for name in ("date", "sides", "places", "length", "rated"):
            setattr(match, name, getattr(new, name))

    def counted(self, until=date.max):
        played = [match for match in self.matches if match.counts and match.date <= until]
        return sorted(played, key=lambda match: (match.date, match.turn))

    def rated(self, until=date.max):
        return [match for match in self.counted(until) if match.rated]

    def ratings(self, system, day):
        matches = self.rated(day)
        return fb.rate(as_frame(matches), system, as_of=day) if matches else None


def as_frame(matches):
    """A row for each player."""
    return pl.DataFrame(
        {
            "match": number,
            "date": match.date,
            "player": name,
            "team": team,
            "place": place,
            "length": match.length,
        }
        for number, match in enumerate(matches, 1)
        for team, (side, place) in enumerate(match.ranking, 1)
        for name in side
    )
