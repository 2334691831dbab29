"""What every format shares: entrants, pairings, boards, and the changes that a director makes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import count
from operator import attrgetter
from typing import Any, ClassVar, Self

import polars as pl

from formbook.errors import InputError
from formbook.events import arguments
from formbook.events.records import Entrant, Kind, Pairing, Player, Side, Standing, members
from formbook.events.standings import Criterion, Tally, placed
from formbook.wording import did_you_mean, listing, plural


class Event:
    """A format, its entrants and the pairings made so far. A change returns a new event.

    A format's `_draw` brings the pairings into line with the entrants and results. It keeps
    whatever has been played, and changes nothing when it is run again.
    """

    name: ClassVar[str]
    tie_breaks: ClassVar[tuple[str, ...]] = ("head_to_head", "difference")

    def __init__(self, entrants: Iterable[Entrant], **options: Any) -> None:
        self._hold(options, entrants, ())
        self._redraw()
        self._give_boards()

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
        self._entrants = {each.player: each for each in entrants}
        self._drawn = {each.number: each for each in drawn}
        # These two spare a result from going through every pairing of a long league.
        self._open = _in_playing_order(each for each in self._drawn.values() if each.is_open)
        self._at_boards = {number: each for number, each in self._open.items() if each.board}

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
        return [self._drawn[number] for number in sorted(self._drawn)]

    @property
    def unplayed(self) -> list[Pairing]:
        """Every pairing that is drawn and still to be played, in playing order."""
        return self._playable()

    @property
    def pairings(self) -> list[Pairing]:
        """Those that are ready to be played, by board."""
        ready = () if self._options.get("closed") else self._at_boards.values()
        return sorted(ready, key=lambda each: each.board or 0)

    @property
    def waiting(self) -> list[Player]:
        """The players who are still in, and are not at a board."""
        busy = {player for pairing in self.pairings for player in pairing.players}
        return [] if self.finished else [each for each in self._still_in() if each not in busy]

    @property
    def finished(self) -> bool:
        return not self._playable()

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
        table = pl.DataFrame([asdict(row) for row in self.table], infer_schema_length=None)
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
        self._redraw()

    def _redraw(self) -> None:
        self._draw()
        self._open = _in_playing_order(self._open.values())

    def _admit(self, entrant: Entrant) -> None:
        self._entrants[entrant.player] = entrant

    def _settles(self, result: float) -> bool:
        return True

    def _criteria(self, tally: Tally) -> list[Criterion]:
        return [tally.criterion(name) for name in ("points", *self.tie_breaks)]

    def _playable(self) -> list[Pairing]:
        return [] if self._options.get("closed") else list(self._open.values())

    def _fixed(self) -> Iterable[Pairing]:
        return (each for each in self._drawn.values() if each.is_played)

    def _still_in(self) -> list[Player]:
        return [each.player for each in self.entrants if not each.withdrawn]

    def _copy(self) -> Self:
        event = type(self).__new__(type(self))
        vars(event).update({name: held.copy() for name, held in vars(self).items()})
        return event

    @contextmanager
    def _changing(self) -> Iterator[Self]:
        event = self._copy()
        yield event
        event._redraw()
        event._give_boards()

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
        for player in members(a) + members(b):
            self._entrant(player)
        sides = [set(members(a)), set(members(b))]

        def fits(pairing: Pairing) -> bool:
            first, second = set(members(pairing.a)), set(members(pairing.b))
            return sides in ([first, second], [second, first])

        found = next(filter(fits, self.pairings), None) or next(filter(fits, self.unplayed), None)
        if found is None:
            why = self._why_not(fits, members(a) + members(b))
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
        self._drawn[pairing.number] = pairing
        is_open = pairing.is_open
        for index, belongs in ((self._open, is_open), (self._at_boards, is_open and pairing.board)):
            if belongs:
                index[pairing.number] = pairing
            else:
                index.pop(pairing.number, None)

    def _drop(self, number: int) -> None:
        for index in (self._drawn, self._open, self._at_boards):
            index.pop(number, None)

    def _numbers(self) -> Iterator[int]:
        return count(max(self._drawn, default=0) + 1)

    def _is_in(self, player: Player) -> bool:
        return player in self._entrants and not self._entrants[player].withdrawn

    def _by_forfeit(self, pairing: Pairing) -> Pairing:
        """An unplayed duel, given to one side if the other has withdrawn, and otherwise open."""
        a, b = self._is_in(pairing.a), self._is_in(pairing.b)
        if a and b:
            return pairing if pairing.is_open else opened(pairing)
        return replace(pairing, kind="forfeit", result=float(a) if a or b else None, board=None)

    def _give_boards(self) -> None:
        """A pairing is ready once it is the next for all its players."""
        ready = self.pairings
        taken = {each.board for each in ready}
        free = (board for board in count(1) if board not in taken)
        busy = {player for pairing in ready for player in pairing.players}
        present = sum(not each.withdrawn for each in self._entrants.values())
        for pairing in self.unplayed:
            if len(busy) >= present - 1:
                break
            if busy.isdisjoint(pairing.players):
                self._put(replace(pairing, board=next(free)))
            busy.update(pairing.players)


def _in_playing_order(pairings: Iterable[Pairing]) -> dict[int, Pairing]:
    return {each.number: each for each in sorted(pairings, key=attrgetter("round", "number"))}


def _versus(a: Side, b: Side) -> str:
    return " against ".join(listing(members(side)) for side in (a, b))


def opened(pairing: Pairing) -> Pairing:
    return replace(pairing, kind="match", result=None, score=None, board=None)


def relabelled(pairing: Pairing, names: Mapping[Player, Player]) -> Pairing:
    def side(old: Side) -> Side:
        return tuple(map(side, old)) if isinstance(old, tuple) else names.get(old, old)

    return replace(pairing, a=side(pairing.a), b=side(pairing.b))
