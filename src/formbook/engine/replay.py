"""The driver: it takes a roster through matches, a batch at a time."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, TypeVar

import numpy as np

from formbook.engine import runner
from formbook.engine.loop import Batch, Book, age_players, play_matches
from formbook.engine.roster import Roster
from formbook.matches import Array, Matches, constant
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.lineup import Lineup

# Called with the number of matches done and the number in all.
Progress = Callable[[int, int], None]
Record = TypeVar("Record", Batch, Book, Lineup)

# A batch this size stays in the processor's cache, and lets Ctrl-C and a progress bar through.
_SEATS_IN_A_BATCH = 1 << 16
# What plain Python takes, roughly.
_SECONDS_A_SEAT = 1.6e-6
_SECONDS_A_PAIR = 0.5e-6
_SECONDS_TO_AGE = 0.4e-6

_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Trail:
    """By seat: the state before the match; then the rating, variance and expected score."""

    before: Array
    after: Array


@dataclass(frozen=True, eq=False)
class Replayed:
    roster: Roster
    # By seat, the player's number in the roster.
    players: Array
    trail: Trail


def replay(
    roster: Roster,
    matches: Matches,
    *,
    history: bool = False,
    progress: Progress | None = None,
    compile: bool | None = None,
) -> Replayed:
    """Play `matches`, none earlier than the roster's last. `compile` overrides the choice of path."""
    if matches.has_partial_play:
        roster.system.check_partial_play()
    system = roster.system.for_replay()
    roster, numbers = roster.admitting(matches.names)
    players = matches.players if numbers is None else numbers[matches.players]
    days = _day_numbers(roster, matches)
    if matches.span:
        roster = replace(roster, span=((roster.span or matches.span)[0], matches.span[1]))

    width, kept = roster.states.shape[1], len(players) * history
    trail = Trail(np.empty((kept, width)), np.empty((kept, 3)))
    simple = matches.all_duels and not matches.has_partial_play
    lineup = None if simple else _lineup(int(matches.sizes.max()), width)
    book = _book(roster, trail, history)

    kind = _kind(system, simple)
    if compile is None:
        compile = runner.worth_compiling(play_matches, kind, _plain_seconds(matches))
    batches = _batches(matches, players, days)
    run = None
    if compile and len(matches):
        if progress:
            progress(0, len(matches))
        sample = next(_batches(matches, players, days))[1]
        run = runner.compiled(play_matches, kind, (system, sample, book, lineup))
    if run is None:
        book, lineup = (
            _as_lists(replace(book, before=trail.before[:0], after=trail.after[:0])),
            lineup and _as_lists(lineup),
        )

    done = 0
    for seats, batch in batches:
        before, after = trail.before[seats], trail.after[seats]
        if run:
            run(system, batch, replace(book, before=before, after=after), lineup)
        else:
            book.before, book.after = [()] * len(before), [(0.0, 0.0, 0.0)] * len(after)
            play_matches(system, _as_lists(batch), book, lineup)
            if history:
                before[:], after[:] = book.before, book.after
        done += batch.count
        if progress:
            progress(done, len(matches))
    if run is None and len(roster.names):
        roster.states[:], roster.tally.flat = book.states, book.tally
    return Replayed(roster, players, trail)


def states_on(roster: Roster, day: date | None) -> Array:
    """Everyone's state on a day, or on that of the last match."""
    system = roster.system.for_replay()
    if type(system).age is Arithmetic.age or not roster.span:
        return roster.states
    roster = replace(roster, states=roster.states.copy())
    book = _book(roster, Trail(roster.states[:0], np.empty((0, 3))), history=False)
    arguments = (system, book, len(roster.names), roster.day_number(day))
    kind, seconds = _kind(system, simple=True), len(roster.names) * _SECONDS_TO_AGE
    after_long_replay = runner.numba_is_loaded() and seconds > 1e-3
    if after_long_replay or runner.worth_compiling(age_players, kind, seconds):
        if run := runner.compiled(age_players, kind, arguments):
            run(*arguments)
            return roster.states
    book = _as_lists(book)
    age_players(system, book, *arguments[2:])
    return np.array(book.states).reshape(roster.states.shape)


def _kind(system: Arithmetic, simple: bool) -> Hashable:
    return type(system), type(getattr(system, "system", None)), simple


def _plain_seconds(matches: Matches) -> float:
    pairs = 0 if matches.all_duels else int(np.square(matches.sizes).sum())
    return len(matches.players) * _SECONDS_A_SEAT + pairs * _SECONDS_A_PAIR


def _day_numbers(roster: Roster, matches: Matches) -> Array:
    """No time passes before an undated match."""
    today = roster.day_number(None)
    if not matches.span:
        return constant(today, len(matches), np.int32)
    origin = ((roster.span or matches.span)[0] - _EPOCH).days
    return (matches.facts["date"].to_physical() - origin).fill_null(today).to_numpy()


def _batches(matches: Matches, players: Array, days: Array) -> Iterator[tuple[slice, Batch]]:
    lengths, advantaged = matches.fact("length"), matches.fact("advantage")
    first = 0
    while first < len(matches):
        start = matches.starts[first]
        last = min(int(matches.starts.searchsorted(start + _SEATS_IN_A_BATCH)), len(matches))
        rows, seats = slice(first, last), slice(start, matches.starts[last])
        columns: list[Any] = [
            np.ascontiguousarray(column, dtype)
            for column, dtype in (
                (matches.starts[first : last + 1] - start, np.int64),
                (days[rows], np.int32),
                (lengths[rows], np.float64),
                (advantaged[rows], np.uint8),
                (players[seats], np.int32),
                (matches.places[seats], np.float64),
                (matches.leads[seats], np.uint8),
                (matches.weights[seats], np.float64),
            )
        ]
        yield seats, Batch(last - first, *columns)
        first = last


def _book(roster: Roster, trail: Trail, history: bool) -> Book:
    cells: list[Any] = [roster.states, roster.tally.ravel(), history, trail.before, trail.after]
    return Book(*cells)


def _lineup(seats: int, width: int) -> Lineup:
    blank = Lineup.of([(0.0,) * width] * seats, [0.0] * seats, [0] * (seats + 1), [0.0] * seats)
    return _converted(blank, np.array)


def _as_lists(record: Record) -> Record:
    """Plain Python is several times faster on lists than on arrays."""
    return _converted(record, _as_list)


def _as_list(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    return value.tolist() if value.ndim == 1 else list(map(tuple, value.tolist()))


def _converted(record: Record, convert: Callable[[Any], Any]) -> Record:
    return type(record)(*(convert(getattr(record, field.name)) for field in fields(record)))
