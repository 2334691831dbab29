"""Signs that a sheet means something other than its layout says."""

import re
from dataclasses import replace
from functools import cache, partial

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.names import fold
from formbook.reading.cells import values as cells
from formbook.reading.columns.choosing import layout_if_any
from formbook.reading.columns.headers import meaning_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import NoLayoutError, as_option
from formbook.reading.columns.words import squashed, words_of
from formbook.reading.options import Options
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import ROWS_SAMPLED, Sheet

_COUNTS = ("count", "times", "frequency", "freq")
_AFTER_A_NAME = r"^(?:[js]r|[js]nr|ii|iii|iv)\.?$"
_GOLF = re.compile(r"hole\d+|(?:to)?par|gross(?:score)?|putts")
_BYSTANDER = re.compile(
    r"(?i)ref|umpire|schieds|arbit|report|enter|submit|record|by\b|witness|judge"
)


def check_sheet(layout: Layout, options: Options, verdicts: Verdicts) -> None:
    sheet = verdicts.sheet
    if sheet.doubtful_header:
        (row,) = sheet.top(1)
        raise InputError(
            f'{sheet.place(0)}: "{", ".join(row)[:100]}" could be a header or a result, as its '
            "names don't come again.\nPass --header or --no-header."
        )
    if sheet.separator == ",":
        _reject_split_names(layout, verdicts)
    if not options.lower_wins:
        _check_for_golf(layout, sheet)
    given = layout.roles.keys() - layout.detected
    if not layout.sides and "match" not in layout and _more_players(layout, sheet, fewest=1):
        raise NoLayoutError("these columns don't say who played whom.")
    if (
        layout.sides
        and not layout.names_in_header
        and given.isdisjoint((*layout.pair, "players", "ranking"))
    ):
        _check_for_more_players(layout, sheet)
        if layout.pair:
            _check_for_names_elsewhere(layout, sheet)
            _check_for_counts(layout, sheet)


def without_idle_draw(layout: Layout, sheet: Sheet) -> Layout:
    """Under "draw" may stand a tournament's event, or the odds. Those fill every row."""
    if "draw" not in layout.detected:
        return layout
    said = cells.switches(sheet.column(layout["draw"]).head(ROWS_SAMPLED))
    if (said == 0).any() or np.count_nonzero(said == cells.UNREADABLE) <= 0.8 * len(said):
        return layout
    return replace(layout, roles={role: at for role, at in layout.roles.items() if role != "draw"})


def _check_for_golf(layout: Layout, sheet: Sheet) -> None:
    if "score" not in layout.detected or {"place", "result", "winner"} & layout.roles.keys():
        return
    if "points" not in words_of(sheet.headers[layout["score"]]) and any(
        _GOLF.fullmatch(squashed(header)) for header in sheet.headers
    ):
        raise InputError(
            f"{sheet.source} looks like golf. Pass --lower-wins, or "
            f"{as_option('score', layout.roles['score'])} if the higher score wins."
        )


def _check_for_counts(layout: Layout, sheet: Sheet) -> None:
    for column, header in enumerate(sheet.headers):
        if column in layout.used or squashed(header) not in _COUNTS:
            continue
        counts = sheet.numbers(column)
        # It may only number the rows.
        if (counts > 1).any() and not (len(counts) > 2 and (np.diff(counts) == 1).all()):
            raise InputError(
                f"{sheet.source}: {sheet.title(column)} may say how many matches a row stands for, "
                f"but a row is one match.\nGive each match a row, or pass "
                f"{_sides_as_options(layout)} to count each row once."
            )


def _check_for_names_elsewhere(layout: Layout, sheet: Sheet) -> None:
    """Beside "home", numbers under "home players" may be a count of them, or who they were."""

    def has_letters(column: int) -> bool:
        top = sheet.column(column).head(ROWS_SAMPLED).drop_nulls()
        return not top.dtype.is_numeric() and any(map(str.isalpha, "".join(map(str, top))))

    if any(map(has_letters, layout.named)):
        return
    rest = ["" if at in layout.named else header for at, header in enumerate(sheet.headers)]
    other = layout_if_any(rest, None)
    if other and other.pair == layout.pair and all(map(has_letters, other.named)):
        raise InputError(
            f"{sheet.source}: {sheet.title(layout.named[0])} holds numbers, where "
            f"{sheet.title(other.named[0])} holds names.\nPass {_sides_as_options(other)} to rate "
            f"the names, or {_sides_as_options(layout)} if the numbers stand for players."
        )


