"""What `formbook smooth` can show of a fit, and how it is printed."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from formbook.cli import chances, ranking
from formbook.cli.console import say
from formbook.cli.options import Format
from formbook.cli.output import Column, as_json, figures, print_data, print_table
from formbook.engine.whole_history.smoothed import AVERAGE, Smoothed
from formbook.spreadsheet import guarded_csv
from formbook.wording import listing


class View(NamedTuple):
    fit: Smoothed
    # What JSON calls the rows, and what a table's title does.
    name: str
    title: str
    rows: pl.DataFrame
    # Only a table needs them, and they are slow to make.
    columns: Callable[[], list[Column]]
    footer: list[str]


def table(fit: Smoothed, top: int) -> View:
    rows = fit.table.head(top or len(fit))

    def columns() -> list[Column]:
        shown = ranking.columns(rows, 0)
        if fit.settings.deviations:
            ranks = rows.select("best_rank", "worst_rank").iter_rows()
            spans = [f"{best}" if best == worst else f"{best}–{worst}" for best, worst in ranks]
            shown.insert(4, Column("Could be", spans, style="dim", dispensable=5))
        return shown

    footer = [*ranking.footer(rows, len(fit)), _scale(fit)]
    return View(fit, "players", "ratings", rows, columns, footer)


def forecast(fit: Smoothed, typed: Sequence[str], length: int) -> View:
    sides = chances.sides_of(fit, typed)
    rows = chances.frame(fit, sides, length=length)
    return View(fit, "sides", "chances", rows, partial(chances.columns, fit, sides, rows, 0), [])


def history(fit: Smoothed, typed: Sequence[str]) -> View:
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

    footer = ["± is a 95% band."] * fit.settings.deviations + [_scale(fit)]
    return View(fit, "history", "ratings", rows, columns, footer)


def better(fit: Smoothed, typed: Sequence[str]) -> View:
    first, *others = map(fit.name_of, typed)
    odds = [fit.better(first, other) for other in others]
    rows = pl.DataFrame({"player": first, "than": others, "chance": odds})
    columns = [
        Column("Player", rows["player"].to_list(), left=True),
        Column("Is better than", others, left=True),
        Column("Chance", figures(rows["chance"], ".1%"), style="bold"),
    ]
    footer = ["This is the chance of being the stronger, and not of winning a match."]
    return View(fit, "better", "comparison", rows, columns.copy, footer)


def next_pairs(fit: Smoothed, count: int, top: int) -> View:
    rows = pl.DataFrame(fit.next_pairs(count, top=top), ["a", "b"], orient="row")
    columns = [
        Column("Player", rows["a"].to_list(), left=True),
        Column("Opponent", rows["b"].to_list(), left=True),
    ]
    footer = [f"These matches would teach most about the top {min(top, len(fit))}."]
    return View(fit, "pairs", "next pairs", rows, columns.copy, footer)


def show(view: View, format: Format) -> None:
    if format == "json":
        print_data(as_json(_about(view.fit) | _found(view)))
    elif format == "csv":
        _say_what_csv_lacks(view.fit, "")
        print_data(guarded_csv(view.rows))
    else:
        _print_table(view, "")


def show_categories(fit: Smoothed, views: dict[str, View], format: Format) -> None:
    if format == "json":
        each = [
            {"category": label, "matches": len(view.fit.matches)} | _nested(_found(view))
            for label, view in views.items()
        ]
        print_data(as_json(_about(fit) | {"categories": each}))
    elif format == "csv":
        for label, view in views.items():
            _say_what_csv_lacks(view.fit, f", {label}")
        labelled = (
            view.rows.select(pl.lit(label).alias("category"), pl.all())
            for label, view in views.items()
        )
        print_data(guarded_csv(pl.concat(labelled)))
    else:
        for label, view in views.items():
            _print_table(view, f", {label}")


def _system(fit: Smoothed) -> str:
    return "Whole-history" if fit.drifts else "Bradley-Terry"


def _scale(fit: Smoothed) -> str:
    if not fit.anchor:
        return f"The table's average is {AVERAGE:.0f}."
    held = [f"{name} at {rating:g}" for name, rating in fit.anchor.items()]
    return f"Ratings are measured from {listing(held)}."


def _effects(fit: Smoothed) -> list[str]:
    edge = [f"Being the first side is worth {fit.advantage:.0f} points."] * bool(fit.advantage)
    return edge + [
        f"One unit of {name} is worth {effect:.4g}"
        f"{'' if margin is None else f' ± {margin:.3g}'} points to the first side."
        for name, effect, margin in fit.effects.iter_rows()
    ]


def _about(fit: Smoothed) -> dict[str, Any]:
    about = {"system": _system(fit).lower(), "parameters": asdict(fit.settings)}
    return about | ranking.counts(fit)


def _found(view: View) -> dict[str, Any]:
    fit = view.fit
    fitted = {"advantage": fit.advantage, "effects": fit.effects, "anchor": fit.anchor}
    return fitted | {"notes": fit.notes, view.name: view.rows}


def _nested(found: dict[str, Any]) -> dict[str, Any]:
    """`as_json` writes out only the frames at the top of a document."""
    return found | {
        name: rows.to_dicts() for name, rows in found.items() if isinstance(rows, pl.DataFrame)
    }


def _say_what_csv_lacks(fit: Smoothed, label: str) -> None:
    say(f"{_system(fit)}{label}: {ranking.summary(fit, len(fit))}")
    for sentence in _effects(fit):
        say(sentence)


def _print_table(view: View, label: str) -> None:
    fit = view.fit
    title, summary = f"{_system(fit)} {view.title}{label}", ranking.summary(fit, len(fit))
    print_table(title, summary, view.columns(), view.footer + _effects(fit))
