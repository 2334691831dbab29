"""What the reader of typed results is told, and what it answers."""

import datetime as dt
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from formbook.sentences.spelling import key_of
from formbook.wording import DateOrder

MOST_REPEATS = 20

# An id from the roster, or a new player's name as it was typed.
Player = int | str
Side = tuple[Player, ...]


@dataclass(frozen=True, kw_only=True)
class Setting:
    """Who is writing, when, and for which club and game."""

    today: dt.date
    # The player meant by "I".
    sender: int | None = None
    usual_length: int = 1
    # The lengths that the club plays to. If there are any, a winning score must be one of them.
    lengths: Collection[int] = ()
    has_lengths: bool = True
    has_draws: bool = False
    has_teams: bool = False
    has_fields: bool = False
    # The club's own players, whom part of a name is enough to find. None stands for everyone.
    members: Set[int] | None = None
    # An unknown name is a new player. Otherwise it is asked about.
    new_players: bool = False
    # The name of a player who is no member is given as typed, for the caller to ask about.
    visitors_by_name: bool = False
    # The clubs that the text may name.
    clubs: Collection[str] = ()
    # Settles a date such as 3/4.
    dates: DateOrder | None = None
    # False where "yesterday" could be any day, as in a file.
    written_today: bool = True
    # The latest day that a date without a year can be, if that is before today.
    horizon: dt.date | None = None

    @cached_property
    def clubs_by_key(self) -> dict[str, str]:
        whole = {key_of(club): club for club in self.clubs}
        short: dict[str, list[str]] = {}
        for key, club in whole.items():
            short.setdefault(key.removeprefix("the ").removesuffix(" club"), []).append(club)
        return {key: clubs[0] for key, clubs in short.items() if len(clubs) == 1} | whole


@dataclass(frozen=True)
class Result:
    """One match. The winner's side comes first."""

    sides: tuple[Side, ...]
    # Each side's place: (1, 2), or (1, 1) for a draw.
    places: tuple[int, ...]
    # 1 in a game without lengths.
    length: int = 1
    # The text gave no length, so this is the club's usual one.
    length_assumed: bool = False
    date: dt.date | None = None
    rated: bool = True
    # For each set, the points of each side.
    score: tuple[tuple[float, ...], ...] = ()
    # The position in `sides` of the one that was at home, had White or moved first.
    home: int | None = None
    context: str = ""
    note: str = ""


class Kind(StrEnum):
    UNDERSTOOD = "understood"
    ASKED = "asked"
    FOR_OFFICER = "for an officer"
    NOT_A_RESULT = "not a result"


@dataclass(frozen=True)
class Verdict:
    """What became of one sentence."""

    # Where it begins, counted from 1.
    line: int
    text: str
    kind: Kind
    results: tuple[Result, ...] = ()
    # For the writer, when the sentence is asked about or goes to an officer.
    question: str = ""
    # The names, lengths or dates that the question offers.
    choices: tuple[str, ...] = ()
    # As spelled in `Setting.clubs`.
    club: str | None = None
    # No result itself, but a date or the like for the results below it.
    is_heading: bool = False
    # It is neither a result, a heading nor a greeting, so it may change what the others mean.
    has_unknown_words: bool = False


class UnclearError(Exception):
    """A sentence can't be recorded until its writer answers this. It never leaves the package."""

    def __init__(self, question: str, choices: Iterable[object] = ()) -> None:
        super().__init__(question)
        self.question, self.choices = question, tuple(map(str, choices))
