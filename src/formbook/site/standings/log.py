"""One game's rated matches in playing order, with what each did to each player."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from formbook.engine import runner
from formbook.engine.history import MatchInputs, match_inputs
from formbook.engine.replay import Replayed, replay
from formbook.engine.roster import EPOCH, Roster
from formbook.matches import Array, Matches, constant
from formbook.names import Names
from formbook.site.ledger.results import seats_of
from formbook.site.standings.columns import Columns
from formbook.site.standings.details import Details
from formbook.site.standings.replay_thread import on_replay_thread
from formbook.systems.explanation import Explanation

NO_SEAT = -1
_FACTS = ("id", "day", "position", "club", "length", "advantage", "details")
_SECONDS_TO_LINK = 1e-7
_MATCHES_IN_A_BLOCK, _BLOCKS_REMEMBERED = 128, 100


def day_number(day: date) -> np.int32:
    """Return a date in the log's own type, or a search would convert the whole column."""
    return np.int32((day - EPOCH).days)


def date_of(number: np.int32) -> date:
    return EPOCH + timedelta(int(number))


@dataclass(frozen=True, eq=False)
class MatchBatch:
    """A batch of matches that have not been through the engine."""

    facts: dict[str, Array]
    details: Details
    sizes: Array
    players: Array
    places: Array
    leads: Array

    @classmethod
    def of(cls, revisions: pl.DataFrame, earlier: Details) -> Self:
        """Build a batch from revisions.

        Its details follow those of the `earlier` matches, whose row numbers stay good.
        """
        details, numbers = earlier.including(revisions)
        frame = revisions.with_columns(
            id="match", day=pl.col("date").to_physical(), details=numbers
        )
        return cls({name: frame[name].to_numpy() for name in _FACTS}, details, *seats_of(revisions))

    def followed_by(self, more: Self) -> Self:
        facts = {name: np.concatenate([self.facts[name], more.facts[name]]) for name in _FACTS}
        columns = ("sizes", "players", "places", "leads")
        seats = (np.concatenate([getattr(self, name), getattr(more, name)]) for name in columns)
        return type(self)(facts, more.details, *seats)

    def as_matches(self, names: Names) -> Matches:
        starts = np.zeros(len(self.sizes) + 1, np.int64)
        np.cumsum(self.sizes, out=starts[1:])
        facts = pl.DataFrame(self.facts).with_columns(
            *self.details.facts(self.facts["details"]), date=pl.col("day").cast(pl.Date)
        )
        weights = constant(1, len(self.players), float)
        return Matches(names, starts, self.players, self.places, self.leads, weights, facts)


