"""What a match would be worth, if it were played now."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import polars as pl

from formbook.site.ledger.results import Result
from formbook.site.standings.details import Details
from formbook.site.standings.directory import numbers_below
from formbook.site.standings.log import MatchBatch
from formbook.site.standings.named_match import Seat
from formbook.site.standings.standings import Standings
from formbook.systems.rating import Rating
from formbook.systems.system import System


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


def _changes(
    system: System, before: Sequence[Sequence[Rating]], places: Sequence[int], length: int
) -> list[list[float]]:
    """Return each player's change, in the shape of `before`."""
    # Not from `update`, since a system may start a newcomer at a level that it has learned.
    explained = iter(system.explain(before, places, length=length, neutral=True))
    return [[next(explained).change for _ in side] for side in before]


def head_to_head(standings: Standings, a: int, b: int, length: int) -> tuple[Stake, Stake]:
    system, first, second = standings.system, standings.rating(a), standings.rating(b)
    expected = system.predict(first, second, length=length, neutral=True)
    a_wins, drawn, b_wins = (
        _changes(system, [[first], [second]], places, length) for places in ((1, 2), (1, 1), (2, 1))
    )
    return (
        Stake(expected, a_wins[0][0], drawn[0][0], b_wins[0][0]),
        Stake(1 - expected, b_wins[1][0], drawn[1][0], a_wins[1][0]),
    )
