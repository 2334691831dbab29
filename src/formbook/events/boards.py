"""An event's open pairings, kept by player so that a result needs a look at only a few."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Self

from formbook.events.arguments import MOST_PLAYERS
from formbook.events.layered import LayeredDict
from formbook.events.records import Pairing, Player

PLAYING_ORDER = attrgetter("round", "number")
BOARD = attrgetter("board")


@dataclass
class Boards:
    # The pairings that have a board, by number.
    in_play: LayeredDict[int, Pairing] = field(default_factory=LayeredDict)
    # Each player's open pairings, in playing order. Copies share the lists, so none is changed.
    coming: LayeredDict[Player, list[Pairing]] = field(default_factory=LayeredDict)
    # The players whose next pairing may have become ready.
    changed: set[Player] = field(default_factory=set)
    # By board, how many pairings have it.
    taken: bytearray = field(default_factory=lambda: bytearray(MOST_PLAYERS))

    def copy(self) -> Self:
        return type(self)(
            self.in_play.copy(), self.coming.copy(), self.changed.copy(), self.taken.copy()
        )

    def add(self, pairing: Pairing) -> None:
        if pairing.board:
            self.in_play[pairing.number] = pairing
            self.taken[pairing.board] += 1
        for player in pairing.players:
            self.coming[player] = own = [*self.coming.get(player, ())]
            insort(own, pairing, key=PLAYING_ORDER)
            self.changed.add(player)

    def remove(self, pairing: Pairing) -> None:
        if pairing.board:
            del self.in_play[pairing.number]
            self.taken[pairing.board] -= 1
        for player in pairing.players:
            own = self.coming[player]
            at = bisect_left(own, PLAYING_ORDER(pairing), key=PLAYING_ORDER)
            if others := own[:at] + own[at + 1 :]:
                self.coming[player] = others
                self.changed.add(player)
            else:
                del self.coming[player]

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
        return [
            replace(each, board=board) for each, board in zip(ready, self._free(), strict=False)
        ]

    def _free(self) -> Iterator[int]:
        board = 0
        while True:
            yield (board := self.taken.index(0, board + 1))