@dataclass(frozen=True, eq=False)
class Log:
    """A game's rated matches, replayed.

    It never changes, and its roster is numbered by player id.
    """

    roster: Roster
    # By match: the facts, `start` (its first seat) and `size`.
    matches: Columns
    # By seat: `player`, `place`, `lead`, the engine's `before` and `after`, and `previous`, which
    # is the same player's seat in the match before.
    seats: Columns
    # By player: their last seat.
    latest: Array
    details: Details

    @classmethod
    def of(cls, opening: Roster, matches: Matches, details: Details) -> Self:
        return cls._played(opening, matches, details, np.empty(0, np.int32), 0)

    @classmethod
    def _played(
        cls, roster: Roster, matches: Matches, details: Details, latest: Array, first_seat: int
    ) -> Self:
        # Players are numbered by id in both, so their names need not be matched.
        replayed = replay(roster.grown_to(matches.names), matches, history=True)
        players = np.ascontiguousarray(matches.players)
        latest = np.concatenate(
            [latest, np.full(len(matches.names) - len(latest), NO_SEAT, np.int32)]
        )
        previous = np.empty(len(players), np.int32)
        arguments = (players, len(players), first_seat, latest, previous)
        runner.run(_link_seats, *arguments, plain_seconds=len(players) * _SECONDS_TO_LINK)
        facts = {name: matches.facts[name].to_numpy() for name in _FACTS}
        seats = {
            "player": players,
            "place": matches.places,
            "lead": matches.leads,
            "previous": previous,
        }
        return cls(
            replayed.roster,
            Columns(
                facts
                | {
                    "start": matches.starts[:-1] + first_seat,
                    "size": matches.sizes.astype(np.int16),
                }
            ),
            Columns(seats | {"before": replayed.before, "after": replayed.after}),
            latest,
            details,
        )

    def __len__(self) -> int:
        return len(self.matches)

    def ends_before(self, new: MatchBatch) -> bool:
        """Whether these matches, themselves in playing order, all come after the last one here."""
        if not len(self.matches) or not len(new.sizes):
            return True
        last = (self.matches["day"][-1], self.matches["position"][-1])
        return bool(last < (new.facts["day"][0], new.facts["position"][0]))

    def played_on(self, new: MatchBatch, names: Names) -> Self:
        """Return a log of only the new matches, played from where this one ends."""
        matches = new.as_matches(names)
        return self._played(self.roster, matches, new.details, self.latest, len(self.seats))

    def extended(self, new: MatchBatch, names: Names) -> Self:
        """Return the log with later matches added. Only those are played."""
        more = self.played_on(new, names)
        fits = self.matches.has_room_for(more.matches) and self.seats.has_room_for(more.seats)
        log = self if fits else self._with_room_for(more)
        return replace(
            more, matches=log.matches.extended(more.matches), seats=log.seats.extended(more.seats)
        )

    @on_replay_thread
    def _with_room_for(self, more: "Log") -> Self:
        matches, seats = (
            self.matches.with_room_for(more.matches),
            self.seats.with_room_for(more.seats),
        )
        return replace(self, matches=matches, seats=seats)

    @on_replay_thread
    def rewritten(self, opening: Roster, gone: Array, new: MatchBatch, names: Names) -> Self:
        """Replay everything, without the matches marked `gone` and with the new ones in place."""
        return self.of(opening, self._merged(gone, new, names), new.details)

    def _merged(self, gone: Array, new: MatchBatch, names: Names) -> Matches:
        both = self._unplayed().followed_by(new)
        order = np.argsort(
            both.facts["day"].astype(np.int64) << 32 | both.facts["position"], kind="stable"
        )
        order = order[~np.concatenate([gone, np.zeros(len(new.sizes), bool)])[order]]
        return both.as_matches(names).take(order)

    @on_replay_thread
    def replayed_from(self, opening: Roster) -> Self:
        return self.of(opening, self.as_matches(), self.details)

    @on_replay_thread
    def until(self, opening: Roster, day: date) -> Self:
        count = self.count_until(day)
        if count == len(self.matches):
            return self
        seats = self.seats.head(int(self.matches["start"][count]))
        head = replace(self, matches=self.matches.head(count), seats=seats)
        # The seats are as they were, so only the roster is worked out again.
        roster = replay(opening.grown_to(self.roster.names), head.as_matches()).roster
        latest = np.full(len(self.latest), NO_SEAT, np.int32)
        latest[seats["player"]] = np.arange(len(seats))
        return replace(head, roster=roster, latest=latest)

    def count_before(self, day: date) -> int:
        return int(self.matches["day"].searchsorted(day_number(day)))

    def count_until(self, day: date) -> int:
        return int(self.matches["day"].searchsorted(day_number(day), side="right"))

    def first_seat(self, index: int) -> int:
        """Return where a match's seats start, or for the match to come, where they will."""
        return int(self.matches["start"][index]) if index < len(self) else len(self.seats)

    def as_matches(self) -> Matches:
        """Return the log as the library's `Matches`, with players named by their ids."""
        return self._unplayed().as_matches(self.roster.names)

    def _unplayed(self, matches: slice = slice(None), seats: slice = slice(None)) -> MatchBatch:
        facts = {name: self.matches[name][matches] for name in _FACTS}
        by_seat = (self.seats[name][seats] for name in ("player", "place", "lead"))
        return MatchBatch(facts, self.details, self.matches["size"][matches], *by_seat)

    def index_of(self, match_id: int) -> int | None:
        (found,) = (self.matches["id"] == match_id).nonzero()
        return int(found[0]) if len(found) else None

    def match_of(self, seats: Array) -> Array:
        return self.matches["start"].searchsorted(seats, side="right") - 1

    def seats_in(self, matches: Array) -> tuple[Array, Array]:
        """Return every seat of these matches, and the position of its match in the argument."""
        sizes = self.matches["size"][matches].astype(np.int64)
        owner = np.repeat(np.arange(len(matches)), sizes)
        return (self.matches["start"][matches] - sizes.cumsum() + sizes)[owner] + np.arange(
            len(owner)
        ), owner

    def seats_of(self, player: int) -> Array:
        """Return a player's seats, oldest first."""
        previous, seats = self.seats["previous"].data, []
        seat = int(self.latest[player]) if player < len(self.latest) else NO_SEAT
        while seat != NO_SEAT:
            seats.append(seat)
            seat = previous[seat]
        return np.array(seats[::-1], np.int64)

    def explain(self, index: int) -> list[Explanation]:
        return self.inputs(index).explain()

    def inputs(self, index: int) -> MatchInputs:
        first = index - index % _MATCHES_IN_A_BLOCK
        if (block := self._blocks.get(first)) is None:
            if len(self._blocks) >= _BLOCKS_REMEMBERED:
                self._blocks.clear()
            block = self._blocks[first] = self._block(first)
        return match_inputs(*block, index - first)

    def _block(self, first: int) -> tuple[Matches, Replayed]:
        """Return some matches in the engine's form. A hundred cost no more than one."""
        end = min(first + _MATCHES_IN_A_BLOCK, len(self))
        seats = slice(self.first_seat(first), self.first_seat(end))
        matches = self._unplayed(slice(first, end), seats).as_matches(self.roster.names)
        before, after = self.seats["before"][seats], self.seats["after"][seats]
        return matches, Replayed(self.roster, matches.players, before, after)

    @cached_property
    def _blocks(self) -> dict[int, tuple[Matches, Replayed]]:
        return {}


def _link_seats(
    players: list[int], count: int, first_seat: int, latest: list[int], previous: list[int]
) -> None:
    for seat in range(count):
        previous[seat] = latest[players[seat]]
        latest[players[seat]] = first_seat + seat
