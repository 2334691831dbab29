"""Saving what a command has made."""

import io
from pathlib import Path

import polars as pl

from formbook.errors import InputError
from formbook.files import whole_file
from formbook.spreadsheet import guarded_csv


def check_results_name(output: Path) -> None:
    if output.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"{output}: the name to save to must end in .csv or .parquet.")


def save_results(frame: pl.DataFrame, output: Path) -> None:
    if output.suffix.lower() == ".csv":
        save(guarded_csv(frame).encode(), output)
    else:
        frame.write_parquet(content := io.BytesIO())
        save(content.getvalue(), output)


def save(content: bytes, output: Path) -> None:
    with whole_file(output) as file:
        file.write(content)
