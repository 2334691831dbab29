"""Open play: whoever is free gets a next match."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.arguments import Lengths, Players
from formbook.events.event import Event, relabelled
from formbook.events.next_matches import Room
from formbook.events.records import Entrant, Pairing, Player
from formbook.systems.parameters import check_whole
from formbook.wording import plural


class OpenPlay(Event):
    """Those who have waited longest play first, against someone close in rating and not yet met.

    In `doubles`, partners rotate. At most `boards` matches are played at once. It goes on until
    it is closed, or everyone has played `rounds` matches.
    """

    name = "open"

    def __init__(
        self,
        players: Players,
        doubles: bool = False,
        *,
        boards: int | None = None,
        rounds: int | None = None,
        length: Lengths = None,
    ) -> None:
        super().__init__(
            arguments.seeded(players),
            doubles=bool(doubles),
            boards=_limit(boards, "boards", arguments.MOST_PLAYERS),
            rounds=_limit(rounds, "rounds", arguments.MOST_ROUNDS),
            length=arguments.checked_lengths(length),
        )

    @property
    def finished(self) -> bool:
        can_end = self._options.get("closed") or (self._options["rounds"] and self._drawn)
        return bool(can_end) and super().finished

    @property
    def notes(self) -> list[str]:
        players, rounds = len(super()._still_in()), self._options["rounds"]
        seats = 4 if self._options["doubles"] else 2
        if players < seats:
            return [f"Nothing is paired until there are {seats} players."]
        if rounds and (short := players * rounds % seats):
            return [
                f"{players} players can't all have {plural(rounds, 'match')},"
                f" so {short} will have one fewer."
            ]
        return []

    def _played(self) -> Counter[Player]:
        return Counter(player for each in self._fixed() for player in each.players)

    def _still_in(self) -> list[Player]:
        """In the order of the queue."""
        played, most = self._played(), self._options["rounds"]
        players = [each for each in super()._still_in() if not most or played[each] < most]
        return sorted(players, key=lambda each: (self._entrants[each].turn, played[each]))

    def _draw(self) -> None:
        busy: set[Player] = set()
        for _, pairing in sorted(self._open.items()):
            # A result that is taken back sends its players back to that match.
            if busy.isdisjoint(pairing.players) and all(map(self._is_in, pairing.players)):
                busy.update(pairing.players)
            else:
                self._drop(pairing.number)
        queue = self._still_in()
        boards = (self._options["boards"] or len(queue)) - len(self._open)
        if boards < 1 or self._options.get("closed"):
            return
        rounds = self._options["rounds"]
        room = Room([self._entrants[each] for each in queue], self.drawn, busy, rounds)
        matches = room.doubles(boards) if self._options["doubles"] else room.singles(boards)
        played, numbers = self._played(), self._numbers()
        for a, b in matches:
            pairing = Pairing(next(numbers), 1, a, b)
            round = max(played[player] for player in pairing.players) + 1
            self._put(replace(pairing, round=round, length=self.length_in(round)))
        if matches and room.left:
            # A match that was held back may do no harm now that these are drawn.
            self._draw()

    def _follow(self, settled: Pairing) -> None:
        self._to_the_back(settled.players)
        self._redraw()

    def _admit(self, entrant: Entrant) -> None:
        super()._admit(entrant)
        self._to_the_back([entrant.player])

    def _to_the_back(self, players: Sequence[Player]) -> None:
        turn = max(each.turn for each in self._entrants.values()) + 1
        for player in players:
            self._entrants[player] = replace(self._entrants[player], turn=turn)

    def _swap(self, one: Player, other: Player) -> None:
        """One of the two may be waiting."""
        if not any({one, other} & set(each.players) for each in self._open.values()):
            raise InputError(f"Neither {one} nor {other} is at a board.")
        for player in (one, other):
            if not self._is_in(player):
                raise InputError(f"{player} has withdrawn.")
        for pairing in list(self._open.values()):
            self._put(relabelled(pairing, {one: other, other: one}))


def _limit(value: int | None, name: str, most: int) -> int | None:
    return None if value is None else check_whole(value, name, 1, most)
