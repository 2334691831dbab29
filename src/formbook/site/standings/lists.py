"""Lists of matches, newest first."""

from collections.abc import Iterable
from datetime import date

import numpy as np

from formbook.matches import Array
from formbook.site.clubs.models import Club
from formbook.site.standings.log import day_number
from formbook.site.standings.named_match import NamedMatch, rated_match, without_ratings
from formbook.site.standings.standings import Standings, Unrated

# Until a club has this many matches, its lengths are taken to be any of the customary ones.
_FEWEST_TO_KNOW_LENGTHS = 20
_CUSTOMARY_LENGTHS = range(1, 26, 2)


class MatchList:
    """Rated and unrated matches, newest first. Only the slice that is asked for is built."""

    def __init__(self, standings: Standings, indices: Array, unrated: Iterable[Unrated]) -> None:
        """`indices` are positions in the log, rising."""
        self._standings, self._indices, self._unrated = standings, indices, list(unrated)

    def __len__(self) -> int:
        return len(self._indices) + len(self._unrated)

    def __getitem__(self, wanted: slice) -> list[NamedMatch]:
        start, stop, _ = wanted.indices(len(self))
        indices, rows = self._newest(stop)
        return [self._match(indices, row) for row in rows[start:].tolist()]

    def ids(self, count: int) -> list[int]:
        indices, rows = self._newest(count)
        rated = self._standings.log.matches["id"][indices].tolist()
        ids = rated + [entry.id for entry in self._unrated]
        return [ids[row] for row in rows.tolist()]

    def _newest(self, stop: int) -> tuple[Array, Array]:
        """Return positions in the log, and the order of those followed by the unrated matches."""
        matches, indices = self._standings.log.matches, self._indices[::-1][:stop]
        if not self._unrated:
            return indices, np.arange(len(indices))
        days = np.append(
            matches["day"][indices], [day_number(entry.result.date) for entry in self._unrated]
        )
        positions = np.append(
            matches["position"][indices], [entry.position for entry in self._unrated]
        )
        return indices, np.lexsort((positions, days))[::-1][:stop]

    def _match(self, indices: Array, row: int) -> NamedMatch:
        if row < len(indices):
            return rated_match(self._standings, int(indices[row]))
        entry = self._unrated[row - len(indices)]
        return without_ratings(self._standings.directory, entry.id, entry.club, entry.result)


def results(standings: Standings, club: int | None = None, day: date | None = None) -> MatchList:
    """List the matches that count, of one club or all, and of one day or all."""
    unrated = (
        entry
        for entry in standings.unrated.values()
        if club in (None, entry.club) and day in (None, entry.result.date)
    )
    return MatchList(standings, indices_of(standings, club, day), unrated)


def indices_of(standings: Standings, club: int | None, day: date | None = None) -> Array:
    matches = standings.log.matches
    first, end = 0, len(matches)
    if day:
        number = day_number(day)
        first, end = (int(matches["day"].searchsorted(number, side)) for side in ("left", "right"))
    return (
        np.arange(first, end)
        if club is None
        else first + np.flatnonzero(matches["club"][first:end] == club)
    )


def lengths_played(standings: Standings, club: Club) -> set[int]:
    played = standings.log.matches["length"][indices_of(standings, club.pk)]
    customary = _CUSTOMARY_LENGTHS if len(played) < _FEWEST_TO_KNOW_LENGTHS else ()
    return {club.usual_length, *np.unique(played).tolist(), *customary}
