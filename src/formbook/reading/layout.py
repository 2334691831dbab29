"""Which column plays which role: as the caller says, and otherwise as the headers do."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from formbook.errors import InputError, did_you_mean
from formbook.reading.headers import meaning_of, squashed
from formbook.reading.options import Columns

_PAIRS = (("home", "away"), ("a", "b"), ("winner", "loser"))
_SEVERAL_COLUMNS = (
    *(role for pair in _PAIRS for role in pair),
    "score-a",
    "score-b",
    "score",
    "match",
)
_ONE_COLUMN = ("result", "draw", "player", "team", "place", "partial-play")
FACTS = ("date", "length", "club", "context", "neutral", "rated")
ROLES = (*_SEVERAL_COLUMNS, *_ONE_COLUMN, *FACTS)

_LAYOUTS = """Formbook needs one of these:
  winner and loser
  a and b (or home and away), with a result, a winner, a score, or score-a and score-b
  a row per player: match, player, and a place or a score
Name the columns with --column ROLE=NAME, such as --column winner=2 --column loser=3
(in Python, columns={"winner": 2, "loser": 3})."""


class NoLayoutError(InputError):
    """The columns don't make any layout."""


@dataclass(frozen=True)
class Layout:
    """Columns by index. `sides` is empty where there is a row for each player."""

    roles: dict[str, list[int]]
    sides: list[list[int]] = field(default_factory=list)
    # The roles of the two sides, such as ("home", "away"). Empty for a field in one row.
    pair: tuple[str, ...] = ()
    # For each of two sides, its score, set by set.
    scores: list[list[int]] = field(default_factory=list)
    # Roles whose headers may mean something else.
    doubtful: frozenset[str] = frozenset()

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def __getitem__(self, role: str) -> int:
        return self.roles[role][0]

    def describe(self, headers: Sequence[str]) -> str:
        def titles(columns: list[int]) -> str:
            return ",".join(headers[column] or str(column + 1) for column in columns)

        field = {} if self.pair or not self.sides else {"sides": [side[0] for side in self.sides]}
        return "  ".join(
            f"{role}={titles(columns)}" for role, columns in (field | self.roles).items()
        )


