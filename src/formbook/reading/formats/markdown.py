"""The tables of results in a Markdown document, as sheets."""

import re
from itertools import groupby

import polars as pl

from formbook.reading.columns.words import squashed
from formbook.reading.sheet import OVERLONG, Header, HeaderFinder, Sheet

_RULE = r"(?m)^ *(\| *)?:?-+:? *(\| *:?-+:? *)+(\| *)?\r?$"
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_ESCAPED_BAR = "\0"
_ROWS_TO_JUDGE_A_HEADER = 100


def is_markdown(sample: str) -> bool:
    return re.search(_RULE, sample) is not None


def markdown_sheets(text: str, source: str, find_header: HeaderFinder) -> list[Sheet]:
    """The first table whose header fits, and each later one that fits and has headers in common."""
    rows = _table_rows(_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text))
    tables = rows.filter("is_header")
    titles = [tuple(cells) for cells in tables["cells"].to_list()]
    if not titles:
        return []
    tops = rows.group_by("table", maintain_order=True).head(_ROWS_TO_JUDGE_A_HEADER)
    found: dict[tuple[str, ...], Header] = {}
    for top in tops.group_by("table", maintain_order=True).agg("cells")["cells"].to_list():
        if tuple(top[0]) not in found:
            found[tuple(top[0])] = find_header(top)
    # A table's header is its first row, or it has none.
    fits = {title: header.fits and header.rows.start == 0 for title, header in found.items()}
    first = next((title for title in titles if fits[title]), titles[0])
    # Markdown has no table without a header, so people put their first result there.
    headless = not found[first].rows

    def is_wanted(title: tuple[str, ...]) -> bool:
        if headless:
            return not found[title].rows and fits[title] == fits[first]
        shared = set(map(squashed, title)) & set(map(squashed, first))
        return title == first or (fits[title] and len(shared) > 1)

    others = [
        line for line, title in zip(tables["number"], titles, strict=True) if not is_wanted(title)
    ]
    notes = tuple(
        f"{source}, line {line}: this table has other columns, and is not read."
        for line in others[:5]
    )
    rows = rows if headless else rows.filter(~pl.col("is_header"))
    wanted = (table for table in enumerate(titles, 1) if is_wanted(table[1]))
    return [
        _sheet(
            source,
            found[title] if fits[title] or headless else Header(list(title), range(1)),
            rows.filter(pl.col("table").is_in([number for number, _ in run])),
            notes,
        )
        for title, run in groupby(wanted, key=lambda table: table[1])
    ]


def _table_rows(text: str) -> pl.DataFrame:
    """The lines that belong to a table, with their cells and the table's number."""
    line, is_header = pl.col("line"), pl.col("is_header")
    has_bar, outer_bar = line.str.contains("|", literal=True), line.str.contains(r"^\s*\|")
    # Within a table, a row of dashes is only a row.
    within = line.str.contains(_RULE).cum_sum().over((~has_bar).cum_sum()).shift(1) > 0
    heads = line.str.contains(_RULE).shift(-1, fill_value=False) & ~(
        within.fill_null(False) & has_bar.shift(1, fill_value=False)
    )
    rows = pl.DataFrame({"line": text.split("\n")}).with_row_index("number", 1)
    rows = rows.with_columns(is_header=heads & has_bar).with_columns(
        table=is_header.cum_sum(),
        outer_bars=pl.when(is_header).then(outer_bar).forward_fill(),
        adjoining=pl.when(is_header).then(True).when(~has_bar).then(False).forward_fill(),
    )
    return rows.filter(
        has_bar,
        pl.col("table") > 0,
        ~is_header.shift(1, fill_value=False),
        # Further down, a bar may stand in a sentence.
        pl.col("adjoining") | outer_bar | ~pl.col("outer_bars"),
    ).with_columns(cells=_cells(line, pl.col("outer_bars")))


def _cells(line: pl.Expr, outer_bars: pl.Expr) -> pl.Expr:
    line = line.str.replace_all(r"\|", _ESCAPED_BAR, literal=True)
    line = pl.when(outer_bars).then(line.str.replace(r"^\s*\|", "")).otherwise(line)
    # Bold, code and links are ways of showing a name, and no part of it.
    line = line.str.replace_all(r"\*\*|`", "").str.replace_all(r"\[([^\[\]|]+)\]\([^()|]*\)", "$1")
    line = line.str.replace(r"\|\s*$", "").str.strip_chars()
    cells = line.str.replace_all(r"\s*\|\s*", "\n").str.replace_all(_ESCAPED_BAR, "|")
    return cells.str.split("\n")


def _sheet(source: str, header: Header, rows: pl.DataFrame, notes: tuple[str, ...]) -> Sheet:
    headers = header.titles
    struck = rows["line"].str.contains(r"^[\s|]*(~~[^~]+~~[\s|]*)+$")
    left_out = tuple((line, "struck out") for line in rows["number"].filter(struck))
    rows = rows.filter(~struck)
    cells = rows["cells"]
    columns = [cells.list.get(index, null_on_oob=True) for index in range(len(headers))]
    overlong = (cells.list.slice(len(headers)).list.join("") != "").to_numpy()
    return Sheet(
        source,
        headers,
        columns.__getitem__,
        rows["number"].to_numpy(),
        "line",
        faults=((overlong, f"{OVERLONG}. Write a bar within a value as \\|"),),
        left_out=left_out,
        notes=notes,
        doubtful_header=header.doubtful,
    )
