"""formbook smooth"""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import polars as pl
from cyclopts import Group, Parameter

from formbook.charts import careers
from formbook.cli import chances, ranking
from formbook.cli.console import progress_bar, say
from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, rows_to_show
from formbook.cli.output import Column, as_json, figures, print_data, print_table
from formbook.cli.saving import save
from formbook.cli.work import read_files, split_files
from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.smoothed import AVERAGE, Smoothed
from formbook.errors import InputError
from formbook.reading.read import read
from formbook.spreadsheet import guarded_csv

_FIT = Parameter(group=Group("The fit", sort_key=1))
_SWITCH = Parameter(show_default=False)
_SHOWN = Parameter(group=OUTPUT)
_AVERAGE = f"The table's average is {AVERAGE:.0f}."


def smooth(
    *file_and_players: str,
    drift: Annotated[float, _FIT, Parameter(metavar="POINTS")] = Settings.drift,
    prior: Annotated[float, _FIT, Parameter(metavar="WINS")] = Settings.prior,
    neutral: Annotated[bool, _FIT, _SWITCH] = False,
    no_deviations: Annotated[bool, _FIT, _SWITCH] = False,
    max_steps: Annotated[int, _FIT, Parameter(metavar="N")] = int(Settings.max_steps),
    reading: Reading = Reading(),
    history: Annotated[bool, _SHOWN, _SWITCH] = False,
    predict: Annotated[bool, _SHOWN, _SWITCH] = False,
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
        neutral: Fit no first-side advantage, even if the results name a home side.
        no_deviations: Leave out the ±, which can take longer than the fit.
        max_steps: Give up on a fit that has not converged after this many steps.
        history: Show everyone's rating on each day that they played.
        predict: Give the chances of the sides that are named. Write a team as Ann+Bob.
        length: The length of the match to predict.
        chart: Save a chart of the named players' ratings, as SVG.
        top: List only this many players; 0 lists all. A terminal gets 100 unless told.
        format: A table to read, or unrounded data for a program.
    """
    files, typed = split_files(file_and_players)
    settings = Settings(
        drift=drift, prior=prior, neutral=neutral, deviations=not no_deviations, max_steps=max_steps
    )
    if predict and (len(typed) < 2 or history or chart):
        raise InputError(
            "--predict takes two or more sides, and neither --history nor --chart: "
            "formbook smooth club.csv Ann Bob --predict"
        )
    if length != 1 and not predict:
        raise InputError("--length is that of a match to predict, and needs --predict.")
    if chart:
        careers.check_count(len(typed))
    matches = read_files(files, reading)
    with progress_bar("Fitting"):
        fit = Smoothed.fit(matches, settings, read)
        if predict:
            view = _chances(fit, typed, length)
        elif typed or history:
            view = _history(fit, typed)
        else:
            view = _table(fit, rows_to_show(top, format) or len(fit))
        notes = fit.notes
    for note in notes:
        say(note, "yellow")
    if chart:
        save(careers.careers_chart(view.rows).encode(), chart)
    _print(fit, view, format)


class _View(NamedTuple):
    # What JSON calls the rows.
    name: str
    rows: pl.DataFrame
    # Only a table needs them, and they are slow to make.
    columns: Callable[[], list[Column]]
    footer: list[str]


def _table(fit: Smoothed, top: int) -> _View:
    rows = fit.table.head(top)
    footer = [*ranking.footer(rows, len(fit)), _AVERAGE]
    return _View("players", rows, partial(ranking.columns, rows, 0), footer)


def _chances(fit: Smoothed, typed: Sequence[str], length: int) -> _View:
    sides = chances.sides_of(fit, typed)
    rows = chances.frame(fit, sides, length=length)
    return _View("sides", rows, partial(chances.columns, fit, sides, rows, 0), [])


def _history(fit: Smoothed, typed: Sequence[str]) -> _View:
    players = [fit.name_of(name) for name in typed]
    rows = fit.history.filter(pl.col("player").is_in(players)) if players else fit.history

    def columns() -> list[Column]:
        every = [
            Column("Player", rows["player"].to_list(), left=True),
            Column("Date", figures(rows["date"], "")),
            Column("Rating", figures(rows["rating"], ".0f"), style="bold"),
            Column("±", figures(rows["margin"], ".0f"), style="dim"),
            Column("Played", figures(rows["matches"], "d"), dispensable=1),
        ]
        return [column for column in every if any(column.cells)]

    return _View(
        "history", rows, columns, ["± is a 95% band."] * fit.settings.deviations + [_AVERAGE]
    )


def _print(fit: Smoothed, view: _View, format: Format) -> None:
    system = "Whole-history" if fit.drifts else "Bradley-Terry"
    summary = ranking.summary(fit, len(fit))
    if format == "json":
        about = {"system": system.lower(), "parameters": asdict(fit.settings)}
        found = {"advantage": fit.advantage, "notes": fit.notes, view.name: view.rows}
        print_data(as_json(about | ranking.counts(fit) | found))
    elif format == "csv":
        say(f"{system}: {summary}")
        print_data(guarded_csv(view.rows))
    else:
        title = f"{system} {'chances' if view.name == 'sides' else 'ratings'}"
        edge = [f"Being the first side is worth {fit.advantage:.0f} points."] * bool(fit.advantage)
        print_table(title, summary, view.columns(), view.footer + edge)
