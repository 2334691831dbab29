"""The replay loop. It runs as it is, on lists, or compiled, on arrays."""

from dataclasses import dataclass

from formbook.systems.arithmetic import Arithmetic
from formbook.systems.lineup import Lineup, State, result_of

# Each player's cells in the tally. An outcome's cell is twice the result.
LOSSES, DRAWS, WINS, LAST_DAY = range(4)
TALLY_CELLS = 4
# The last day of a player with no matches, and the day of a match before the first dated one.
NEVER, UNDATED = -2, -1


@dataclass(slots=True)
class Batch:
    """A run of matches, laid out as in `Matches`. Days count from the first match of all."""

    count: int
    starts: list[int]
    days: list[int]
    lengths: list[float]
    advantaged: list[bool]
    players: list[int]
    places: list[float]
    leads: list[bool]
    weights: list[float]


@dataclass(slots=True)
class Book:
    """What the loop writes: by player, and by seat if a history is kept."""

    states: list[State]
    tally: list[int]
    keeps_history: bool
    before: list[State]
    # The rating and variance after the match, and the expected score.
    after: list[tuple[float, float, float]]


def play_matches(system: Arithmetic, batch: Batch, book: Book, lineup: Lineup | None) -> None:
    """Without a lineup all matches must be duels, and numba then compiles nothing else."""
    starts, players, places = batch.starts, batch.players, batch.places
    states, tally = book.states, book.tally
    for match in range(batch.count):
        seat, day, length = starts[match], batch.days[match], batch.lengths[match]
        edge = system.advantage * batch.advantaged[match]
        if lineup is not None:
            if starts[match + 1] - seat > 2 or batch.weights[seat] * batch.weights[seat + 1] != 1:
                _play_lineup(system, batch, book, lineup, match, edge)
                continue
        first, second = players[seat], players[seat + 1]
        a, b = _arrive(system, book, first, day), _arrive(system, book, second, day)
        result = result_of(places[seat], places[seat + 1])
        new_a, new_b = system.play_duel(a, b, result, length, edge)
        states[first], states[second] = new_a, new_b
        outcome = int(2.0 * result)
        tally[TALLY_CELLS * first + outcome] += 1
        tally[TALLY_CELLS * second + WINS - outcome] += 1
        if book.keeps_history:
            expected = system.forecast_duel(a, b, length, edge)
            book.before[seat], book.after[seat] = a, (new_a[0], new_a[1], expected)
            book.before[seat + 1], book.after[seat + 1] = b, (new_b[0], new_b[1], 1.0 - expected)


def age_players(system: Arithmetic, book: Book, count: int, day: int) -> None:
    """Bring every state up to a day."""
    for player in range(count):
        book.states[player] = _aged(system, book, player, day)


def _aged(system: Arithmetic, book: Book, player: int, day: int) -> State:
    last_day = book.tally[TALLY_CELLS * player + LAST_DAY]
    return system.age(book.states[player], day if last_day == NEVER else last_day, day)


def _arrive(system: Arithmetic, book: Book, player: int, day: int) -> State:
    state = _aged(system, book, player, day)
    book.tally[TALLY_CELLS * player + LAST_DAY] = day
    return state


def _play_lineup(
    system: Arithmetic, batch: Batch, book: Book, lineup: Lineup, match: int, edge: float
) -> None:
    start, end, length = batch.starts[match], batch.starts[match + 1], batch.lengths[match]
    sides = 0
    best = worst = batch.places[start]
    for seat in range(start, end):
        lineup.states[seat - start] = _arrive(system, book, batch.players[seat], batch.days[match])
        lineup.weights[seat - start] = batch.weights[seat]
        if batch.leads[seat]:
            place = batch.places[seat]
            lineup.bounds[sides], lineup.places[sides] = seat - start, place
            best, worst = min(best, place), max(worst, place)
            sides += 1
    lineup.bounds[sides] = end - start

    if book.keeps_history:
        system.forecast(lineup, sides, length, edge)
        for seat in range(start, end):
            book.before[seat] = lineup.states[seat - start]
    system.play(lineup, sides, length, edge)

    for side in range(sides):
        outcome = DRAWS if best == worst else WINS * (lineup.places[side] == best)
        for seat in range(start + lineup.bounds[side], start + lineup.bounds[side + 1]):
            player, state = batch.players[seat], lineup.states[seat - start]
            book.states[player] = state
            book.tally[TALLY_CELLS * player + outcome] += 1
            if book.keeps_history:
                book.after[seat] = (state[0], state[1], lineup.expected[side])
