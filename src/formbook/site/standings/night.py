"""One day's play at a club."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from formbook.engine.loop import WINS
from formbook.site.standings.lists import MatchList, indices_of, results
from formbook.site.standings.log import date_of, day_number
from formbook.site.standings.named_match import NamedMatch, rated_match
from formbook.site.standings.standings import Standings
from formbook.site.standings.totals import seats_frame, totals

# A win is an upset only if the winner's chance was clearly under a half.
_UPSET = 0.45


@dataclass(frozen=True)
class Mover:
    id: int
    name: str
    wins: int
    draws: int
    losses: int
    # From this club's matches alone.
    change: float
    rating: float
    experience: int


@dataclass(frozen=True)
class Night:
    date: dt.date
    matches: MatchList
    # Those who rose most come first.
    movers: list[Mover]
    upset: NamedMatch | None
    previous: dt.date | None
    next: dt.date | None


def night(standings: Standings, club: int, day: dt.date) -> Night:
    seats = seats_frame(standings.log, indices_of(standings, club, day))
    movers = [
        Mover(name=standings.directory.name(row["id"]), **row)
        for row in totals(seats).drop("variance").iter_rows(named=True)
    ]
    movers.sort(key=lambda mover: -mover.change)
    chances = np.where(seats["outcome"].to_numpy() == WINS, seats["expected"].to_numpy(), 1)
    has_upset = chances.min(initial=1) < _UPSET
    upset = rated_match(standings, seats["index"][int(chances.argmin())]) if has_upset else None
    return Night(
        day, results(standings, club, day), movers, upset, *neighbours(standings, club, day)
    )


def neighbours(
    standings: Standings, club: int, day: dt.date
) -> tuple[dt.date | None, dt.date | None]:
    """Return the club's days of play before and after a day."""
    days = standings.log.matches["day"][indices_of(standings, club)]
    number = day_number(day)
    near = [*days[days < number][-1:], *days[days > number][:1]]
    dates = [date_of(other) for other in near]
    dates += [entry.result.date for entry in standings.unrated.values() if entry.club == club]
    earlier, later = [each for each in dates if each < day], [each for each in dates if each > day]
    return max(earlier, default=None), min(later, default=None)
