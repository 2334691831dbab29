"""Round robins: everyone meets everyone, once or twice, in one group or in boxes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count, pairwise
from math import ceil

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.arguments import Lengths, Players
from formbook.events.event import Event, relabelled
from formbook.events.records import Entrant, Pairing, Player
from formbook.systems.parameters import check_whole

MOST_IN_A_BOX = 200


class RoundRobin(Event):
    """All is drawn at once, and results may be recorded in any order.

    The top seeds are in box 1. `promoted` players go up from each box, and as many go down.
    """

    name = "round-robin"

    def __init__(
        self,
        players: Players,
        twice: bool = False,
        *,
        boxes: int = 1,
        promoted: int = 0,
        length: Lengths = None,
    ) -> None:
        entrants = arguments.seeded(players)
        entered = len(entrants)
        boxes = check_whole(boxes, "boxes", 1, arguments.MOST_PLAYERS)
        promoted = check_whole(promoted, "promoted", 0, arguments.MOST_PLAYERS)
        if 2 * boxes > entered:
            raise InputError(f"{boxes} boxes need at least {2 * boxes} players, not {entered}.")
        if 2 * promoted > entered // boxes:
            raise InputError(
                f"With {promoted} promoted and as many relegated, a box needs at least"
                f" {2 * promoted} players. The smallest has {entered // boxes}."
            )
        _check_box(ceil(entered / boxes))
        super().__init__(
            (
                replace(each, box=index * boxes // entered + 1)
                for index, each in enumerate(entrants)
            ),
            twice=bool(twice),
            boxes=boxes,
            promoted=promoted,
            length=arguments.checked_lengths(length),
        )

    def next_order(self) -> list[Player]:
        """The seeding for the next cycle, after promotion and relegation and without leavers.

        Where players share a place, the higher seed counts as ahead.
        """
        boxes = self._in_order()
        for upper, lower in pairwise(boxes.values()):
            if moving := self._moving(upper, lower):
                upper[-moving:], lower[:moving] = lower[:moving], upper[-moving:]
        return [player for box in boxes.values() for player in box]

    @property
    def moves(self) -> dict[Player, int]:
        """As it stands, 1 for each player who goes up a box, and -1 for each who goes down."""
        moves: dict[Player, int] = {}
        for upper, lower in pairwise(self._in_order().values()):
            if moving := self._moving(upper, lower):
                moves |= dict.fromkeys(upper[-moving:], -1) | dict.fromkeys(lower[:moving], 1)
        return moves

    def _in_order(self) -> dict[int, list[Player]]:
        boxes: dict[int, list[Player]] = defaultdict(list)
        for row in self.table:
            if not row.withdrawn:
                boxes[row.box].append(row.player)
        return boxes

    def _moving(self, upper: Sequence[Player], lower: Sequence[Player]) -> int:
        return int(min(self._options["promoted"], len(upper) // 2, len(lower) // 2))

    def _boxes(self) -> dict[int, list[Player]]:
        boxes: dict[int, list[Player]] = {box + 1: [] for box in range(self._options["boxes"])}
        for each in self.entrants:
            boxes[each.box].append(each.player)
        return boxes

    def _draw(self) -> None:
        by_box: dict[int, list[Pairing]] = defaultdict(list)
        for pairing in self.drawn:
            if pairing.is_played or (pairing.a in self._entrants and pairing.b in self._entrants):
                by_box[pairing.box].append(pairing)
            else:
                self._drop(pairing.number)
        numbers, cycles = self._numbers(), 2 if self._options["twice"] else 1
        for box, players in self._boxes().items():
            drawn = by_box[box]
            new = _missing(players, drawn, cycles) if drawn else _schedule(players, cycles)
            for round, a, b in new:
                self._put(
                    Pairing(next(numbers), round, a, b, box=box, length=self.length_in(round))
                )
        for pairing in self.drawn:
            if not pairing.is_played:
                self._put(self._by_forfeit(pairing))

    def _follow(self, settled: Pairing) -> None:
        pass

    def _admit(self, entrant: Entrant) -> None:
        """The latecomer joins the box that their rating belongs in, or else the lowest."""
        rating, box = entrant.rating, self._options["boxes"]
        if rating is not None:
            below = (each for each in self.entrants if each.rating is not None)
            box = min((each.box for each in below if (each.rating or 0) < rating), default=box)
        _check_box(len(self._boxes()[box]) + 1)
        super()._admit(replace(entrant, box=box))

    def _swap(self, one: Player, other: Player) -> None:
        if any({one, other} & set(each.players) for each in self._fixed()):
            raise InputError("In a round robin, only players who have not yet played can swap.")
        first, second = self._entrants[one], self._entrants[other]
        self._entrants[one] = replace(first, box=second.box)
        self._entrants[other] = replace(second, box=first.box)
        for pairing in self.drawn:
            self._put(relabelled(pairing, {one: other, other: one}))

    def _still_in(self) -> list[Player]:
        return [player for player in super()._still_in() if player in self._boards.coming]


def _check_box(players: int) -> None:
    if players > MOST_IN_A_BOX:
        raise InputError(
            f"A round robin takes at most {MOST_IN_A_BOX} players in a box, not {players:,}."
            " Use more boxes, or a Swiss."
        )


def _schedule(players: Sequence[Player], cycles: int) -> Iterator[tuple[int, Player, Player]]:
    """The circle method, turned so that the top two seeds meet in the last round."""
    rounds = len(players) - 1 + len(players) % 2
    for cycle in range(cycles):
        for turn in range(rounds):
            pivot = (turn + (rounds + 3) // 2) % rounds
            pairs = [(turn, pivot, rounds)] if rounds < len(players) else []
            pairs += [
                (step, (pivot + step) % rounds, (pivot - step) % rounds)
                for step in range(1, rounds // 2 + 1)
            ]
            for parity, one, other in pairs:
                a, b = (one, other) if (parity + cycle) % 2 else (other, one)
                yield cycle * rounds + turn + 1, players[a], players[b]


def _missing(
    players: Sequence[Player], drawn: Sequence[Pairing], cycles: int
) -> Iterator[tuple[int, Player, Player]]:
    """A latecomer's pairings, each in the first round in which both players are free."""
    busy = {(each.round, player) for each in drawn for player in (each.a, each.b)}
    met = Counter((each.a, each.b) for each in drawn)
    whites = Counter(each.a for each in drawn)
    whites.subtract(each.b for each in drawn)
    for cycle in range(cycles):
        for pair in combinations(players, 2):
            if met[pair] + met[pair[::-1]] == cycle:
                a, b = min(pair, pair[::-1], key=lambda each: (met[each], whites[each[0]]))
                round = next(n for n in count(1) if (n, a) not in busy and (n, b) not in busy)
                busy |= {(round, a), (round, b)}
                met[a, b] += 1
                whites.update({a: 1, b: -1})
                yield round, a, b
