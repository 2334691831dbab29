"""What an event is made of: its entrants, its pairings and its rows of standings."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

# A name, or a program's own id. In doubles, a side is a tuple of them.
Player: TypeAlias = Any
Side: TypeAlias = Any
# An officer gives a walkover. A forfeit follows from a withdrawal, and is undone with it.
Kind = Literal["match", "bye", "walkover", "forfeit"]


def members(side: Side) -> tuple[Player, ...]:
    if side is None:
        return ()
    return tuple(side) if isinstance(side, (tuple, list)) else (side,)


@dataclass(frozen=True, slots=True)
class Entrant:
    player: Player
    # 1 is the top seed. In a knockout it fixes the player's line in the draw.
    seed: int
    rating: float | None = None
    box: int = 1
    # In open play, whoever has the lower number has been waiting longer.
    turn: int = 0
    withdrawn: bool = False


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two sides who are to play, or have played. `a` has White, and a bye has no `b`."""

    number: int
    round: int
    a: Side
    b: Side
    section: str = ""
    box: int = 1
    length: int | None = None
    # A pairing gets its board once both sides are free to play it.
    board: int | None = None
    kind: Kind = "match"
    # For `a`: 1, 0.5 or 0. A pairing that both sides forfeit has none.
    result: float | None = None
    score: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        # JSON gives back a list for each tuple.
        for name in ("a", "b", "score"):
            if isinstance(getattr(self, name), list):
                object.__setattr__(self, name, tuple(getattr(self, name)))

    @property
    def players(self) -> tuple[Player, ...]:
        return members(self.a) + members(self.b)

    @property
    def is_open(self) -> bool:
        return self.kind == "match" and self.result is None

    @property
    def is_played(self) -> bool:
        """Whether people settled it, by a match or a walkover, so that it is never redrawn."""
        return self.result is not None and self.kind in ("match", "walkover")

    @property
    def winner(self) -> Side:
        return self.a if self.result == 1 else self.b if self.result == 0 else None

    @property
    def loser(self) -> Side:
        return self.b if self.result == 1 else self.a if self.result == 0 else None


@dataclass(slots=True)
class Standing:
    """A player's row. Byes and walkovers give points, but are not counted as played."""

    place: int
    player: Player
    box: int = 1
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    points: float = 0.0
    buchholz: float = 0.0
    difference: float = 0.0
    withdrawn: bool = False
