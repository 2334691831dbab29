"""Who has got how far in a knockout, worked out from its slots and pairings."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Self

from formbook.events.brackets import Feed, Slot
from formbook.events.layered import LayeredDict
from formbook.events.records import Pairing, Player


class Progress:
    """Call `advance` with each slot in order. A slot's pairing may be drawn just before that.

    Results say who goes on, except where a later pairing has been played. Then its players went
    on, whatever a correction has made of the results before it.
    """

    def __init__(
        self, slots: Sequence[Slot], seeds: Mapping[int, Player], drawn: Mapping[int, Pairing]
    ) -> None:
        """`seeds` has every seed of the draw, with None for a bye."""
        self.slots, self._drawn = slots, drawn
        # Who has come through each feed. None is nobody, and an undecided feed is missing.
        self.through: dict[Feed, Player] | LayeredDict[Feed, Player] = {}
        # The slots that were played, or led to one that was. They are never drawn again.
        self.fixed = {each.number for each in drawn.values() if each.is_played}
        self._seeds = seeds
        self._fed_by = {feed: slot for slot in slots for feed in slot.feeds}
        for slot in reversed(slots):
            if slot.number in self.fixed:
                self.through.update(zip(slot.feeds, self._as_seated(slot), strict=True))
                self.fixed.update(feed.number for feed in slot.feeds if feed.source != "seed")
        self.through.update({Feed("seed", seed): player for seed, player in seeds.items()})

    def continued(self, drawn: Mapping[int, Pairing]) -> Self:
        """A copy to advance through more results. Its `fixed` doesn't take those in."""
        progress = copy(self)
        # A plain dict is quicker for the many that are never continued.
        is_plain = isinstance(self.through, dict)
        progress.through = LayeredDict(self.through.items()) if is_plain else self.through.copy()
        progress._drawn = drawn
        return progress

    def _as_seated(self, slot: Slot) -> Sequence[Player]:
        pairing = self._drawn.get(slot.number)
        if pairing is None:
            return None, None
        if pairing.kind != "bye":
            return pairing.a, pairing.b
        # A bye has its player as `a`, whichever feed they came through.
        return [pairing.a if self._brought(feed, pairing.a) else None for feed in slot.feeds]

    def _brought(self, feed: Feed, player: Player) -> bool:
        if feed.source == "seed":
            return bool(self._seeds[feed.number] == player)
        source = self._drawn.get(feed.number)
        if source is None or (source.b is None and feed.source == "loser"):
            return False
        return player in source.players

    def advance(self, slot: Slot) -> None:
        """Send on the slot's winner and loser, if they are known."""
        pairing, through = self._drawn.get(slot.number), self.through
        winner, loser = slot.winner, slot.loser
        if pairing is None:
            if self._is_filled(slot):
                through[winner] = through[loser] = None
        elif winner in through:
            through[loser] = _opponent(pairing, through[winner])
        elif loser in through:
            through[winner] = _opponent(pairing, through[loser])
        elif pairing.result is not None:
            through[winner], through[loser] = pairing.winner, pairing.loser

    def filled_by(self, slot: Slot) -> list[Slot]:
        """The slots that this one feeds, and that await nobody."""
        fed = (self._fed_by.get(slot.winner), self._fed_by.get(slot.loser))
        return [each for each in fed if each and self._is_filled(each)]

    def to_pair(self, slot: Slot) -> list[Player]:
        """Two players for a match, one for a bye, or none if there is nothing to draw yet."""
        if not (self._is_filled(slot) and self.is_needed(slot)):
            return []
        return [self.through[feed] for feed in slot.feeds if self.through[feed] is not None]

    def is_needed(self, slot: Slot) -> bool:
        """The second final is played only if the first was the upper winner's first loss."""
        if (slot.section, slot.round) != ("final", 2) or slot.feeds[0] not in self.through:
            return True
        first = self._drawn.get(slot.number - 1)
        return first is not None and self.through[slot.feeds[0]] == first.b

    def played_after(self, first: Slot) -> list[Pairing]:
        """The played pairings that a slot leads to."""
        reached = {first.number}
        for slot in self.slots:
            if any(feed.source != "seed" and feed.number in reached for feed in slot.feeds):
                reached.add(slot.number)
        later = (self._drawn.get(number) for number in sorted(reached)[1:])
        return [pairing for pairing in later if pairing and pairing.is_played]

    def _is_filled(self, slot: Slot) -> bool:
        return slot.feeds[0] in self.through and slot.feeds[1] in self.through


def _opponent(pairing: Pairing, player: Player) -> Player:
    return pairing.b if player == pairing.a else pairing.a
