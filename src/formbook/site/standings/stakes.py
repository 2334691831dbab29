"""What a match would be worth, if it were played now."""

from collections.abc import Sequence
from dataclasses import dataclass

from formbook.site.standings.standings import Standings


@dataclass(frozen=True)
class Stake:
    """For one of two players: their expected score, and their change after each outcome."""

    expected: float
    change_on_win: float
    change_on_draw: float
    change_on_loss: float


def changes(
    standings: Standings, sides: Sequence[Sequence[int | None]], places: Sequence[int], length: int
) -> list[list[float]]:
    """Each player's change, in the shape of `sides`. None is a newcomer."""
    before = [[standings.rating(player) for player in side] for side in sides]
    # Not from `update`, since a system may start a newcomer at a level that it has learned.
    explained = iter(standings.system.explain(before, places, length=length, neutral=True))
    return [[next(explained).change for _ in side] for side in before]


def head_to_head(standings: Standings, a: int, b: int, length: int) -> tuple[Stake, Stake]:
    expected = standings.system.predict(
        standings.rating(a), standings.rating(b), length=length, neutral=True
    )
    a_wins, drawn, b_wins = (
        changes(standings, [[a], [b]], places, length) for places in ((1, 2), (1, 1), (2, 1))
    )
    return (
        Stake(expected, a_wins[0][0], drawn[0][0], b_wins[0][0]),
        Stake(1 - expected, b_wins[1][0], drawn[1][0], a_wins[1][0]),
    )
