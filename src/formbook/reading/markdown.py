"""The table of results in a Markdown document, as a sheet."""

import re

import polars as pl

from formbook.reading.headers import squashed
from formbook.reading.sheet import MOST_LINES_ABOVE_HEADER, HeaderFinder, Sheet

RULE = r"(?m)^ *\|? *:?-+:? *(\| *:?-+:? *)+\|? *\r?$"
_ESCAPED_BAR = "\0"


def markdown_sheet(text: str, source: str, find_header: HeaderFinder) -> Sheet:
    """Reads the first table whose header fits, and any later one with the same header."""
    line = pl.col("line")
    lines = pl.DataFrame({"line": text.split("\n")}).with_row_index("number", 1)
    is_header = line.str.contains(RULE).shift(-1, fill_value=False)
    rows = lines.with_columns(
        is_header=is_header, header=pl.when(is_header).then(line).forward_fill()
    )
    rows = rows.filter(
        line.str.contains("|", literal=True),
        ~line.str.contains(RULE),
        pl.col("header").is_not_null(),
    )
    rows = rows.with_columns(cells=_cells(line, pl.col("header").str.contains(r"^\s*\|")))

    tables = rows.filter("is_header")
    titles = [[cell.strip() for cell in cells] for cells in tables["cells"].to_list()] or [[""]]
    fitting = (
        title for title in titles[:MOST_LINES_ABOVE_HEADER] if find_header([title]) is not None
    )
    headers = next(fitting, titles[0])
    alike = [
        header
        for header, title in zip(tables["header"], titles, strict=False)
        if list(map(squashed, title)) == list(map(squashed, headers))
    ]
    rows = rows.filter(~pl.col("is_header"), pl.col("header").is_in(alike))
    cells, left_out = rows["cells"], len(tables) - len(alike)
    return Sheet(
        source,
        headers,
        lambda index: cells.list.get(index, null_on_oob=True),
        rows["number"].to_numpy(),
        "line",
        overlong=(cells.list.slice(len(headers)).list.join("") != "").to_numpy(),
        notes=(f"{source} has tables with other columns, which are not read.",) * bool(left_out),
    )


def _cells(line: pl.Expr, outer_bars: pl.Expr) -> pl.Expr:
    line = line.str.replace_all(r"\|", _ESCAPED_BAR, literal=True)
    line = pl.when(outer_bars).then(line.str.replace(r"^\s*\|", "")).otherwise(line)
    # Bold, code and links are ways of showing a name, and no part of it.
    line = line.str.replace_all(r"\*\*|`", "").str.replace_all(r"\[([^\[\]|]+)\]\([^()|]*\)", "$1")
    line = line.str.replace(r"\|\s*$", "").str.strip_chars()
    cells = line.str.replace_all(r"\s*\|\s*", "\n").str.replace_all(_ESCAPED_BAR, "|")
    return cells.str.split("\n")


def is_markdown(sample: str) -> bool:
    return re.search(RULE, sample) is not None
