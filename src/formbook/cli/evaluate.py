"""formbook evaluate"""

from itertools import islice, product
from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook import scoring
from formbook.analysis.evaluation import Evaluation, systems_for
from formbook.cli.console import say
from formbook.cli.forecasting import (
    SYSTEMS,
    Scheduler,
    Settings,
    Share,
    as_options,
    name_set,
    record,
    search_progress,
)
from formbook.cli.options import OUTPUT, Format, Reading
from formbook.cli.output import Column, as_json, figures, print_data, print_table, print_text
from formbook.cli.rules import system_with
from formbook.cli.work import read_files
from formbook.errors import InputError
from formbook.spreadsheet import guarded_csv
from formbook.systems import system_named
from formbook.systems.system import System
from formbook.wording import did_you_mean, plural

_MOST_SYSTEMS = 200


def evaluate(
    *files: str,
    system: Annotated[list[str] | None, Parameter(group=SYSTEMS, metavar="NAME")] = None,
    set: Settings = None,
    tune: Annotated[bool, Parameter(group=SYSTEMS, show_default=False)] = False,
    scored: Share = 0.3,
    scheduler: Scheduler = None,
    reading: Reading = Reading(),
    chart: Annotated[Path | None, Parameter(group=OUTPUT, metavar="FILE")] = None,
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Score how well each system would have forecast the results.

    For example: formbook evaluate club.csv --tune

    Args:
        files: The results.
        system: A system to score. Repeat it for several. The default is all of them.
        set: Set a parameter, as in k=24, in each system that has it. k=16,24,32 tries each.
            Tuning leaves it alone.
        tune: First tune each system on the matches before those scored.
        scored: The share of the matches to score, taken from the end.
        scheduler: Work on the Dask cluster at this address.
        chart: Save a calibration chart, as SVG.
        format: A table to read, or unrounded data for a program.
    """
    named, settings = [system_named(name) for name in system or []], set or []
    matches = read_files(files, reading)
    systems = _with_settings(list(dict.fromkeys(named)) or systems_for(matches), settings)
    with search_progress() as progress:
        found = scoring.evaluate(
            matches,
            systems,
            tune=tune,
            keep=map(name_set, settings),
            scored=scored,
            scheduler=scheduler,
            progress=progress,
        )
    if chart:
        found.plot().save(chart)

    if format == "json":
        verdict = {"best": found.best.name, "clear": found.clear, "verdict": found.verdict}
        details = {"systems": list(map(record, found.scores)), "calibration": found.calibration}
        print_data(as_json({"matches": len(matches), "scored": found.scored, **verdict, **details}))
    elif format == "csv":
        if found.verdict:
            say(found.verdict)
        typed = [" ".join(score.system.settings()) for score in found.ranked]
        print_data(guarded_csv(found.table.with_columns(parameters=pl.Series(typed))))
    else:
        _print(found, len(matches), tune)


def _with_settings(kinds: list[type[System]], settings: list[str]) -> list[System]:
    """A system for each combination of the values that it takes."""
    known = {name for kind in kinds for name in kind.parameters()}
    for setting in settings:
        if (name := name_set(setting)) not in known:
            if len(kinds) == 1 or "=" not in setting:
                system_with(kinds[0], [setting])
            raise InputError(
                f'None of the systems has a parameter "{name}".{did_you_mean(name, known)}'
            )
    systems = (
        system_with(kind, list(combination))
        for kind in kinds
        for combination in product(
            *(_each_value(each) for each in settings if name_set(each) in kind.parameters())
        )
    )
    chosen = list(islice(systems, _MOST_SYSTEMS + 1))
    if len(chosen) > _MOST_SYSTEMS:
        raise InputError(f"A sweep takes at most {_MOST_SYSTEMS} systems. Try formbook tune.")
    return list(dict.fromkeys(chosen))


def _each_value(setting: str) -> list[str]:
    name, equals, values = setting.partition("=")
    return [name + equals + value for value in values.split(",")]


def _print(found: Evaluation, matches: int, tuned: bool) -> None:
    subtitle = f"The last {found.scored:,} of {plural(matches, 'match')}"
    subtitle += f", after tuning on the first {matches - found.scored:,}" if tuned else ""
    footer = ["Lower log-loss is better. A coin scores 0.6931."]
    if found.table["margin"].count():
        footer.append("± is a 95% interval on how far behind.")
    if "three_way" in found.table:
        footer.append("Three-way is the log-loss of win, draw and loss. Thirds score 1.0986.")
    if not tuned:
        footer.append("Pass --tune to fit the parameters to these results.")
    print_table("Forecasts", subtitle, _columns(found.table), footer)
    if found.verdict:
        print_text(f"\n{found.verdict}")
    if tuned:
        print_text("\n".join(["", *(as_options(score.system) for score in found.ranked)]))


def _columns(table: pl.DataFrame) -> list[Column]:
    columns = [
        Column("System", table["system"].to_list(), left=True),
        Column("Log-loss", figures(table["log_loss"], ".4f"), style="bold"),
        Column("Behind", ["", *figures(table["behind"][1:], ".4f")]),
        Column("±", figures(table["margin"], ".4f"), style="dim"),
        Column("Brier", figures(table["brier"], ".4f"), dispensable=2),
        Column("Accuracy", figures(table["accuracy"], ".1%"), dispensable=1),
    ]
    if "three_way" in table:
        columns.append(Column("Three-way", figures(table["three_way"], ".4f"), dispensable=1))
    return [column for column in columns if any(column.cells)]
