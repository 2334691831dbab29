"""The driver: it takes a roster through matches, a batch at a time."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

import numpy as np

from formbook.engine import runner
from formbook.engine.foreign import is_foreign
from formbook.engine.halves import play_half
from formbook.engine.loop import (
    NEVER,
    Batch,
    Occasions,
    Pairs,
    Shapes,
    Trail,
    age_players,
    count_outcomes,
    play_matches,
)
from formbook.engine.roster import EPOCH, Roster
from formbook.engine.second_core import SecondCore, has_second_core
from formbook.engine.surroundings import Surroundings, contexts_in, leads_and_totals
from formbook.forks import check_polars_works
from formbook.matches import Array, Matches, constant
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.fixed_step import FixedStep
from formbook.systems.lineup import VARIANCE, Lineup

# Called with the number of matches done and the number in all.
Progress = Callable[[int, int], None]
# A function that may be compiled, and its arguments.
_Step = tuple[Callable[..., None], tuple[Any, ...]]

# A batch this size stays in the processor's cache, and lets Ctrl-C and a progress bar through.
_SEATS_IN_A_BATCH = 1 << 18
# What plain Python takes, roughly.
_SECONDS_A_SEAT = 1.8e-6
_SECONDS_A_PAIR = 0.3e-6
_EVERYONE = slice(None)
_SECONDS_TO_AGE = 1e-6
_SECONDS_A_FIGURE = 2.5e-7
_SLOWER_WITH_A_POOL = 5


@dataclass(frozen=True, eq=False)
class Replayed:
    roster: Roster
    # By seat: the player's number in the roster; and, if a history was kept, as in `Trail`.
    players: Array
    before: Array
    after: Array


def replay(
    roster: Roster,
    matches: Matches,
    *,
    history: bool = False,
    pairs: Pairs | None = None,
    progress: Progress | None = None,
    compile: bool | None = None,
) -> Replayed:
    """Play `matches`, none earlier than the roster's last. `compile` forces a path.

    The forecasts for any `pairs` are written into them.
    """
    with suppress(runner.CheckFailedError):
        return _replay(roster, matches, history, pairs, progress, compile)
    replayed = _replay(roster, matches, history, pairs, progress, False)
    warnings.warn(
        "This system runs uncompiled: it makes a number too large for compiled code.", stacklevel=2
    )
    return replayed


def _replay(
    roster: Roster,
    matches: Matches,
    history: bool,
    pairs: Pairs | None,
    progress: Progress | None,
    compile: bool | None,
) -> Replayed:
    if matches.has_partial_play:
        roster.system.check_partial_play()
    roster, numbers = roster.admitting(
        matches.names, contexts_in(matches) if roster.surroundings else ()
    )
    players = matches.players if numbers is None else numbers[matches.players]
    days, origin = _days(roster, matches)
    if matches.span:
        roster = replace(roster, span=((roster.span or matches.span)[0], matches.span[1]))
    if roster.first_day == NEVER and len(matches):
        roster = replace(roster, first_day=int(days[0]) - origin)

    system, states, tally = roster.system.for_replay(), roster.states, roster.tally.ravel()
    last_days = roster.idle_since() if system.feels_time() else None
    kept = len(players) if history else 0
    before, after = np.empty((kept, states.shape[1])), np.empty((kept, 3))
    seconds = _plain_seconds(system, matches)
    occasions = roster.surroundings and occasions_of(roster.surroundings, matches)
    if roster.surroundings:
        # The plain path makes a Python float of every figure, used or not.
        seconds += _SECONDS_A_FIGURE * roster.surroundings.figures.size
    is_bare = not history and pairs is None and compile is not False
    variances = states.copy() if is_bare and _suits_halves(system, matches) else None

    def steps_of_batches() -> Iterator[tuple[int, list[_Step]]]:
        done = 0
        for seats, batch, shapes in batches_of(matches, players, days, states.shape[1], origin):
            steps: list[_Step]
            if variances is None:
                trail = _record(Trail, before[seats], after[seats]) if history else None
                wanted = pairs and replace(pairs, starts=pairs.starts[done:])
                optional = (shapes, trail, wanted, occasions and occasions(done))
                steps = [(play_matches, (system, states, last_days, batch, *optional))]
            else:
                expected = np.empty(batch.count)
                steps = [
                    (play_half, (system, states, batch, expected, True)),
                    (play_half, (system, variances, batch, expected, None)),
                ]
            done += batch.count
            yield done, [(count_outcomes, (tally, batch, shapes and True)), *steps]

    _take_steps(steps_of_batches(), len(matches), seconds, progress, compile)
    if variances is not None:
        states[:, VARIANCE] = variances[:, VARIANCE]
    return Replayed(roster, players, before, after)


def _take_steps(
    batches: Iterator[tuple[int, list[_Step]]],
    total: int,
    plain_seconds: float,
    progress: Progress | None,
    compile: bool | None,
) -> None:
    """Each batch comes with the number of matches that will be done after it.

    Its second step is taken here. Unless it is the only batch, a second core takes the first step
    meanwhile, and any others afterwards.
    """
    if progress:
        progress(0, total)
    with SecondCore() as second_core:
        handed_over = []
        for number, (done, steps) in enumerate(batches):
            if number == 0:
                ways = [runner.choose(*step, plain_seconds, compile) for step in steps]
            for position, (way, (_, arguments)) in enumerate(zip(ways, steps, strict=True)):
                if position == 1 or (number == 0 and done == total):
                    way(*arguments)
                else:
                    handed_over.append(second_core.submit(way, *arguments))
            if progress:
                progress(done, total)
        for future in handed_over:
            future.result()


def _suits_halves(system: Arithmetic, matches: Matches) -> bool:
    """The halves are more work than the whole, and so need machine code and two cores."""
    # A user's system may let a variance touch a rating.
    is_ours = isinstance(system, FixedStep) and not is_foreign(system)
    is_long = _are_plain_duels(matches) and worth_compiling(system, matches)
    return is_ours and is_long and has_second_core()


def _are_plain_duels(matches: Matches) -> bool:
    return matches.all_duels and not matches.has_partial_play


def states_on(roster: Roster, day: date | None, players: Array | slice = _EVERYONE) -> Array:
    """The players' states on a day, or on that of the last match."""
    system, states = roster.system.for_replay(), roster.states[players]
    count, ages = len(states), roster.span and system.feels_time()
    states = states.copy() if ages or roster.surroundings else states
    if roster.surroundings:
        states[:, -len(system.new_pool) :] = roster.surroundings.pool
    if ages:
        arguments = (system, states, roster.idle_since()[players], count, roster.day_number(day))
        # A user's system is not worth compiling for one step a player.
        compile = False if is_foreign(system) else None
        runner.choose(age_players, arguments, count * _SECONDS_TO_AGE, compile)(*arguments)
    return states


