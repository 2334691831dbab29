"""What a match would be worth, if it were played now."""

from dataclasses import dataclass
from itertools import count

import polars as pl

from formbook.site.ledger.results import Result
from formbook.site.standings.details import Details
from formbook.site.standings.directory import numbers_below
from formbook.site.standings.log import MatchBatch
from formbook.site.standings.named_match import Seat
from formbook.site.standings.standings import Standings


@dataclass(frozen=True)
class Stake:
    """One player's expected score against another, and their change after each outcome."""

    expected: float
    change_on_win: float
    change_on_draw: float
    change_on_loss: float


def at_stake(standings: Standings, result: Result[int | str]) -> list[Seat]:
    """Return what recording a result would do to each player. The experience is from before it.

    It is played as the ledger would play it: at the end of its own day, with all its details.
    """
    log = standings.as_of(result.date).log
    known = len(log.roster.names)
    unused = count(max(known, len(standings.directory)))
    ids = [who if isinstance(who, int) else next(unused) for who in result.players]
    row = result.with_players(ids).as_columns() | {"match": 0, "position": 0, "club": 0}
    new = MatchBatch.of(pl.DataFrame([row]), Details())
    names = log.roster.names if max(ids) < known else numbers_below(max(ids) + 1)
    seats = log.played_on(new, names).seats
    figures = dict(
        zip(seats["player"], zip(seats["before"], seats["after"], strict=True), strict=True)
    )
    return [
        Seat(
            player,
            who if isinstance(who, str) else standings.directory.name(who),
            before=figures[player][0][0],
            after=figures[player][1][0],
            experience=int(figures[player][0][2]),
        )
        for who, player in zip(result.players, ids, strict=True)
    ]


def head_to_head(standings: Standings, a: int, b: int, length: int) -> tuple[Stake, Stake]:
    system, ratings = standings.system, (standings.rating(a), standings.rating(b))
    # Only this says where each starts, which for a newcomer may be a level that was learned.
    won, lost = system.explain(ratings, length=length, neutral=True)
    drawn, turned = (
        system.duel(*ratings, result, length=length, neutral=True) for result in (0.5, 0)
    )
    first, second = won.before.rating, lost.before.rating
    return (
        Stake(won.expected, won.change, drawn[0].rating - first, turned[0].rating - first),
        Stake(1 - won.expected, turned[1].rating - second, drawn[1].rating - second, lost.change),
    )
