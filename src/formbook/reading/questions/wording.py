"""Matches and columns, as questions and answers put them."""

from typing import Any

import numpy as np

from formbook.matches import Array, Matches
from formbook.reading.ambiguous import Answer, answer
from formbook.reading.columns.roles import SCORE_ROLES
from formbook.reading.rows.table import Table
from formbook.reading.sheet import Sheet, shortened

_LONGEST_SIDE = 200

# The first side's results, the grounds for them in words, and the columns that give them.
Way = tuple[Array, str, dict[str, Any]]


OWN_ROWS = "Give each match a row of its own."


def in_words(matches: Matches, index: int) -> str:
    """Such as "Ann & Bob beat Cy & Di", or "Ann, then Bob = Cy"."""
    places: dict[float, list[str]] = {}
    for seat in range(matches.starts[index], matches.starts[index + 1]):
        sides = places.setdefault(matches.places[seat], [])
        name = shortened(matches.names.shown[int(matches.players[seat])])
        sides.append(name if matches.leads[seat] else f"{sides.pop()} & {name}"[:_LONGEST_SIDE])
    ranked = [places[place] for place in sorted(places)]
    if sum(map(len, ranked)) == 2:
        return (" beat " if len(ranked) == 2 else " drew with ").join(
            side for one in ranked for side in one
        )
    return ", then ".join(" = ".join(sides[:4]) for sides in ranked[:4]) + ", …" * (len(ranked) > 4)


def sides_in(sheet: Sheet, row: int, *sides: list[int]) -> str:
    """Such as "Ann & Bob against Cy", from each side's columns."""
    members = ((shortened(sheet.cell(row, at)) for at in side) for side in sides)
    return " against ".join(" & ".join(filter(None, side)) for side in members)


def columns_for(sheet: Sheet, roles: dict[str, list[int]]) -> dict[str, Any]:
    """As `columns=` takes them."""
    keys = {role: [sheet.key(at) for at in columns] for role, columns in roles.items()}
    return {
        role: named if len(named) > 1 else next(iter(named), None) for role, named in keys.items()
    }


def as_read(table: Table, *roles: str) -> dict[str, object]:
    """The columns that have these roles now. Giving them settles that they do."""
    layout = table.layout
    return columns_for(table.sheet, {role: layout.roles[role] for role in roles if role in layout})


def unchanged(table: Table, role: str) -> dict[str, object]:
    """The same for a role that may have no column, and is then turned off."""
    return as_read(table, role) or {role: None}


def ask_about(
    table: Table, rows: Array, question: str, answers: list[Answer], *more: int, otherwise: str = ""
) -> None:
    """Asks about the first of these rows, if there are any."""
    if rows.any():
        shown = table.layout.columns("winner", "loser", "result", "place", *SCORE_ROLES)
        says = table.sheet.says(int(np.argmax(rows)), [*table.layout.named, *shown, *more])
        raise table.sheet.ask(f"{says} {question}", *answers, otherwise=otherwise)


def ask_who_won(table: Table, rows: Array, ways: list[Way], *more: int) -> None:
    """The same, for rows on which the ways to read them disagree."""
    if not rows.any():
        return
    row, answers = int(np.argmax(rows)), []
    for results, why, columns in ways:
        side = sides_in(table.sheet, row, table.layout.sides[int(results[row] != 1)])
        said = "It was a draw" if results[row] == 0.5 else f"{side} won"
        answers.append(answer(f"{said}, {why}" if why else said, columns=columns))
    ask_about(table, rows, "Who won?", answers, *more)
