"""Knockouts: single, with a consolation, and double."""

import random
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.arguments import Lengths, Players
from formbook.events.brackets import CHAMPION, Shape, Slot, exchanged, slots_for, stages_on_losing
from formbook.events.event import Event
from formbook.events.progress import Progress
from formbook.events.records import Entrant, Pairing, Player, Standing
from formbook.events.standings import Criterion, Tally
from formbook.systems.parameters import check_whole


@dataclass(frozen=True)
class Tie:
    """A slot as it stands. A seat is None until it is filled, and for ever if nobody comes."""

    slot: Slot
    seats: tuple[Player, Player]
    # By seat, whether somebody is still to come.
    awaited: tuple[bool, bool]
    length: int | None
    pairing: Pairing | None
    # Who went on, which a later correction may have left at odds with the result.
    winner: Player


@dataclass(frozen=True)
class Clash:
    """A pairing whose result disagrees with who played on, and what they have played since."""

    pairing: Pairing
    went_on: Player
    later: list[Pairing]


class Knockout(Event):
    """Byes go to the top seeds. With `consolation`, all losers before the final drop into one.

    `lot` draws by lot instead: give True, or a number to repeat a draw.
    """

    name = "knockout"
    tie_breaks = ()
    # As the last draw or result left it. A resumed event has none, since it may be out of line.
    _so_far: Progress | None = None

    def __init__(
        self,
        players: Players,
        consolation: bool = False,
        *,
        lot: int | bool | None = None,
        length: Lengths = None,
        lower_length: Lengths = None,
    ) -> None:
        entrants = arguments.seeded(players)
        if isinstance(lot, bool):
            lot = secrets.randbelow(2**31) if lot else None
        if lot is not None:
            lot = check_whole(lot, "lot", 0, 10**15)
            random.Random(lot).shuffle(entrants)
            entrants = [replace(each, seed=seed) for seed, each in enumerate(entrants, 1)]
        lengths = arguments.checked_lengths(length)
        super().__init__(
            entrants,
            consolation=bool(consolation),
            lot=lot,
            length=lengths,
            lower_length=arguments.checked_lengths(lower_length, "lower_length") or lengths[:1],
            swaps=[],
        )

    @property
    def bracket(self) -> list[Tie]:
        """Every slot, those to come included. A second final is left out once it is not needed."""
        progress = self._progress()
        through = progress.through
        return [
            Tie(
                slot,
                (through.get(slot.feeds[0]), through.get(slot.feeds[1])),
                (slot.feeds[0] not in through, slot.feeds[1] not in through),
                self._length_of(slot),
                self._drawn.get(slot.number),
                through.get(slot.winner),
            )
            for slot in progress.slots
            if progress.is_needed(slot)
        ]

    @property
    def clashes(self) -> list[Clash]:
        """The draw stands as played. To follow the result instead, reopen the `later` pairings."""
        progress = self._unadvanced()
        return [
            Clash(tie.pairing, tie.winner, progress.played_after(tie.slot))
            for tie in self.bracket
            if tie.pairing and tie.winner != tie.pairing.winner
        ]

    def remove(self, player: Player) -> Self:
        # Without its last seed the draw might halve, which would renumber what has been played.
        kept = {"size": self._size()} if any(self._fixed()) else {}
        return Event.remove(self.resume(self._options | kept, self.entrants, self.drawn), player)

    @property
    def notes(self) -> list[str]:
        if self._shape() == "consolation" and len(self._entrants) < 4:
            return [
                "A consolation needs four players, so nobody will have a match in it."
                " In a double knockout or a round robin, a loser plays again."
            ]
        return []

    def _shape(self) -> Shape:
        return "consolation" if self._options["consolation"] else "single"

    def _size(self) -> int:
        lines = max(self._options.get("size", 0), *(each.seed for each in self._entrants.values()))
        return int(1 << (lines - 1).bit_length())

    def _unadvanced(self) -> Progress:
        """It has the slots, and knows which are fixed. No result has been followed yet."""
        size = self._size()
        slots: Sequence[Slot] = slots_for(size, self._shape())
        for size_then, one, other in self._options["swaps"]:
            if size_then == size:
                slots = exchanged(slots, one, other)
        seeds = dict.fromkeys(range(1, size + 1))
        seeds |= {each.seed: each.player for each in self._entrants.values()}
        return Progress(slots, seeds, self._drawn)

    def _progress(self) -> Progress:
        progress = self._unadvanced()
        for slot in progress.slots:
            progress.advance(slot)
        return progress

    def _draw(self) -> None:
        self._so_far = progress = self._unadvanced()
        for number in [each for each in self._drawn if each > len(progress.slots)]:
            self._drop(number)
        for slot in progress.slots:
            if slot.number not in progress.fixed:
                self._pair(slot, *progress.to_pair(slot))
            progress.advance(slot)

    def _follow(self, settled: Pairing) -> None:
        if self._so_far is None:
            self._redraw()
            return
        self._so_far = progress = self._so_far.continued(self._drawn)
        due = [progress.slots[settled.number - 1]]
        while due:
            progress.advance(slot := due.pop())
            for later in progress.filled_by(slot):
                self._pair(later, *progress.to_pair(later))
                due.append(later)

    def _pair(self, slot: Slot, a: Player = None, b: Player = None) -> None:
        if a is None:
            self._drop(slot.number)
            return
        pairing, wanted = self._drawn.get(slot.number), (a, b, slot.section, slot.round)
        if not pairing or (pairing.a, pairing.b, pairing.section, pairing.round) != wanted:
            pairing = Pairing(slot.number, slot.round, a, b, slot.section, 1, self._length_of(slot))
        if b is None:
            pairing = replace(pairing, kind="bye", result=1)
        elif (pairing := self._by_forfeit(pairing)).kind == "forfeit" and pairing.result is None:
            # Somebody must go on, if only to forfeit again.
            pairing = replace(pairing, result=1)
        self._put(pairing)

    def _length_of(self, slot: Slot) -> int | None:
        if slot.section in ("lower", "consolation"):
            return self.length_in(slot.round, "lower_length")
        return self.length_in(arguments.MOST_ROUNDS if slot.section == "final" else slot.round)

    def _settles(self, result: float) -> bool:
        return result != 0.5

    def _playable(self, pairings: Sequence[Pairing]) -> Sequence[Pairing]:
        playable = super()._playable(pairings)
        if all(each.board for each in playable):
            return playable
        # A result may be taken back after its winner has played on.
        fixed = (self._so_far or self._unadvanced()).fixed
        return [each for each in playable if each.number not in fixed]

    def _fixed(self) -> Iterable[Pairing]:
        fixed = self._unadvanced().fixed
        return (each for each in self._drawn.values() if each.number in fixed)

    def _admit(self, entrant: Entrant) -> None:
        """The latecomer takes the lowest seed's bye, if possible one that holds up no board.

        A full draw is doubled for them, if nobody has played.
        """
        progress = self._unadvanced()
        at_boards = {
            feed for each in self.pairings for feed in progress.slots[each.number - 1].feeds
        }
        byes = [
            (slot.winner in at_boards, feed.number)
            for slot in progress.slots
            if slot.number not in progress.fixed
            for feed in slot.feeds
            if feed.source == "seed" and progress.through[feed] is None
        ]
        if byes:
            _, seed = min(byes)
            entrant = replace(entrant, seed=seed)
        elif progress.fixed:
            raise InputError(f"There is no bye left for {entrant.player} to take.")
        super()._admit(entrant)

    def _swap(self, one: Player, other: Player) -> None:
        fixed = self._unadvanced().fixed
        rounds: dict[tuple[str, int], dict[Player, list[int]]] = {}
        for tie in self.bracket:
            if tie.slot.number not in fixed:
                seats = rounds.setdefault((tie.slot.section, tie.slot.round), {})
                seats |= {each: [tie.slot.number, side] for side, each in enumerate(tie.seats)}
        seats = next((each for each in rounds.values() if one in each and other in each), {})
        if not seats or seats[one][0] == seats[other][0]:
            raise InputError(
                f"{one} and {other} are not in two unplayed pairings of the same round."
            )
        swap, swaps = [self._size(), *sorted([seats[one], seats[other]])], self._options["swaps"]
        undoes_the_last = swaps[-1:] == [swap]
        self._options["swaps"] = swaps[:-1] if undoes_the_last else [*swaps, swap]

    def _criteria(self, tally: Tally) -> list[Criterion]:
        progress = self._progress()
        on_losing = stages_on_losing(list(filter(progress.is_needed, progress.slots)))
        # Slots are in order, so a player's last loss is the one that stays.
        stages = {progress.through.get(loser): stage for loser, stage in on_losing.items()}

        def reached(rows: Sequence[Standing]) -> list[float]:
            return [stages.get(row.player, CHAMPION) for row in rows]

        return [reached]

    def _still_in(self) -> list[Player]:
        to_come = {each for tie in self.bracket if tie.winner is None for each in tie.seats}
        return [player for player in super()._still_in() if player in to_come]


class DoubleKnockout(Knockout):
    """Nobody is out before two losses, so the final is played again if the upper winner loses."""

    name = "double-knockout"

    def __init__(
        self,
        players: Players,
        *,
        lot: int | bool | None = None,
        length: Lengths = None,
        lower_length: Lengths = None,
    ) -> None:
        super().__init__(players, lot=lot, length=length, lower_length=lower_length)

    def _shape(self) -> Shape:
        return "double"
