"""Who is on a club's table, who has a rank there, and how the ranks have moved."""

from datetime import date, timedelta
from typing import Any

import numpy as np
import polars as pl

from formbook.site.clubs.models import Club
from formbook.site.standings.log import NO_SEAT
from formbook.site.standings.standings import Standings

_WEEK = 7


def active_table(
    standings: Standings, club: Club | None, *, everyone: bool = False
) -> pl.DataFrame:
    """Return a table without idle and erased players, unless `everyone` is wanted.

    Those with less experience than the club asks for come last, and their `rank` is null.
    """

    def worked_out() -> pl.DataFrame:
        table = standings.table(club.pk if club else None)
        listed = table if everyone else _playing(table, standings, club, standings.day)
        return ranked(listed, club) if listed is table else _ranked_again(listed, club)

    rules = club and (club.pk, club.idle_days, club.experience_for_rank)
    return standings.remembered(("active", rules, everyone), worked_out)


def ranked(table: pl.DataFrame, club: Club | None) -> pl.DataFrame:
    """Take the rank from those in one of `Standings.table` who lack the club's experience."""
    return _ranked_again(table, club) if _needed(club) else table


def table_with_movement(
    standings: Standings, club: Club | None, *, everyone: bool = False
) -> pl.DataFrame:
    """Return `active_table` with `moved`, the places gained in a week, and `is_new`.

    `moved` is null for whoever lacks a rank now or lacked one then. On a table that is less than
    a week old nobody is new.
    """

    def worked_out() -> pl.DataFrame:
        day = week_ago(standings)
        played = standings.log.count_until(day)
        then = ranks_after(standings, club, played, day, everyone=everyone)
        now = active_table(standings, club, everyone=everyone)
        by_id = np.full(len(standings.directory), np.nan)
        by_id[then["id"].to_numpy()] = then["rank"].to_numpy()
        old = pl.Series(by_id[now["id"].to_numpy()], nan_to_null=True).cast(pl.Int64)
        is_new = old.is_null() & now["rank"].is_not_null() & (not then.is_empty())
        return now.hstack([(old - now["rank"]).alias("moved"), is_new.alias("is_new")])

    rules = club and (club.pk, club.idle_days, club.experience_for_rank)
    return standings.remembered((rules, everyone), worked_out)


def ranks_after(
    standings: Standings, club: Club | None, matches: int, day: date, *, everyone: bool = False
) -> pl.DataFrame:
    """Return the `id` and `rank` of the ranked players after the log's first `matches`, on a day.

    Nothing is replayed: each player's next seat in the log says how they stood.
    """
    log, club_id = standings.log, club.pk if club else None
    cut = log.first_seat(matches)
    table = standings.table(club_id).select("id", "rating", "experience", "last_played")
    table = table.filter(standings.first_seats(club_id)[table["id"].to_numpy()] < cut)

    next_seats = np.full(len(standings.directory), NO_SEAT)
    seats = cut + np.flatnonzero(log.seats["previous"][cut:] < cut)
    next_seats[log.seats["player"][seats]] = seats
    seats = next_seats[table["id"].to_numpy()]
    rows = np.flatnonzero(seats != NO_SEAT)
    before, previous = log.seats["before"][seats[rows]], log.seats["previous"][seats[rows]]
    last_days = pl.Series(log.matches["day"][log.match_of(previous)]).cast(pl.Date)
    table = table.with_columns(
        table["rating"].clone().scatter(rows, before[:, 0]),
        table["experience"].clone().scatter(rows, before[:, 2].astype(np.int64)),
        table["last_played"]
        .clone()
        .scatter(rows, last_days.scatter(np.flatnonzero(previous == NO_SEAT), None)),
    )
    listed = table if everyone else _playing(table, standings, club, day)
    return listed.select("id", _rank(club)).drop_nulls()


def row_of(table: pl.DataFrame, player: int | None) -> dict[str, Any] | None:
    row = None if player is None else table["id"].index_of(player)
    return None if row is None else table.row(row, named=True)


def week_ago(standings: Standings) -> date:
    """Return the last day before the week, which is today and the six days before it."""
    return _days_before(standings.day, _WEEK)


def _ranked_again(table: pl.DataFrame, club: Club | None) -> pl.DataFrame:
    return table.with_columns(_rank(club)).sort(pl.col("rank").is_null(), maintain_order=True)


def _needed(club: Club | None) -> int:
    return club.experience_for_rank if club else 0


def _rank(club: Club | None) -> pl.Expr:
    rating = pl.when(pl.col("experience") >= _needed(club)).then("rating")
    return rating.rank("min", descending=True).cast(pl.Int64).alias("rank")


def _playing(
    table: pl.DataFrame, standings: Standings, club: Club | None, day: date
) -> pl.DataFrame:
    if erased := standings.directory.erased:
        table = table.filter(~pl.col("id").is_in(list(erased)))
    if club and club.idle_days:
        is_recent = pl.col("last_played") >= _days_before(day, club.idle_days)
        # Someone who has only an opening rating has just been brought in.
        table = table.filter(is_recent.fill_null(True))
    return table


def _days_before(day: date, days: int) -> date:
    return day - min(timedelta(days), day - date.min)
