"""Which column plays which role: as the caller says, and otherwise as the headers do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from formbook.reading.headers import meaning_of
from formbook.reading.options import Columns
from formbook.reading.roles import FACTS, PAIRS, SEVERAL_COLUMNS, NoLayoutError, given_roles

_LAYOUTS = """Formbook needs one of these:
  winner and loser
  a and b (or home and away), with a result, a winner, a score, or score-a and score-b
  a row per player: match, player, and a place or a score
Name the columns with --column ROLE=NAME, such as --column winner=2 --column loser=3
(in Python, columns={"winner": 2, "loser": 3})."""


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
    finder = _Finder(headers, columns or {})
    by_player = finder.by_player()
    if by_player and any(finder.given.get(role) for role in ("match", "player", "place")):
        return by_player
    if finder.numbered_sides[2:] and not any(map(finder.sides_given, PAIRS)):
        return finder.field_in_a_row()
    for pair in sorted(PAIRS, key=finder.sides_given, reverse=True):
        if layout := finder.two_sides(pair):
            return layout
    if by_player is None:
        raise NoLayoutError("these columns don't say who played and who won.")
    return by_player


class _Finder:
    """Tries each layout on one row of headers."""

    def __init__(self, headers: Sequence[str], columns: Columns) -> None:
        self.given = given_roles(headers, columns)
        taken = {column for columns in self.given.values() for column in columns}
        self.found, doubtful = _detected(headers, taken)
        self.doubtful = doubtful - set(self.given)
        sides = (side for kind, side in self.found if kind == "side" and side.isdigit())
        self.numbered_sides = sorted(sides, key=int)

    def sides_given(self, pair: tuple[str, str]) -> int:
        # A winner given alone may stand beside a and b.
        given = [role for role in pair if self.given.get(role)]
        return 0 if given == ["winner"] else len(given)

    def columns(self, role: str, *meanings: tuple[str, str]) -> list[int]:
        """As given, or else those with the first of these meanings that any header has."""
        found = next(filter(None, map(self.found.get, meanings or [(role, "")])), [])
        columns = self.given.get(role, found)
        return columns if role in SEVERAL_COLUMNS else columns[:1]

    def having(self, *roles: str) -> dict[str, list[int]]:
        return {role: self.columns(role) for role in roles if self.columns(role)}

    def layout(self, roles: dict[str, list[int]], **shape: Any) -> Layout:
        return Layout(roles | self.having(*FACTS), doubtful=self.doubtful, **shape)

    def by_player(self) -> Layout | None:
        roles = self.having("match", "player", "team", "partial-play")
        if "player" not in roles and "team" in roles:
            roles["player"] = roles.pop("team")
        standing = self.preferring_given(self.having("place", "score", "result"))
        return (
            self.layout(roles | standing)
            if standing and {"match", "player"} <= set(roles)
            else None
        )

    def field_in_a_row(self) -> Layout:
        sides = [self.found["side", number] for number in self.numbered_sides]
        for role in ("place", "score"):
            columns = [
                self.found.get((f"side-{role}", number), []) for number in self.numbered_sides
            ]
            if all(columns):
                return self.layout({role: [column[0] for column in columns]}, sides=sides)
        raise NoLayoutError(
            f"there are {len(sides)} columns of players, but not a score or place for each. "
            "If they make two teams, say so: --column a=NAME,NAME --column b=NAME,NAME."
        )

    def two_sides(self, pair: tuple[str, str]) -> Layout | None:
        first, second = ("1", "2") if pair == ("a", "b") else pair
        # Beside an opponent, the first side may be headed just "player" or "team".
        lone = [("player", ""), ("team", "")] if pair == ("a", "b") else []
        sides = [
            self.columns(pair[0], ("side", first), *lone),
            self.columns(pair[1], ("side", second)),
        ]
        outcome = self.having("result", "score")
        if pair != ("winner", "loser") and (winner := self.columns("winner", ("side", "winner"))):
            outcome["winner"] = winner[:1]
        score_a = self.columns("score-a", ("side-score", first), ("side-score", "1"))
        score_b = self.columns("score-b", ("side-score", second), ("side-score", "2"))
        if score_a and len(score_a) == len(score_b):
            outcome |= {"score-a": score_a, "score-b": score_b}
        outcome = self.preferring_given(outcome)
        if not all(sides) or not (outcome or pair == ("winner", "loser")):
            return None
        roles = dict(zip(pair, sides, strict=True)) | outcome | self.having("draw")
        scores = [score_a, score_b] if "score-a" in outcome else []
        return self.layout(roles, sides=sides, pair=pair, scores=scores)

    def preferring_given(self, outcome: dict[str, list[int]]) -> dict[str, list[int]]:
        """What the caller named as the outcome outranks what the headers suggest."""
        named = {role for role in outcome if self.given.get(role)}
        if named & {"score-a", "score-b"}:
            named |= {"score-a", "score-b"}
        # But a winner's name always outranks scores.
        return {
            role: columns
            for role, columns in outcome.items()
            if role in named | {"winner"} or not named
        }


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


def no_layout_message(source: str, headers: Sequence[str], error: NoLayoutError) -> str:
    listed = ", ".join(
        f"{number} {header[:40]}".strip() for number, header in enumerate(headers[:40], 1)
    )
    return f"{source}: {error}\nIts columns are: {listed}.\n{_LAYOUTS}"
