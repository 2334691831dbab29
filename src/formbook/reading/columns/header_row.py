"""Which of a table's first rows is its header."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from formbook.reading.cells.lists import holds_lists
from formbook.reading.cells.values import BLANKS, DRAW_WORDS, is_result
from formbook.reading.columns.choosing import layout_if_any
from formbook.reading.columns.headers import meaning_of, rank_of, role_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.name_parts import as_whole_names
from formbook.reading.columns.roles import is_position
from formbook.reading.columns.words import squashed, words_of
from formbook.reading.options import Options
from formbook.reading.sheet import Header, Rows, first_full_row, no_header


def find_header(rows: Rows, options: Options) -> Header:
    """The first row in which a layout is found, with the row above it if they belong together."""
    given = [name for names in options.roles.values() for name in names]
    # Positions fit any row, even a title, so its cells must decide.
    by_position = bool(given) and all(map(is_position, given))
    if options.header is False:
        return no_header(rows, fits=_layout(no_header(rows).titles, rows, options) is not None)
    for index in range(first_full_row(rows) if by_position else 0, len(rows)):
        for header in _readings(rows, index):
            below = rows[header.rows.stop :]
            layout = _layout(header.titles, below, options)
            if layout is None or not all(header.titles[side[0]] for side in layout.sides[:2]):
                continue
            if index > first_full_row(rows) and _is_a_result(rows[index], below, layout):
                continue
            if not by_position or options.header or len(header.rows) > 1:
                return header
            verdict = _is_header(rows[index], below, layout)
            return header if verdict else no_header(rows)._replace(doubtful=verdict is None)
    return _likeliest(rows, certain=bool(options.header) or (bool(given) and not by_position))


def _is_a_result(row: list[str], below: Rows, layout: Layout) -> bool:
    """Under players' names, "1st, 2nd, 3rd" are places, and they come again in other orders."""
    ranks = [at for at in layout.named if rank_of(row[at])]
    cells = (cell for at in ranks for other in below for cell in other[at : at + 1])
    return len(ranks) > 1 and all(rank_of(cell) for cell in cells if cell)


def first_header(rows: Rows, fits: Callable[[list[str]], object]) -> Header:
    """For a table other than results."""
    found = (Header(row, range(index, index + 1)) for index, row in enumerate(rows) if fits(row))
    return next(found, None) or _likeliest(rows, certain=True)


def headed(headers: Sequence[str], patterns: Sequence[str]) -> int | None:
    """The column under the earliest of these patterns that any header fits."""
    words = [squashed(header) for header in as_whole_names(headers)]
    found = (at for each in patterns for at, word in enumerate(words) if re.fullmatch(each, word))
    return next(found, None)


def _likeliest(rows: Rows, *, certain: bool) -> Header:
    """What to show of a table that doesn't fit. `certain` says that it has a header."""
    index = first_full_row(rows)
    row, below = rows[index] if rows else [], rows[index + 1 :]
    verdict = certain or _looks_like_a_header(row, below)
    header = no_header(rows) if verdict is False else Header(row, range(index, index + 1))
    return header._replace(
        fits=False, rows=header.rows if rows else range(0), doubtful=verdict is None
    )


def _looks_like_a_header(row: list[str], below: Rows) -> bool | None:
    """None if nothing tells."""
    figures = []
    for column, cell in enumerate(row):
        others = _cells(below, column)
        if cell.lower() not in BLANKS and 2 * sum(map(_is_value, others)) > len(others):
            figures.append(_is_figure(cell) or (is_result(cell) and any(map(str.isalpha, others))))
    recur = {cell for other in below for cell in other}
    fresh = [cell.lower() for cell in row if cell not in recur]
    if len(row) > 2 and len(fresh) == 1 and fresh[0] in DRAW_WORDS:
        # Players who come again have drawn, though "draw" is a header's word too.
        return False
    worded = any(_is_header_word(cell) and cell.isalpha() and cell not in recur for cell in row)
    worded |= any(
        {"name", "score", "date", "id"}.intersection(words_of(cell)) for cell in set(row) - recur
    )
    # Figures over figures are a result's, unless they number the columns.
    numbers = [cell for cell in row if _is_figure(cell)]
    worded &= not any(figures) or numbers == [str(count + 1) for count in range(len(numbers))]
    worded &= not (any(figures) and recur & (set(row) - {"", *numbers * (len(numbers) > 2)}))
    if worded or 2 * sum(figures) < len(figures):
        return True
    if any(figures) or any(map(_is_figure, row)):
        return False
    if recur & (set(row) - {""}):
        return any(map(_is_header_word, row))
    is_program_made = any("_" in cell for cell in row) and not any("_" in cell for cell in recur)
    return any(map(_is_header_word, row)) or is_program_made or None


