"""Smoothed: what `formbook.smooth` returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import polars as pl

from formbook.engine.rated import Rated
from formbook.engine.roster import Roster
from formbook.engine.table import league_table
from formbook.engine.whole_history import bands, forecast, record
from formbook.engine.whole_history.curvature import Curvature
from formbook.engine.whole_history.model import Model, steepness
from formbook.engine.whole_history.newton import most_likely
from formbook.engine.whole_history.settings import Settings
from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.matches import Array, Matches, Skipped
from formbook.systems.curves import ELO_SLOPE
from formbook.systems.glicko import Glicko
from formbook.systems.rating import DEVIATIONS_IN_BAND, Rating
from formbook.systems.seating import check_length, members
from formbook.systems.system import Chances
from formbook.wording import plural

AVERAGE = 1500.0

Player = str | int
Side = Player | Sequence[Player]


@dataclass(frozen=True, eq=False, repr=False)
class Smoothed(Rated):
    """Ratings fitted to all the matches at once. It never changes: `add` returns another.

    Each view, and the bands, are worked out when first read.
    """

    matches: Matches
    settings: Settings
    # How many Newton steps the fit took.
    steps: int
    _model: Model
    _strengths: Array
    _tally: Array
    _read: Callable[[Any], Matches]

    @classmethod
    def fit(
        cls,
        matches: Matches,
        settings: Settings,
        read: Callable[[Any], Matches],
        earlier: Self | None = None,
    ) -> Self:
        if not len(matches):
            raise InputError("There is no match to rate.")
        model = Model.of(matches, settings)
        start, timeline = np.zeros(model.size), model.timeline
        tally = record.tally(matches, timeline)
        if earlier is not None:
            start[: len(timeline)] = timeline.carried_over(
                earlier._model.timeline, earlier._strengths
            )
            start[len(timeline) :] = earlier.advantage * ELO_SLOPE
        elif matches.all_duels or model.fields:
            odds = record.log_odds(timeline, model.fields, tally, settings.prior)
            start[: len(timeline)] = odds[timeline.players]
        strengths, steps = most_likely(model, start, settings)
        return cls(matches, settings, steps, model, strengths, tally, read)

    @property
    def drifts(self) -> bool:
        """False for Bradley-Terry: with a drift of 0, or with no dates."""
        return bool(self.settings.drift and self.matches.span)

    @property
    def day(self) -> date | None:
        """The day that the table stands on: that of the last match."""
        return self.matches.span[1] if self.matches.span else None

    @property
    def advantage(self) -> float:
        """What being the first side was worth, in points. It is 0 unless the results name one."""
        return float(self._strengths[-1]) / ELO_SLOPE if self._model.has_advantage else 0.0

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """The rows of the source that were not rated, each with its reason."""
        return self.matches.skipped

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What a reader of these ratings should know, in sentences."""
        notes = record.gaps_in(self.matches, self._model.timeline)
        if self.settings.drift and not self.drifts:
            notes.append("These results have no dates, so each player has one rating throughout.")
        return tuple(notes)

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each player, best first, with the columns of `Ratings.table`."""
        names, states = self._model.timeline.names, self._latest
        # The table asks its system only who is provisional, and Glicko's rule suits this scale.
        roster = Roster(
            Glicko(),
            names,
            states,
            self._tally,
            opened=np.arange(0),
            surroundings=None,
            span=self.matches.span,
        )
        return self._blanked(league_table(roster, states, np.ones(len(states), bool)))

    @cached_property
    def history(self) -> pl.DataFrame:
        """A row for each player on each day that they played. Without drift, one with no date."""
        check_polars_works()
        timeline, deviations = self._model.timeline, np.sqrt(self._variances)
        days = pl.Series(timeline.days) if self.drifts else pl.lit(None)
        frame = pl.select(
            player=timeline.names.shown.gather(timeline.players),
            date=days.cast(pl.Date),
            rating=self._ratings,
            deviation=deviations,
            margin=DEVIATIONS_IN_BAND * deviations,
            matches=np.bincount(timeline.knots),
        )
        by_name = timeline.names.shown.rank("ordinal").gather(timeline.players)
        return self._blanked(frame.sort(by_name, maintain_order=True))

    def add(self, source: Any) -> Self:
        """These ratings with further matches, of any date. The new fit starts from this one."""
        matches = Matches.join([self.matches, self._read(source)])
        return self.fit(matches, self.settings, self._read, self)

    def predict(self, a: Side, b: Side, *, length: int = 1, neutral: bool = False) -> float:
        """The expected score of `a` against `b`. A side is a name or a list of names.

        `a` has the first-side advantage, if the results had one and `neutral` is false.
        """
        return self.first_place([a, b], length=length, neutral=neutral)[0]

    def chances(self, a: Side, b: Side, *, length: int = 1, neutral: bool = False) -> Chances:
        """The chances that `a` wins, draws and loses. Draws are as common as in the results."""
        return Chances.of(self.predict(a, b, length=length, neutral=neutral), self._draws)

    def first_place(
        self, sides: Sequence[Side], *, length: int = 1, neutral: bool = False
    ) -> list[float]:
        """Each side's chance of coming first, with ties shared out."""
        names, peak = self._model.timeline.names, self._peak
        teams = [[names.find(player) for player in members(side)] for side in sides]
        if len(teams) < 2 or not all(teams):
            raise InputError("A match needs at least two sides, with a player in each.")
        self._check_distinct(chain.from_iterable(map(members, sides)))
        slope = steepness(self.matches, check_length(length))
        edge = 0.0 if neutral else self.advantage * ELO_SLOPE
        doubt = forecast.gap_variance(peak, teams, self._idle) if self.settings.deviations else 0.0
        return forecast.first_place(peak, teams, slope, edge, doubt)

    def name_of(self, player: Player) -> str:
        names = self._model.timeline.names
        return str(names.shown[names.find(player)])

    def __getitem__(self, player: Player) -> Rating:
        rating, variance, experience = self._latest[self._model.timeline.names.find(player)]
        return Rating(rating, np.sqrt(variance), experience)

    def __contains__(self, player: Player) -> bool:
        return self._model.timeline.names.number_of(player) is not None

    def __len__(self) -> int:
        return len(self._model.timeline.names)

    def __repr__(self) -> str:
        counts = f"{plural(len(self), 'player')}, {plural(len(self.matches), 'match')}"
        return f"<Smoothed: {counts}, drift={self.settings.drift * self.drifts:g}>"

    @cached_property
    def _peak(self) -> Curvature:
        return Curvature(self._model, self._strengths)

    @cached_property
    def _draws(self) -> float:
        return forecast.fitted_draws(self._peak, self.matches)

    @cached_property
    def _ratings(self) -> Array:
        timeline = self._model.timeline
        above = self._strengths[: len(timeline)] - self._strengths[timeline.lasts].mean()
        # Rounded far below any tolerance, so that players with the same record are level.
        ratings: Array = (AVERAGE + above / ELO_SLOPE).round(9)
        return ratings

    @cached_property
    def _variances(self) -> Array:
        if not self.settings.deviations:
            return np.zeros(len(self._model.timeline))
        find = bands.exact_variances if bands.fits_dense(self._model) else bands.sampled_variances
        return find(self._peak) / ELO_SLOPE**2

    @cached_property
    def _idle(self) -> Array:
        """Each player's drift between their last match and the table's day, as a variance."""
        days = self._model.timeline.days[self._model.timeline.lasts]
        idle: Array = (days.max() - days) * self.settings.daily_variance
        return idle

    @cached_property
    def _latest(self) -> Array:
        """Each player's rating, variance and experience on the table's day."""
        timeline = self._model.timeline
        variances = self._variances[timeline.lasts] + self._idle / ELO_SLOPE**2
        experience = record.experience(self.matches, timeline, self._tally)
        ratings = self._ratings[timeline.lasts]
        return np.column_stack([ratings, variances * self.settings.deviations, experience])

    def _blanked(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Without deviations, the columns that need them are empty."""
        unknown = () if self.settings.deviations else ("deviation", "margin", "provisional")
        return frame.with_columns(
            pl.lit(None, frame[name].dtype).alias(name) for name in unknown if name in frame
        )
