"""Open play: whoever is free gets a next match."""

from collections.abc import Container, Sequence
from dataclasses import replace
from operator import attrgetter

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.arguments import Lengths, Players
from formbook.events.attendance import Attendance
from formbook.events.event import Event, relabelled
from formbook.events.next_matches import Room
from formbook.events.records import Entrant, Pairing, Player, members
from formbook.systems.parameters import check_whole
from formbook.wording import plural


class OpenPlay(Event):
    """Those who have waited longest play first, against someone close in rating and not yet met.

    In `doubles`, partners rotate. At most `boards` matches are played at once. It goes on until
    it is closed, or everyone has played `rounds` matches.
    """

    name = "open"
    # As the last draw or result left it. A resumed event has none, since it may be out of line.
    _so_far: Attendance | None = None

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

    def _attendance(self, busy: Container[Player]) -> Attendance:
        return Attendance(self.entrants, self._fixed(), busy, self._options["rounds"])

    def _still_in(self) -> list[Player]:
        """In the order of the queue."""
        return [each.player for each in self._attendance(busy=()).queue]

    def _draw(self) -> None:
        busy: set[Player] = set()
        for pairing in sorted(self._open(), key=attrgetter("number")):
            # A result that is taken back sends its players back to that match.
            if busy.isdisjoint(pairing.players) and all(map(self._is_in, pairing.players)):
                busy.update(pairing.players)
            else:
                self._drop(pairing.number)
        self._fill_boards(self._attendance(busy))

    def _follow(self, settled: Pairing) -> None:
        self._to_the_back(settled.players)
        if self._so_far is None:
            self._redraw()
        else:
            players = [self._entrants[each] for each in settled.players]
            self._fill_boards(self._so_far.after(settled, players))

    def _fill_boards(self, present: Attendance) -> None:
        self._so_far, busy, is_doubles = present, self._boards.coming, self._options["doubles"]
        size = 4 if is_doubles else 2
        boards = (self._options["boards"] or len(self._entrants)) - len(busy) // size
        if boards < 1 or self._options.get("closed"):
            return
        room = Room(present, busy, boards * size)
        if not (matches := room.doubles(boards) if is_doubles else room.singles(boards)):
            return
        for number, (a, b) in zip(self._numbers(), matches, strict=False):
            round = max(len(present.past[player]) for player in members(a) + members(b)) + 1
            self._put(Pairing(number, round, a, b, length=self.length_in(round)))
        self._so_far = present.seated(
            {each for a, b in matches for each in members(a) + members(b)}
        )
        if room.left:
            # A match that was held back may do no harm now that these are drawn.
            self._fill_boards(self._so_far)

    def _admit(self, entrant: Entrant) -> None:
        super()._admit(entrant)
        self._to_the_back([entrant.player])

    def _to_the_back(self, players: Sequence[Player]) -> None:
        turn = (self._so_far or self._attendance(busy=())).last_turn + 1
        for player in players:
            self._entrants[player] = replace(self._entrants[player], turn=turn)

    def _swap(self, one: Player, other: Player) -> None:
        """One of the two may be waiting."""
        if self._boards.coming.keys().isdisjoint((one, other)):
            raise InputError(f"Neither {one} nor {other} is at a board.")
        for player in (one, other):
            if not self._is_in(player):
                raise InputError(f"{player} has withdrawn.")
        for pairing in self._open():
            self._put(relabelled(pairing, {one: other, other: one}))


def _limit(value: int | None, name: str, most: int) -> int | None:
    return None if value is None else check_whole(value, name, 1, most)
