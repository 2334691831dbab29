"""Tables that must change shape before they have a layout, as the caller's options say."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from formbook.reading.cells.lists import FIXTURE, split
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.counts import counted_out
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.layouts import Finder
from formbook.reading.columns.roles import FACTS, SCORE_ROLES, NoLayoutError, given_roles
from formbook.reading.columns.scores_apart import added_up, out_of_names
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet

# A round on a wall chart: the opponent's number and the result, as in W12, 12b1 or 12+/w.
ROUND = re.compile(
    r"(?i)(?P<before>[-+=wld]) ?[wb]?(?P<number>\d+)(?: ?\(?[wb]\)?)?"
    r"|(?P<opponent>\d+) ?(?:[wbs] ?(?P<points>[10½=])|(?P<after>[-+=])(?:/[wb]\d?)?)"
)
_SIGNS = {"+": "w", "-": "l", "=": "d"}
_SEVERAL_GAMES = re.compile(r"[10½](?: +[10½])+|[10]*½[10½]*(?<=..)")

# A row of the source, the opponent and the result.
Game = tuple[int, str, str]


def reshaped(sheet: Sheet, options: Options) -> tuple[Sheet, Options]:
    roles = options.roles if sheet.is_table else {}
    if roles.get("opponents") or roles.get("rounds"):
        return _game_by_game(sheet, options), options
    if roles.get("sentence"):
        return _sentence_by_sentence(sheet, options), options
    if roles.get("counts"):
        sheet, options = counted_out(sheet, options)
        roles = options.roles
    if roles.keys() & SCORE_ROLES or roles.get("periods"):
        parted = added_up if roles.get("periods") else out_of_names
        sheet, options = parted(with_owner(sheet, options), options)
        roles = options.roles
    rest = {role: names for role, names in roles.items() if role != "fixture"}
    if roles.get("fixture"):
        (column,) = given_roles(sheet.headers, {"fixture": roles["fixture"]})["fixture"]
        text = as_text(sheet.column(column))
        are_pairs = (text.str.count_matches(f",|{FIXTURE}") == 1).all()
        halves = split(text, f",|{FIXTURE}" if are_pairs else FIXTURE).list
        sides = {f"player {at + 1}": halves.get(at, null_on_oob=True) for at in (0, 1)}
        width = len(sheet.headers)
        columns = {"a": [width + 1], "b": [width + 2]} | rest
        return sheet.with_columns(sides), replace(options, columns=columns)
    return _member_by_member(with_owner(sheet, options)), options


def with_owner(sheet: Sheet, options: Options) -> Sheet:
    """A log of one's own, with a last column that names the player."""
    if not options.owner or not sheet.is_table or "player" in map(role_of, sheet.headers):
        return sheet
    blank = [sheet.column(at).is_null().to_numpy() for at in range(len(sheet.headers))]
    owner = pl.repeat(str(options.owner), len(sheet), eager=True)
    return sheet.with_columns({"player": owner.set(pl.Series(np.all(blank, axis=0)), None)})


def _member_by_member(sheet: Sheet) -> Sheet:
    """In a frame with a row for each side of a match, a side may be a list of players."""
    if sheet.from_file or "match" not in (roles := list(map(role_of, sheet.headers))):
        return sheet
    named = ("player", "team", "players")
    sides = (at for at, role in enumerate(roles) if role in named)
    column = next((at for at in sides if sheet.column(at).dtype == pl.List(pl.String)), None)
    if column is None or not sheet.column(roles.index("match")).is_duplicated().any():
        return sheet
    seats = sheet.column(column).to_frame("player").with_row_index("team").explode("player")
    headers = ["" if role_of(title) in named else title for title in sheet.headers]
    by_member = replace(sheet.take(seats["team"].to_numpy()), headers=headers)
    return by_member.with_columns(seats.to_dict())


