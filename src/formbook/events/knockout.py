"""Knockouts: single, with a consolation, and double."""

import random
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.arguments import Lengths, Players
from formbook.events.brackets import CHAMPION, CONSOLATION_WINNER, Feed, Slot, slots_for
from formbook.events.event import Event
from formbook.events.records import Entrant, Pairing, Player, Standing
from formbook.events.standings import Criterion, Tally
from formbook.systems.parameters import check_whole

# Who has come through each feed. None is nobody, and a feed that is not yet decided is missing.
Through = dict[Feed, Player]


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
        lot = secrets.randbelow(2**31) if lot is True else None if lot is False else lot
        if lot is not None:
            random.Random(lot := check_whole(lot, "lot", 0, 2**63)).shuffle(entrants)
            entrants = [replace(each, seed=seed) for seed, each in enumerate(entrants, 1)]
        lengths = arguments.checked_lengths(length)
        super().__init__(
            entrants,
            consolation=bool(consolation),
            lot=lot,
            length=lengths,
            lower_length=arguments.checked_lengths(lower_length) or lengths[:1],
            swaps=[],
        )

    @property
    def bracket(self) -> list[Tie]:
        """Every slot, those to come included. A second final is left out once it is not needed."""
        through = self._through()
        return [
            Tie(
                slot,
                (through.get(slot.feeds[0]), through.get(slot.feeds[1])),
                (slot.feeds[0] not in through, slot.feeds[1] not in through),
                self._length_of(slot),
                self._drawn.get(slot.number),
                through.get(Feed("winner", slot.number)),
            )
            for slot in self._slots()
            if self._is_needed(slot, through)
        ]

    @property
    def clashes(self) -> list[Clash]:
        """The draw stands as played. To follow the result instead, reopen the `later` pairings."""
        return [
            Clash(tie.pairing, tie.winner, self._played_after(tie.slot))
            for tie in self.bracket
            if tie.pairing and tie.winner != tie.pairing.winner
        ]

    def remove(self, player: Player) -> Self:
        # Without its last seed the draw might halve, which would renumber what has been played.
        kept = {"size": self._size()} if any(self._fixed()) else {}
        return Event.remove(self.resume(self._options | kept, self.entrants, self.drawn), player)

    def _kind(self) -> Literal["single", "consolation", "double"]:
        return "consolation" if self._options["consolation"] else "single"

    def _size(self) -> int:
        lines = max(self._options.get("size", 0), *(each.seed for each in self._entrants.values()))
        return int(1 << (lines - 1).bit_length())

    def _slots(self) -> list[Slot]:
        slots = list(slots_for(self._size(), self._kind()))
        for size, *seats in self._options["swaps"]:
            # A latecomer can double the draw before anyone has played, which renumbers its slots.
            if size == self._size():
                (one, side), (other, other_side) = seats
                feeds = {number: list(slots[number - 1].feeds) for number in (one, other)}
                feeds[one][side], feeds[other][other_side] = (
                    feeds[other][other_side],
                    feeds[one][side],
                )
                for number, (first, second) in feeds.items():
                    slots[number - 1] = slots[number - 1]._replace(feeds=(first, second))
        return slots

    def _pinned(self, slots: Sequence[Slot]) -> tuple[set[int], Through]:
        """The slots that were played or led to one that was, and who sat in their seats."""
        fixed = {each.number for each in self._drawn.values() if each.is_played}
        seated: Through = {}
        for slot in reversed(slots):
            if slot.number in fixed:
                pairing = self._drawn.get(slot.number)
                seats = (pairing.a, pairing.b) if pairing else (None, None)
                if not pairing or pairing.kind != "bye":
                    seated.update(zip(slot.feeds, seats, strict=True))
                else:
                    seated.update(self._bye_seats(slot, pairing.a))
                fixed.update(feed.number for feed in slot.feeds if feed.source != "seed")
        return fixed, seated

    def _bye_seats(self, slot: Slot, player: Player) -> Through:
        """A bye always has its player as `a`, whichever feed they came through."""

        def brought(feed: Feed) -> bool:
            if feed.source == "seed":
                return self._entrants[player].seed == feed.number
            source = self._drawn.get(feed.number)
            if source is None or (source.b is None and feed.source == "loser"):
                return False
            return player in source.players

        return {feed: player if brought(feed) else None for feed in slot.feeds}

    def _through(self, drawing: bool = False) -> Through:
        slots = self._slots()
        fixed, through = self._pinned(slots)
        seeds = {each.seed: each.player for each in self._entrants.values()}
        through |= {Feed("seed", seed): seeds.get(seed) for seed in range(1, self._size() + 1)}
        for slot in slots:
            filled = slot.feeds[0] in through and slot.feeds[1] in through
            if drawing and slot.number not in fixed:
                self._fill(slot, through if filled and self._is_needed(slot, through) else {})
            pairing = self._drawn.get(slot.number)
            winner, loser = Feed("winner", slot.number), Feed("loser", slot.number)
            if pairing is None:
                if filled:
                    through[winner] = through[loser] = None
            elif winner in through or loser in through:
                known, other = (winner, loser) if winner in through else (loser, winner)
                through[other] = pairing.b if through[known] == pairing.a else pairing.a
            elif pairing.result is not None:
                through[winner], through[loser] = pairing.winner, pairing.loser
        return through

    def _draw(self) -> None:
        last = len(self._slots())
        for number in [each for each in self._drawn if each > last]:
            self._drop(number)
        self._through(drawing=True)

    def _fill(self, slot: Slot, through: Through) -> None:
        seats = [through[feed] for feed in slot.feeds if through.get(feed) is not None]
        if not seats:
            self._drop(slot.number)
            return
        a, b = (*seats, None)[:2]
        pairing = self._drawn.get(slot.number)
        if not pairing or (pairing.a, pairing.b, pairing.round) != (a, b, slot.round):
            pairing = Pairing(slot.number, slot.round, a, b, slot.section, 1, self._length_of(slot))
        if b is None:
            pairing = replace(pairing, kind="bye", result=1)
        elif (pairing := self._by_forfeit(pairing)).kind == "forfeit" and pairing.result is None:
            # Somebody must go on, if only to forfeit again.
            pairing = replace(pairing, result=1)
        self._put(pairing)

    def _is_needed(self, slot: Slot, through: Through) -> bool:
        """The second final is played only if the first was the upper winner's first loss."""
        if (slot.section, slot.round) != ("final", 2) or slot.feeds[0] not in through:
            return True
        first = self._drawn.get(slot.number - 1)
        return first is not None and through[slot.feeds[0]] == first.b

    def _length_of(self, slot: Slot) -> int | None:
        if slot.section in ("lower", "consolation"):
            return self.length_in(slot.round, "lower_length")
        return self.length_in(arguments.MOST_ROUNDS if slot.section == "final" else slot.round)

    def _played_after(self, first: Slot) -> list[Pairing]:
        reached = {first.number}
        for slot in self._slots():
            if any(feed.source != "seed" and feed.number in reached for feed in slot.feeds):
                reached.add(slot.number)
        later = (self._drawn.get(number) for number in sorted(reached)[1:])
        return [pairing for pairing in later if pairing and pairing.is_played]

    def _settles(self, result: float) -> bool:
        return result != 0.5

    def _playable(self) -> list[Pairing]:
        playable = super()._playable()
        if all(each.board for each in playable):
            return playable
        # A result may be taken back after its winner has played on.
        fixed, _ = self._pinned(self._slots())
        return [each for each in playable if each.number not in fixed]

    def _fixed(self) -> Iterable[Pairing]:
        fixed, _ = self._pinned(self._slots())
        return (each for each in self._drawn.values() if each.number in fixed)

    def _admit(self, entrant: Entrant) -> None:
        """The latecomer takes the lowest seed's bye whose next match is not at a board."""
        slots = self._slots()
        fixed, _ = self._pinned(slots)
        held = {each.seed for each in self._entrants.values()}
        at_boards = {feed for each in self.pairings for feed in slots[each.number - 1].feeds}
        byes = [
            (Feed("winner", slot.number) in at_boards, feed.number)
            for slot in slots
            for feed in slot.feeds
            if feed.source == "seed" and feed.number not in held and slot.number not in fixed
        ]
        if not byes and fixed:
            raise InputError(f"There is no bye left for {entrant.player} to take.")
        super()._admit(replace(entrant, seed=min(byes)[1]) if byes else entrant)

    def _swap(self, one: Player, other: Player) -> None:
        fixed, _ = self._pinned(self._slots())
        rounds: dict[Any, dict[Player, list[int]]] = {}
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
        self._options["swaps"] = swaps[:-1] if swaps[-1:] == [swap] else [*swaps, swap]

    def _stages(self) -> dict[Player, float]:
        """How far each player who can no longer win got. A greater number is further."""
        bracket, through = self.bracket, self._through()
        dropping = {feed for tie in bracket for feed in tie.slot.feeds}
        stages: dict[Player, float] = {}
        for tie in bracket:
            feed = Feed("loser", tie.slot.number)
            if (loser := through.get(feed)) is not None:
                if feed not in dropping:
                    stages[loser] = tie.slot.stage
                elif tie.slot.section == "main":
                    stages[loser] = CONSOLATION_WINNER
        return stages

    def _criteria(self, tally: Tally) -> list[Criterion]:
        stages = self._stages()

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

    def _kind(self) -> Literal["single", "consolation", "double"]:
        return "double"
