"""Which column plays which role."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from formbook.reading.columns.words import words_of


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
    # A list of pairings gives each player's points so far, which decide no game.
    may_be_standings: bool = False
    # The scores are times or strokes.
    lower_wins: bool = False
    # For each of two sides, every column that names it, such as its id beside its name.
    labels: list[list[int]] = field(default_factory=list)
    # For each side, a column that may mark it as the winner.
    marks: list[int] = field(default_factory=list)
    # Each player has a column of scores or places, under their name.
    names_in_header: bool = False
    # Formbook wrote this table, so nothing in it is in doubt.
    is_ours: bool = False

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def __getitem__(self, role: str) -> int:
        return self.roles[role][0]

    def columns(self, *roles: str) -> list[int]:
        return [column for role in roles for column in self.roles.get(role, [])]

    @property
    def used(self) -> set[int]:
        return set(self.columns(*self.roles))

    @property
    def given(self) -> set[int]:
        """The columns whose roles the caller gave."""
        return set(self.columns(*self.roles.keys() - self.detected))

    @property
    def winner_first(self) -> bool:
        """The sides are the winner and the loser."""
        return self.pair == ("winner", "loser")

    @property
    def named(self) -> list[int]:
        """The columns that hold players."""
        return [column for side in self.sides for column in side] or self.roles["player"]

    def has_opponents(self, headers: Sequence[str]) -> bool:
        """Each row is told from one side, so the other side may have a row of its own."""
        return bool(self.pair) and "opponent" in words_of(headers[self.sides[1][0]])

    def without(self, *roles: str) -> Self:
        kept = {role: at for role, at in self.roles.items() if role not in roles}
        return replace(self, roles=kept, detected=self.detected - set(roles))

    def describe(self, headers: Sequence[str]) -> str:
        def titles(columns: list[int]) -> str:
            return ",".join(headers[column] or str(column + 1) for column in columns)

        return "  ".join(f"{role}={titles(columns)}" for role, columns in self.roles.items())
