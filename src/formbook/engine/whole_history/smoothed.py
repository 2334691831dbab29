"""Smoothed: what `formbook.smooth` returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from math import erfc, sqrt
from typing import Any, Self

import numpy as np
import polars as pl

from formbook.engine.rated import Rated
from formbook.engine.roster import Roster
from formbook.engine.table import league_table
from formbook.engine.whole_history import advice, forecast, record
from formbook.engine.whole_history.anchors import Anchors
from formbook.engine.whole_history.bands import Doubt
from formbook.engine.whole_history.covariates import check_covariates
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
# Between two anchors there is no doubt at all.
_LEAST_VARIANCE = 1e-18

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
    _read: Callable[[Any], Matches]
    _anchors: Anchors

    @classmethod
    def fit(
        cls,
        matches: Matches,
        settings: Settings,
        read: Callable[[Any], Matches],
        earlier: Self | None = None,
        anchor: Mapping[Any, float] | None = None,
    ) -> Self:
        if not len(matches):
            raise InputError("There is no match to rate.")
        check_covariates(matches)
        return cls._fit(matches, settings, read, earlier, anchor)

    @classmethod
    def _fit(
        cls,
        matches: Matches,
        settings: Settings,
        read: Callable[[Any], Matches],
        earlier: Self | None,
        anchor: Mapping[Any, float] | None,
    ) -> Self:
        model = Model.of(matches, settings)
        anchors = Anchors.of(anchor, model.timeline)
        start, timeline = np.zeros(model.size), model.timeline
        if earlier is not None:
            start[: len(timeline)] = timeline.carried_over(
                earlier._model.timeline, earlier._strengths
            )
            start[len(timeline) :][: model.has_advantage] = earlier.advantage * ELO_SLOPE
        elif matches.all_duels or model.fields:
            odds = record.log_odds(timeline, model.fields, model.tally, settings.prior)
            start[: len(timeline)] = odds[timeline.players]
        strengths, steps = most_likely(model, start, settings)
        if len(anchors.knots) > 1:
            strengths = anchors.imposed_on(strengths)
            model = model.pinned(anchors.knots, strengths[anchors.knots])
            strengths, steps = most_likely(model, strengths, settings)
        return cls(matches, settings, steps, model, strengths, read, anchors)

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
        if not self._model.has_advantage:
            return 0.0
        return float(self._strengths[len(self._model.timeline)]) / ELO_SLOPE

    @property
    def anchor(self) -> dict[str, float]:
        """The ratings that were given, by name."""
        return dict(self._anchors.ratings)

    @cached_property
    def effects(self) -> pl.DataFrame:
        """What one unit of each covariate is worth to the first side, in points, with its ±."""
        size, points = self._model.size, 1 / (self._model.units * ELO_SLOPE)
        first = size - len(points)
        variances = [
            self._doubt.variance_of(np.eye(1, size, at)[0]) if self.settings.deviations else 0.0
            for at in range(first, size)
        ]
        effects = {
            "covariate": pl.Series(self.matches.covariates, dtype=pl.String),
            "effect": self._strengths[first:] * points,
            "margin": DEVIATIONS_IN_BAND * np.sqrt(variances) * points,
        }
        return self._blanked(pl.DataFrame(effects))

    @cached_property
    def categories(self) -> dict[str, Self]:
        """A fit of its own for each category, in order of name."""
        if "category" not in self.matches.facts:
            return {}
        check_polars_works()
        labels = self.matches.facts.select("category").with_row_index().drop_nulls()
        fits = {}
        for label, rows in labels.group_by("category").agg("index").sort("category").iter_rows():
            matches = self.matches.take(np.array(rows))
            try:
                anchor = self._anchors.among(matches)
                fits[label] = self._fit(matches, self.settings, self._read, None, anchor)
            except InputError as error:
                raise InputError(f'In the category "{label}": {error}') from None
        return fits

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """The rows of the source that were not rated, each with its reason."""
        return self.matches.skipped

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What a reader of these ratings should know, in sentences."""
        notes = record.gaps_in(self.matches, self._model.timeline, self._anchored)
        if self.settings.drift and not self.drifts:
            notes.append("These results have no dates, so each player has one rating throughout.")
        return tuple(notes)

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each player, best first: `Ratings.table`, then `best_rank` and `worst_rank`."""
        names, states = self._model.timeline.names, self._latest
        # The table asks its system only who is provisional, and Glicko's rule suits this scale.
        roster = Roster(
            Glicko(),
            names,
            states,
            self._model.tally,
            opened=np.arange(0),
            surroundings=None,
            span=self.matches.span,
        )
        # From the bands about the average, so that the choice of an anchor changes no rank.
        variances = states[:, 1]
        if self.anchor and self.settings.deviations:
            around_average = self._doubt.variances[self._model.timeline.lasts].clip(0)
            variances = (around_average + self._idle) / ELO_SLOPE**2
        best, worst = advice.plausible_ranks(states[:, 0], DEVIATIONS_IN_BAND * np.sqrt(variances))
        everyone = np.ones(len(states), bool)
        return self._blanked(
            league_table(roster, states, everyone, best_rank=best, worst_rank=worst)
        )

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
            matches=np.bincount(timeline.knots, record.counts_of(self.matches)).astype(np.int64),
        )
        by_name = timeline.names.shown.rank("ordinal").gather(timeline.players)
        return self._blanked(frame.sort(by_name, maintain_order=True))

    def add(self, source: Any) -> Self:
        """These ratings with further matches, of any date. The new fit starts from this one."""
        matches = Matches.join([self.matches, self._read(source)])
        return self.fit(matches, self.settings, self._read, self, self.anchor)

    def better(self, a: Player, b: Player) -> float:
        """The chance that `a` is truly stronger than `b`. It is not the chance of a win."""
        self._check_deviations("better")
        self._check_distinct([a, b])
        first, second = map(self._model.timeline.names.find, (a, b))
        gap = (self._latest[first, 0] - self._latest[second, 0]) * ELO_SLOPE
        variance = forecast.gap_variance(self._doubt, [[first], [second]], self._idle)
        return erfc(-gap / sqrt(2 * max(variance, _LEAST_VARIANCE))) / 2

    def next_pairs(self, count: int = 10, *, top: int = advice.TOP) -> list[tuple[str, str]]:
        """The pairs whose next matches would teach most about the `top` places, best first.

        They are chosen to be played together, so each allows for those before it.
        """
        self._check_deviations("next_pairs")
        lengths = self.matches.fact("length")
        slope = steepness(self.matches, np.median(lengths) if "length" in self.matches.facts else 1)
        pairs = advice.next_pairs(self._doubt, self._idle, slope, count, top)
        names = self._model.timeline.names.shown
        return [(names[a], names[b]) for a, b in pairs]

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
        doubt = 0.0
        if self.settings.deviations:
            doubt = forecast.gap_variance(self._doubt, teams, self._idle)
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

    def _repr_html_(self) -> str:
        kind = "Whole-history ratings" if self.drifts else "Bradley-Terry"
        counts = f"{plural(len(self), 'player')}, {plural(len(self.matches), 'match')}"
        return self._html(f"{kind}: {counts}", self.notes)

    def _careers(self, names: list[str]) -> pl.DataFrame:
        return self.history.filter(pl.col("player").is_in(names))

    @cached_property
    def _peak(self) -> Curvature:
        return Curvature(self._model, self._strengths)

    @property
    def _anchored(self) -> Array:
        players: Array = self._model.timeline.players[self._anchors.knots]
        return players

    @cached_property
    def _doubt(self) -> Doubt:
        return Doubt(self._peak)

    def _check_deviations(self, asked: str) -> None:
        if not self.settings.deviations:
            raise InputError(f"{asked} needs the deviations, and this fit was made without them.")

    @cached_property
    def _draws(self) -> float:
        return forecast.fitted_draws(self._peak, self.matches)

    @cached_property
    def _ratings(self) -> Array:
        timeline = self._model.timeline
        above = self._strengths[: len(timeline)] - self._strengths[timeline.lasts].mean()
        # Rounded far below any tolerance, so that players with the same record are level.
        ratings: Array = (AVERAGE + above / ELO_SLOPE).round(9)
        return self._anchors.shifted(ratings)

    @cached_property
    def _variances(self) -> Array:
        if not self.settings.deviations:
            return np.zeros(len(self._model.timeline))
        return self._anchors.variances(self._doubt) / ELO_SLOPE**2

    @cached_property
    def _idle(self) -> Array:
        """Each player's drift between their last match and the table's day, as a variance."""
        days = self._model.timeline.days[self._model.timeline.lasts]
        idle: Array = (days.max() - days) * self.settings.daily_variance
        idle[self._anchored] = 0
        return idle

    @cached_property
    def _latest(self) -> Array:
        """Each player's rating, variance and experience on the table's day."""
        timeline = self._model.timeline
        variances = self._variances[timeline.lasts] + self._idle / ELO_SLOPE**2
        experience = record.experience(self.matches, timeline, self._model.tally)
        ratings = self._ratings[timeline.lasts]
        return np.column_stack([ratings, variances * self.settings.deviations, experience])

    def _blanked(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Without deviations, the columns that need them are empty."""
        needing = ("deviation", "margin", "provisional", "best_rank", "worst_rank")
        unknown = () if self.settings.deviations else needing
        return frame.with_columns(
            pl.lit(None, frame[name].dtype).alias(name) for name in unknown if name in frame
        )
