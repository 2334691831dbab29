"""Ratings: what `formbook.rate` returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from os import PathLike
from typing import Any, Self

import numpy as np
import polars as pl

from formbook.engine import storage
from formbook.engine.draws import draw_share, two_sided
from formbook.engine.forecasts import Forecast
from formbook.engine.history import explain_match, history_frame
from formbook.engine.loop import DRAWS
from formbook.engine.rated import Rated
from formbook.engine.replay import Progress, Replayed, replay, states_on
from formbook.engine.roster import Roster
from formbook.engine.table import league_table, listed
from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.matches import Array, Fixtures, Matches, Skipped
from formbook.names import Names, fold
from formbook.systems.explanation import Explanation
from formbook.systems.parameters import check_whole
from formbook.systems.rating import Rating
from formbook.systems.seating import Weights, members
from formbook.systems.system import Chances, System
from formbook.wording import did_you_mean, plural

# A name, or a rating for someone who isn't in the results.
Player = str | int | Rating
Side = Player | Sequence[Player]
Day = date | str


@dataclass(frozen=True, eq=False, repr=False)
class Ratings(Rated):
    """A list of matches, replayed. It never changes: `add` and `as_of` return another.

    Each view is worked out when it is first read.
    """

    _opening: Roster
    _parts: tuple[Matches, ...]
    # The reader of further results, and the options that it is given.
    _read: Callable[[Any, Any], Matches]
    _options: Mapping[str, Any]
    # The reader of coming matches. See `reading.fixtures.read_fixtures`.
    _read_fixtures: Callable[[Any, Names, Any, Any, bool], Fixtures]
    _progress: Progress | None = None
    _day: date | None = None
    # The roster after all the parts, where `add` has it already.
    _known: Roster | None = None
    # What `as_of` cut these from, so that another `as_of` can go forward again.
    _whole: Self | None = None

    @property
    def system(self) -> System:
        return self._opening.system

    @cached_property
    def matches(self) -> Matches:
        return Matches.join(self._parts)

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """The rows of the source that were not rated, each with its reason."""
        return tuple(row for part in self._parts for row in part.skipped)

    @property
    def day(self) -> date | None:
        """The day that the ratings stand on: the one asked for, or that of the last match."""
        return self._day or (self._roster.span[1] if self._roster.span else None)

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each player, best first. `margin` is the ± of a 95% band."""
        return league_table(self._roster, self._states, self._listed)

    @cached_property
    def history(self) -> pl.DataFrame:
        """A row for each player in each match: `before`, `after`, `expected` and more."""
        return history_frame(self.matches, self._replayed, self._start)

    def club_table(self, club: str) -> pl.DataFrame:
        """The table of those who have played at a club, with their ratings from all clubs."""
        check_polars_works()
        matches = self.matches
        if "club" not in matches.facts:
            raise InputError("These results name no clubs. Say which column does: club=NAME.")
        clubs = matches.facts["club"].drop_nulls().unique().sort()
        spellings = clubs.filter(fold(clubs) == fold(pl.Series([str(club)]))[0])
        if spellings.is_empty():
            known = f" The clubs are {', '.join(clubs.head(20))}{'…' if len(clubs) > 20 else '.'}"
            raise InputError(
                f'No match was played at "{club}"{self._by_then}.{did_you_mean(str(club), clubs)}'
                f"{known if len(clubs) else ''}"
            )
        there = matches.facts["club"].is_in(spellings.implode()).fill_null(False).to_numpy()
        _, numbers = self._roster.names.joined(matches.names)
        shown = np.zeros(len(self._states), bool)
        shown[numbers[matches.players[np.repeat(there, matches.sizes)]]] = True
        return league_table(self._roster, self._states, shown)

    def as_of(self, day: Day) -> Self:
        """The ratings at the end of a day."""
        if self._whole is not None:
            return self._whole.as_of(day)
        day, span = _as_date(day), self.matches.span or self._opening.span
        if span is None:
            raise InputError(f"These results have no dates, so there is no table as of {day}.")
        if day >= span[1] or not self.matches.span:
            return replace(self, _day=day, _known=self._worked_out())
        return replace(self, _parts=(self.matches.until(day),), _day=day, _known=None, _whole=self)

    def add(self, source: Any) -> Self:
        """These ratings with further matches, from whatever `formbook.read` takes.

        Only the new matches are played, unless one is earlier than the last so far. After
        `as_of`, they take the place of the matches that came later.
        """
        new, old = self._read(self._options, source), self._roster
        if not len(new):
            return self
        day = None if self._day and new.span and new.span[1] > self._day else self._day
        in_order = not (old.span and new.span) or (
            old.span[1] <= new.span[0] and not _clock_goes_back(self._parts, new)
        )
        known = replay(old, new, progress=self._progress).roster if in_order else None
        parts = (*(part for part in self._parts if len(part) or len(part.names)), new)
        parts = parts if in_order else (Matches.join(parts),)
        return replace(self, _parts=parts, _day=day, _known=known, _whole=None)

    def save(self, path: str | PathLike[str]) -> None:
        """Write these ratings and their matches to a file, which `formbook.load` reads back."""
        check_polars_works()
        saved = storage.Saved(self._opening, self.matches, self._roster, self._day, self._options)
        storage.write(path, saved)

    def handed_on(self, opening: Roster) -> Roster:
        """An opening that was made from `dict(self)`, told since when each player has been idle."""
        old = self._roster
        if not self.day or not old.span:
            return opening
        _, numbers = old.names.joined(replace(old.names, shown=self.table["player"]))
        return opening.following(old, numbers, max(self.day, old.span[1]))

    def predict(
        self,
        a: Side,
        b: Side,
        *,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
    ) -> float:
        """The expected score of `a` against `b`. A side is a name or a list of names.

        `a` has the first-side advantage, if the results had one and `neutral` is false.
        """
        return self.system.predict(
            *self._sides([a, b]), weights=weights, length=length, **self._occasion(neutral, context)
        )

    def chances(
        self,
        a: Side,
        b: Side,
        *,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
    ) -> Chances:
        """The chances that `a` wins, draws and loses. Draws are as common as in the results."""
        first, second = self._sides([a, b])
        occasion = self._occasion(neutral, context)
        return self.system.chances(
            first, second, weights=weights, length=length, draws=self._draws, **occasion
        )

    def forecast(self, fixtures: Any, **options: Any) -> pl.DataFrame:
        """A row for each fixture, in order, with `a`'s `win`, `draw`, `loss` and `expected` score.

        `fixtures` is a file, a frame or a list, read with the options of `formbook.read`. It has
        two sides, and perhaps a date, length, context and neutral column. Anyone who has no
        rating is a newcomer.
        """
        return self._forecast(self._fixtures(fixtures, options, False).coming).to_frame()

    def outlook(
        self,
        fixtures: Any,
        *,
        played: Any = None,
        points: Sequence[float] = (1, 0.5, 0),
        seasons: int = 10_000,
        seed: int = 0,
        **options: Any,
    ) -> pl.DataFrame:
        """Each `player`'s `chance` of each final `place`, after the fixtures of a league.

        `points` are for a win, a draw and a loss, and level players draw lots. The results so far
        are those in `played`, or else the fixtures that have one. They count for points only.
        An event may stand for the fixtures. It has its own results, points and tie-breaks.
        """
        # SciPy takes a while to import.
        from formbook.engine.event_outlook import event_chances
        from formbook.engine.outlook import place_chances
        from formbook.events.event import Event

        if isinstance(fixtures, Event):
            if played is not None or tuple(points) != (1, 0.5, 0) or options:
                raise InputError("With an event, outlook takes only seasons and seed.")
            return event_chances(fixtures, self._roster, self.day, self._draws, seasons, seed)
        league = self._fixtures(fixtures, options, True)
        so_far = league.played if played is None else self._read(self._options, played)
        return place_chances(self._forecast(league.coming), so_far, self.day, points, seasons, seed)

    def first_place(
        self,
        sides: Sequence[Side],
        *,
        weights: Weights | None = None,
        length: int = 1,
        neutral: bool = False,
        context: str | None = None,
    ) -> list[float]:
        """Each side's chance of coming first."""
        return self.system.first_place(
            self._sides(sides), weights=weights, length=length, **self._occasion(neutral, context)
        )

    def quality(
        self, sides: Sequence[Side], *, weights: Weights | None = None, neutral: bool = False
    ) -> float:
        """How even a match would be, from 0 to 1. Form, TrueSkill and Weng-Lin define it."""
        if not hasattr(self.system, "quality"):
            raise InputError("Only Form, TrueSkill and Weng-Lin give match quality. Try predict.")
        evenness: float = self.system.quality(
            self._sides(sides), weights=weights, neutral=self._level(neutral)
        )
        return evenness

    def explain(self, match: int, player: str | int) -> Explanation:
        """The arithmetic of one change. `match` counts from 1, as in `history`."""
        matches, replayed = self.matches, self._replayed
        index = check_whole(match, "match", 1, len(matches)) - 1
        start, end = matches.starts[index : index + 2]
        seats = np.flatnonzero(replayed.players[start:end] == replayed.roster.names.find(player))
        if not len(seats):
            raise InputError(f'"{player}" did not play in match {match}.')
        return explain_match(matches, replayed, index)[int(seats[0])]

    def name_of(self, player: str | int) -> str:
        return str(self._roster.names.shown[self._number(player)])

    def __getitem__(self, player: str | int) -> Rating:
        number = self._number(player)
        return self._roster.rating_of(number, self._states[number])

    def __contains__(self, player: str | int) -> bool:
        number = self._roster.names.number_of(player)
        return number is not None and bool(self._listed[number])

    def __len__(self) -> int:
        return int(self._listed.sum())

    def __repr__(self) -> str:
        count = sum(len(part) for part in self._parts)
        return f"<Ratings: {plural(len(self), 'player')}, {plural(count, 'match')}, {self.system}>"

    def _repr_html_(self) -> str:
        count = sum(len(part) for part in self._parts)
        counts = f"{plural(len(self), 'player')}, {plural(count, 'match')}"
        return self._html(f"{self.system.label()}: {counts}{self._by_then}")

    @property
    def _decimals(self) -> int:
        return self.system.decimals

    def _careers(self, names: list[str]) -> pl.DataFrame:
        rows = self.history.filter(pl.col("player").is_in(names))
        along = "match" if rows["date"].has_nulls() or rows["date"].n_unique() < 2 else "date"
        rows = rows.unique(["player", along], keep="last", maintain_order=True)
        margins = self.system.margin(rows["after"].to_numpy(), rows["deviation"].to_numpy() ** 2)
        return rows.select("player", along, rating="after", margin=pl.Series(margins))

    @property
    def _by_then(self) -> str:
        return f" by {self._day}" if self._day else ""

    def _worked_out(self) -> Roster | None:
        roster: Roster | None = vars(self).get("_roster", self._known)
        return roster

    @cached_property
    def _start(self) -> Roster:
        """The opening. If it is dated after the first match, its dates can't be used."""
        opening, span = self._opening, self.matches.span
        if opening.span and span and span[0] < opening.span[1]:
            return opening.undated(states_on(opening, None))
        return opening

    @cached_property
    def _roster(self) -> Roster:
        if self._known:
            return self._known
        if "_replayed" in vars(self):
            return self._replayed.roster
        return replay(self._start, self.matches, progress=self._progress).roster

    @cached_property
    def _replayed(self) -> Replayed:
        return replay(self._start, self.matches, history=True, progress=self._progress)

    @cached_property
    def _states(self) -> Array:
        return states_on(self._roster, self._day)

    @cached_property
    def _listed(self) -> Array:
        return listed(self._roster)

    @cached_property
    def _draws(self) -> float:
        # A system with its own rule for draws needs no fit, which costs a replay.
        has_own_rule = type(self.system).chances is not System.chances
        if has_own_rule or not self._roster.tally[:, DRAWS].any():
            return 0.0
        firsts = self.matches.starts[:-1][two_sided(self.matches)]
        return draw_share(self.matches, self._replayed.after[firsts, 2])

    def _fixtures(self, source: Any, options: Mapping[str, Any], played_apart: bool) -> Fixtures:
        check_polars_works()
        return self._read_fixtures(source, self._roster.names, self._options, options, played_apart)

    def _forecast(self, coming: Matches) -> Forecast:
        return Forecast.of(self._roster, coming, self._day, self._draws, level=self._level(False))

    def _level(self, neutral: bool) -> bool:
        heeds = self.system.advantage or self._roster.surroundings
        return neutral or not (heeds and any(part.has_advantage for part in self._parts))

    def _occasion(self, neutral: bool, context: str | None) -> dict[str, Any]:
        """As the system's verbs take it."""
        if not self._roster.surroundings:
            return {"neutral": self._level(neutral)}
        self._roster.surroundings.check(context)
        return {"neutral": self._level(neutral), "context": context}

    def _number(self, player: str | int) -> int:
        number = self._roster.names.find(player)
        if not self._listed[number]:
            raise InputError(f'"{player}" has no rated match{self._by_then}.')
        return number

    def _sides(self, sides: Sequence[Side]) -> list[list[Rating]]:
        teams = [members(side) for side in sides]
        self._check_distinct(one for team in teams for one in team if not isinstance(one, Rating))
        return [[one if isinstance(one, Rating) else self[one] for one in team] for team in teams]


def _as_date(day: Day) -> date:
    if isinstance(day, date):
        return day.date() if isinstance(day, datetime) else day
    try:
        return datetime.fromisoformat(day).date()
    except (TypeError, ValueError):
        raise InputError(f'"{day}" is not a date. Write it as 2026-01-31.') from None


def _clock_goes_back(parts: Sequence[Matches], new: Matches) -> bool:
    if not all("time" in part.facts and len(part) for part in (*parts, new)):
        return False
    times = (part.facts["time"].drop_nulls() for part in reversed(parts))
    last = next((known[-1] for known in times if len(known)), None)
    return last is not None and bool((new.facts["time"] < last).any())
