"""CSV in which text stays text. A spreadsheet runs a cell that starts with = + - or @."""

from io import BytesIO

import polars as pl

_FORMULA = r"'*[=+\-@\t\r]"


def guarded_csv(frame: pl.DataFrame) -> str:
    """The frame as CSV, with an apostrophe before any text that would be taken for a formula."""
    return _guarded(frame).write_csv()


def for_excel(frame: pl.DataFrame) -> bytes:
    """Without the byte-order mark, Excel misreads accents."""
    file = BytesIO()
    _guarded(frame).write_csv(file, include_bom=True)
    return file.getvalue()


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.selectors.string(include_categorical=True) | pl.selectors.enum()
    return frame.with_columns(text.cast(pl.String).str.replace(f"^({_FORMULA})", "'$1"))


def unguarded(column: pl.Series) -> pl.Series:
    """Takes those apostrophes off again."""
    if not column.str.starts_with("'").any():
        return column
    return column.str.replace(f"^'({_FORMULA})", "$1")
