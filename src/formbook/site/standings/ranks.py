"""Who is on a club's table, who has a rank there, and how the ranks have moved."""

from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from formbook.matches import Array
from formbook.site.clubs.models import Club
from formbook.site.standings.log import NO_SEAT, day_number
from formbook.site.standings.ranking import Ranking, ranks_among
from formbook.site.standings.standings import Standings

_WEEK = 7


class Place(NamedTuple):
    rank: int | None
    among: int


def active_table(standings: Standings, club: Club | None, *, everyone: bool = False) -> Ranking:
    """Return a table without idle and erased players, unless `everyone` is wanted.

    Those with less experience than the club asks for come last, and have no rank.
    """

    def worked_out() -> Ranking:
        table = standings.ranking(club.pk if club else None)
        if not everyone:
            last_days = _last_days(standings, club, table.ids)
            playing = _is_playing(table.ids, last_days, standings, club, standings.day)
            if not playing.all():
                return _ranked_again(standings, table.ids[playing], club)
        return ranked(standings, table, club)

    rules = club and (club.pk, club.idle_days, club.experience_for_rank)
    return standings.remembered(("active", rules, everyone), worked_out)


def ranked(standings: Standings, table: Ranking, club: Club | None) -> Ranking:
    """Take the rank from those in a `Standings.ranking` who lack the club's experience."""
    return _ranked_again(standings, table.ids, club) if _needed(club) else table


def table_with_movement(
    standings: Standings, club: Club | None, *, everyone: bool = False
) -> Ranking:
    """Return `active_table` with `moved`, the places gained in a week, and `is_new`.

    `moved` is NaN for whoever lacks a rank now or lacked one then. On a table that is less than
    a week old nobody is new.
    """

    def worked_out() -> Ranking:
        day = week_ago(standings)
        played = standings.log.count_until(day)
        then = ranks_after(standings, club, played, day, everyone=everyone)
        now = active_table(standings, club, everyone=everyone)
        old, new = then[now.ids], now.ranks
        is_new = np.isnan(old) & ~np.isnan(new) & (not np.isnan(then).all())
        return replace(now, moved=old - new, is_new=is_new)

    rules = club and (club.pk, club.idle_days, club.experience_for_rank)
    return standings.remembered((rules, everyone), worked_out)


def ranks_after(
    standings: Standings, club: Club | None, matches: int, day: date, *, everyone: bool = False
) -> Array:
    """Return each player's rank by id, or NaN, after the log's first `matches` and on a day."""
    ids, ratings, experience = _table_after(standings, club, matches, day, everyone)
    by_id = np.full(len(standings.directory), np.nan)
    by_id[ids] = _ranks(ratings, experience, club)
    return by_id


def leaders_after(standings: Standings, club: Club, matches: int, day: date) -> list[int]:
    """Return those whom `ranks_after` puts first, without ranking the others."""
    ids, ratings, experience = _table_after(standings, club, matches, day, everyone=False)
    has_rank = experience >= _needed(club)
    return sorted(ids[has_rank & (ratings == ratings[has_rank].max(initial=-np.inf))].tolist())


def _table_after(
    standings: Standings, club: Club | None, matches: int, day: date, everyone: bool
) -> tuple[Array, Array, Array]:
    """Return the ids, ratings and experience of those who were then on the table.

    Nothing is replayed: each player's next seat in the log says how they stood.
    """
    log, club_id = standings.log, club.pk if club else None
    cut = log.first_seat(matches)
    ids = standings.ranking(club_id).ids
    ids = ids[standings.first_seats(club_id)[ids] < cut]
    ratings, experience = standings.ratings[ids], standings.experience[ids]
    last_days = _last_days(standings, club, ids)

    # A long log is read several times as fast in its own order as in the table's.
    row_by_id = np.full(len(standings.directory), -1, np.int32)
    row_by_id[ids] = np.arange(len(ids))
    seats = cut + np.flatnonzero(log.seats["previous"][cut:] < cut)
    rows = row_by_id[log.seats["player"][seats]]
    seats, rows = seats[rows >= 0], rows[rows >= 0]
    ratings[rows], experience[rows] = (log.seats["before"][:, column][seats] for column in (0, 2))
    if club and club.idle_days:
        previous = log.seats["previous"][seats]
        days = log.matches["day"][log.match_of(previous)]
        last_days[rows] = np.where(previous == NO_SEAT, np.nan, days)

    listed = slice(None) if everyone else _is_playing(ids, last_days, standings, club, day)
    return ids[listed], ratings[listed], experience[listed]


def place_of(standings: Standings, club: Club | None, player: int) -> Place | None:
    """Return a player's rank on the table as it is first shown, and how many it ranks."""
    table = active_table(standings, club)
    row = table.position_of(player)
    return None if row is None else Place(table.rank_at(row), table.ranked)


def week_ago(standings: Standings) -> date:
    """Return the last day before the week, which is today and the six days before it."""
    return _days_before(standings.day, _WEEK)


def _ranked_again(standings: Standings, ids: Array, club: Club | None) -> Ranking:
    ranks = _ranks(standings.ratings[ids], standings.experience[ids], club)
    return Ranking(ids, ranks)[np.argsort(np.isnan(ranks), kind="stable")]


def _needed(club: Club | None) -> int:
    return club.experience_for_rank if club else 0


def _ranks(ratings: Array, experience: Array, club: Club | None) -> Array:
    """Level players share a rank. It is NaN for whoever lacks the club's experience."""
    has_rank = experience >= _needed(club)
    return np.where(has_rank, ranks_among(ratings, ratings[has_rank]), np.nan)


def _last_days(standings: Standings, club: Club | None, ids: Array) -> Array:
    """Return the number of the day on which each last played, or NaN where it doesn't matter."""
    if not (club and club.idle_days):
        return np.full(len(ids), np.nan)
    days = standings.last_played(ids)
    return np.where(np.isnat(days), np.nan, days.view(np.int64))


def _is_playing(
    ids: Array, last_days: Array, standings: Standings, club: Club | None, day: date
) -> Array:
    playing = np.ones(len(ids), bool)
    if erased := standings.directory.erased:
        playing &= ~np.isin(ids, list(erased))
    if club and club.idle_days:
        # Someone who has only an opening rating, and so NaN, has just been brought in.
        playing &= ~(last_days < day_number(_days_before(day, club.idle_days)))
    return playing


def _days_before(day: date, days: int) -> date:
    return day - min(timedelta(days), day - date.min)