def _sides_as_options(layout: Layout) -> str:
    roles = layout.pair or (("ranking",) if "ranking" in layout else ("players",))
    return " ".join(as_option(role, layout.roles[role]) for role in roles)


def _reject_split_names(layout: Layout, verdicts: Verdicts) -> None:
    """A bare "O'Neil, Jr" moves what follows one column on. Past the last name, that may fit."""
    sheet, named = verdicts.sheet, sorted(layout.named)
    spare = named[-1] + 1
    labels = {layout[role] for role in ("club", "context", "status") if role in layout}
    if spare >= len(sheet.headers) or spare in layout.used - labels:
        return
    spaced = [column for column in named if sheet.column(column + 1).str.starts_with(" ").any()]
    if not spaced:
        return
    text = cache(lambda column: fold(sheet.column(column).fill_null("")))
    seats = pl.concat(map(text, named))
    players = seats.filter(seats != "").value_counts()
    left, right, pushed = pl.col("left"), pl.col("right"), pl.col("pushed")

    def seen(name: pl.Expr) -> pl.Expr:
        return name.replace_strict(*players, default=0)

    def cause(column: int, row: int) -> str:
        name = f"{sheet.cell(row, column)}, {sheet.cell(row, column + 1)}"
        return f'"{name}" looks like one name that its comma has split. Put quotes round it'

    for column in spaced:
        signs = right.str.contains(_AFTER_A_NAME) | (seen(left + ", " + right) > 0)
        # The second half of a name is met nowhere but after the first.
        inseparable = seen(right) == 0
        if column + 1 in named:
            signs |= (seen(pushed) > 0) & ((seen(pushed) > 0).mean() <= 0.5)
            inseparable = seen(right) == pl.len().over(left, right)
        rows = pl.DataFrame(
            {"left": text(column), "right": text(column + 1), "pushed": text(spare)}
        )
        found = rows.select((pushed != "") & inseparable & signs).to_series()
        found &= sheet.column(column + 1).str.starts_with(" ").fill_null(False)
        verdicts.reject(found.to_numpy(), partial(cause, column))


def _more_players(layout: Layout, sheet: Sheet, *, fewest: int) -> list[int]:
    """Columns of partners, or of more players, under headers that say nothing to us."""
    unused = [
        column
        for column, header in enumerate(sheet.headers)
        if column not in layout.used and not _BYSTANDER.search(header)
    ]
    if len(unused) < fewest:
        return []
    wanted = [*layout.named, *unused]
    texts = {
        column: [cell.strip().casefold() for cell in text.fill_null("").to_list()]
        for column in wanted
        if (text := sheet.column(column).head(ROWS_SAMPLED)).dtype == pl.String
    }
    rows = [
        set(row) for row in zip(*(texts.get(column, []) for column in layout.named), strict=False)
    ]
    pool = {name for row in rows for name in row if any(map(str.isalpha, name))}

    def holds_others(column: int) -> bool:
        pairs = [pair for pair in zip(texts.get(column, []), rows, strict=False) if pair[0]]
        others = [name for name, row in pairs if name in pool and name not in row]
        # A league table beside the results names each player once.
        once = len(set(others)) == len(others) and meaning_of(sheet.headers[column])
        return (
            not once
            and 2 * len(others) > len(pairs)
            and not any(name in row for name, row in pairs)
        )

    found = list(filter(holds_others, unused))
    return found if len(found) >= fewest else []


def _check_for_more_players(layout: Layout, sheet: Sheet) -> None:
    if found := _more_players(layout, sheet, fewest=2):
        options = _sides_as_options(layout)
        raise InputError(
            f"{sheet.source}: {' and '.join(map(sheet.title, found))} hold players too, and it "
            f"isn't plain whether they played.\nIf not, pass {options}. If so, add their positions "
            f"({', '.join(str(column + 1) for column in found)}) to those options."
        )
