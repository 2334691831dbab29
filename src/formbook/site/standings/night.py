"""One day's play at a club."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from formbook.site.standings.league import outcomes
from formbook.site.standings.log import date_of, day_number
from formbook.site.standings.played import NewestFirst, Played, indices_of, rated_match, results
from formbook.site.standings.standings import Standings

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
    matches: NewestFirst
    # Those who rose most come first.
    movers: list[Mover]
    upset: Played | None
    previous: dt.date | None
    next: dt.date | None


def night(standings: Standings, club: int, day: dt.date) -> Night:
    log = standings.log
    indices = indices_of(standings, club, day)
    seats, owner = log.seats_in(indices)
    outcome, after = outcomes(log, seats), log.seats["after"][seats]
    before = log.seats["before"][seats]
    experience = before[:, 2].astype(int) + log.matches["length"][indices][owner]
    played = pl.DataFrame(
        {
            "id": log.seats["player"][seats],
            "outcome": outcome,
            "after": after[:, 0],
            "before": before[:, 0],
            "experience": experience,
        }
    )
    totals = played.group_by("id", maintain_order=True).agg(
        *((pl.col("outcome") == kind).sum().alias(str(kind)) for kind in (2, 1, 0)),
        change=(pl.col("after") - pl.col("before")).sum(),
        rating=pl.col("after").last(),
        experience=pl.col("experience").last(),
    )
    movers = [
        Mover(player, standings.directory.name(player), *figures)
        for player, *figures in totals.sort(
            "change", descending=True, maintain_order=True
        ).iter_rows()
    ]
    chances = np.where(outcome == 2, after[:, 2], 1.0)
    upset = (
        rated_match(standings, int(indices[owner[chances.argmin()]]))
        if chances.min(initial=1) < _UPSET
        else None
    )
    return Night(
        day, results(standings, club, day), movers, upset, *_neighbours(standings, club, day)
    )


def _neighbours(
    standings: Standings, club: int, day: dt.date
) -> tuple[dt.date | None, dt.date | None]:
    days = standings.log.matches["day"][indices_of(standings, club)]
    number = day_number(day)
    near = [*days[days < number][-1:], *days[days > number][:1]]
    dates = [date_of(other) for other in near]
    dates += [entry.result.date for entry in standings.unrated.values() if entry.club == club]
    return max((other for other in dates if other < day), default=None), min(
        (other for other in dates if other > day), default=None
    )
