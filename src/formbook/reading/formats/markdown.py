"""The tables of results in a Markdown document, as sheets."""

import re
from dataclasses import replace
from itertools import groupby, islice, pairwise
from operator import itemgetter

from formbook.reading.cells.values import kind_of
from formbook.reading.columns.words import squashed
from formbook.reading.formats.records.rows import Rows
from formbook.reading.sheet import OVERLONG, Header, HeaderFinder, Sheet

_RULE = re.compile(r"(?m)^ *(\| *)?:?-+:? *(\| *:?-+:? *)+(\| *)?\r?$")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# Bold, code and links are ways of showing a name, and no part of it.
_DISPLAY = re.compile(r"\*\*|`|\[([^\[\]|\n]+)\]\([^()|\n]*\)")
_STRUCK_OUT = re.compile(r"~~[^~]+~~")
_VERSUS = re.compile(r"\S (?:vs?\.?|versus|beat) \S")
_UNREAD_RESULT = "this result is in a table with other columns. Give that a file of its own"
_ESCAPED_BAR = "\0"
_ROWS_TO_JUDGE_A_HEADER = 100

# Its rows by their lines. The first is the header.
Table = dict[int, list[str]]


def markdown_sheets(text: str, source: str, find_header: HeaderFinder) -> list[Sheet]:
    """The first table whose header fits, and each later one that fits and has headers in common."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    if not (tables := _tables(_DISPLAY.sub(r"\1", text).replace(r"\|", _ESCAPED_BAR))):
        return []
    titles = [tuple(table[min(table)]) for table in tables]
    examples = dict(zip(reversed(titles), reversed(tables), strict=True))
    found = {
        title: find_header([*islice(table.values(), _ROWS_TO_JUDGE_A_HEADER)])
        for title, table in examples.items()
    }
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

    both = list(zip(titles, tables, strict=True))
    others = [min(table) for title, table in both if not is_wanted(title)][:5]
    notes = [
        f"{source}, line {at}: this table has other columns, and is not read." for at in others
    ]
    unread = [
        line
        for title, table in both
        if not is_wanted(title)
        for line, cells in table.items()
        if _is_a_result(cells)
    ]
    sheets: list[Sheet] = []
    for title, run in groupby((one for one in both if is_wanted(one[0])), itemgetter(0)):
        header = found[title] if fits[title] or headless else Header(list(title), range(1))
        rows = Rows(source, header.titles, notes)
        for _, table in run:
            for line, cells in islice(table.items(), not headless, None):
                _add(rows, line, cells)
        for line in () if sheets else unread:
            rows.reject(line, _UNREAD_RESULT)
        sheets.append(replace(rows.sheet(), is_table=True, doubtful_header=header.doubtful))
    return sheets


def _is_a_result(cells: list[str]) -> bool:
    """A league table has scores too, but sets nobody against anybody."""
    return any(map(_VERSUS.search, cells)) and "scores" in map(kind_of, cells)


def is_markdown(sample: str) -> bool:
    return _RULE.search(sample) is not None


def _tables(text: str) -> list[Table]:
    tables: list[Table] = []
    is_open = outer_bars = False
    lines = enumerate(pairwise([*text.split("\n"), ""]), 1)
    for number, (line, below) in lines:
        is_open &= "|" in line
        has_outer_bar = line.lstrip().startswith("|")
        # Within a table, a row of dashes is only a row.
        if "|" in line and not is_open and _RULE.match(below):
            is_open, outer_bars = True, has_outer_bar
            tables.append({})
            next(lines)
        # Further down, a bar may stand in a sentence.
        if tables and "|" in line and (is_open or has_outer_bar or not outer_bars):
            cells = line.strip().removeprefix("|" * outer_bars).removesuffix("|").split("|")
            tables[-1][number] = [cell.strip().replace(_ESCAPED_BAR, "|") for cell in cells]
    return tables


def _add(rows: Rows, line: int, cells: list[str]) -> None:
    width = len(rows.headers)
    if "~~" in "".join(cells) and all(map(_STRUCK_OUT.fullmatch, filter(None, cells))):
        rows.skip(line, "struck out")
    elif any(cells[width:]):
        rows.reject(line, f"{OVERLONG}. Write a bar within a value as \\|")
    else:
        rows.add(line, *cells[:width], *[None] * (width - len(cells)))
