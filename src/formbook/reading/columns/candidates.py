"""The columns that may fill each role: those that the caller gave, and then those detected."""

from collections.abc import Sequence
from typing import Any

from formbook.reading.columns.detection import detect
from formbook.reading.columns.headers import is_won_by_lowest
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import FACTS, SEVERAL_COLUMNS


class Candidates:
    def __init__(
        self, headers: Sequence[str], given: dict[str, list[int]], ignored: set[int]
    ) -> None:
        self.headers, self.given = headers, given
        taken = {column for columns in given.values() for column in columns}
        self.found, doubtful, self.ranks = detect(headers, taken | ignored)
        self.doubtful = doubtful - set(given)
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
        if len(shape.get("sides", ())) > 2 and "length" not in self.given:
            # A field plays to no number of points. That is how long it took.
            roles.pop("length", None)
        if "date" not in self.given and roles.get("date", ()) == roles.get("score"):
            del roles["date"]
        return Layout(
            roles, doubtful=self.doubtful, detected=frozenset(roles.keys() - self.given), **shape
        )

    def marks(self, sides: Sequence[str]) -> list[int]:
        """Under "player 1 won" and so on, unless the caller has named the outcome."""
        found = [self.found.get(("side-result", side), []) for side in sides]
        named = any(map(self.given.get, ("result", "score", "score-a", "place")))
        return [columns[0] for columns in found] if all(found) and not named else []

    def times_or_strokes(self) -> list[int]:
        taken = {column for columns in self.given.values() for column in columns}
        found = [at for at, header in enumerate(self.headers) if is_won_by_lowest(header)]
        return [column for column in found if column not in taken][:1]

    def preferring_given(self, outcome: dict[str, list[int]]) -> dict[str, list[int]]:
        """What the caller named as the outcome outranks what the headers suggest."""
        named = {role for role in outcome if self.given.get(role)}
        if named & {"score-a", "score-b"}:
            named |= {"score-a", "score-b"}
        # But a winner's name always outranks scores.
        return {
            role: columns
            for role, columns in outcome.items()
            if role in named | {"winner", "loser"} or not named
        }
