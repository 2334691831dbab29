"""What the API takes and gives. Numbers are not rounded."""

import datetime as dt
from typing import Annotated, Literal

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field, Strict, StrictFloat, StrictInt, field_validator
from typing_extensions import TypedDict

from formbook.site.clubs.models import LONGEST_NAME
from formbook.site.intake.checks import LONGEST_LENGTH, MOST_PLAYERS, MOST_SETS
from formbook.site.ledger.models import LONGEST_CONTEXT, LONGEST_NOTE, LONGEST_REASON
from formbook.site.standings.career import BestWin, Peak, Record, Streak
from formbook.site.standings.night import Mover

Outcome = Literal["win", "draw", "loss"]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Length = Annotated[int, Field(ge=1, le=LONGEST_LENGTH)]


class _Request(BaseModel):
    # A mistyped field must not pass for a missing one.
    model_config = ConfigDict(extra="forbid")


class NewPlayer(_Request):
    new: Name


Player = StrictInt | Name | NewPlayer
Team = Player | Annotated[list[Player], Field(min_length=1, max_length=MOST_PLAYERS)]

Points = Annotated[list[StrictInt | StrictFloat], Field(min_length=2, max_length=MOST_PLAYERS)]
Score = Points | Annotated[list[Points], Field(min_length=1, max_length=MOST_SETS)]
# The fields that null clears.
DETAILS = {"score", "home", "context", "note"}


class ResultIn(_Request):
    """Give `winner` and `loser`, or `sides`. A player is a name, an id, or `{"new": name}`."""

    winner: Team | None = None
    loser: Team | None = None
    draw: bool | None = None
    sides: Annotated[list[Team], Field(min_length=2, max_length=MOST_PLAYERS)] | None = None
    places: list[Annotated[int, Field(ge=1, le=MOST_PLAYERS)]] | None = Field(
        None, description="One for each side. By default they finished as listed."
    )
    length: Annotated[Length, Strict()] | None = Field(
        None, description="By default the club's usual length."
    )
    date: dt.date | None = Field(None, description="By default today, at the club.")
    rated: bool | None = None
    score: Score | None = Field(
        None, description="Each side's points, or a list of those for each set. The winner's first."
    )
    home: Annotated[StrictInt, Field(ge=0)] | Name | None = Field(
        None,
        description="The side that was at home or had White: its position from 0, or a name on it.",
    )
    context: Annotated[str, Field(max_length=LONGEST_CONTEXT)] | None = Field(
        None, description="Such as a surface or a map."
    )
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] | None = None

    @field_validator("date", mode="before")
    @classmethod
    def _require_text(cls, value: object) -> dt.date | None:
        """Require a date as text. A number would be taken for seconds since 1970."""
        try:
            return None if value is None else dt.date.fromisoformat(str(value))
        except ValueError:
            raise ValueError("write it as 2026-01-31") from None


class ReportIn(ResultIn):
    club: Name = Field(description="The club's slug.")
    game: Name | None = Field(
        None, description="The game's slug. It is needed if the site has several."
    )


class CorrectionIn(ResultIn):
    """Whatever is left out stays as it is. Null clears a score, home, context or note."""

    club: Name | None = Field(None, description="A match can't move to another club.")
    game: Name | None = Field(None, description="Nor can it move to another game.")
    reason: Annotated[str | None, Field(max_length=LONGEST_REASON)] = None


class Problem(Schema):
    detail: str


class ClubOut(BaseModel):
    slug: str
    name: str
    time_zone: str
    usual_length: int


class GameOut(BaseModel):
    slug: str
    name: str
    system: str
    parameters: dict[str, float | bool]
    has_lengths: bool
    has_draws: bool
    has_teams: bool
    has_fields: bool
    has_scores: bool


# What a reply can hold many thousands of is no model, since those are slow to make.
class Row(TypedDict):
    id: int
    rank: Annotated[
        int | None, Field(description="Null below the experience that the club asks for.")
    ]
    player: str
    rating: float
    deviation: float
    margin: Annotated[float, Field(description="The ± of a 95% band.")]
    matches: int
    wins: int
    draws: int
    losses: int
    experience: int
    provisional: bool
    last_played: dt.date | None
    change: Annotated[float | None, Field(description="In the last match. Null before the first.")]
    recent: Annotated[
        tuple[Outcome, ...], Field(description="The last five outcomes, oldest first.")
    ]


class Table(BaseModel):
    system: str
    as_of: dt.date
    total: int
    players: list[Row]


class SeatOut(TypedDict):
    id: int
    name: str
    before: float | None
    after: float | None
    expected: float | None
    experience: int | None


class SideOut(TypedDict):
    place: int
    players: list[SeatOut]


class MatchOut(BaseModel):
    id: int
    club: str
    date: dt.date
    length: int
    rated: bool
    sides: list[SideOut]
    score: list[int | float] | list[list[int | float]] | None = Field(
        description="In the order of the sides, and for each set if there were several."
    )
    home: int | None = Field(description="The position of the side at home, if one was.")
    context: str | None
    note: str | None


class Matches(BaseModel):
    total: int
    matches: list[MatchOut]


class PlayerMatchOut(MatchOut):
    outcome: Outcome
    before: float | None
    change: float | None
    after: float | None


class History(BaseModel):
    total: int
    matches: list[PlayerMatchOut]


class StepOut(BaseModel):
    symbol: str
    meaning: str
    value: float
    formula: str


class Arithmetic(BaseModel):
    player: int
    steps: list[StepOut]


class MatchDetail(MatchOut):
    game: str
    state: Literal["counted", "waiting", "void"]
    disputed: bool
    arithmetic: list[Arithmetic]


class Point(TypedDict):
    date: dt.date
    rating: float
    margin: float


class PlayerOut(BaseModel):
    id: int
    name: str
    clubs: list[str]
    row: Row | None = Field(description="Theirs in the table.")
    peak: Peak | None
    streak: Streak | None
    longest_streaks: dict[str, int]
    score: float = Field(description="Wins, with a draw as a half.")
    expected_score: float
    best_wins: list[BestWin]
    opponents: list[Record]
    chart: list[Point] = Field(description="Before the first match, then after each.")


class Contender(BaseModel):
    id: int
    name: str
    rating: float
    expected: float
    change_on_win: float
    change_on_draw: float
    change_on_loss: float


class HeadToHead(Matches):
    length: int
    a: Contender
    b: Contender
    record: Record = Field(description="a's record against b.")


class NightOut(Matches):
    date: dt.date
    movers: list[Mover]
    upset: MatchOut | None
    previous: dt.date | None
    next: dt.date | None
