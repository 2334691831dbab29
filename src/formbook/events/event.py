"""What every format shares: entrants, pairings, boards, and the changes that a director makes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import fields, replace
from itertools import count
from operator import attrgetter
from typing import Any, ClassVar, Self

import polars as pl

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.boards import BOARD, PLAYING_ORDER, Boards
from formbook.events.layered import LayeredDict
from formbook.events.records import Entrant, Kind, Pairing, Player, Side, Standing, members
from formbook.events.standings import Criterion, Tally, placed
from formbook.wording import did_you_mean, listing, plural


class Event:
    """A format, its entrants and the pairings made so far. A change returns a new event.

    A format's `_draw` brings the pairings into line with the entrants and results. It keeps
    whatever has been played, and changes nothing when it is run again. Its `_follow` does the same
    after one result, and may look only at what that result leads to.
    """

    name: ClassVar[str]
    tie_breaks: ClassVar[tuple[str, ...]] = ("head_to_head", "difference")

    def __init__(self, entrants: Iterable[Entrant], **options: Any) -> None:
        self._hold(options, entrants, ())
        self._redraw()

    @classmethod
    def resume(
        cls, options: Mapping[str, Any], entrants: Iterable[Entrant], drawn: Iterable[Pairing]
    ) -> Self:
        """The event that had these `options`, `entrants` and `drawn`. Nothing is drawn again."""
        event = cls.__new__(cls)
        event._hold(options, entrants, drawn)
        return event

    def _hold(
        self, options: Mapping[str, Any], entrants: Iterable[Entrant], drawn: Iterable[Pairing]
    ) -> None:
        self._options = dict(options)
        self._entrants = LayeredDict((each.player, each) for each in entrants)
        self._drawn = LayeredDict[int, Pairing]()
        # The highest number of a pairing, or None if that one has been dropped.
        self._last_number: int | None = 0
        self._boards = Boards()
        for pairing in drawn:
            self._put(pairing)

    def __repr__(self) -> str:
        state = "finished" if self.finished else f"{len(self.pairings)} ready to play"
        return f"<{type(self).__name__} of {plural(len(self._entrants), 'player')}, {state}>"

    @property
    def options(self) -> dict[str, Any]:
        return dict(self._options)

    @property
    def entrants(self) -> list[Entrant]:
        return sorted(self._entrants.values(), key=lambda each: each.seed)

    @property
    def drawn(self) -> list[Pairing]:
        """Every pairing made so far, with byes and walkovers."""
        return sorted(self._drawn.values(), key=attrgetter("number"))

    @property
    def unplayed(self) -> list[Pairing]:
        """Every pairing that is drawn and still to be played, in playing order."""
        return list(self._playable(self._open()))

    @property
    def pairings(self) -> list[Pairing]:
        """Those that are ready to be played, by board."""
        ready = () if self._options.get("closed") else self._boards.in_play.values()
        return sorted(ready, key=BOARD)

    @property
    def waiting(self) -> list[Player]:
        """The players who are still in, and are not at a board."""
        busy = {player for pairing in self.pairings for player in pairing.players}
        return [] if self.finished else [each for each in self._still_in() if each not in busy]

    @property
    def finished(self) -> bool:
        return bool(self._options.get("closed")) or not (self._boards.in_play or self.unplayed)

    @property
    def notes(self) -> list[str]:
        """What a director should know about the set-up."""
        return []

    @property
    def table(self) -> list[Standing]:
        tally = Tally(self.entrants, self._drawn.values())
        return placed(tally.rows.values(), self._criteria(tally))

    @property
    def standings(self) -> pl.DataFrame:
        """A row for each player, with `place` and `player` first."""
        names = [each.name for each in fields(Standing)]
        rows = list(map(attrgetter(*names), self.table))
        table = pl.DataFrame(rows, names, orient="row", infer_schema_length=None)
        unused = {"buchholz", "difference"} - set(self.tie_breaks)
        # A knockout has no tie-breaks, since it isn't decided on points.
        unused |= set() if self.tie_breaks else {"points", "drawn"}
        return table.drop(unused | ({"box"} if self._options.get("boxes", 1) == 1 else set()))

    @property
    def winners(self) -> list[Player]:
        """Once the event is finished, its champion, or those who share first place."""
        contests = (each for each in self._drawn.values() if each.kind != "bye")
        if not self.finished or all(each.result is None for each in contests):
            return []
        return [row.player for row in self.table if (row.box, row.place) == (1, 1)]

    @property
    def results(self) -> pl.DataFrame:
        """The matches played, which `formbook.rate` and `Ratings.add` take."""
        played = [each for each in self.drawn if each.is_played and each.kind == "match"]
        columns: dict[str, list[Any]] = {
            "a": [each.a for each in played],
            "b": [each.b for each in played],
            "result": [float(each.result or 0) for each in played],
            "score_a": [each.score and each.score[0] for each in played],
            "score_b": [each.score and each.score[1] for each in played],
            "length": [each.length for each in played],
        }
        unknown = [name for name, cells in columns.items() if set(cells) == {None}]
        return pl.DataFrame(columns, strict=False).drop(unknown)

    def length_in(self, round: int, option: str = "length") -> int | None:
        lengths: list[int] = self._options[option]
        return lengths[min(round, len(lengths)) - 1] if lengths else None

    def record(
        self, a: Side, b: Side, result: float | None = None, score: Sequence[float] | None = None
    ) -> Self:
        """Settle the pairing of `a` and `b`. The `result` and `score` are from `a`'s side."""
        points = arguments.checked_score(score)
        return self._settled(a, b, "match", arguments.checked_result(result, points), points)

    def walkover(self, winner: Side, loser: Side) -> Self:
        return self._settled(winner, loser, "walkover", 1, None)

    def correct(
        self, number: int, result: float | None, score: Sequence[float] | None = None
    ) -> Self:
        """Change a pairing's result. With no result or score, open it again.

        What was played since stays.
        """
        pairing = self._drawn.get(number)
        if pairing is None or pairing.kind not in ("match", "walkover"):
            raise InputError(f"Pairing {number} is no match or walkover of this event.")
        points = arguments.checked_score(score)
        if result is not None or points is not None:
            result = arguments.checked_result(result, points)
        with self._changing() as event:
            if result is None or not self._settles(result):
                event._put(pairing if pairing.is_open else opened(pairing))
            else:
                event._put(replace(pairing, kind="match", result=result, score=points))
        return event

    def enter(self, player: Player, rating: float | None = None) -> Self:
        """Add a latecomer."""
        player = arguments.checked_player(player)
        if arguments.as_text(player) in map(arguments.as_text, self._entrants):
            raise InputError(f"{player} is already entered.")
        if self.finished:
            raise InputError("The event is finished.")
        arguments.check_count(len(self._entrants) + 1)
        seed = max(each.seed for each in self._entrants.values()) + 1
        with self._changing() as event:
            event._admit(Entrant(player, seed, arguments.checked_rating(rating, player)))
        return event

    def remove(self, player: Player) -> Self:
        """Take out an entrant who has not played, as if they had never entered."""
        self._entrant(player)
        if any(player in each.players for each in self._fixed()):
            raise InputError(f"{player} has taken part, so they can only withdraw.")
        arguments.check_count(len(self._entrants) - 1)
        with self._changing() as event:
            del event._entrants[player]
        return event

    def withdraw(self, player: Player) -> Self:
        with self._changing() as event:
            event._entrants[player] = replace(self._entrant(player), withdrawn=True)
        return event

    def reinstate(self, player: Player) -> Self:
        with self._changing() as event:
            event._entrants[player] = replace(self._entrant(player), withdrawn=False)
        return event

    def swap(self, one: Player, other: Player) -> Self:
        """Put each of two players where the other is. Doing so again undoes it."""
        one, other = arguments.checked_player(one), arguments.checked_player(other)
        if self._entrant(one) is self._entrant(other):
            raise InputError("A swap takes two different players.")
        with self._changing() as event:
            event._swap(one, other)
        return event

    def close(self) -> Self:
        """End the event as it stands."""
        return self.resume(self._options | {"closed": True}, self.entrants, self.drawn)

    def reopen(self) -> Self:
        with self._changing() as event:
            event._options.pop("closed", None)
        return event

    def renamed(self, names: Mapping[Player, Player]) -> Self:
        names = {old: arguments.checked_player(new) for old, new in names.items()}
        entrants = [
            replace(each, player=names.get(each.player, each.player)) for each in self.entrants
        ]
        arguments.seeded([each.player for each in entrants])
        return self.resume(
            self._options, entrants, (relabelled(each, names) for each in self.drawn)
        )

    def redrawn(self) -> Self:
        """For a resumed event whose results or entrants have changed: draw what is now due."""
        with self._changing() as event:
            return event

    def _draw(self) -> None:
        raise NotImplementedError

    def _swap(self, one: Player, other: Player) -> None:
        raise NotImplementedError

    def _follow(self, settled: Pairing) -> None:
        """Draw what is due after one more result."""
        self._draw()

    def _redraw(self) -> None:
        self._draw()
        self._boards.changed.update(self._entrants)
        self._give_boards()

    def _admit(self, entrant: Entrant) -> None:
        self._entrants[entrant.player] = entrant

    def _settles(self, result: float) -> bool:
        return True

    def _criteria(self, tally: Tally) -> list[Criterion]:
        return [tally.criterion(name) for name in ("points", *self.tie_breaks)]

    def _open(self) -> list[Pairing]:
        return sorted((each for each in self._drawn.values() if each.is_open), key=PLAYING_ORDER)

    def _playable(self, pairings: Sequence[Pairing]) -> Sequence[Pairing]:
        """Those of some open pairings that are still to be played."""
        return () if self._options.get("closed") else pairings

    def _fixed(self) -> Iterable[Pairing]:
        return (each for each in self._drawn.values() if each.is_played)

    def _still_in(self) -> list[Player]:
        return [each.player for each in self.entrants if not each.withdrawn]

    def _copy(self) -> Self:
        event = copy(self)
        event._options, event._entrants = self._options.copy(), self._entrants.copy()
        event._drawn, event._boards = self._drawn.copy(), self._boards.copy()
        return event

    @contextmanager
    def _changing(self) -> Iterator[Self]:
        event = self._copy()
        yield event
        event._redraw()

    def _settled(
        self, a: Side, b: Side, kind: Kind, result: float, score: tuple[float, float] | None
    ) -> Self:
        pairing = self._pairing_of(a, b)
        if not self._settles(result):
            return self
        if set(members(a)) != set(members(pairing.a)):
            result, score = 1 - result, score and (score[1], score[0])
        event, settled = self._copy(), replace(pairing, kind=kind, result=result, score=score)
        event._put(settled)
        event._follow(settled)
        event._give_boards()
        return event

    def _pairing_of(self, a: Side, b: Side) -> Pairing:
        players = members(a) + members(b)
        for player in players:
            self._entrant(player)
        sides = [set(members(a)), set(members(b))]

        def fits(pairing: Pairing) -> bool:
            first, second = set(members(pairing.a)), set(members(pairing.b))
            return sides in ([first, second], [second, first])

        theirs = self._playable(self._boards.coming.get(players[0], ())) if players else ()
        found = next(filter(fits, filter(BOARD, theirs)), None) or next(filter(fits, theirs), None)
        if found is None:
            why = self._why_not(fits, players)
            raise InputError(f"No pairing of {_versus(a, b)} is waiting for a result: {why}.")
        return found

    def _why_not(self, fits: Callable[[Pairing], bool], players: Sequence[Player]) -> str:
        if self.finished:
            return "the event is finished"
        if settled := [each.number for each in self.drawn if each.is_played and fits(each)]:
            return f"pairing {settled[-1]} has one already"
        for pairing in self.pairings:
            if set(players) & set(pairing.players):
                return f"board {pairing.board} has {_versus(pairing.a, pairing.b)}"
        return "none of them is at a board"

    def _entrant(self, player: Player) -> Entrant:
        if arguments.checked_player(player) not in self._entrants:
            hint = did_you_mean(str(player), map(str, self._entrants))
            raise InputError(f"{player} is not in this event.{hint}")
        return self._entrants[player]

    def _put(self, pairing: Pairing) -> None:
        old = self._drawn.get(pairing.number)
        if old is pairing:
            return
        if old and old.is_open:
            self._boards.remove(old)
        self._drawn[pairing.number] = pairing
        if self._last_number is not None:
            self._last_number = max(self._last_number, pairing.number)
        if pairing.is_open:
            self._boards.add(pairing)

    def _drop(self, number: int) -> None:
        if (old := self._drawn.pop(number, None)) and old.is_open:
            self._boards.remove(old)
        if number == self._last_number:
            self._last_number = None

    def _numbers(self) -> Iterator[int]:
        if self._last_number is None:
            self._last_number = max(self._drawn, default=0)
        return count(self._last_number + 1)

    def _is_in(self, player: Player) -> bool:
        return player in self._entrants and not self._entrants[player].withdrawn

    def _by_forfeit(self, pairing: Pairing) -> Pairing:
        """An unplayed duel, given to one side if the other has withdrawn, and otherwise open."""
        a, b = self._is_in(pairing.a), self._is_in(pairing.b)
        if a and b:
            return pairing if pairing.is_open else opened(pairing)
        return replace(pairing, kind="forfeit", result=float(a) if a or b else None, board=None)

    def _give_boards(self) -> None:
        for pairing in self._boards.called(self._playable):
            self._put(pairing)
        self._boards.changed.clear()


def _versus(a: Side, b: Side) -> str:
    return " against ".join(listing(members(side)) for side in (a, b))


def opened(pairing: Pairing) -> Pairing:
    return replace(pairing, kind="match", result=None, score=None, board=None)


def relabelled(pairing: Pairing, names: Mapping[Player, Player]) -> Pairing:
    def side(old: Side) -> Side:
        return tuple(map(side, old)) if isinstance(old, tuple) else names.get(old, old)

    return replace(pairing, a=side(pairing.a), b=side(pairing.b))
