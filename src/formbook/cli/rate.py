"""formbook rate"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from formbook.charts.leaderboard import ON_A_LEADERBOARD, leaderboard_chart
from formbook.charts.notebook import Chart
from formbook.cli import ranking
from formbook.cli.console import say
from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, rows_to_show
from formbook.cli.output import about, as_json, print_data, print_table
from formbook.cli.rules import Rules
from formbook.cli.work import rate_files
from formbook.spreadsheet import guarded_csv


def rate(
    *files: str,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    club: Annotated[str | None, Parameter(group=OUTPUT, metavar="NAME")] = None,
    top: RowLimit = None,
    chart: Annotated[Path | None, Parameter(group=OUTPUT, metavar="FILE")] = None,
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Print the table of ratings.

    For example: formbook rate club.csv --system elo --set k=24

    Args:
        files: Files of results, or a folder of them. - is standard input.
        club: List only those who have played at this club, with their ratings from all clubs.
        top: List only this many players; 0 lists all. A terminal gets 100 unless told.
        chart: Save a leaderboard of the first 20, or of --top, as SVG.
        format: A table to read, or unrounded data for a program.
    """
    ratings = rate_files(files, rules, reading)
    table = ratings.table if club is None else ratings.club_table(club)
    if chart:
        first = table.head(ON_A_LEADERBOARD if top is None else top or len(table))
        Chart(leaderboard_chart(first, ratings.system.decimals)).save(chart)
    top = rows_to_show(top, format)
    shown = table.head(top) if top else table
    system, summary = ratings.system, ranking.summary(ratings, len(table))
    if format == "json":
        print_data(as_json({**about(system), **ranking.counts(ratings), "players": shown}))
    elif format == "csv":
        say(f"{system.label()}: {summary}")
        print_data(guarded_csv(shown))
    else:
        title = f"{system.label()} ratings" + (f" at {club}" if club else "")
        columns = ranking.columns(shown, system.decimals, with_experience=system.name == "fibs")
        print_table(title, summary, columns, ranking.footer(shown, len(table)))
