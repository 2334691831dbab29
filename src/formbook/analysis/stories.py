"""Twists on a plain season. Where a story has a hero, it is the first player."""

from dataclasses import dataclass

import numpy as np

from formbook.matches import Array

_ROUNDS_BETWEEN_MEETINGS = 15


@dataclass(frozen=True)
class Story:
    """No twist at all."""

    players: int
    rounds: int
    spread: float

    def strengths(self, drawn: Array) -> Array:
        """By round and player. One row stands for every round."""
        return drawn

    def arranged(self, drawn: Array, seats: int) -> Array:
        """Each round's players in the order in which they are seated."""
        return drawn

    def played(self, players: Array) -> Array:
        """By round and match."""
        return np.ones(players.shape[:2], bool)


class Improver(Story):
    """One player climbs from weak to strong in the middle third of the season."""

    def strengths(self, drawn: Array) -> Array:
        strengths = np.broadcast_to(drawn, (self.rounds, self.players)).copy()
        strengths[:, 0] = self.spread * np.interp(np.linspace(0, 3, self.rounds), (1, 2), (-1, 1.5))
        return strengths


class Newcomer(Story):
    """A strong player joins halfway. Until then, whoever is drawn with them sits out."""

    def strengths(self, drawn: Array) -> Array:
        strengths = drawn.copy()
        strengths[:, 0] = 2 * self.spread
        return strengths

    def played(self, players: Array) -> Array:
        has_joined = np.arange(self.rounds)[:, None] >= self.rounds // 2
        played: Array = has_joined | (players != 0).all(axis=2)
        return played


class TwoClubs(Story):
    """The first half of the players are much the stronger, and seldom meet the second."""

    def strengths(self, drawn: Array) -> Array:
        return drawn + 2 * self.spread * self._in_first_club(np.arange(self.players))

    def arranged(self, drawn: Array, seats: int) -> Array:
        by_club = np.take_along_axis(
            drawn, np.argsort(~self._in_first_club(drawn), axis=1, kind="stable"), axis=1
        )
        # Those of the first club who don't fill a match go last, and are sent home by `played`.
        first = self.players // 2
        whole = first // seats * seats
        seated = np.hstack([by_club[:, :whole], by_club[:, first:], by_club[:, whole:first]])
        # At a meeting, one of each club swaps seats.
        meetings = self._meetings()
        if whole:
            seated[meetings, 0], seated[meetings, whole] = (
                seated[meetings, whole],
                seated[meetings, 0],
            )
        return seated

    def played(self, players: Array) -> Array:
        club = self._in_first_club(players)
        played: Array = club.all(axis=2) | ~club.any(axis=2) | self._meetings()[:, None]
        return played

    def _meetings(self) -> Array:
        meetings: Array = np.arange(1, self.rounds + 1) % _ROUNDS_BETWEEN_MEETINGS == 0
        return meetings

    def _in_first_club(self, players: Array) -> Array:
        return players < self.players // 2


STORIES: dict[str, type[Story]] = {
    "improver": Improver,
    "newcomer": Newcomer,
    "two-clubs": TwoClubs,
}
