"""Who is still in at open play, who is free, and what each has played.

It is carried from one result to the next, which then needs no look at the whole room.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence, Set
from copy import copy
from math import inf
from typing import Self

from formbook.events.layered import LayeredDict
from formbook.events.records import Entrant, Pairing, Player


class Attendance:
    """A change returns a new one."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        played: Iterable[Pairing],
        busy: Container[Player],
        rounds: int | None,
    ) -> None:
        past: dict[Player, list[Pairing]] = {each.player: [] for each in entrants}
        for pairing in played:
            for player in pairing.players:
                past.setdefault(player, []).append(pairing)
        self.past, self._rounds = LayeredDict(past.items()), rounds
        present = [each for each in entrants if self._is_in(each)]
        self.still_in = dict.fromkeys(each.player for each in present)
        # Those who are free, in the order of the queue.
        self.queue = sorted((each for each in present if each.player not in busy), key=self._place)
        # The ratings of those who are still in, lowest first.
        self.ratings = sorted(each.rating for each in present if each.rating is not None)
        # How many more matches each is to be given, where that is limited and is one or more.
        given = {each: len(past[each]) + (each in busy) for each in self.still_in}
        self.owed = {each: rounds - had for each, had in given.items() if rounds and had < rounds}
        self.last_turn = max(each.turn for each in entrants)

    def after(self, settled: Pairing, players: Sequence[Entrant]) -> Self:
        """The `players` have the turn that puts them at the back of the queue."""
        new = copy(self)
        new.past, new.last_turn = self.past.copy(), players[0].turn
        for each in players:
            new.past[each.player] = [*self.past[each.player], settled]
        new.queue = self.queue + sorted(filter(new._is_in, players), key=new._place)
        leaving = [
            each for each in players if each.player in self.still_in and not new._is_in(each)
        ]
        if leaving:
            new.still_in, new.ratings = self.still_in.copy(), self.ratings.copy()
        for each in leaving:
            del new.still_in[each.player]
            if each.rating is not None:
                del new.ratings[bisect_left(new.ratings, each.rating)]
        return new

    def seated(self, players: Set[Player]) -> Self:
        new = copy(self)
        new.queue = [each for each in self.queue if each.player not in players]
        new.owed = self.owed.copy()
        for player in self.owed.keys() & players:
            new.owed[player] -= 1
            if not new.owed[player]:
                del new.owed[player]
        return new

    def _is_in(self, entrant: Entrant) -> bool:
        return not entrant.withdrawn and len(self.past[entrant.player]) < (self._rounds or inf)

    def _place(self, entrant: Entrant) -> tuple[int, int, int]:
        return entrant.turn, len(self.past[entrant.player]), entrant.seed
