"""The bytes of the files that a caller means: by name, in a folder, or already open."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from formbook.errors import InputError
from formbook.reading.formats import records
from formbook.wording import did_you_mean

_SUFFIXES_IN_A_FOLDER = (
    *(".csv", ".tsv", ".md", ".parquet", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *records.SUFFIXES,
)


def is_file(source: object) -> bool:
    if isinstance(source, (str, os.PathLike)):
        return True
    # A pandas frame has an attribute for each column, but its class hasn't.
    return hasattr(type(source), "read") or hasattr(getattr(source, "file", None), "read")


def contents(source: Any) -> Iterator[tuple[str, bytes, bool]]:
    """Each file's name and bytes, and whether it was found in a folder."""
    if isinstance(source, (str, os.PathLike)):
        path = Path(os.path.expanduser(source))
        yield from ((*_bytes_of(file), file != path) for file in _files(path))
    else:
        data = source.read()
        name = str(getattr(source, "name", "The file"))
        yield name, data.encode() if isinstance(data, str) else data, False


def _files(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in _SUFFIXES_IN_A_FOLDER
        and not file.name.lower().startswith((".", "~$", "readme", "licen"))
    )
    if not files:
        raise InputError(
            f"{path} holds no file of results: none ends in {', '.join(_SUFFIXES_IN_A_FOLDER)}."
        )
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
