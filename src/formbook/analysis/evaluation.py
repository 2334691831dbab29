"""`evaluate`: how well systems would have forecast a list of matches, and whether one is best."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt

import numpy as np
import polars as pl

from formbook.analysis import tuning
from formbook.analysis.space import Space, names_to_keep
from formbook.analysis.three_way import three_way_log_loss
from formbook.analysis.trial import Trial, first_scored, log_losses
from formbook.analysis.workers import workers
from formbook.charts.calibration import calibration_chart
from formbook.charts.notebook import Chart, html_table
from formbook.engine.replay import worth_compiling
from formbook.errors import InputError
from formbook.matches import Array, Matches
from formbook.systems import all_systems, as_system
from formbook.systems.rating import DEVIATIONS_IN_BAND
from formbook.systems.system import System
from formbook.wording import either, plural

Choice = System | type[System] | str

# With fewer matches, the spread of their losses is itself too unsure to make an interval from.
FEWEST_TO_COMPARE = 30
_MATCHES_IN_A_BIN = 100
_MOST_BINS = 10
# Forecasts nearer than this to a half pick neither side.
_EVEN = 1e-9


@dataclass(frozen=True)
class Score:
    """One system's record. Lower is better, but for `accuracy`."""

    system: System
    # Its title, with the parameters that tell it from others of its kind.
    label: str
    log_loss: float
    brier: float
    # Of results that were not draws. None if all were.
    accuracy: float | None
    # How far its log-loss is above the best, and the ± of a 95% interval on that. The best has no
    # ±, and nor has any system after too few matches.
    behind: float
    margin: float | None
    # The log-loss of win, draw and loss as three outcomes. None unless a scored match was drawn.
    three_way: float | None = None

    @property
    def beaten(self) -> bool:
        """Whether it is further behind than luck explains."""
        return self.margin is not None and self.behind > self.margin


@dataclass(frozen=True, eq=False)
class Evaluation:
    # In the order in which the systems were given.
    scores: tuple[Score, ...]
    # How many matches were scored: the last ones.
    scored: int
    _trial: Trial = field(repr=False)
    _forecasts: tuple[Array, ...] = field(repr=False)

    @property
    def ranked(self) -> list[Score]:
        return sorted(self.scores, key=lambda score: score.log_loss)

    @property
    def best(self) -> System:
        return self.ranked[0].system

    @property
    def clear(self) -> bool:
        """Whether the best system beat every other by more than luck explains."""
        return len(self.scores) > 1 and all(score.beaten for score in self.ranked[1:])

    @property
    def verdict(self) -> str:
        """What the comparison shows, in a sentence. Blank if there is only one system."""
        best, *others = self.ranked
        if not others:
            return ""
        if self.clear:
            return f"{best.label} forecast best, by more than luck explains."
        scored = plural(self.scored, "match")
        if self.scored < FEWEST_TO_COMPARE:
            return f"No clear winner: with only {scored} scored, the order is mostly luck."
        close = either([score.label for score in others if not score.beaten])
        return f"No clear winner: {scored} can't tell {best.label} from {close}."

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each system, best first."""
        usual = ("log_loss", "brier", "accuracy", "behind", "margin")
        extra = ("three_way",) if self.scores[0].three_way is not None else ()
        figures = (*usual, *extra)
        return pl.DataFrame(
            [(score.label, *(getattr(score, name) for name in figures)) for score in self.ranked],
            {"system": pl.String, **dict.fromkeys(figures, pl.Float64)},
            orient="row",
        )

    @cached_property
    def calibration(self) -> pl.DataFrame:
        """By system and band of forecasts: what favourites were `expected` to score, and `actual`.

        `margin` is the ± that luck alone would put on `actual`, if the forecasts were right.
        """
        first = self._trial.starts[-1 - self.scored]
        results, weights = self._trial.results[first:], self._trial.weights[first:]
        bins = min(max(self.scored // _MATCHES_IN_A_BIN, 1), _MOST_BINS)
        by_system = sorted(
            zip(self.scores, self._forecasts, strict=True), key=lambda each: each[0].log_loss
        )
        return pl.concat(
            _calibration(expected[first:], results, weights, bins).select(
                pl.lit(score.label).alias("system"), pl.all()
            )
            for score, expected in by_system
        )

    def plot(self) -> Chart:
        """The calibration of the best three systems."""
        return Chart(calibration_chart(self.calibration))

    def _repr_html_(self) -> str:
        columns = {
            "system": ("System", None),
            "log_loss": ("Log-loss", ".4f"),
            "behind": ("Behind", ".4f"),
            "margin": ("±", ".4f"),
            "brier": ("Brier", ".4f"),
            "accuracy": ("Accuracy", ".1%"),
            "three_way": ("Three-way", ".4f"),
        }
        caption = f"Forecasts of the last {plural(self.scored, 'match')}"
        return html_table(self.table, columns, caption, [self.verdict])


def evaluate(
    matches: Matches,
    systems: Iterable[Choice] | Choice | None = None,
    *,
    tune: bool = False,
    keep: Iterable[str] = (),
    scored: float = 0.3,
    scheduler: str | None = None,
    progress: tuning.Progress | None = None,
) -> Evaluation:
    """See `formbook.evaluate`."""
    chosen, first = _chosen(systems, matches), first_scored(matches, scored)
    if first == len(matches):
        raise InputError("There is no match to score. Score a share above 0, such as 0.3.")
    trial, kept = Trial.of(matches), names_to_keep(keep, chosen)
    practice = tuning.practice(matches, scored) if tune else None
    with workers(scheduler, *filter(None, (trial, practice))) as share_out:
        if practice:
            spaces = [Space.of(system, kept, practice.duels) for system in chosen]
            chosen = [tuning.Search(practice, space, share_out).run(progress) for space in spaces]
        kinds = Counter(map(type, chosen))
        jobs = (
            (trial, each, worth_compiling(each, matches, kinds[type(each)]) or None)
            for each in chosen
        )
        forecasts = share_out(Trial.forecasts, jobs)

    losses = [trial.by_match(log_losses, each, first) for each in forecasts]
    least = min(losses, key=np.mean)
    scores = tuple(
        Score(
            system,
            system.label(chosen),
            float(loss.mean()),
            float(trial.by_match(_squared_errors, expected, first).mean()),
            _accuracy(trial, expected, first),
            float(loss.mean() - least.mean()),
            None if loss is least else _margin(loss - least),
            three_way_log_loss(trial, system, expected, first),
        )
        for system, expected, loss in zip(chosen, forecasts, losses, strict=True)
    )
    return Evaluation(scores, len(matches) - first, trial, tuple(forecasts))


def systems_for(matches: Matches) -> list[type[System]]:
    """All of Formbook's systems that can rate these matches."""
    kinds = all_systems().values()
    return [kind for kind in kinds if kind.takes_partial_play or not matches.has_partial_play]


