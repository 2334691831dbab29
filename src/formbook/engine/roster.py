"""Everyone's state at one moment: all that a replay needs to carry on from there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

import numpy as np
import polars as pl

from formbook.engine.loop import LAST_DAY, NEVER, TALLY_CELLS, UNDATED
from formbook.engine.surroundings import Surroundings
from formbook.errors import InputError
from formbook.matches import Array
from formbook.names import Names
from formbook.systems.rating import Rating
from formbook.systems.system import System

# Polars counts dates from here.
EPOCH = date(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Roster:
    system: System
    names: Names
    states: Array
    tally: Array
    # Those, by number, who came with opening ratings. They are listed before they play.
    opened: Array
    # The date of the first dated match, from which days are counted, and of the last.
    span: tuple[date, date] | None = None
    # The day number of the first match, on which the opening ratings stand.
    first_day: int = NEVER
    surroundings: Surroundings | None = None

    @classmethod
    def opening(cls, system: System, ratings: Mapping[str, Rating], *, exact: bool) -> Self:
        names = Names(pl.Series(list(ratings), dtype=pl.String), exact)
        if len(names) > 1 and names.keys.n_unique() < len(names):
            twice = names.shown.filter(names.keys.is_duplicated())[0]
            raise InputError(f'The opening ratings list "{twice}" twice. Keep one.')
        to_state, width = system.for_replay().to_state, _width_of_state(system)
        states = np.array([to_state(rating) for rating in ratings.values()], float)
        around = Surroundings.opening(system, [*ratings.values()]) if system.new_pool else None
        tally, opened = _blank_tally(len(names)), np.arange(len(names))
        return cls(system, names, states.reshape(-1, width), tally, opened, surroundings=around)

    def admitting(self, names: Names, contexts: Sequence[str] = ()) -> tuple[Self, Array | None]:
        """A copy that has these players too, and their numbers in it (None if unchanged)."""
        if names is self.names or not len(self.names):
            return self.grown_to(names, contexts), None
        everyone, numbers = self.names.joined(names)
        return self.grown_to(everyone, contexts), numbers

    def grown_to(self, everyone: Names, contexts: Sequence[str] = ()) -> Self:
        """A copy for these players, of whom its own are the first."""
        count = len(everyone) - len(self.names)
        newcomer = self.system.for_replay().to_state(self.system.rating())
        states = np.full((len(everyone), len(newcomer)), newcomer, float)
        states[: len(self.states)] = self.states
        tally = np.concatenate([self.tally, _blank_tally(count)])
        around = self.surroundings and self.surroundings.admitting(len(everyone), contexts)
        return replace(self, names=everyone, states=states, tally=tally, surroundings=around)

    def following(self, old: Self, numbers: Array, day: date) -> Self:
        """This opening, whose players have `numbers` in `old`, with time running on from `day`."""
        assert old.span
        span = (old.span[0], day)
        if self.system != old.system:
            return replace(self, span=span, first_day=old.day_number(day))
        # The states are taken as they were left, since ageing twice need not equal ageing once.
        tally = self.tally.copy()
        tally[:, LAST_DAY] = old.tally[numbers, LAST_DAY]
        states = old.states[numbers]
        return replace(self, states=states, tally=tally, span=span, first_day=old.first_day)

    def undated(self, states: Array) -> Self:
        """An opening of these states, which stand on the day of whatever match comes first."""
        tally = _blank_tally(len(self.names))
        return replace(self, states=states, tally=tally, span=None, first_day=NEVER)

    def is_provisional(self, variance: Any, experience: Any) -> Any:
        pool = (
            tuple(self.surroundings.pool[0].tolist()) if self.surroundings else self.system.new_pool
        )
        return self.system.is_provisional_in(pool, variance, experience)

    def rating_of(self, player: int, state: Array) -> Rating:
        """The player's `Rating`, from their state on some day."""
        rating, around = (
            self.system.for_replay().to_rating(tuple(state.tolist())),
            self.surroundings,
        )
        return rating.with_contexts(around.of_player(player)) if around else rating

    def idle_since(self) -> Array:
        """The day from which each player's state must be aged. A newcomer's is NEVER."""
        days = self.tally[:, LAST_DAY].copy()
        days[self.opened[days[self.opened] == NEVER]] = self.first_day
        return days

    def day_number(self, day: date | None) -> int:
        """Days since the first dated match. No day, or one before the last match, is the last's."""
        if not self.span:
            return UNDATED
        first, last = self.span
        return (max(day or last, last) - first).days


def _width_of_state(system: System) -> int:
    """States are stored end to end, so one of another width would spill into the next player's."""
    arithmetic = system.for_replay()
    newcomer = arithmetic.to_state(system.rating())
    played, _ = arithmetic.play_duel(newcomer, newcomer, 1.0, 1.0, 0.0)
    if not isinstance(played, tuple) or len(played) != len(newcomer):
        raise InputError(
            f"{type(system).__name__} must give each player a tuple of {len(newcomer)} numbers, "
            f"like the state it was given, not {played!r}."
        )
    return len(newcomer)


def _blank_tally(count: int) -> Array:
    tally = np.zeros((count, TALLY_CELLS), np.int32)
    tally[:, LAST_DAY] = NEVER
    return tally
