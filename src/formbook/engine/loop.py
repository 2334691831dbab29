"""The replay loop. It runs as it is, on lists, or compiled, on arrays.

An argument that may be None marks work that is not always wanted. numba compiles such work out.
"""

from dataclasses import dataclass
from typing import Any, Literal

from formbook.engine.hints import fetch_early
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.lineup import Lineup, State, result_of
from formbook.systems.occasion import occasion_of

# Each player's cells in the tally.
TALLY_NAMES = ("losses", "draws", "wins", "last_day")
LOSSES, DRAWS, WINS, LAST_DAY, TALLY_CELLS = range(5)
# The last day of a player with no matches, and the day of a match before the first dated one.
NEVER, UNDATED = -2, -1
NOWHERE = -1
SEATS_AHEAD = 16


@dataclass(slots=True)
class Batch:
    """A run of matches, laid out as in `Matches`. Its first seat is number `base` there."""

    count: int
    base: int
    starts: list[int]
    # Less `origin`, these count from the first dated match of all.
    days: list[int]
    origin: int
    lengths: list[int]
    advantaged: list[bool]
    players: list[int]
    places: list[float]


@dataclass(slots=True)
class Shapes:
    """How a batch's seats make sides, unless they are all plain duels."""

    begins_side: list[bool]
    weights: list[float]
    lineup: Lineup


@dataclass(slots=True)
class Trail:
    """By seat: the state before the match; then the rating, variance and expected score."""

    before: list[State]
    after: list[tuple[float, float, float]]


@dataclass(slots=True)
class Pairs:
    """Pairs of sides to forecast. Match `m` has those from `starts[m]` up to `starts[m + 1]`."""

    starts: list[int]
    # By pair: the two sides, counted within their match, and the first one's expected score.
    sides: list[int]
    rivals: list[int]
    expected: list[float]


@dataclass(slots=True)
class Occasions:
    """For a system that has a pool. See `Surroundings`."""

    pool: list[State]
    # A row for each player in each of `width` contexts.
    figures: list[State]
    width: int
    # By match. One with no context has NOWHERE.
    contexts: list[int]
    leads: list[float]
    totals: list[float]


@dataclass(slots=True)
class Forecasts:
    """By match: the first side's expected score, and what `expect_draw` says."""

    expected: list[float]
    draws: list[float]


def play_matches(
    system: Arithmetic,
    states: list[State],
    last_days: list[int] | None,
    batch: Batch,
    shapes: Shapes | None,
    trail: Trail | None,
    pairs: Pairs | None,
    occasions: Occasions | None,
) -> None:
    players, places = batch.players, batch.places
    last_to_fetch = batch.starts[batch.count] - batch.base - SEATS_AHEAD - 1
    for match in range(batch.count):
        day, length = _day(batch, match), float(batch.lengths[match])
        edge = system.advantage * batch.advantaged[match]
        seat = 2 * match
        if shapes is not None:
            seat, end = _seats(batch, match)
            if end - seat > 2 or shapes.weights[seat] * shapes.weights[seat + 1] != 1:
                _play_lineup(
                    system, states, last_days, batch, shapes, trail, pairs, occasions, match, edge
                )
                continue
        if seat < last_to_fetch:
            _fetch_player(players[seat + SEATS_AHEAD], states, last_days, occasions)
            _fetch_player(players[seat + SEATS_AHEAD + 1], states, last_days, occasions)
        first, second = players[seat], players[seat + 1]
        a, b = states[first], states[second]
        if last_days is not None:
            a, b = _aged(system, a, last_days[first], day), _aged(system, b, last_days[second], day)
            last_days[first] = last_days[second] = day
        if occasions is not None:
            a = _entered(system, a, first, True, batch, occasions, match)
            b = _entered(system, b, second, False, batch, occasions, match)
        if pairs is not None:
            pairs.expected[pairs.starts[match]] = system.forecast_duel(a, b, length, edge)
        result = result_of(places[seat], places[seat + 1])
        new_a, new_b = system.play_duel(a, b, result, length, edge)
        states[first], states[second] = new_a, new_b
        if occasions is not None:
            _remember(system, new_a, first, occasions, match)
            _remember(system, new_b, second, occasions, match)
        if trail is not None:
            expected = system.forecast_duel(a, b, length, edge)
            trail.before[seat], trail.after[seat] = a, (new_a[0], new_a[1], expected)
            trail.before[seat + 1], trail.after[seat + 1] = b, (new_b[0], new_b[1], 1.0 - expected)


def _play_lineup(
    system: Arithmetic,
    states: list[State],
    last_days: list[int] | None,
    batch: Batch,
    shapes: Shapes,
    trail: Trail | None,
    pairs: Pairs | None,
    occasions: Occasions | None,
    match: int,
    edge: float,
) -> None:
    (start, end), lineup = _seats(batch, match), shapes.lineup
    day, length = _day(batch, match), float(batch.lengths[match])
    sides = 0
    for seat in range(start, end):
        player = batch.players[seat]
        state = states[player]
        if last_days is not None:
            state = _aged(system, state, last_days[player], day)
            last_days[player] = day
        if shapes.begins_side[seat]:
            lineup.bounds[sides], lineup.places[sides] = seat - start, batch.places[seat]
            sides += 1
        if occasions is not None:
            state = _entered(system, state, player, sides == 1, batch, occasions, match)
        if trail is not None:
            trail.before[seat] = state
        lineup.states[seat - start], lineup.weights[seat - start] = state, shapes.weights[seat]
    lineup.bounds[sides] = end - start

    if pairs is not None:
        system.gather(lineup, sides, edge)
        _forecast_pairs(system, lineup, sides, length, pairs, match)
    if trail is not None:
        system.forecast(lineup, sides, length, edge)
    system.play(lineup, sides, length, edge)

    side = -1
    for seat in range(start, end):
        state = states[batch.players[seat]] = lineup.states[seat - start]
        if occasions is not None:
            _remember(system, state, batch.players[seat], occasions, match)
        if trail is not None:
            side += shapes.begins_side[seat]
            trail.after[seat] = (state[0], state[1], lineup.expected[side])