def _sentence_by_sentence(sheet: Sheet, options: Options) -> Sheet:
    """A column of typed results, each with the facts of its row."""
    # It takes a while to import.
    from formbook.reading.typed import typed_sheet

    given = given_roles(sheet.headers, options.roles)
    text = as_text(sheet.column(given["sentence"][0])).fill_null("").str.replace_all(r"\s+", " ")
    typed = typed_sheet("\n".join(text).encode(), sheet.source, options.dates)
    rows, facts = typed.lines - 1, Finder(sheet.headers, given, set()).having(*FACTS)
    added = {role: sheet.column(at[0]).gather(rows) for role, at in facts.items()}
    headers = ["" if title in added else title for title in typed.headers]
    left_out = tuple((int(sheet.lines[line - 1]), why) for line, why in typed.left_out)
    faults = (*typed.faults, *sheet.take(rows).faults)
    typed = replace(typed, headers=headers, lines=sheet.lines[rows], unit=sheet.unit)
    typed = replace(typed, left_out=left_out, faults=faults, original=sheet.take(rows))
    return typed.with_columns(added)


def _game_by_game(sheet: Sheet, options: Options) -> Sheet:
    """A cross-table or a wall chart, with a row for each of its results."""
    given = given_roles(sheet.headers, options.roles)
    if not given.get("player"):
        raise NoLayoutError("a cross-table needs a column of players too, with the role player.")
    rows = sheet.top(len(sheet))
    names = {
        at: " ".join(row[one] for one in given["player"]).strip() for at, row in enumerate(rows)
    }
    names = {at: name for at, name in names.items() if any(map(str.isalnum, name))}
    if given.get("rounds"):
        games = list(_of_rounds(rows, names, given["rounds"]))
    else:
        games = list(_of_grid(rows, names, sheet, given["opponents"]))
    cells = [(names[row], opponent, result) for row, opponent, result in games]
    columns = [pl.Series([game[at] for game in cells], dtype=pl.String) for at in range(3)]
    lines = sheet.lines[np.array([game[0] for game in games], int)]
    headers = ["player", "opponent", "result"]
    return Sheet(sheet.source, headers, columns.__getitem__, lines, sheet.unit, is_table=False)


def _of_grid(
    rows: list[list[str]], names: dict[int, str], sheet: Sheet, columns: list[int]
) -> Iterator[Game]:
    """A column's opponent is the player who heads it, or else the player of that row."""
    known = {name.casefold() for name in names.values()}
    opponents = [sheet.headers[at] for at in columns]
    if 2 * sum(name.casefold() in known for name in opponents) <= len(columns):
        if len(names) < len(columns):
            raise NoLayoutError("the cross-table has more opponents than players.")
        opponents = list(names.values())
    against = list(zip(columns, opponents, strict=False))
    grid = {(names[row], other): rows[row][at] for row in names for at, other in against}
    for row, name in names.items():
        for column, opponent in against:
            cell, theirs = rows[row][column], grid.get((opponent, name), "")
            if cell.isdecimal() and theirs.isdecimal() and {cell, theirs} - {"0", "1"}:
                # Each of the two cells has its own player's score.
                cell = f"{cell}-{theirs}"
            if cell and opponent.casefold() != name.casefold():
                results = cell.replace(" ", "") if _SEVERAL_GAMES.fullmatch(cell) else [cell]
                yield from (
                    (row, opponent, {"+": "w/o", "x": ""}.get(one.lower(), one)) for one in results
                )


def _of_rounds(rows: list[list[str]], names: dict[int, str], columns: list[int]) -> Iterator[Game]:
    """Players are numbered in the first column, or else by their rows."""
    numbers = [rows[at][0].rstrip(".") for at in names]
    if not all(map(str.isdecimal, numbers)) or len(set(numbers)) < len(numbers):
        numbers = [str(number + 1) for number in range(len(names))]
    by_number = dict(zip(numbers, names.values(), strict=True))
    for column in columns:
        for row in (row for row in names if rows[row][column]):
            if found := ROUND.fullmatch(rows[row][column]):
                number = (found["number"] or found["opponent"]).lstrip("0")
                result = found["before"] or found["points"] or found["after"]
                opponent = by_number.get(number, "") if number else "bye"
                yield row, opponent, _SIGNS.get(result, result)
            else:
                yield row, "bye", ""
