"""formbook history"""

from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook.cli.options import OUTPUT, Format, Reading, RowLimit, rows_to_show
from formbook.cli.output import Column, about, as_json, figures, print_data, print_table
from formbook.cli.rules import Rules
from formbook.cli.work import rate_files, split_files
from formbook.engine.ratings import Ratings
from formbook.errors import InputError
from formbook.spreadsheet import guarded_csv
from formbook.systems.system import System
from formbook.wording import plural

_RESULTS = {1.0: "won", 0.5: "drew", 0.0: "lost"}


def history(
    *file_and_players: str,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    explain: Annotated[int | None, Parameter(group=OUTPUT, metavar="MATCH")] = None,
    last: RowLimit = None,
    chart: Annotated[Path | None, Parameter(group=OUTPUT, metavar="FILE")] = None,
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Show how each match moved a rating.

    For example: formbook history club.csv Ann

    Args:
        file_and_players: The results, then the players to show. With none, everyone is shown.
        explain: Show the arithmetic of one player's change in the match with this number.
        last: Show only this many of the latest rows; 0 shows all. A terminal gets 100 unless told.
        chart: Save the careers of up to five players, as SVG.
        format: A table to read, or unrounded data for a program.
    """
    files, typed = split_files(file_and_players)
    if explain is not None and len(typed) != 1:
        raise InputError(f"Name one player: formbook history club.csv Ann --explain {explain}")
    ratings = rate_files(files, rules, reading, history=True)
    players = [ratings.name_of(name) for name in typed]
    if chart:
        ratings.plot(players).save(chart)
    if explain is not None:
        _print_arithmetic(ratings, explain, players[0], format)
        return
    rows = ratings.history.filter(pl.col("player").is_in(players)) if players else ratings.history
    played, count = rows["match"].n_unique(), len(rows)
    rows = rows.tail(rows_to_show(last, format) or count)
    if format == "json":
        print_data(as_json({**about(ratings.system), "history": rows}))
    elif format == "csv":
        print_data(guarded_csv(rows))
    else:
        subtitle = f"{ratings.system.label()}, {plural(played, 'match')}"
        columns = _columns(rows, ratings.system, one_player=len(players) == 1)
        footer = ["--explain MATCH shows the arithmetic of a change."]
        if len(rows) < count:
            footer.append(f"The last {len(rows):,} of {count:,} rows. Pass --last 0 for all.")
        print_table(", ".join(players) or "Every player", subtitle, columns, footer)


def _columns(rows: pl.DataFrame, system: System, *, one_player: bool) -> list[Column]:
    def words(title: str, name: str, dispensable: int = 0) -> list[Column]:
        has_any = name in rows and rows[name].count()
        return (
            [Column(title, figures(rows[name], ""), left=True, dispensable=dispensable)]
            if has_any
            else []
        )

    points = f".{system.decimals + 1}f"
    results = (
        rows.select(
            pl.when(pl.col("opponent").is_null())
            .then(pl.format("place {}", "place"))
            .otherwise(pl.col("result").replace_strict(_RESULTS, default=None))
        )
        .to_series()
        .to_list()
    )
    lengths = [Column("Length", figures(rows["length"], "d"), dispensable=3)] * (
        rows["length"] != 1
    ).any()
    return [
        Column("Match", figures(rows["match"], "d"), style="dim"),
        *words("Date", "date", 2),
        *([] if one_player else words("Player", "player")),
        Column("Result", results, left=True, dispensable=1),
        *words("Against", "opponent"),
        *words("Club", "club", 7),
        *lengths,
        Column("Expected", figures(rows["expected"], ".0%"), style="dim", dispensable=4),
        Column("Before", figures(rows["before"], points), dispensable=6),
        Column("Change", figures(rows["change"], f"+{points}")),
        Column("After", figures(rows["after"], points), style="bold"),
        Column(
            "±",
            figures(system.margin(rows["after"], rows["deviation"] ** 2), f".{system.decimals}f"),
            style="dim",
            dispensable=5,
        ),
    ]


def _print_arithmetic(ratings: Ratings, match: int, player: str, format: Format) -> None:
    steps = pl.DataFrame([step._asdict() for step in ratings.explain(match, player).steps])
    if format == "json":
        print_data(
            as_json({**about(ratings.system), "match": match, "player": player, "steps": steps})
        )
    elif format == "csv":
        print_data(guarded_csv(steps))
    else:
        working = [
            f"{symbol} = {formula}" if formula else symbol
            for symbol, formula in steps.select("symbol", "formula").iter_rows()
        ]
        columns = [
            Column("Step", steps["meaning"].to_list(), left=True, wraps=True),
            Column("Value", figures(steps["value"], ".6g"), style="bold"),
            Column("Working", working, left=True, wraps=True),
        ]
        print_table(f"{player}, match {match}", ratings.system.label(), columns)
