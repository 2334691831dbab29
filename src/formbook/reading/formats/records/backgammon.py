"""A backgammon match as far as its record has got, whatever the format."""

from collections.abc import Iterable
from dataclasses import dataclass

from formbook.reading.formats.records.rows import Rows
from formbook.reading.sheet import Sheet


@dataclass
class Match:
    line: int
    # 0 for money play.
    length: int
    date: str | None = None
    players: tuple[str, str] = ("", "")
    score: tuple[int, int] = (0, 0)
    # The side, 0 or 1, that the record outright calls the match's winner.
    declared: int | None = None
    rated: bool = True
    fault: str | None = None

    def award(self, side: int, points: int) -> None:
        self.score = (self.score[0] + points * (1 - side), self.score[1] + points * side)

    @property
    def winner(self) -> int | None:
        if 0 < self.length <= max(self.score):
            return self.score.index(max(self.score))
        return self.declared


def match_sheet(matches: Iterable[Match], source: str) -> Sheet:
    rows = Rows(source, ("winner", "loser", "length", "date"))
    for match in matches:
        if not match.length:
            rows.skip(match.line, "money play is not rated")
        elif match.fault:
            rows.reject(match.line, match.fault)
        elif match.winner is None:
            first, second = match.score
            rows.skip(match.line, f"unfinished, at {first}-{second} in a match to {match.length}")
        elif not match.rated:
            rows.skip(match.line, "marked as not rated")
        elif not all(name.strip("? ") for name in match.players):
            rows.skip(match.line, "a player's name is unknown")
        else:
            winner, loser = match.players[match.winner], match.players[1 - match.winner]
            rows.add(match.line, winner, loser, str(match.length), match.date)
    return rows.sheet(optional=["date"])
