"""formbook smooth"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from formbook.charts import careers
from formbook.charts.notebook import Chart
from formbook.cli import chances
from formbook.cli import smooth_views as views
from formbook.cli.console import progress_bar, say
from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, rows_to_show
from formbook.cli.work import read_files, split_files
from formbook.engine.whole_history.advice import TOP
from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.smoothed import Smoothed
from formbook.errors import InputError
from formbook.reading.read import read
from formbook.smoothing import check_columns_were_read
from formbook.wording import listing

_FIT = Parameter(group=Group("The fit", sort_key=1))
_SWITCH = Parameter(show_default=False)
_SHOWN = Parameter(group=OUTPUT)


def smooth(
    *file_and_players: str,
    drift: Annotated[float, _FIT, Parameter(metavar="POINTS")] = Settings.drift,
    prior: Annotated[float, _FIT, Parameter(metavar="WINS")] = Settings.prior,
    covariate: Annotated[tuple[str, ...], _FIT, _SWITCH, Parameter(metavar="COLUMN")] = (),
    anchor: Annotated[tuple[str, ...], _FIT, _SWITCH, Parameter(metavar="NAME=RATING")] = (),
    by: Annotated[str | None, _FIT, Parameter(metavar="COLUMN")] = None,
    neutral: Annotated[bool, _FIT, _SWITCH] = False,
    no_deviations: Annotated[bool, _FIT, _SWITCH] = False,
    max_steps: Annotated[int, _FIT, Parameter(metavar="N")] = int(Settings.max_steps),
    reading: Reading = Reading(),
    history: Annotated[bool, _SHOWN, _SWITCH] = False,
    predict: Annotated[bool, _SHOWN, _SWITCH] = False,
    better: Annotated[bool, _SHOWN, _SWITCH] = False,
    next_pairs: Annotated[int | None, _SHOWN, Parameter(metavar="N")] = None,
    length: Annotated[int, _SHOWN, Parameter(metavar="N")] = 1,
    chart: Annotated[Path | None, _SHOWN, Parameter(metavar="FILE")] = None,
    top: RowLimit = None,
    format: Annotated[Format, _SHOWN] = "table",
) -> None:
    """Fit whole-history or Bradley-Terry ratings to all the results at once.

    For example: formbook smooth club.csv

    Args:
        file_and_players: The results, then any players whose ratings to show day by day.
        drift: How far a strength typically moves in a year. 0 is Bradley-Terry.
        prior: Each player starts with this many imaginary wins, and as many losses.
        covariate: A column of numbers whose effect to fit and take out. May be repeated.
        anchor: Hold a player at a rating, and measure the rest from there. May be repeated.
        by: Fit each category in this column by itself.
        neutral: Fit no first-side advantage, even if the results name a home side.
        no_deviations: Leave out the ±, which can take longer than the fit.
        max_steps: Give up on a fit that has not converged after this many steps.
        history: Show everyone's rating on each day that they played.
        predict: Give the chances of the sides that are named. Write a team as Ann+Bob.
        better: Give the chance that the first player named is truly stronger than each other.
        next_pairs: List this many pairs whose next matches would teach most about the top ten,
            or about as many places as --top says.
        length: The length of the match to predict.
        chart: Save a chart of the named players' ratings, as SVG.
        top: List only this many players; 0 lists all. A terminal gets 100 unless told.
        format: A table to read, or unrounded data for a program.
    """
    files, typed = split_files(file_and_players)
    settings = Settings(
        drift=drift, prior=prior, neutral=neutral, deviations=not no_deviations, max_steps=max_steps
    )
    asked = _Asked(typed, history, predict, better, next_pairs, length, chart, top, format)
    asked.check()
    anchors = _anchors(anchor)
    roles = [f"covariate={name}" for name in covariate] + [f"category={by}"] * bool(by)
    reading = replace(reading, column=roles + reading.column)
    matches = read_files(files, reading, weighted=True)
    check_columns_were_read(matches, reading.keywords()["columns"])
    if chart and "category" in matches.facts:
        raise InputError("--chart draws one fit, and can't be used with --by.")
    with progress_bar("Fitting"):
        fit = Smoothed.fit(matches, settings, read, anchor=anchors)
        parts = asked.views_by_category(fit)
        view = None if parts else asked.view_of(fit)
        notes = list(fit.notes)
        for label, part in parts.items():
            notes += (f"{label}: {note}" for note in part.fit.notes if note not in fit.notes)
    for note in notes:
        say(note, "yellow")
    if view is None:
        views.show_categories(fit, parts, format)
        return
    if chart:
        Chart(careers.careers_chart(view.rows)).save(chart)
    views.show(view, format)


@dataclass(frozen=True)
class _Asked:
    """The options that choose what is shown."""

    typed: Sequence[str]
    history: bool
    predict: bool
    better: bool
    next_pairs: int | None
    length: int
    chart: Path | None
    top: int | None
    format: Format

    def check(self) -> None:
        typed, over_time = self.typed, self.history or bool(self.chart)
        if self.predict and (len(typed) < 2 or over_time):
            raise InputError(
                "--predict takes two or more sides, and neither --history nor --chart: "
                "formbook smooth club.csv Ann Bob --predict"
            )
        if self.length != 1 and not self.predict:
            raise InputError("--length is that of a match to predict, and needs --predict.")
        if self.better and len(typed) < 2:
            raise InputError(
                "--better takes two or more players: formbook smooth club.csv Ann Bob --better"
            )
        if self.next_pairs is not None and typed:
            raise InputError(f'--next-pairs chooses among everyone, so leave out "{typed[0]}".')
        if self.predict + self.better + (self.next_pairs is not None) + over_time > 1:
            raise InputError("Ask for just one of --predict, --better, --next-pairs and a history.")
        if self.chart:
            careers.check_count(len(typed))

    def view_of(self, fit: Smoothed) -> views.View:
        if self.predict:
            return views.forecast(fit, self.typed, self.length)
        if self.better:
            return views.better(fit, self.typed)
        if self.next_pairs is not None:
            places = TOP if self.top is None else self.top or len(fit)
            return views.next_pairs(fit, self.next_pairs, places)
        if self.typed or self.history:
            return views.history(fit, self.typed)
        return views.table(fit, rows_to_show(self.top, self.format))

    def views_by_category(self, whole: Smoothed) -> dict[str, views.View]:
        """Of the categories in which everyone who is named has played."""
        sides = chances.sides_of(whole, self.typed) if self.predict else [self.typed]
        named = [whole.name_of(name) for side in sides for name in side]
        parts = {
            label: self.view_of(fit)
            for label, fit in whole.categories.items()
            if all(name in fit for name in named)
        }
        if whole.categories and not parts:
            raise InputError(f"No category has {listing(named)}.")
        return parts


def _anchors(typed: Sequence[str]) -> dict[str, float]:
    anchors = {}
    for text in typed:
        name, _, rating = text.rpartition("=")
        if name in anchors:
            raise InputError(f'"{name}" is anchored twice.')
        try:
            anchors[name] = float(rating if name else "")
        except ValueError:
            raise InputError(f'--anchor takes NAME=RATING, as in Ann=1000, not "{text}".') from None
    return anchors