def worth_compiling(system: Arithmetic, matches: Matches, replays: int = 1) -> bool:
    """For work that is shared out, of which no one worker sees enough to judge."""
    return replays * _plain_seconds(system, matches) > runner.SECONDS_TO_COMPILE


def _plain_seconds(system: Arithmetic, matches: Matches) -> float:
    pairs = 0 if matches.all_duels else int(matches.sizes @ matches.sizes)
    seconds = len(matches.players) * _SECONDS_A_SEAT + pairs * _SECONDS_A_PAIR
    return seconds * (_SLOWER_WITH_A_POOL if system.new_pool else 1)


def _days(roster: Roster, matches: Matches) -> tuple[Array, int]:
    """Each match's day, and the day that counts as 0. No time passes before an undated match."""
    today = roster.day_number(None)
    if not matches.span:
        return constant(today, len(matches), np.int32), 0
    check_polars_works()
    origin = ((roster.span or matches.span)[0] - EPOCH).days
    days = matches.facts["date"].to_physical()
    return (days.fill_null(origin + today) if days.has_nulls() else days).to_numpy(), origin


def batches_of(
    matches: Matches, players: Array, days: Array, width: int, origin: int = 0
) -> Iterator[tuple[slice, Batch, Shapes | None]]:
    """Each batch's seats, and its arrays."""
    lengths = _in_batches(matches.fact("length"), np.int32)
    advantaged, day_numbers = (
        _in_batches(matches.fact("advantage"), bool),
        _in_batches(days, np.int32),
    )
    lineup = None if _are_plain_duels(matches) else blank_lineup(int(matches.sizes.max()), width)
    place_type = np.int8 if matches.places.dtype == np.int8 else np.float64
    typed = np.ascontiguousarray
    first = 0
    while first < len(matches):
        start = matches.starts[first]
        last = min(int(matches.starts.searchsorted(start + _SEATS_IN_A_BATCH)), len(matches))
        rows, seats = slice(first, last), slice(start, matches.starts[last])
        batch = _record(
            Batch,
            last - first,
            int(start),
            typed(matches.starts[first : last + 1], np.int64),
            day_numbers(rows),
            origin,
            lengths(rows),
            advantaged(rows).view(np.uint8),
            typed(players[seats], np.int32),
            typed(matches.places[seats], place_type),
        )
        shapes = None
        if lineup:
            leads, weights = typed(matches.leads[seats], bool), typed(matches.weights[seats], float)
            shapes = _record(Shapes, leads.view(np.uint8), weights, lineup)
        yield seats, batch, shapes
        first = last


def _in_batches(column: Array, dtype: type) -> Callable[[slice], Array]:
    """Gives any batch's part of a column, contiguous. A constant is written out only once."""
    if column.strides[0]:
        return lambda rows: np.ascontiguousarray(column[rows], dtype)
    same: Array = np.ascontiguousarray(column[: _SEATS_IN_A_BATCH // 2 + 1], dtype)
    return lambda rows: same[: rows.stop - rows.start]


def occasions_of(surroundings: Surroundings, matches: Matches) -> Callable[[int], Occasions]:
    """For the batch that begins with any match."""
    _, width, cells = surroundings.figures.shape
    kept = (surroundings.pool, surroundings.figures.reshape(-1, cells), width)
    columns = (surroundings.numbers_of(matches), *leads_and_totals(matches))

    def from_match(first: int) -> Any:
        rows = slice(first, first + _SEATS_IN_A_BATCH // 2 + 1)
        return _record(Occasions, *kept, *(np.ascontiguousarray(each[rows]) for each in columns))

    return from_match


def blank_lineup(seats: int, width: int) -> Any:
    blank = Lineup.of([(0.0,) * width] * seats, [0.0] * seats, [0] * (seats + 1), [0.0] * seats)
    parts = (getattr(blank, field.name) for field in fields(blank))
    return _record(Lineup, *(np.array(part) if type(part) is list else part for part in parts))


def _record(kind: type, *values: Any) -> Any:
    """One of the loop's records, with arrays where its types say lists."""
    return kind(*values)
