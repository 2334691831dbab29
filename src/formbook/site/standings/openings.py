"""The ratings with which a game's players came to the site."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from formbook.engine.roster import Roster
from formbook.site.clubs.models import Game, Opening
from formbook.site.standings.directory import numbers_below
from formbook.site.standings.scale import slope
from formbook.systems.rating import Rating
from formbook.systems.system import System


@dataclass(frozen=True)
class Openings:
    """A game's opening ratings, and the club that brought each, by player id."""

    ratings: Mapping[int, Rating] = field(default_factory=dict)
    clubs: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game) -> Self:
        rows = Opening.objects.filter(game=game).values_list("player", "club", *Rating._fields)
        return cls({row[0]: Rating(*row[2:]) for row in rows}, {row[0]: row[1] for row in rows})

    def at(self, club: int | None) -> list[int]:
        return [player for player, own in self.clubs.items() if club in (None, own)]

    def roster(self, system: System) -> Roster:
        """Return each player's state before the first match, numbered by id."""
        roster = Roster.opening(system, {}, exact=True)
        if not self.ratings:
            return roster
        roster = roster.grown_to(numbers_below(max(self.ratings) + 1))
        to_state = system.for_replay().to_state
        roster.states[list(self.ratings)] = [to_state(each) for each in self.ratings.values()]
        return replace(roster, opened=np.array(list(self.ratings)))

    def converted(self, old: System, new: System, length: int) -> Self:
        """Convert to another system. Each player keeps their chance against a newcomer."""
        if type(old) is type(new):
            return self
        stretch = slope(old, length) / slope(new, length)
        was, now = old.rating(), new.rating()
        ratings = {
            player: new.rating(
                now.rating + stretch * (each.rating - was.rating),
                min(now.deviation, stretch * each.deviation),
                experience=each.experience,
            )
            for player, each in self.ratings.items()
        }
        return replace(self, ratings=ratings)
