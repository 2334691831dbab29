"""One game, as the ledger stood at one revision."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl

from formbook.engine.loop import LAST_DAY
from formbook.engine.replay import states_on
from formbook.engine.roster import Roster
from formbook.engine.table import figures_of, last_played, listed
from formbook.matches import Array
from formbook.site.ledger.queries import counts_now
from formbook.site.ledger.results import Result, from_columns
from formbook.site.standings.details import Details
from formbook.site.standings.directory import Directory
from formbook.site.standings.log import NO_SEAT, Log, MatchBatch
from formbook.site.standings.openings import Openings
from formbook.site.standings.ranking import Ranking, ranks_among
from formbook.systems.rating import Rating
from formbook.systems.system import System

Kept = TypeVar("Kept")

_DAYS_REMEMBERED = 4
_NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Unrated:
    """A match that counts as played and moves no rating."""

    id: int
    club: int
    position: int
    result: Result


@dataclass(frozen=True, eq=False)
class LedgerDelta:
    """A game as the database now has it, with only the revisions after number `known`."""

    system: System
    openings: Openings
    directory: Directory
    revisions: pl.DataFrame
    known: int


@dataclass(frozen=True, eq=False)
class Standings:
    """A game's ratings at one moment. They never change, so a page can't see half a write."""

    directory: Directory
    openings: Openings
    log: Log
    unrated: Mapping[int, Unrated]
    # The day on which the ratings stand, since a deviation can grow with time.
    day: date
    _first_seats: dict[int | None, Array] = field(default_factory=dict)
    # The cache of `named_match.rated_match`, since one match is listed on many pages.
    built_matches: dict[Hashable, Any] = field(default_factory=dict)
    _tables: dict[Hashable, Any] = field(default_factory=dict)
    _days: dict[date, Self] = field(default_factory=dict)

    @classmethod
    def of(cls, delta: LedgerDelta, today: date) -> Self:
        rated, unrated = _counted(delta.revisions, Details())
        opening = delta.openings.roster(delta.system)
        log = Log.of(opening, rated.as_matches(delta.directory.numbers), rated.details)
        return cls(delta.directory, delta.openings, log, unrated, today).on(today)

    def revised(self, delta: LedgerDelta) -> Self:
        """Apply new revisions. Only the newest standings may be revised: a log grows in place."""
        if delta.revisions.is_empty() and delta.directory is self.directory:
            return self
        return self._after(delta, may_extend=True)

    def tried(self, delta: LedgerDelta) -> Self:
        """Apply revisions that may never be saved, leaving these standings' log as it is."""
        return self._after(delta, may_extend=False)

    def _after(self, delta: LedgerDelta, *, may_extend: bool) -> Self:
        directory, ids = delta.directory, delta.revisions["match"]
        rated, unrated = _counted(delta.revisions, self.log.details)
        old = ids.filter(ids <= delta.known).unique().to_numpy()
        gone = np.isin(self.log.matches["id"], old) if len(old) else np.zeros(len(self.log), bool)
        same_start = (delta.system, delta.openings) == (self.system, self.openings)
        first_seats, built = {}, {}
        if may_extend and same_start and not gone.any() and self.log.ends_before(rated):
            log = self.log.extended(rated, directory.numbers)
            # A later match changes no earlier one, but a new name might.
            built = self.built_matches if directory is self.directory else {}
            clubs = np.repeat(rated.facts["club"], rated.sizes)
            for club, known in list(self._first_seats.items()):
                first = np.pad(known, (0, len(directory) - len(known)), constant_values=_NEVER)
                new = np.arange(len(clubs)) if club is None else np.flatnonzero(clubs == club)
                np.minimum.at(first, rated.players[new], len(self.log.seats) + new)
                first_seats[club] = first
        else:
            opening = delta.openings.roster(delta.system)
            log = self.log.rewritten(opening, gone, rated, directory.numbers)
        replaced = set(old.tolist())
        kept = {match: entry for match, entry in self.unrated.items() if match not in replaced}
        after = type(self)(
            directory, delta.openings, log, kept | unrated, self.day, first_seats, built
        )
        return after.on(self.day)

    @property
    def system(self) -> System:
        return self.log.roster.system

    def on(self, today: date) -> Self:
        """Return the same matches, read on another day. Somewhere it may be tomorrow already."""
        span = self.log.roster.span
        day = max(today, span[1]) if span else today
        return self if day == self.day else replace(self, day=day, _tables={}, _days={})

    def as_of(self, day: date) -> Self:
        """Return the standings as they were at the end of a day."""
        earlier = self._days.get(day)
        if earlier is None:
            unrated = {
                match: entry for match, entry in self.unrated.items() if entry.result.date <= day
            }
            log = self.log.until(self.opening, day)
            earlier = type(self)(self.directory, self.openings, log, unrated, day)
            if len(self._days) >= _DAYS_REMEMBERED:
                self._days.clear()
            self._days[day] = earlier
        return earlier

    def under(self, system: System) -> Self:
        """Return the same matches, rated by another system."""
        if system == self.system:
            return self
        openings = self.openings_under(system)
        log = self.log.replayed_from(openings.roster(system))
        return replace(self, openings=openings, log=log, built_matches={}, _tables={}, _days={})

    def openings_under(self, system: System) -> Openings:
        usual_length = int(np.bincount(self.log.matches["length"]).argmax()) if len(self.log) else 1
        return self.openings.converted(self.system, system, usual_length)

    @property
    def opening(self) -> Roster:
        return self.openings.roster(self.system)

    def rated_at(self, club: int | None) -> Array:
        """Return a mask by id of the players with a rated match or an opening rating at a club.

        With None, any club will do.
        """
        return self._listed if club is None else self.first_seats(club) < _NEVER

    def first_seats(self, club: int | None) -> Array:
        """Return, by id, each player's first seat in the log at a club, or with None anywhere.

        An opening rating comes before every seat, and someone who has yet to play after them all.
        """
        if club not in self._first_seats:
            matches, first = self.log.matches, np.full(len(self.directory), _NEVER, np.int32)
            if club is None:
                seats = np.flatnonzero(self.log.seats["previous"] == NO_SEAT)
            else:
                seats = np.flatnonzero(np.repeat(matches["club"] == club, matches["size"]))
            np.minimum.at(first, self.log.seats["player"][seats], seats.astype(np.int32))
            first[self.openings.at(club)] = NO_SEAT
            self._first_seats[club] = first
        return self._first_seats[club]

    def played_at(self, club: int | None) -> Array:
        """Return the mask of `rated_at`, plus those who have played only unrated matches."""
        mask = self.rated_at(club).copy()
        for entry in self.unrated.values():
            if club in (None, entry.club):
                mask[entry.result.players] = True
        return mask

    def played_beyond(self, club: int) -> Array:
        """Return a mask by id of those who have played at any club but this one."""
        mask = self._seated_in(self.log.matches["club"] != club)
        mask[[player for player, own in self.openings.clubs.items() if own != club]] = True
        for entry in self.unrated.values():
            mask[entry.result.players] |= entry.club != club
        return mask

    def _seated_in(self, matches: Array) -> Array:
        mask = np.zeros(len(self.directory), bool)
        mask[self.log.seats["player"][np.repeat(matches, self.log.matches["size"])]] = True
        return mask

    def ranking(self, club: int | None = None) -> Ranking:
        """Return the players, best first. A club's leaves out those whom it has hidden."""

        def worked_out() -> Ranking:
            (ids,) = self.rated_at(club).nonzero()
            if hidden := [player for at, player in self.directory.hidden if at == club]:
                ids = ids[~np.isin(ids, hidden)]
            # A club that has every player has the overall ranking.
            return self.remembered(ids.tobytes(), lambda: self._ranking_of(ids))

        return self.remembered(("ranking", club), worked_out)

    def _ranking_of(self, ids: Array) -> Ranking:
        ids = ids[(-self.ratings[ids]).argsort()]
        ratings = self.ratings[ids]
        ranks = ranks_among(ratings, ratings)
        if (ratings[1:] == ratings[:-1]).any():
            ids = ids[np.lexsort((self.directory.name_order[ids], -self.experience[ids], ranks))]
        return Ranking(ids, ranks)

    def figures(self, ids: Array) -> dict[str, Array]:
        """Return these players' figures, under the names that the library's table has for them."""
        return figures_of(self.log.roster, self._states, ids)

    def last_played(self, ids: Array) -> Array:
        """Return the day of each one's last rated match, or NaT."""
        return last_played(self.log.roster, self.log.roster.tally[ids, LAST_DAY])

    def table(self, club: int | None = None) -> pl.DataFrame:
        """Return the library's table, with `id`. A club's leaves out the players it has hidden."""
        return self.frame(self.ranking(club))

    def frame(self, ranking: Ranking) -> pl.DataFrame:
        ids = pl.Series(ranking.ids, dtype=pl.UInt32)
        ranks = pl.Series(ranking.ranks, nan_to_null=True).cast(pl.Int64)
        who = {"rank": ranks, "player": self.directory.names[ids], "id": ids}
        return pl.DataFrame({**who, **self.figures(ranking.ids)})

    def remembered(self, key: Hashable, work_out: Callable[[], Kept]) -> Kept:
        """Keep a table that is worked out from these standings, for as long as they last."""
        if key not in self._tables:
            self._tables[key] = work_out()
        kept: Kept = self._tables[key]
        return kept

    @property
    def ratings(self) -> Array:
        """Everyone's rating, by id."""
        return self._states[:, 0]

    @property
    def experience(self) -> Array:
        """Everyone's experience, by id."""
        return self._states[:, 2]

    def rating(self, player: int | None) -> Rating:
        """Return a player's rating, or with None a newcomer's."""
        if player is None or player >= len(self._states):
            return self.system.rating()
        return self.system.for_replay().to_rating(tuple(self._states[player].tolist()))

    @cached_property
    def _states(self) -> Array:
        return states_on(self.log.roster, self.day)

    @cached_property
    def _listed(self) -> Array:
        return listed(self.log.roster)


def _counted(revisions: pl.DataFrame, earlier: Details) -> tuple[MatchBatch, dict[int, Unrated]]:
    """Return the rated matches in playing order and the unrated, as last revised."""
    counted = revisions.filter(counts_now())
    unrated = {
        row["match"]: Unrated(row["match"], row["club"], row["position"], from_columns(row))
        for row in counted.filter(~pl.col("rated")).iter_rows(named=True)
    }
    return MatchBatch.of(counted.filter("rated").sort("date", "position"), earlier), unrated