def _forecast_pairs(
    system: Arithmetic, lineup: Lineup, sides: int, length: float, pairs: Pairs, match: int
) -> None:
    shared = system.shared_variance(lineup, sides)
    for pair in range(pairs.starts[match], pairs.starts[match + 1]):
        side, rival = pairs.sides[pair], pairs.rivals[pair]
        pairs.expected[pair] = system.expect_pair(lineup, side, rival, shared, length)


def forecast_matches(
    system: Arithmetic,
    states: list[State],
    last_days: list[int] | None,
    batch: Batch,
    shapes: Shapes | None,
    lineup: Lineup,
    occasions: Occasions | None,
    forecasts: Forecasts,
) -> None:
    """Forecast two-sided matches, without playing them."""
    last_to_fetch = batch.starts[batch.count] - batch.base - SEATS_AHEAD
    for match in range(batch.count):
        start, end = _seats(batch, match)
        lineup.bounds[1], lineup.bounds[2] = 1, end - start
        first_side = True
        for seat in range(start, end):
            if seat < last_to_fetch:
                _fetch_player(batch.players[seat + SEATS_AHEAD], states, last_days, occasions)
            player, begins_side = batch.players[seat], True
            state = states[player]
            if last_days is not None:
                state = _aged(system, state, last_days[player], _day(batch, match))
            if shapes is not None:
                begins_side = shapes.begins_side[seat] != 0
                lineup.weights[seat - start] = shapes.weights[seat]
            else:
                lineup.weights[seat - start] = 1.0
            if begins_side and seat > start:
                lineup.bounds[1], first_side = seat - start, False
            if occasions is not None:
                state = _entered(system, state, player, first_side, batch, occasions, match)
            lineup.states[seat - start] = system.standing(state)
        edge = system.advantage * batch.advantaged[match]
        system.forecast(lineup, 2, float(batch.lengths[match]), edge)
        forecasts.expected[match] = lineup.expected[0]
        forecasts.draws[match] = system.expect_draw(lineup)


def _fetch_player(
    player: int, states: list[State], last_days: list[int] | None, occasions: Occasions | None
) -> None:
    fetch_early(states, player)
    if last_days is not None:
        fetch_early(last_days, player)
    if occasions is not None:
        fetch_early(occasions.figures, player * occasions.width)


def _entered(
    system: Arithmetic,
    state: State,
    player: int,
    first_side: bool,
    batch: Batch,
    occasions: Occasions,
    match: int,
) -> State:
    lead, total = occasions.leads[match], occasions.totals[match]
    occasion = occasion_of(batch.advantaged[match], first_side, lead, total)
    context, figures = occasions.contexts[match], system.new_context(False)
    if context != NOWHERE:
        figures = occasions.figures[player * occasions.width + context]
    return system.arrive(state, occasion, figures, occasions.pool[0])


def _remember(
    system: Arithmetic, state: State, player: int, occasions: Occasions, match: int
) -> None:
    occasions.pool[0], context = system.pool_of(state), occasions.contexts[match]
    if context != NOWHERE:
        occasions.figures[player * occasions.width + context] = system.context_of(state)


def age_players(
    system: Arithmetic, states: list[State], last_days: list[int], count: int, day: int
) -> None:
    """Bring every state up to a day."""
    for player in range(count):
        states[player] = _aged(system, states[player], last_days[player], day)


def _seats(batch: Batch, match: int) -> tuple[int, int]:
    return batch.starts[match] - batch.base, batch.starts[match + 1] - batch.base


def _day(batch: Batch, match: int) -> int:
    return batch.days[match] - batch.origin


def _aged(system: Arithmetic, state: State, last_day: int, day: int) -> State:
    return system.age(state, day if last_day == NEVER else last_day, day)


def outcome_of(place: Any, best: Any, worst: Any) -> Any:
    """A first place, shared or not, is a win, unless everyone tied. Arrays of places work too."""
    return (place == best) * (WINS - (best == worst))


def count_outcomes(tally: list[int], batch: Batch, any_shape: Literal[True] | None) -> None:
    places = batch.places
    last_to_fetch = batch.starts[batch.count] - batch.base - SEATS_AHEAD
    for match in range(batch.count):
        start, end = 2 * match, 2 * match + 2
        if any_shape is not None:
            start, end = _seats(batch, match)
        day = _day(batch, match)
        best = worst = places[start]
        for seat in range(start + 1, end):
            best, worst = min(best, places[seat]), max(worst, places[seat])
        for seat in range(start, end):
            if seat < last_to_fetch:
                fetch_early(tally, TALLY_CELLS * batch.players[seat + SEATS_AHEAD])
            cells = TALLY_CELLS * batch.players[seat]
            tally[cells + outcome_of(places[seat], best, worst)] += 1
            tally[cells + LAST_DAY] = day
