"""The shape of a knockout: slots whose seats are fed by a seed, or by another slot."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

# Players are placed by the stage at which they went out. Below these come the lower rounds.
CONSOLATION_WINNER = 100
CHAMPION = 200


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
    def stage(self) -> int:
        """That of a player who goes out here."""
        return self.round + (CONSOLATION_WINNER if self.section in ("main", "final") else 0)


@lru_cache(maxsize=32)
def slots_for(size: int, kind: Literal["single", "consolation", "double"]) -> tuple[Slot, ...]:
    """`size` is a power of two. Seeds that nobody holds are byes."""
    slots: list[Slot] = []

    def add_round(section: str, feeds: Sequence[Feed]) -> list[int]:
        round = slots[-1].round + 1 if slots and slots[-1].section == section else 1
        for pair in zip(feeds[::2], feeds[1::2], strict=True):
            slots.append(Slot(len(slots) + 1, section, round, pair))
        return [slot.number for slot in slots[-(len(feeds) // 2) :]]

    upper, lower = ("upper", "lower") if kind == "double" else ("main", "consolation")
    rounds = [add_round(upper, [Feed("seed", seed) for seed in _lines(size)])]
    while len(rounds[-1]) > 1:
        rounds.append(add_round(upper, _winners(rounds[-1])))

    dropping = {"single": [], "consolation": rounds[:-1], "double": rounds}[kind]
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

    if kind == "double":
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
