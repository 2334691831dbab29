"""The Swiss system: a set number of rounds, each between players on like scores."""

from dataclasses import replace
from zlib import crc32

import numpy as np

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.arguments import Lengths, Players
from formbook.events.event import Event, opened, relabelled
from formbook.events.records import Pairing, Player
from formbook.events.swiss_round import History, pair_round
from formbook.systems.parameters import check_whole


class Swiss(Event):
    """A round is drawn when the last is complete. A bye is worth a point.

    Without `rounds` there are enough to leave one player unbeaten. With `colours=False`, who has
    had White plays no part in the pairing.
    """

    name = "swiss"
    tie_breaks = ("buchholz", "head_to_head", "difference")

    def __init__(
        self,
        players: Players,
        rounds: int | None = None,
        *,
        colours: bool = True,
        length: Lengths = None,
    ) -> None:
        entrants = arguments.seeded(players)
        rounds = (len(entrants) - 1).bit_length() if rounds is None else rounds
        super().__init__(
            entrants,
            rounds=check_whole(rounds, "rounds", 1, arguments.MOST_ROUNDS),
            colours=bool(colours),
            length=arguments.checked_lengths(length),
        )

    @property
    def round(self) -> int:
        """The latest that has been drawn."""
        return max((each.round for each in self._drawn.values()), default=0)

    @property
    def notes(self) -> list[str]:
        players, rounds = len(self._still_in()), self._options["rounds"]
        if rounds <= (most := players - 1 + players % 2):
            return []
        return [
            f"{players} players have all met by round {most}, so {rounds} rounds will have"
            " rematches. They are spread evenly."
        ]

    def _in_round(self, round: int) -> list[Pairing]:
        return [each for each in self.drawn if each.round == round]

    def _basis(self, round: int) -> int:
        """A checksum of the results from which a round is drawn."""
        earlier = (each for each in self.drawn if each.round < round and each.result is not None)
        return crc32(repr([(each.number, float(each.result or 0)) for each in earlier]).encode())

    def _is_stale(self, round: int) -> bool:
        """Whether a round was drawn from results that have changed, and nobody has played in it."""
        drawn = self._in_round(round)
        if not drawn or any(each.is_played for each in drawn):
            return False
        return bool(self._options.get("basis", {}).get(str(round)) != self._basis(round))

    def _draw(self) -> None:
        round, entered = self.round, set(self._entrants)
        # A removed player's byes and forfeits go first, since that changes the round's basis.
        for pairing in self.drawn:
            if pairing.round < round and not entered.issuperset(pairing.players):
                self._mend(pairing, is_current=False)
        # Forfeits may have completed a round, so there can be several to take back.
        while self._is_stale(self.round):
            for pairing in self._in_round(self.round):
                self._drop(pairing.number)
        round = self.round
        for pairing in self.drawn:
            # An earlier step may have dropped it, to pair its player afresh.
            if pairing.number in self._drawn and not pairing.is_played:
                self._mend(pairing, pairing.round == round)
        self._draw_next()

    def _follow(self, settled: Pairing) -> None:
        if not self._boards.coming:
            self._draw()

    def _mend(self, pairing: Pairing, is_current: bool) -> None:
        """Deal with a player who has left, or come back, since the pairing was drawn."""
        present = [player for player in pairing.players if self._is_in(player)]
        entered = [player for player in pairing.players if player in self._entrants]
        if pairing.is_open and is_current and len(present) == 1 and self._repair(pairing, *present):
            return
        if not entered:
            self._drop(pairing.number)
        elif len(entered) == 1:
            self._put(replace(opened(pairing), a=entered[0], b=None, kind="bye", result=1))
        elif pairing.is_open or is_current:
            self._put(self._by_forfeit(pairing))

    def _repair(self, pairing: Pairing, alone: Player) -> bool:
        """Pair a player who has lost their opponent with another who has none, if they can be."""
        met = {
            player
            for each in self._drawn.values()
            if each.kind == "match" and alone in each.players
            for player in each.players
        }
        for other in self._in_round(pairing.round):
            free = other.winner if other.kind in ("bye", "forfeit") else None
            if self._is_in(free) and free not in met:
                self._drop(other.number)
                gone = pairing.b if pairing.a == alone else pairing.a
                self._put(relabelled(pairing, {gone: free}))
                return True
        return False

    def _draw_next(self) -> None:
        round, players = self.round + 1, self._still_in()
        if self._boards.coming or self._options.get("closed"):
            return
        if round > self._options["rounds"] or len(players) < 2:
            return
        histories = self._histories()
        players.sort(key=lambda player: -histories[player].points)
        ranks = {player: rank for rank, player in enumerate(players)}
        met = np.zeros((len(players), len(players)), np.int64)
        for each in self._drawn.values():
            if each.kind == "match" and each.a in ranks and each.b in ranks:
                met[ranks[each.a], ranks[each.b]] += 1
                met[ranks[each.b], ranks[each.a]] += 1
        pairs = pair_round(
            [histories[player] for player in players],
            met,
            self._options["rounds"] - round,
            self._options["colours"],
        )
        self._options["basis"] = {**self._options.get("basis", {}), str(round): self._basis(round)}
        seats, numbers = [*players, None], self._numbers()
        for one, other in sorted(pairs, key=lambda pair: pair[1] == len(players)):
            pairing = Pairing(
                next(numbers), round, seats[one], seats[other], length=self.length_in(round)
            )
            self._put(pairing if pairing.b is not None else replace(pairing, kind="bye", result=1))

    def _histories(self) -> dict[Player, History]:
        histories = {player: History() for player in self._entrants}
        for each in self.drawn:
            if each.result is None:
                continue
            for player, points, colour in ((each.a, each.result, 1), (each.b, 1 - each.result, -1)):
                if history := histories.get(player):
                    history.points += points
                    history.byes += each.kind == "bye"
                    history.colours += [colour] * (each.kind == "match")
        return histories

    def _swap(self, one: Player, other: Player) -> None:
        """Two who are paired with each other swap colours."""
        unplayed = [each for each in self._in_round(self.round) if not each.is_played]
        for player in (one, other):
            if not any(player in each.players for each in unplayed):
                raise InputError(f"{player} has no unplayed pairing or bye in this round.")
        for pairing in unplayed:
            self._put(relabelled(pairing, {one: other, other: one}))
