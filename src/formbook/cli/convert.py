"""formbook convert"""

import os
import sys
from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook.cli.console import say
from formbook.cli.options import OUTPUT, Format, Reading
from formbook.cli.output import Column, as_json, figures, print_data, print_table
from formbook.cli.saving import check_results_name, save_results
from formbook.cli.work import expand_wildcards, read_files
from formbook.errors import InputError
from formbook.spreadsheet import guarded_csv
from formbook.wording import plural

_ROWS_IN_A_TERMINAL = 40


def convert(
    *files: str,
    reading: Reading = Reading(),
    output: Annotated[Path | None, Parameter(group=OUTPUT, alias="-o", metavar="FILE")] = None,
    format: Annotated[Format | None, Parameter(group=OUTPUT)] = None,
) -> None:
    """Show or save the results as they were understood.

    They come in playing order, in a layout that every other command reads with no options.
    For example: formbook convert old.md --output clean.csv

    Args:
        files: Files of results, or a folder of them. - is standard input.
        output: Save to this .csv or .parquet file.
        format: What to print. The default is a table in a terminal, and CSV in a pipe.
    """
    if output:
        _check_destination(output, files)
    matches = read_files(files, reading)
    frame = matches.to_frame()
    summary = f"{plural(len(matches), 'match')}, {plural(len(matches.names), 'player')}"
    if output:
        save_results(frame, output)
        say(f"Saved {output}: {summary}")
    elif format == "json":
        skipped = [row._asdict() for row in matches.skipped]
        print_data(as_json({"matches": len(matches), "skipped": skipped, "rows": frame}))
    elif format == "csv" or not (format or sys.stdout.isatty()):
        print_data(guarded_csv(frame))
    else:
        shown = frame if format else frame.head(_ROWS_IN_A_TERMINAL)
        columns = [
            Column(
                column.name,
                figures(column, "g" * column.dtype.is_float()),
                left=not column.dtype.is_numeric(),
            )
            for column in shown.with_columns(pl.col(pl.Boolean).cast(pl.String))
        ]
        footer = [f"The first {len(shown)} rows. Pass --format table for all."] * (
            len(shown) < len(frame)
        )
        print_table("Results as understood", summary, columns, footer)


def _check_destination(output: Path, files: tuple[str, ...]) -> None:
    check_results_name(output)
    sources = [Path(file) for file in expand_wildcards(files) if os.path.exists(file)]
    if output.exists() and any(
        source.samefile(output) or source.samefile(output.parent) for source in sources
    ):
        raise InputError(
            f"{output} is being read, and its other columns would be lost. Save to another name."
        )
