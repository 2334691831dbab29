"""formbook smooth"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from cyclopts import Group, Parameter

from formbook.charts import careers
from formbook.cli.console import progress_bar, say
from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, rows_to_show
from formbook.cli.output import Column, as_json, figures, print_data, print_table
from formbook.cli.saving import save
from formbook.cli.work import read_files, split_files
from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.smoothed import Smoothed
from formbook.errors import InputError, plural
from formbook.reading.read import read
from formbook.spreadsheet import guarded_csv

_FIT = Parameter(group=Group("The fit", sort_key=1))
_SWITCH = Parameter(show_default=False)
_SHOWN = Parameter(group=OUTPUT)

# For each column that is printed: its title, its format, and how it is set.
_LOOKS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "rank": ("#", "d", {"style": "dim"}),
    "player": ("Player", "", {"left": True}),
    "side": ("Side", "", {"left": True, "wraps": True}),
    "date": ("Date", "", {}),
    "rating": ("Rating", ".0f", {"style": "bold"}),
    "margin": ("±", ".0f", {"style": "dim"}),
    "matches": ("Played", "d", {"dispensable": 1}),
    "wins": ("Won", "d", {"dispensable": 2}),
    "draws": ("Drawn", "d", {"dispensable": 2}),
    "losses": ("Lost", "d", {"dispensable": 2}),
    "last_played": ("Last played", "", {"style": "dim", "dispensable": 3}),
    "chance": ("Chance", ".1%", {"style": "bold"}),
}


def smooth(
    *file_and_players: str,
    drift: Annotated[float, _FIT, Parameter(metavar="POINTS")] = Settings.drift,
    prior: Annotated[float, _FIT, Parameter(metavar="WINS")] = Settings.prior,
    neutral: Annotated[bool, _FIT, _SWITCH] = False,
    no_errors: Annotated[bool, _FIT, _SWITCH] = False,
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
        no_errors: Leave out the ±, which can take longer than the fit.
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
        drift=drift, prior=prior, neutral=neutral, errors=not no_errors, max_steps=max_steps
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
            kind, rows = "sides", _chances(fit, list(typed), length)
        elif typed or history:
            kind, rows = "history", _history(fit, list(typed))
        else:
            kind, rows = "players", fit.table.head(rows_to_show(top, format) or len(fit))
        notes = fit.notes
    for note in notes:
        say(note, "yellow")
    if chart:
        save(careers.careers_chart(rows).encode(), chart)
    _print(fit, kind, rows, format)


def _chances(fit: Smoothed, typed: list[str], length: int) -> pl.DataFrame:
    sides = [
        [fit.name_of(name.strip()) for name in ([side] if side in fit else side.split("+"))]
        for side in typed
    ]
    chances = fit.first_place(sides, length=length)
    return pl.DataFrame({"side": [" & ".join(side) for side in sides], "chance": chances})


def _history(fit: Smoothed, typed: list[str]) -> pl.DataFrame:
    players = [fit.name_of(name) for name in typed]
    return fit.history.filter(pl.col("player").is_in(players)) if players else fit.history


def _print(fit: Smoothed, kind: str, rows: pl.DataFrame, format: Format) -> None:
    system = "Whole-history" if fit.drifts else "Bradley-Terry"
    summary = f"{plural(len(fit.matches), 'match')}, {plural(len(fit), 'player')}"
    summary += f", as of {fit.day}" if fit.day else ""
    if format == "json":
        about = {
            "system": system.lower(),
            "parameters": asdict(fit.settings),
            "as_of": fit.day,
            "matches": len(fit.matches),
            "advantage": fit.advantage,
            "notes": fit.notes,
            "skipped": [row._asdict() for row in fit.skipped],
        }
        print_data(as_json({**about, kind: rows}))
    elif format == "csv":
        say(f"{system}: {summary}")
        print_data(guarded_csv(rows))
    else:
        columns = [
            Column(title, figures(rows[name], form), **looks)
            for name, (title, form, looks) in _LOOKS.items()
            if name in rows and rows[name].count() and (name != "draws" or rows[name].sum())
        ]
        title = f"{system} {'chances' if kind == 'sides' else 'ratings'}"
        print_table(title, summary, columns, _footer(fit, kind, len(rows)))


def _footer(fit: Smoothed, kind: str, shown: int) -> list[str]:
    footer = []
    if kind == "sides":
        footer.append("Each side's chance of coming first, with draws shared out.")
    elif fit.settings.errors:
        footer.append("± is a 95% band. The table's average is 1500.")
    if fit.advantage:
        footer.append(f"Being the first side is worth {fit.advantage:.0f} points.")
    if kind == "players" and shown < len(fit):
        footer.append(f"The top {shown:,} of {len(fit):,}. Pass --top 0 for all.")
    return footer
