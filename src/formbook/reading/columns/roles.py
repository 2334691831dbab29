"""The roles that a column can have, and the columns that a caller gives them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from formbook.errors import InputError
from formbook.reading.columns.headers import meaning_of
from formbook.reading.columns.words import squashed
from formbook.wording import did_you_mean

# For each role: a header or a position counted from 1, several of them, or None for no column.
Columns = Mapping[str, str | int | Sequence[str | int] | None]
# For each role, its columns by index.
Roles = dict[str, list[int]]

PAIRS = (("home", "away"), ("a", "b"), ("winner", "loser"))
SIDES = tuple(role for pair in PAIRS for role in pair)
SCORE_ROLES = ("score", "score-a", "score-b")
OUTCOMES = ("winner", "loser", "result", *SCORE_ROLES, "periods", "margin", "place")
# Only `smooth` can use these.
FIT_ROLES = ("weight", "covariate", "category")
FACTS = (
    "date", "time", "length", "club", "context", "neutral", "rated", "status", "variant", "note",
    *FIT_ROLES,
)  # fmt: skip
SEVERAL_COLUMNS = (
    *SIDES, "score-a", "score-b", "score", "periods", "match", "ranking", "players", "place",
    "rated", "tiebreak", "opponents", "rounds", "player", "covariate", "note", "counts",
)  # fmt: skip
_ONE_COLUMN = ("result", "draw", "margin", "fixture", "sentence", "team", "partial-play")
ROLES = tuple(dict.fromkeys((*SEVERAL_COLUMNS, *_ONE_COLUMN, *FACTS)))


class NoLayoutError(InputError):
    """The columns don't make any layout."""


def given_roles(headers: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    given = {}
    for role, names in checked_roles(columns).items():
        if len(names) == 1 and isinstance(names[0], str) and names[0] not in headers:
            names = list(names[0].split(","))
        given[role] = [_column(headers, role, name) for name in names]
        if len(names) > 1 and role not in SEVERAL_COLUMNS:
            raise InputError(f"The role {role} takes one column, not {len(names)}.")
    return given


def checked_roles(columns: Columns) -> dict[str, list[str | int]]:
    """The caller's columns, with each role in its usual spelling and each value a list."""
    if not isinstance(columns, Mapping):
        raise InputError('columns takes a dict, such as {"winner": "W", "loser": "L"}.')
    roles: dict[str, list[str | int]] = {}
    for typed, names in columns.items():
        role = str(typed).strip().lower().replace("_", "-")
        if role not in ROLES:
            raise InputError(
                f'There is no column role "{typed}".{did_you_mean(role, ROLES)} '
                f"The roles are {', '.join(ROLES)}."
            )
        several = isinstance(names, Iterable) and not isinstance(names, str)
        listed: Any = names if several else [names]
        roles[role] = [name for name in listed if name not in ("", None)]
    return roles


def is_position(name: str | int) -> bool:
    return bool(re.fullmatch(r"[\d, ]+", str(name)))


def _column(headers: Sequence[str], role: str, name: str | int) -> int:
    if isinstance(name, str):
        name = name.strip()
        if name in headers and not (name.isdigit() and not any(map(meaning_of, headers))):
            return headers.index(name)
        alike = [
            column for column, header in enumerate(headers) if squashed(header) == squashed(name)
        ]
        if alike and squashed(name) and not name.isdigit():
            return alike[0]
    if re.fullmatch(r"\d{1,9}", str(name)) and 1 <= int(name) <= len(headers):
        return int(name) - 1
    raise NoLayoutError(
        f'there is no column "{name}" for {role}.{did_you_mean(str(name), headers)}'
    )
