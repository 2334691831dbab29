"""Saving a file whole or not at all."""

import io
import os
from pathlib import Path

import polars as pl

from formbook.errors import InputError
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
    """A failure leaves any older file as it was."""
    draft = output.with_name(f".{output.name}.{os.getpid()}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(output)
    except OSError as error:
        raise InputError(f"{output} can't be saved: {error.strerror or error}.") from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
