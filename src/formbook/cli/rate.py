"""formbook rate"""

from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook.cli.console import say
from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, Rules, rows_to_show
from formbook.cli.output import Column, about, as_json, figures, print_data, print_table
from formbook.cli.work import describe, rate_files
from formbook.engine.ratings import Ratings
from formbook.errors import plural
from formbook.spreadsheet import guarded_csv


def rate(
    *files: str,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    club: Annotated[str | None, Parameter(group=OUTPUT, metavar="NAME")] = None,
    top: RowLimit = None,
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Print the table of ratings.

    For example: formbook rate club.csv --system elo --set k=24

    Args:
        files: Files of results, or a folder of them. - is standard input.
        club: List only those who have played at this club, with their ratings from all clubs.
        top: List only this many players; 0 lists all. A terminal gets 100 unless told.
        format: A table to read, or unrounded data for a program.
    """
    ratings = rate_files(files, rules, reading)
    table = ratings.table if club is None else ratings.club_table(club)
    top = rows_to_show(top, format)
    shown = table.head(top) if top else table
    summary = f"{plural(len(ratings.matches), 'match')}, {plural(len(table), 'player')}"
    summary += f", as of {ratings.day}" if ratings.day else ""
    if format == "json":
        skipped = [row._asdict() for row in ratings.skipped]
        counts = {"as_of": ratings.day, "matches": len(ratings.matches), "skipped": skipped}
        print_data(as_json({**about(ratings.system), **counts, "players": shown}))
    elif format == "csv":
        say(f"{describe(ratings.system)}: {summary}")
        print_data(guarded_csv(shown))
    else:
        title = f"{describe(ratings.system)} ratings" + (f" at {club}" if club else "")
        print_table(title, summary, _columns(ratings, shown), _footer(shown, len(table)))


def _columns(ratings: Ratings, table: pl.DataFrame) -> list[Column]:
    points = f".{ratings.system.decimals}f"
    marks = ["?" if provisional else " " for provisional in table["provisional"]]
    marked = [
        rating + mark for rating, mark in zip(figures(table["rating"], points), marks, strict=True)
    ]
    columns = [
        Column("#", figures(table["rank"], "d"), style="dim"),
        Column("Player", table["player"].to_list(), left=True),
        Column("Rating ", marked, style="bold"),
        Column("±", figures(table["margin"], points), style="dim"),
    ]
    if ratings.system.name == "fibs" or (table["experience"] != table["matches"]).any():
        columns.append(Column("Exp", figures(table["experience"], "d"), dispensable=1))
    columns.append(Column("Played", figures(table["matches"], "d"), dispensable=2))
    for title, name in (("Won", "wins"), ("Drawn", "draws"), ("Lost", "losses")):
        if name != "draws" or table[name].sum():
            columns.append(Column(title, figures(table[name], "d"), dispensable=3))
    if table["last_played"].count():
        columns.append(
            Column("Last played", figures(table["last_played"], ""), style="dim", dispensable=4)
        )
    return columns


def _footer(shown: pl.DataFrame, players: int) -> list[str]:
    footer = ["± is a 95% band." + " ? marks a provisional rating." * shown["provisional"].any()]
    if len(shown) < players:
        footer.append(f"The top {len(shown):,} of {players:,}. Pass --top 0 for all.")
    return footer