def _chosen(systems: Iterable[Choice] | Choice | None, matches: Matches) -> list[System]:
    if systems is None:
        systems = systems_for(matches)
    alone = isinstance(systems, str) or not isinstance(systems, Iterable)
    chosen = list(map(as_system, [systems] if alone else systems))  # type: ignore[arg-type]
    if not chosen:
        raise InputError("Name at least one system, or pass None to compare them all.")
    return chosen


def _margin(differences: Array) -> float | None:
    """Two systems meet the same upsets, so they are compared match by match."""
    if len(differences) < FEWEST_TO_COMPARE:
        return None
    return DEVIATIONS_IN_BAND * float(differences.std(ddof=1)) / sqrt(len(differences))


def _squared_errors(expected: Array, results: Array) -> Array:
    errors: Array = (expected - results) ** 2
    return errors


def _for_the_favourite(expected: Array, results: Array) -> Array:
    """An even forecast is half right. Else listing the winner first would earn it the credit."""
    lean = np.sign(expected - 0.5) * (np.abs(expected - 0.5) > _EVEN)
    scores: Array = 0.5 + lean * (results - 0.5)
    return scores


def _accuracy(trial: Trial, expected: Array, first: int) -> float | None:
    """Draws are left out."""

    def right(expected: Array, results: Array) -> Array:
        scores: Array = _for_the_favourite(expected, results) * (results != 0.5)
        return scores

    decided = trial.by_match(lambda _, results: results != 0.5, expected, first).sum()
    return float(trial.by_match(right, expected, first).sum() / decided) if decided else None


def _calibration(expected: Array, results: Array, weights: Array, bins: int) -> pl.DataFrame:
    chances, scores = np.maximum(expected, 1 - expected), _for_the_favourite(expected, results)
    # Equal forecasts share a band, so that the order of listing can't sort them.
    bands = np.searchsorted(np.quantile(chances, np.arange(1, bins) / bins), chances)
    matches, chance, score = (
        np.bincount(bands, weights * figure)[np.unique(bands)] for figure in (1, chances, scores)
    )
    chance /= matches
    return pl.DataFrame(
        {
            "expected": chance,
            "actual": score / matches,
            "margin": DEVIATIONS_IN_BAND * np.sqrt(chance * (1 - chance) / matches),
            "matches": matches,
        }
    )
