"""The shape of a knockout: slots whose seats are fed by a seed, or by another slot."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

# Players are placed by the stage at which they went out. Below these come the lower rounds.
_CONSOLATION_WINNER = 100
CHAMPION = 200

Shape = Literal["single", "consolation", "double"]
# A slot's number, and 0 or 1 for the side.
Seat = Sequence[int]


class Feed(NamedTuple):
    source: Literal["seed", "winner", "loser"]
    # The seed, or the other slot's number.
    number: int


class Slot(NamedTuple):
    """Slots are numbered from 1, and each comes after those that feed it."""

    number: int
    section: str
    round: int
    feeds: tuple[Feed, Feed]

    @property
    def winner(self) -> Feed:
        return Feed("winner", self.number)

    @property
    def loser(self) -> Feed:
        return Feed("loser", self.number)


def stages_on_losing(slots: Sequence[Slot]) -> dict[Feed, int]:
    """The stage of each slot's loser, unless they can still be champion. Greater is further."""
    playing_on = {feed for slot in slots for feed in slot.feeds}
    stages = {}
    for slot in slots:
        if slot.loser not in playing_on:
            above_consolation = slot.section in ("main", "final")
            stages[slot.loser] = slot.round + _CONSOLATION_WINNER * above_consolation
        elif slot.section == "main":
            # They count as winning the consolation until they lose in it.
            stages[slot.loser] = _CONSOLATION_WINNER
    return stages


def exchanged(slots: Sequence[Slot], one: Seat, other: Seat) -> list[Slot]:
    """The slots, with each of two seats fed as the other was."""
    changed = list(slots)
    for (number, side), (source, source_side) in ((one, other), (other, one)):
        feed, (first, second) = slots[source - 1].feeds[source_side], slots[number - 1].feeds
        feeds = (first, feed) if side else (feed, second)
        changed[number - 1] = slots[number - 1]._replace(feeds=feeds)
    return changed


@lru_cache(maxsize=32)
def slots_for(size: int, shape: Shape) -> tuple[Slot, ...]:
    """`size` is a power of two. Seeds that nobody holds are byes."""
    slots: list[Slot] = []

    def add_round(section: str, feeds: Sequence[Feed]) -> list[int]:
        round = slots[-1].round + 1 if slots and slots[-1].section == section else 1
        for pair in zip(feeds[::2], feeds[1::2], strict=True):
            slots.append(Slot(len(slots) + 1, section, round, pair))
        return [slot.number for slot in slots[-(len(feeds) // 2) :]]

    upper, lower = ("upper", "lower") if shape == "double" else ("main", "consolation")
    rounds = [add_round(upper, [Feed("seed", seed) for seed in _lines(size)])]
    while len(rounds[-1]) > 1:
        rounds.append(add_round(upper, _winners(rounds[-1])))

    dropping = {"single": [], "consolation": rounds[:-1], "double": rounds}[shape]
    alive: list[Feed] = []
    for index, numbers in enumerate(dropping):
        losers = [Feed("loser", number) for number in _crossed(numbers, index)]
        if alive:
            mixed = [feed for pair in zip(losers, alive, strict=True) for feed in pair]
            alive = _winners(add_round(lower, mixed))
        else:
            alive = losers
        if len(alive) > 1:
            alive = _winners(add_round(lower, alive))

    if shape == "double":
        [final] = add_round("final", _winners(rounds[-1]) + alive)
        add_round("final", [Feed("winner", final), Feed("loser", final)])
    return tuple(slots)


def _winners(numbers: Sequence[int]) -> list[Feed]:
    return [Feed("winner", number) for number in numbers]


def _lines(size: int) -> list[int]:
    """The seeds from top to bottom, so that the better two meet as late as they can."""
    seeds = [1]
    while len(seeds) < size:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return seeds


def _crossed(numbers: list[int], index: int) -> list[int]:
    """Each round's losers drop in a different order, which keeps them from those they have met."""
    half = len(numbers) // 2
    shifted = numbers[half:] + numbers[:half]
    return (numbers, numbers[::-1], shifted[::-1], shifted)[index % 4]
