"""Which column plays which role: as the caller says, and otherwise as the headers do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from formbook.reading.headers import LABEL, Meaning, meaning_of, squashed
from formbook.reading.options import Columns
from formbook.reading.roles import FACTS, PAIRS, SEVERAL_COLUMNS, NoLayoutError, given_roles

_SAID_OF_EACH_SIDE = {
    "player",
    "name",
    "partner",
    "team",
    "score",
    "points",
    "pts",
    "goals",
    "result",
}
_LAYOUTS = """Formbook needs one of these:
  winner and loser
  a and b (or home and away), with a result, a winner, a score, or score-a and score-b
  a row per player: match, player, and a place, a score or a winner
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
    # Roles that the caller did not give.
    detected: frozenset[str] = frozenset()
    # The away side stands to the left of the home side, so its score comes first.
    away_first: bool = False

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
    layout = _first_that_fits(finder)
    for role, given in finder.given.items():
        if given and role not in layout:
            raise NoLayoutError(
                f"the column given for {role} has no use beside {layout.describe(headers)}."
            )
    return layout


def _first_that_fits(finder: "_Finder") -> Layout:
    by_player = finder.by_player()
    if by_player and any(map(finder.given.get, ("match", "player", "place", "team"))):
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
        self.headers = headers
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
        roles = roles | self.having(*FACTS)
        return Layout(
            roles, doubtful=self.doubtful, detected=frozenset(roles.keys() - self.given), **shape
        )

    def by_player(self) -> Layout | None:
        roles = self.having("match", "player", "team", "partial-play")
        if "player" not in roles and "team" in roles:
            roles["player"] = roles.pop("team")
        standing = self.having("place", "score", "result")
        if winner := self.columns("winner", ("side", "winner"), ("side-result", "1")):
            standing["winner"] = winner[:1]
        standing = self.preferring_given(standing)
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
        if not all(sides):
            return None
        if lone and "a" not in self.given:
            sides[0] = sides[0] + self.columns("partner")
        # A chess result is White's, whichever column that is.
        away_first = (
            pair[0] == "home"
            and sides[1] < sides[0]
            and not self.sides_given(pair)
            and "white" not in self.headers[sides[0][0]].lower()
        )
        outcome = self.scores_and_result(first, second, away_first)
        if pair != ("winner", "loser") and (winner := self.columns("winner", ("side", "winner"))):
            outcome["winner"] = winner[:1]
        outcome = self.preferring_given(outcome)
        if not outcome and pair != ("winner", "loser"):
            return None
        roles = dict(zip(pair, sides, strict=True)) | outcome | self.having("draw")
        scores = [outcome["score-a"], outcome["score-b"]] if "score-a" in outcome else []
        return self.layout(roles, sides=sides, pair=pair, scores=scores, away_first=away_first)

    def scores_and_result(self, first: str, second: str, away_first: bool) -> dict[str, list[int]]:
        outcome = self.having("result", "score")
        one, two = ("2", "1") if away_first else ("1", "2")
        a = self.columns("score-a", ("side-score", first), ("side-score", one))
        b = self.columns("score-b", ("side-score", second), ("side-score", two))
        if b and not a and "score" not in self.given:
            # As in "score" and "opponent score".
            a = outcome.pop("score", [])
        results = [self.found.get(("side-result", side), []) for side in (first, second)]
        if all(results) and not (a and b):
            a, b = results
        elif results[0] and not results[1] and "result" not in self.given:
            outcome.setdefault("result", results[0][:1])
        return outcome | ({"score-a": a, "score-b": b} if a and len(a) == len(b) else {})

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
    rivals: dict[tuple[str, str], dict[int, Meaning]] = defaultdict(dict)
    for column, header in enumerate(_repeats_numbered(headers)):
        if column not in taken and (meaning := meaning_of(header)):
            rivals[meaning.role, meaning.side][column] = meaning
    found = {key: _plainest(key[0], meanings) for key, meanings in rivals.items()}
    doubtful = (key[0] for key, columns in found.items() if rivals[key][columns[0]].doubt)
    return found, frozenset(doubtful)


def _repeats_numbered(headers: Sequence[str]) -> list[str]:
    """Such as "Player, Score, Player, Score"."""
    words = [squashed(header) for header in headers]
    counts, seen = Counter(words), Counter[str]()
    numbered = []
    for header, word in zip(headers, words, strict=True):
        seen[word] += 1
        repeats = counts[word] > 1 and word in _SAID_OF_EACH_SIDE
        numbered.append(f"{header} {seen[word]}" if repeats else header)
    return numbered


def _plainest(role: str, meanings: dict[int, Meaning]) -> list[int]:
    """Of the columns that claim a role, those that fill it."""
    parts = {meaning.part for meaning in meanings.values()}
    whole = [meaning.doubt for meaning in meanings.values() if not meaning.part]
    if len(parts) > 1 and whole:
        if role != "side":
            # A match's score outranks those of its halves or sets.
            parts = {""}
        elif min(whole) >= LABEL and len(parts) > 2:
            parts.remove("")
    least: dict[str, int] = {}
    for meaning in meanings.values():
        least[meaning.part] = min(meaning.doubt, least.get(meaning.part, meaning.doubt))
    return [
        column
        for column, meaning in meanings.items()
        if meaning.part in parts and meaning.doubt == least[meaning.part]
    ]


def no_layout_message(source: str, headers: Sequence[str], error: NoLayoutError) -> str:
    listed = ", ".join(
        f"{number} {header[:40]}".strip() for number, header in enumerate(headers[:40], 1)
    )
    return f"{source}: {error}\nIts columns are: {listed}.\n{_LAYOUTS}"
