"""Whatever a caller gives as results, opened as sheets."""

import os
import sys
from collections.abc import Iterator
from io import IOBase
from pathlib import Path
from typing import Any

import polars as pl

from formbook.errors import InputError, did_you_mean
from formbook.reading.frames import frame_sheet
from formbook.reading.sheet import HeaderFinder, Sheet
from formbook.reading.text import text_sheets

_SUFFIXES_IN_A_FOLDER = (".csv", ".tsv", ".md", ".parquet")
_PARQUET_MAGIC = b"PAR1"


def open_sheets(source: Any, encoding: str | None, find_header: HeaderFinder) -> Iterator[Sheet]:
    paths = source if isinstance(source, (list, tuple)) else [source]
    if not paths:
        raise InputError("There are no results to read: the list is empty.")
    if not all(isinstance(path, (str, os.PathLike, IOBase)) for path in paths):
        yield frame_sheet(source)
        return
    for name, data in (content for path in paths for content in _contents(path)):
        if data.startswith(_PARQUET_MAGIC):
            yield frame_sheet(_parquet(data, name), name)
        else:
            yield from text_sheets(data, name, encoding, find_header)


def _contents(source: Any) -> Iterator[tuple[str, bytes]]:
    if isinstance(source, (str, os.PathLike)):
        yield from map(_bytes_of, _files(Path(os.path.expanduser(source))))
    else:
        data = source.read()
        name = str(getattr(source, "name", "The file"))
        yield name, data.encode() if isinstance(data, str) else data


def _files(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in _SUFFIXES_IN_A_FOLDER
        and not file.name.lower().startswith((".", "readme"))
    )
    if not files:
        raise InputError(f"{path} holds no CSV, Markdown or Parquet file.")
    return files


def _bytes_of(path: Path) -> tuple[str, bytes]:
    if str(path) == "-":
        return "Standard input", sys.stdin.buffer.read()
    try:
        return str(path), path.read_bytes()
    except FileNotFoundError:
        beside = (file.name for file in path.parent.glob("*"))
        raise InputError(
            f"{path}: there is no such file.{did_you_mean(path.name, beside)}"
        ) from None
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{str(path)[:60]!r} is not a file's name.") from None


def _parquet(data: bytes, name: str) -> pl.DataFrame:
    try:
        return pl.read_parquet(data)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file: {error}") from None