def _layout(titles: list[str], below: Rows, options: Options) -> Layout | None:
    if sum(map(bool, titles)) == 1 and not _is_a_lone_ranking(titles, below):
        return None
    layout = layout_if_any(titles, options.columns)
    # "Ranking" is also a title, and a column of a league table.
    if layout and len(layout.sides) == 1:
        return layout if any(map(holds_lists, _cells(below, layout.named[0]))) else None
    return layout


def _is_a_lone_ranking(titles: list[str], below: Rows) -> bool:
    return len(titles) == 1 and all(">" in cell for cell in _cells(below, 0)[:2] or [""])


def _readings(rows: Rows, index: int) -> Iterator[Header]:
    """A merged cell is saved as its text and then blanks, over more headers or over none."""
    row, under = rows[index], rows[index + 1] if index + 1 < len(rows) else []
    if not any(row):
        return
    lower = [cell for cell in under if cell]
    if (
        sum(map(_is_header_word, row)) > 1
        and len(lower) > 1
        and all(_is_header_word(cell) or cell in ("A", "B", "1", "2") for cell in lower)
        and any(map(_is_header_word, lower))
        and any(cell and not above for above, cell in zip_longest(row, under))
    ):
        yield Header(_stacked(row, under), range(index, index + 2))
    if "" in row:
        below = rows[index + 1 :]
        row = _with_teams_spread(_with_scores_spread(row, below), below)
    yield Header(row, range(index, index + 1))


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    titles, group = [], ""
    for above, under in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if under else "")
        both = f"{group} {under}".strip()
        titles.append(
            both if meaning_of(both) or not meaning_of(under) or group == above == "" else under
        )
    return titles


def _with_scores_spread(row: list[str], below: Rows) -> list[str]:
    """One header over both sides' scores, perhaps with a column of dashes between them."""
    titles = list(row)
    for column, title in enumerate(row[:-1]):
        if role_of(title) not in ("score", "result") or row[column + 1]:
            continue
        other = column + 1 + (set(_cells(below, column + 1)) in ({"-"}, {"–"}, {":"}))
        is_free = row[other : other + 1] == [""]
        if is_free and all(_are_numbers(_cells(below, at)) for at in (column, other)):
            titles[column], titles[other] = f"{title} player 1", f"{title} player 2"
    return titles


def _with_teams_spread(row: list[str], below: Rows) -> list[str]:
    """A side's header over more names on its right."""
    titles = list(row)
    for column in range(1, len(row)):
        if not row[column] and role_of(titles[column - 1]) in ("side", "players"):
            cells = _cells(below, column)
            if not any(map(_is_figure, cells)) and len(set(cells)) > (len(cells) > 2):
                titles[column] = titles[column - 1]
    # Notes may stand beside one side without a header, but not beside each.
    spread = {title for title, old in zip(titles, row, strict=True) if title != old}
    return titles if len(spread) > 1 or "players" in map(role_of, spread) else row


def _cells(rows: Rows, column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column]]


def _are_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"\d*[.,]?\d*½?", cell)) for cell in cells) > len(cells)


def _is_header(row: list[str], below: Rows, layout: Layout) -> bool | None:
    """None if nothing tells."""
    if any(_is_figure(row[column]) and not rank_of(row[column]) for column in layout.used):
        return False
    below = [other for other in below if len(other) >= len(row) and any(other) and other != row]
    names = {row[column].casefold() for column in layout.named} - {""}
    stating = [layout[role] for role in ("result", "winner", "draw", "rated") if role in layout]
    said = [row[at].casefold() for at in stating if at not in layout.named]
    if not layout.winner_first and (names & set(said) or any(map(is_result, said[:1]))):
        return False
    # A player may be called White or Day, but a header doesn't play again.
    if names & {other[column].casefold() for other in below for column in layout.named}:
        return False
    return any(map(_is_header_word, row)) or (_looks_like_a_header(row, below) if below else False)


@lru_cache(maxsize=4096)
def _is_header_word(cell: str) -> bool:
    return len(cell) > 1 and bool(meaning_of(cell) or rank_of(cell))


def _is_figure(cell: str) -> bool:
    return bool(re.match(r"[-+.]?[\d½]", cell))


def _is_value(cell: str) -> bool:
    return _is_figure(cell) or is_result(cell)
