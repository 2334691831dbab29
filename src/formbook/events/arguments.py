"""Checks on what a caller gives an event."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from numbers import Integral
from typing import TypeAlias

import numpy as np

from formbook.errors import InputError
from formbook.events.records import Entrant, Player
from formbook.systems.parameters import check_number, check_whole

MOST_PLAYERS = 1024
MOST_ROUNDS = 500
_LONGEST = 1_000_000

# Players in seeding order, or each player's rating.
Players: TypeAlias = Iterable[Player] | Mapping[Player, float]
# One length for every match, or one for each round. The last then stands for any later round.
Lengths: TypeAlias = int | Sequence[int] | None


def seeded(players: Players) -> list[Entrant]:
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise InputError(f'players must be a list, such as ["Ann", "Bob"], not {players!r}.')
    if isinstance(players, (set, frozenset)):
        raise InputError("A set has no seeding order. Give the players as a list, top seed first.")
    if isinstance(players, Mapping):
        rated = [(checked_player(each), checked_rating(players[each], each)) for each in players]
        rated.sort(key=lambda each: inf if each[1] is None else -each[1])
    else:
        rated = [(checked_player(player), None) for player in players]
    check_count(len(rated))
    for name, times in Counter(as_text(player) for player, _ in rated).items():
        if times > 1:
            raise InputError(f"{name} is entered more than once.")
    return [Entrant(player, seed, rating) for seed, (player, rating) in enumerate(rated, 1)]


def check_count(players: int) -> None:
    if not 2 <= players <= MOST_PLAYERS:
        raise InputError(f"An event takes 2 to {MOST_PLAYERS:,} players, not {players:,}.")


def checked_player(player: Player) -> Player:
    """A NumPy value becomes Python's, which JSON can hold."""
    if not isinstance(player, (str, Integral)) or not str(player).strip():
        raise InputError(f"A player must be a name or a whole number, not {player!r}.")
    return player.item() if isinstance(player, np.generic) else player


def as_text(player: Player) -> str:
    """As a table of results has them, in which 1 and "1" are one player."""
    return player if isinstance(player, str) else str(int(player))


def checked_rating(rating: float | None, player: Player) -> float | None:
    return None if rating is None else check_number(rating, f"{player}'s rating")


def checked_lengths(lengths: Lengths, what: str = "length") -> list[int]:
    if lengths is None:
        return []
    each = lengths if isinstance(lengths, (list, tuple, range, np.ndarray)) else [lengths]
    return [check_whole(length, what, 1, _LONGEST) for length in each]


def checked_score(score: Sequence[float] | None) -> tuple[float, float] | None:
    if score is None:
        return None
    if not isinstance(score, (list, tuple, np.ndarray)) or len(score) != 2:
        raise InputError(f"score must be two numbers, such as (7, 3), not {score!r}.")
    a, b = (check_number(points, "Each side's score") for points in score)
    return (int(a), int(b)) if a.is_integer() and b.is_integer() else (a, b)


def checked_result(result: float | None, score: tuple[float, float] | None) -> float:
    """Without a result the score decides, and without either the first side won."""
    if result is None:
        return 1 if score is None or score[0] > score[1] else 0.5 if score[0] == score[1] else 0
    if result not in (1, 0.5, 0):
        raise InputError(f"result must be 1, 0.5 or 0, for the first side, not {result!r}.")
    return float(result)
