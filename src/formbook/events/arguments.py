"""Checks on what a caller gives an event."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import TypeAlias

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
    if isinstance(players, Mapping):
        rated = [(player, checked_rating(rating)) for player, rating in players.items()]
        rated.sort(key=lambda each: -(each[1] or 0))
    else:
        rated = [(player, None) for player in players]
    check_count(len(rated))
    for player, times in Counter(checked_player(player) for player, _ in rated).items():
        if times > 1:
            raise InputError(f"{player} is entered more than once.")
    return [Entrant(player, seed, rating) for seed, (player, rating) in enumerate(rated, 1)]


def check_count(players: int) -> None:
    if not 2 <= players <= MOST_PLAYERS:
        raise InputError(f"An event takes 2 to {MOST_PLAYERS:,} players, not {players:,}.")


def checked_player(player: Player) -> Player:
    if not isinstance(player, (str, Integral)) or not str(player).strip():
        raise InputError(f"A player must be a name or a whole number, not {player!r}.")
    return player


def checked_rating(rating: float | None) -> float | None:
    return None if rating is None else check_number(rating, "A rating")


def checked_lengths(lengths: Lengths) -> list[int]:
    if lengths is None:
        return []
    each = lengths if isinstance(lengths, (list, tuple, range)) else [lengths]
    return [check_whole(length, "length", 1, _LONGEST) for length in each]


def checked_score(score: Sequence[float] | None) -> tuple[float, float] | None:
    if score is None:
        return None
    if not isinstance(score, (list, tuple)) or len(score) != 2:
        raise InputError(f"score must be two numbers, such as (7, 3), not {score!r}.")
    for points in score:
        check_number(points, "Each side's score")
    return score[0], score[1]


def checked_result(result: float | None, score: tuple[float, float] | None) -> float:
    """Without a result the score decides, and without either the first side won."""
    if result is None:
        return 1 if score is None or score[0] > score[1] else 0.5 if score[0] == score[1] else 0
    if result not in (1, 0.5, 0):
        raise InputError(f"result must be 1, 0.5 or 0, for the first side, not {result!r}.")
    return float(result)
