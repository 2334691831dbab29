"""formbook forecast"""

from typing import Annotated

from cyclopts import Parameter

from formbook.cli.fixtures import FixtureColumns, rate_and_read
from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, rows_to_show
from formbook.cli.output import Column, about, as_json, figures, print_data, print_table
from formbook.cli.rules import Rules
from formbook.spreadsheet import guarded_csv
from formbook.wording import plural


def forecast(
    *files: str,
    fixture_column: FixtureColumns = None,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    top: RowLimit = None,
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Give the chances in each of a list of fixtures.

    For example: formbook forecast results.csv fixtures.csv

    Args:
        files: The results, then the fixtures. Of a lone file, the rows without a result.
        fixture_column: The fixtures' column for a role: a, b, home, away, date, length, context
            or neutral.
        top: Show only the first N fixtures. 0 is all of them.
        format: A table to read, or unrounded data for a program.
    """
    ratings, fixtures = rate_and_read(files, fixture_column, rules, reading, played_apart=False)
    whole = ratings.forecast(fixtures)
    frame = whole.head(rows_to_show(top, format) or len(whole))
    if format == "json":
        print_data(as_json({**about(ratings.system), "fixtures": frame}))
    elif format == "csv":
        print_data(guarded_csv(frame))
    else:
        dates = (
            [Column("Date", figures(frame["date"], ""), dispensable=1)] if "date" in frame else []
        )
        shown = ("win", "draw", "loss", "expected") if whole["draw"].sum() else ("win", "loss")
        columns = [
            *dates,
            Column("Side", frame["a"].to_list(), left=True, wraps=True),
            Column("Against", frame["b"].to_list(), left=True, wraps=True),
            *(
                Column(
                    name.title(), figures(frame[name], ".1%"), dispensable=2 * (name == "expected")
                )
                for name in shown
            ),
        ]
        footer = ["Pass --top 0 to see them all."] * (len(frame) < len(whole))
        subtitle = f"{ratings.system.label()}, {plural(len(whole), 'fixture')}"
        print_table("Chances", subtitle, columns, footer)
