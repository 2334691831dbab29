"""A caller's sides, ranks and weights, checked and turned into a lineup."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from sys import float_info
from typing import Any

from formbook.errors import InputError
from formbook.systems.lineup import LONGEST_MATCH, MOST_PLAYERS_IN_A_MATCH, Lineup, State
from formbook.systems.parameters import check_number, check_whole
from formbook.systems.rating import Rating
from formbook.wording import plural

# One player, or a team.
Side = Rating | Sequence[Rating]
Weights = Sequence[Sequence[float] | float]

LEAST_PLAY_IN_A_SIDE = 0.001


def check_rating(value: object) -> Rating:
    if not isinstance(value, Rating):
        raise InputError(f"Expected a rating, as system.rating() makes, not {value!r}.")
    return value


def check_result(result: float) -> float:
    if result not in (1, 0, 0.5):
        raise InputError(f"result must be 1, 0.5 or 0, not {result!r}.")
    return float(result)


def check_draws(draws: float) -> float:
    return check_number(draws, "draws", 0, 0.999)


def check_length(length: int) -> float:
    if type(length) is int and 0 < length <= LONGEST_MATCH:
        return float(length)
    return float(check_whole(length, "length", 1, LONGEST_MATCH))


def seat(
    to_state: Callable[[Rating], State],
    sides: Sequence[Side],
    ranks: Sequence[float] | None = None,
    scores: Sequence[float] | None = None,
    weights: Weights | None = None,
) -> Lineup:
    if type(sides) is not list and not isinstance(sides, Sequence):
        raise InputError(f"sides must be a list, not a {type(sides).__name__}.")
    if len(sides) < 2:
        raise InputError(f"A match needs at least two sides, not {len(sides)}.")
    states: list[State] = []
    bounds = [0]
    for side in sides:
        for member in side if type(side) is list else members(side):
            states.append(to_state(member if isinstance(member, Rating) else check_rating(member)))
        if (seats := len(states)) == bounds[-1]:
            raise InputError(f"Side {len(bounds)} has no players.")
        bounds.append(seats)
    if seats > MOST_PLAYERS_IN_A_MATCH:
        raise InputError(f"A match can have at most {MOST_PLAYERS_IN_A_MATCH:,} players.")
    shares = [1.0] * seats if weights is None else _shares(weights, bounds)
    return Lineup.of(states, shares, bounds, places_of(len(sides), ranks, scores))


def members(side: Any) -> Sequence[Any]:
    """A team's players, or the one player who is the side."""
    is_team = type(side) is list or (
        isinstance(side, (list, tuple)) and not isinstance(side, Rating)
    )
    return side if is_team else (side,)


def shaped_like(sides: Sequence[Side], new: list[Rating]) -> list[Any]:
    """Ratings by seat, in the shape of `sides`."""
    shaped: list[Any] = []
    end = 0
    for side in sides:
        if type(side) is not list and isinstance(side, Rating):
            shaped.append(new[end])
            end += 1
        else:
            shaped.append(new[end : (end := end + len(side))])
    return shaped


def places_of(
    sides: int, ranks: Sequence[float] | None, scores: Sequence[float] | None
) -> list[float]:
    if ranks is not None and scores is not None:
        raise InputError("Give ranks or scores, not both.")
    given, what = (ranks, "rank") if scores is None else (scores, "score")
    if given is None:
        return list(range(sides))
    if len(given) != sides:
        raise InputError(f"There are {sides} sides but {plural(len(given), what)}.")
    places = []
    for value in given:
        if type(value) is not int:
            value = check_number(value, f"A {what}", -float_info.max, float_info.max)
        places.append(value if scores is None else -value)
    return places


def _shares(weights: Weights, bounds: list[int]) -> list[float]:
    teams = [list(team) if hasattr(team, "__iter__") else [team] for team in weights]
    if [len(team) for team in teams] != [end - start for start, end in pairwise(bounds)]:
        raise InputError("weights must have the shape of the sides: one number for each player.")
    shares = [[check_number(weight, "A weight", 0, 1) for weight in team] for team in teams]
    for number, team in enumerate(shares, 1):
        if max(team) < LEAST_PLAY_IN_A_SIDE:
            raise InputError(f"Nobody on side {number} played: give one of them a weight above 0.")
    return [share for team in shares for share in team]
