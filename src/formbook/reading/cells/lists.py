"""Cells that hold several players: a team, or a whole field."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from formbook.reading.cells.numbering import LongCellError, as_text, number_values

MOST_PLAYERS_IN_A_CELL = 200

_AND = r"[&+/;|、，＆\n]|\s(?:and|und|et|y|en|e)\s"
FIXTURE = r"(?i)\s(?:vs?\.?|versus|[-–—@x]|at|gegen|contre)\s|[_-]vs[_-]"
JOINS = rf"{_AND}|,"
# A list is split at the first of these that it has, so that a comma may stand within a name.
_BETWEEN_PLAYERS = (r"(?i)\s(?:vs?\.?|versus)\s", r">", r"[;|\n]", r",|&|\sand\s", _AND, r"\s-\s")
# As in "Ann Lee-Bob Ray" or "AnnLee-BobRay", but not "Ann Lee-Ray".
_TWO_FULL_NAMES = r"\p{Ll} ?\p{Lu}\p{Ll}+ ?- ?\p{Lu}\p{Ll}+ ?\p{Lu}"
# As Python and JSON write a list.
_WRITTEN_LIST = r"""^\s*\[\s*(?:['"].*['"]|\d+(?:, ?\d+)+)?\s*\]\s*$"""
_SPACE, _MOST_NAMES_PARTED_AT_SPACES = "[ _]", 2000
_MARK = "\x1f"


def holds_lists(cell: str) -> bool:
    return any(re.search(between, cell) for between in _BETWEEN_PLAYERS)


def listed(column: pl.Series) -> list[pl.Series]:
    """A column for each position in the cells' lists."""
    if column.dtype not in (pl.List, pl.Array):
        column = _unwritten(as_text(column))
        cell = pl.first()
        marked = (
            pl.when(cell.str.contains(between)).then(cell.str.replace_all(between, _MARK))
            for between in _BETWEEN_PLAYERS
        )
        column = split(column.to_frame().select(pl.coalesce(*marked, cell)).to_series(), _MARK)
    return members(column)


def split(column: pl.Series, between: str) -> pl.Series:
    pieces = column.str.replace_all(between, _MARK).str.split(_MARK)
    return pieces.list.eval(pl.element().str.strip_chars())


def members(column: pl.Series) -> list[pl.Series]:
    """A frame or JSON may hold a team as a list in one cell."""
    if column.dtype == pl.String and len(column) and re.match(_WRITTEN_LIST, column[0] or ""):
        column = split(_unwritten(column), ";")
    if column.dtype == pl.Array:
        column = column.arr.to_list()
    if column.dtype != pl.List:
        return [column]
    largest = int(column.list.len().fill_null(0).to_numpy().max(initial=1))
    if largest > MOST_PLAYERS_IN_A_CELL:
        first = column.filter(column.list.len() == largest)[0][0]
        raise LongCellError(
            f'the cell that begins "{first}" lists more than {MOST_PLAYERS_IN_A_CELL} players. '
            "Give each player a row."
        )
    return [column.list.get(member, null_on_oob=True) for member in range(largest)]


def _unwritten(column: pl.Series) -> pl.Series:
    bare = column.str.replace_all(r"""^\s*\[\s*['"]?|['"]?\s*\]\s*$""", "")
    bare = bare.str.replace_all(r"""['"]\s*,\s*['"]""", ";")
    bare = bare.zip_with(column.str.contains("['\"]"), bare.str.replace_all(", ?", ";"))
    return bare.zip_with(column.str.contains(_WRITTEN_LIST).fill_null(False), column)


def team_joins(names: pl.Series, fewest: int) -> str | None:
    """What stands between teammates, if they change partners or a dash parts two full names.

    "Trinidad & Tobago" and "Lee, Ann" are one name each: their parts aren't met in other company.
    """
    for joins in (_AND, JOINS, "-", _SPACE)[: 3 + (len(names) <= _MOST_NAMES_PARTED_AT_SPACES)]:
        is_joined = names.str.contains(f"(?i){joins}")
        if is_joined.sum() < max(fewest, 1):
            continue
        cells = names.filter(is_joined).str.to_lowercase()
        teams = [[part.strip() for part in re.split(joins, cell)] for cell in cells]
        alone = set(names.filter(~is_joined).str.to_lowercase())
        leaders = Counter(team[0] for team in teams)
        others = Counter(part for team in teams for part in team[1:])
        parts = (leaders.keys() | others.keys()) - {""}
        # "Lee, Ann" has two parts, and never more.
        if joins == _SPACE or (
            joins == JOINS and 2 * sum(len(one) > 2 for one in teams) <= len(teams)
        ):
            # Many share a first name, but it is seldom a surname too.
            again = [part in others and (part in leaders or part in alone) for part in parts]
        else:
            again = [leaders[part] + others[part] + (part in alone) > 1 for part in parts]
        # Two spellings of one name are no change of partners.
        if len(parts) < 3 and not parts & alone:
            continue
        if 2 * sum(again) > len(again) >= 4 * (joins == _SPACE):
            return joins
    return "-" if 2 * names.str.contains(_TWO_FULL_NAMES).sum() > len(names) else None


def teams(columns: Sequence[pl.Series], joins: str) -> list[pl.Series]:
    """The members in a side's columns."""
    found = []
    for column in columns:
        (codes,), values = number_values([column])
        pieces = split(_unwritten(values.replace("", None)), f"(?i){joins}")
        found += [member.gather(codes) for member in members(pieces)]
    return found
