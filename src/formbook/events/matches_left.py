"""Looking ahead in open play with a set number of rounds, so that it ends tidily.

Left to chance, the last players to finish would have met already, or one would be left alone with
several matches to play.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count, islice
from typing import Self

from formbook.events.matching import heaviest_pairs
from formbook.events.records import Pairing, Player

# With more players than this still to play, a dead end is rare and looking ahead is slow.
_FEW = 14


@dataclass(frozen=True)
class MatchesLeft:
    """How many more matches each player is to be given, and which two of them have met."""

    owed: Mapping[Player, int]
    met: frozenset[frozenset[Player]]

    @classmethod
    def of(
        cls, owed: Mapping[Player, int], drawn_for: Callable[[Player], Iterable[Pairing]]
    ) -> Self | None:
        """None while the end is too far off to matter."""
        if len(owed) > _FEW:
            return None
        return cls(
            owed,
            frozenset(frozenset(each.players) for player in owed for each in drawn_for(player)),
        )

    def first_harmful(self, matches: Sequence[Sequence[Player]]) -> Sequence[Player] | None:
        """The first of these matches that would lessen the number that the night can have."""
        before = self
        for players in matches:
            owed = {player: left - (player in players) for player, left in before.owed.items()}
            after = MatchesLeft(owed, before.met | {frozenset(players)})
            if len(players) == 4:
                is_harmful = after._most_doubles + 1 < before._most_doubles
            else:
                is_fresh = frozenset(players) not in before.met
                is_harmful = after._most_singles + is_fresh < before._most_singles
            if is_harmful:
                return players
            before = after
        return None

    @cached_property
    def _most_singles(self) -> int:
        """How many can be played without a rematch, by Tutte's reduction to a matching.

        A player has a node for each match that they are owed. A possible match has two ends, which
        are matched to each other if it is left out, and else each to one of its player's nodes.
        """
        nodes, most = count(), len(self.owed) - 1
        own = {each: list(islice(nodes, min(owed, most))) for each, owed in self.owed.items()}
        fresh = [pair for pair in combinations(own, 2) if frozenset(pair) not in self.met]
        edges = []
        for pair in fresh:
            ends = next(nodes), next(nodes)
            edges.append((*ends, 1))
            for end, player in zip(ends, pair, strict=True):
                edges += [(end, node, 1) for node in own[player]]
        return len(heaviest_pairs(next(nodes), edges)) - len(fresh)

    @cached_property
    def _most_doubles(self) -> int:
        """Each match has four seats, and a player can fill only one of them."""
        owed = self.owed.values()
        return next(n for n in count(1) if sum(min(each, n) for each in owed) < 4 * n) - 1
