"""One player's record in one game."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np

from formbook.matches import Array
from formbook.site.standings.lists import MatchList
from formbook.site.standings.log import date_of, day_number
from formbook.site.standings.ranking import Ranking
from formbook.site.standings.standings import Standings
from formbook.site.standings.tables import OUTCOMES, outcomes, row_of
from formbook.systems.lineup import result_of

_BEST_WINS = 5


@dataclass(frozen=True)
class Peak:
    rating: float
    date: date
    match: int


@dataclass(frozen=True)
class Streak:
    outcome: str
    matches: int


@dataclass(frozen=True)
class BestWin:
    id: int
    name: str
    # The opponent's, going into the match.
    rating: float
    date: date
    match: int


@dataclass(frozen=True)
class Record:
    """A player's record against one opponent. In a field, a win is finishing ahead of them."""

    id: int
    name: str
    wins: int
    draws: int
    losses: int

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(frozen=True)
class SomeMatches:
    matches: int
    change: float


@dataclass(frozen=True)
class _Encounters:
    """An entry for each opponent in each match. `owner` counts this player's matches."""

    owner: Array
    index: Array
    id: Array
    lead: Array
    rating: Array
    result: Array


class Career:
    """One player's rated matches in one game. A figure that needs a match is None without one."""

    def __init__(self, standings: Standings, player: int) -> None:
        self.standings, self.id = standings, player
        self.name = standings.directory.name(player)
        self._log = log = standings.log
        self._seats = log.seats_of(player)
        self._indices = log.match_of(self._seats)
        self._after = log.seats["after"][self._seats]
        self._unrated = [
            entry for entry in standings.unrated.values() if player in entry.result.players
        ]

    def __len__(self) -> int:
        return len(self._seats)

    def row(self, table: Ranking | None = None) -> dict[str, Any] | None:
        """Return the player's row of a table, by default the overall one."""
        return row_of(self.standings, self.standings.ranking() if table is None else table, self.id)

    @property
    def figures(self) -> dict[str, Any] | None:
        """The player's own figures in the overall table, without a rank or recent play."""
        listed = self.standings.rated_at(None)
        if self.id >= len(listed) or not listed[self.id]:
            return None
        return {
            name: one.item() for name, one in self.standings.figures(np.array([self.id])).items()
        }

    @cached_property
    def clubs(self) -> list[int]:
        """The ids of the clubs where the player has played, the most frequent first."""
        others = [entry.club for entry in self._unrated]
        if self.id in self.standings.openings.clubs:
            others.append(self.standings.openings.clubs[self.id])
        played = np.append(self._fact("club"), others).astype(int)
        clubs, counts = np.unique(played, return_counts=True)
        return [int(club) for club in clubs[np.argsort(-counts, kind="stable")]]

    @property
    def last_played(self) -> date | None:
        dates = [entry.result.date for entry in self._unrated]
        return max([*dates, self._date(self._indices[-1])] if len(self) else dates, default=None)

    def history(self, club: int | None = None) -> MatchList:
        indices = self._indices if club is None else self._indices[self._fact("club") == club]
        return MatchList(
            self.standings,
            indices,
            (entry for entry in self._unrated if club in (None, entry.club)),
        )

    def meetings(self, opponent: int) -> MatchList:
        met = self._encounters
        indices = met.index[met.id == opponent]
        unrated = (
            entry
            for entry in self._unrated
            if any(opponent in side and self.id not in side for side in entry.result.sides)
        )
        return MatchList(self.standings, indices, unrated)

    def elsewhere(self, club: int) -> SomeMatches:
        away = self._fact("club") != club
        unrated = sum(entry.club != club for entry in self._unrated)
        return SomeMatches(int(away.sum()) + unrated, self._change_in(away))

    def since(self, day: date) -> SomeMatches:
        """Sum up the rated matches after a day."""
        later = self._fact("day") > day_number(day)
        return SomeMatches(int(later.sum()), self._change_in(later))

    def _change_in(self, matches: Array) -> float:
        before = self._log.seats["before"][self._seats[matches], 0]
        return float((self._after[matches, 0] - before).sum())

    def curve(self) -> tuple[Array, Array, Array]:
        """Return the dates, ratings and margins before the first match and then after each."""
        states = np.vstack([self._log.seats["before"][self._seats[:1], :2], self._after[:, :2]])
        days = np.append(self._fact("day")[:1], self._fact("day")).astype("datetime64[D]")
        return days, states[:, 0], self._log.roster.system.margin(states[:, 0], states[:, 1])

    @property
    def first_rating(self) -> float:
        return float(self._log.seats["before"][self._seats[0], 0])

    @property
    def peak(self) -> Peak | None:
        """The player's highest rating. If that is the starting one, the match is their first."""
        if not len(self):
            return None
        best = int(self._after[:, 0].argmax())
        rating = float(self._after[best, 0])
        if rating <= self.first_rating:
            best, rating = 0, self.first_rating
        index = self._indices[best]
        return Peak(rating, self._date(index), int(self._log.matches["id"][index]))

    @property
    def streak(self) -> Streak | None:
        """The player's current run of like outcomes."""
        kinds, lengths = self._runs
        return Streak(OUTCOMES[kinds[-1]], int(lengths[-1])) if len(self) else None

    @cached_property
    def longest_streaks(self) -> dict[str, int]:
        kinds, lengths = self._runs
        return {
            name: int(lengths[kinds == kind].max(initial=0)) for kind, name in enumerate(OUTCOMES)
        }

    @property
    def score(self) -> float:
        """The player's wins, with a draw as a half, and in a field the share of sides beaten."""
        met = self._encounters
        owner, results = met.owner[met.lead], met.result[met.lead]
        return float((results / np.bincount(owner)[owner]).sum())

    @property
    def expected_score(self) -> float:
        return float(self._after[:, 2].sum())

    @property
    def best_wins(self) -> list[BestWin]:
        """The highest-rated opponents whom the player has beaten, each once."""
        met = self._encounters
        wins = np.flatnonzero(met.result == 1)
        wins = wins[np.argsort(-met.rating[wins], kind="stable")]
        best = wins[np.sort(np.unique(met.id[wins], return_index=True)[1])[:_BEST_WINS]]
        columns = (column[best].tolist() for column in (met.id, met.rating, met.index))
        return [
            BestWin(
                rival,
                self.standings.directory.name(rival),
                rating,
                self._date(index),
                int(self._log.matches["id"][index]),
            )
            for rival, rating, index in zip(*columns, strict=True)
        ]

    def records(self, most: int | None = None) -> list[Record]:
        """Return the record against each opponent, the most often met first."""
        ids, tally = self._tally
        order = np.argsort(-tally.sum(axis=1), kind="stable")[:most]
        return [self._record(int(ids[row]), tally[row]) for row in order]

    def record_against(self, opponent: int) -> Record:
        ids, tally = self._tally
        row = ids.searchsorted(opponent)
        has_met = row < len(ids) and ids[row] == opponent
        return self._record(opponent, tally[row] if has_met else np.zeros(3, int))

    @property
    def opponents(self) -> list[int]:
        ids: list[int] = self._tally[0].tolist()
        return ids

    def _record(self, opponent: int, tally: Array) -> Record:
        losses, draws, wins = tally.tolist()
        return Record(opponent, self.standings.directory.name(opponent), wins, draws, losses)

    def _fact(self, name: str) -> Array:
        return self._log.matches[name][self._indices]

    def _date(self, index: int) -> date:
        return date_of(self._log.matches["day"][index])

    @cached_property
    def _tally(self) -> tuple[Array, Array]:
        """The opponents' ids, and the losses, draws and wins against each."""
        ids, opponent = np.unique(self._encounters.id, return_inverse=True)
        cells = 3 * opponent + (2 * self._encounters.result).astype(int)
        return ids, np.bincount(cells, minlength=3 * len(ids)).reshape(-1, 3)

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        """The kind and the length of each run of like outcomes."""
        kinds = outcomes(self._log, self._seats)
        starts = np.flatnonzero(np.diff(kinds, prepend=-1))
        return kinds[starts], np.diff(starts, append=len(kinds))

    @cached_property
    def _encounters(self) -> _Encounters:
        columns = self._log.seats
        seats, owner = self._log.seats_in(self._indices)
        side = columns["lead"][seats].cumsum()
        opposed = side != side[seats == self._seats[owner]][owner]
        seats, owner = seats[opposed], owner[opposed]
        own_place, place = columns["place"][self._seats][owner], columns["place"][seats]
        return _Encounters(
            owner=owner,
            index=self._indices[owner],
            id=columns["player"][seats],
            lead=columns["lead"][seats],
            rating=columns["before"][seats, 0],
            result=result_of(own_place, place),
        )