def find_layout(headers: Sequence[str], columns: Columns | None) -> Layout:
    given = _given_roles(headers, columns or {})
    taken = {column for columns in given.values() for column in columns}
    found, doubtful = _detected(headers, taken)

    def role(name: str) -> list[int]:
        return given.get(name, found.get((name, ""), []))

    def having(*names: str) -> dict[str, list[int]]:
        return {
            name: role(name) if name in _SEVERAL_COLUMNS else role(name)[:1]
            for name in names
            if role(name)
        }

    facts, doubtful = having(*FACTS), doubtful - set(given)
    by_player = having("match", "player", "team", "place", "score", "result", "partial-play")
    if "player" not in by_player and "team" in by_player:
        by_player["player"] = by_player.pop("team")
    is_by_player = {"match", "player"} <= set(by_player) and {"place", "score", "result"} & set(
        by_player
    )
    if is_by_player and {"match", "player", "place"} & {name for name in given if given[name]}:
        return Layout(by_player | facts, doubtful=doubtful)

    numbered = sorted((int(side) for kind, side in found if kind == "side" and side.isdigit()))
    if len(numbered) > 2 and not any(given.get(side) for pair in _PAIRS for side in pair):
        return _field_in_a_row(found, [str(number) for number in numbered], facts, doubtful)

    for pair in sorted(_PAIRS, key=lambda pair: -sum(bool(given.get(side)) for side in pair) // 2):
        keys = ("1", "2") if pair == ("a", "b") else pair
        sides = [
            given.get(side, found.get(("side", key), []))
            for side, key in zip(pair, keys, strict=True)
        ]
        if pair == ("a", "b") and sides[1] and "a" not in given:
            sides[0] = sides[0] or role("player")[:1] or role("team")[:1]
        if not all(sides):
            continue
        scores = [
            given.get(
                score, found.get(("side-score", key)) or found.get(("side-score", number), [])
            )
            for score, key, number in zip(("score-a", "score-b"), keys, "12", strict=True)
        ]
        outcome = having("result", "score", "draw")
        if pair != ("winner", "loser") and (
            winner := given.get("winner", found.get(("side", "winner")))
        ):
            outcome["winner"] = winner[:1]
        if all(scores) and len(scores[0]) == len(scores[1]):
            outcome |= {"score-a": scores[0], "score-b": scores[1]}
        else:
            scores = []
        # What the caller named as the outcome outranks what the headers suggest.
        if named := {name for name in outcome if given.get(name)}:
            keep = (
                named
                | {"draw"}
                | ({"score-a", "score-b"} if named & {"score-a", "score-b"} else set())
            )
            outcome = {name: columns for name, columns in outcome.items() if name in keep}
            scores = scores if "score-a" in outcome else []
        if pair == ("winner", "loser") or set(outcome) - {"draw"}:
            roles = dict(zip(pair, sides, strict=True)) | outcome | facts
            return Layout(roles, sides, pair, scores, doubtful=doubtful)

    if is_by_player:
        return Layout(by_player | facts, doubtful=doubtful)
    raise NoLayoutError("these columns don't say who played and who won.")


def _field_in_a_row(
    found: dict[tuple[str, str], list[int]],
    numbers: list[str],
    facts: dict[str, list[int]],
    doubtful: frozenset[str],
) -> Layout:
    sides = [found["side", number] for number in numbers]
    places = [found.get(("side-place", number), []) for number in numbers]
    scores = [found.get(("side-score", number), []) for number in numbers]
    for role, columns in (("place", places), ("score", scores)):
        if all(columns):
            return Layout(
                {role: [column[0] for column in columns]} | facts, sides, doubtful=doubtful
            )
    raise NoLayoutError(
        f"there are {len(sides)} columns of players, but not a score or place for each. "
        "If they make two teams, say so: --column a=NAME,NAME --column b=NAME,NAME."
    )


def _detected(
    headers: Sequence[str], taken: set[int]
) -> tuple[dict[tuple[str, str], list[int]], frozenset[str]]:
    """Columns by their headers' role and side, and the roles that only a doubtful header fills."""
    plain: dict[tuple[str, str], list[int]] = defaultdict(list)
    doubtful: dict[tuple[str, str], list[int]] = defaultdict(list)
    for column, header in enumerate(headers):
        if column not in taken and (meaning := meaning_of(header)):
            (doubtful if meaning.doubtful else plain)[meaning.role, meaning.side].append(column)
    # Two scores for a side, such as games and points, are not sets.
    for key, columns in doubtful.items():
        if key[0] == "side-score" and len(columns) > 1:
            doubtful[key] = []
    return {**doubtful, **plain}, frozenset(role for role, _ in doubtful.keys() - plain.keys())


def _given_roles(headers: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    given = {}
    for role, names in checked_roles(columns).items():
        if len(names) == 1 and isinstance(names[0], str) and names[0] not in headers:
            names = list(names[0].split(","))
        given[role] = [_column(headers, role, name) for name in names]
        if len(names) > 1 and role not in _SEVERAL_COLUMNS:
            raise InputError(f"The role {role} takes one column, not {len(names)}.")
    return given


def checked_roles(columns: Columns) -> dict[str, list[str | int]]:
    """The caller's columns, with each role in its usual spelling and each value a list."""
    roles: dict[str, list[str | int]] = {}
    for typed, names in columns.items():
        role = str(typed).strip().lower().replace("_", "-")
        if role not in ROLES:
            raise InputError(
                f'There is no column role "{typed}".{did_you_mean(role, ROLES)} '
                f"The roles are {', '.join(ROLES)}."
            )
        listed = [names] if isinstance(names, (str, int)) else list(names or [])
        roles[role] = [name for name in listed if name != ""]
    return roles


def _column(headers: Sequence[str], role: str, name: str | int) -> int:
    if isinstance(name, str):
        name = name.strip()
        if name in headers and not (name.isdigit() and not any(map(meaning_of, headers))):
            return headers.index(name)
        alike = [
            column for column, header in enumerate(headers) if squashed(header) == squashed(name)
        ]
        if alike and not name.isdigit():
            return alike[0]
    if re.fullmatch(r"\d{1,9}", str(name)) and 1 <= int(name) <= len(headers):
        return int(name) - 1
    raise NoLayoutError(
        f'there is no column "{name}" for {role}.{did_you_mean(str(name), headers)}'
    )


def find_header(rows: list[list[str]], columns: Columns | None) -> int | None:
    """Which of a file's first rows is its header: -1 if it has none, None if nothing fits."""
    for index, row in enumerate(rows):
        try:
            layout = find_layout(row, columns) if sum(map(bool, row)) > 1 else None
        except NoLayoutError:
            continue
        if layout and all(row[side[0]] for side in layout.sides):
            return index if _is_header(row, rows[index + 1 :], layout, columns) else -1
    return None


def _is_header(
    row: list[str], below: list[list[str]], layout: Layout, columns: Columns | None
) -> bool:
    """Columns that are given by position fit any row, so its cells must decide."""
    names = [name for names in checked_roles(columns or {}).values() for name in names]
    if not names or not all(re.fullmatch(r"[\d, ]+", str(name)) for name in names):
        return True
    used = [column for columns in layout.roles.values() for column in columns]
    if any(_is_figure(row[column]) for column in used):
        return False
    below = [other for other in below if len(other) >= len(row) and any(other)]
    if any(len(cell) > 1 and meaning_of(cell) for cell in row):
        return True
    return any(
        cell
        and not _is_figure(cell)
        and below
        and all(_is_figure(other[column]) for other in below[:5])
        for column, cell in enumerate(row)
    )


def _is_figure(cell: str) -> bool:
    return bool(re.match(r"[-+.]?[\d½]", cell))


def no_layout_message(source: str, headers: Sequence[str], error: NoLayoutError) -> str:
    listed = ", ".join(
        f"{number} {header[:40]}".strip() for number, header in enumerate(headers[:40], 1)
    )
    return f"{source}: {error}\nIts columns are: {listed}.\n{_LAYOUTS}"
