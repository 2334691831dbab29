"""An event's open pairings, kept by player so that a result needs a look at only a few."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, filterfalse
from operator import attrgetter
from typing import Self

from formbook.events.records import Pairing, Player

PLAYING_ORDER = attrgetter("round", "number")
BOARD = attrgetter("board")


@dataclass
class Boards:
    # The pairings that have a board, by number.
    in_play: dict[int, Pairing] = field(default_factory=dict)
    # Each player's open pairings, in playing order. Copies share the lists, so none is changed.
    coming: dict[Player, list[Pairing]] = field(default_factory=dict)
    # The players whose next pairing may have become ready.
    changed: set[Player] = field(default_factory=set)

    def copy(self) -> Self:
        return type(self)(self.in_play.copy(), self.coming.copy(), self.changed.copy())

    def add(self, pairing: Pairing) -> None:
        if pairing.board:
            self.in_play[pairing.number] = pairing
        for player in pairing.players:
            self.coming[player] = own = [*self.coming.get(player, ())]
            insort(own, pairing, key=PLAYING_ORDER)
            self.changed.add(player)

    def remove(self, pairing: Pairing) -> None:
        self.in_play.pop(pairing.number, None)
        for player in pairing.players:
            if others := [each for each in self.coming.pop(player, ()) if each is not pairing]:
                self.coming[player] = others
                self.changed.add(player)

    def called(self, playable: Callable[[Sequence[Pairing]], Sequence[Pairing]]) -> list[Pairing]:
        """The pairings that are now the next for all their players, each with a free board."""

        def next_for(player: Player) -> Pairing | None:
            own = self.coming.get(player, ())
            return None if any(map(BOARD, own)) else next(iter(playable(own)), None)

        firsts = {each.number: each for each in map(next_for, self.changed) if each}
        ready = [
            each
            for each in sorted(firsts.values(), key=PLAYING_ORDER)
            if all(next_for(player) is each for player in each.players)
        ]
        free = _unused(map(BOARD, self.in_play.values()))
        return [replace(each, board=next(free)) for each in ready]


def _unused(boards: Iterable[int]) -> Iterator[int]:
    yield from filterfalse(set(boards).__contains__, count(1))
