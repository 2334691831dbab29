"""Backgammon matches as Jellyfish's .mat, which most programs and servers export, often as .txt.

Each player has a column, and only the column in which "Wins 2 points" stands says who did.
"""

import re
from collections.abc import Iterator

from formbook.reading.formats.records.backgammon import Match, match_sheet
from formbook.reading.formats.records.rows import lines_of
from formbook.reading.sheet import Sheet

_LENGTH_LINE = (
    r"[ \t]*(?:(\d{1,6})[ -]points? match|unlimited (?:game|match)|money (?:game|session))"
)
SIGN = re.compile(
    rf"(?mi)^{_LENGTH_LINE}[^\n]*\n(?:[ \t\r]*(?:[;#][^\n]*)?\n){{0,50}}"
    r"[ \t]*game \d+\s*\n[^\n]+: ?\d"
    r'|^;[ \t]*\[(?:Match ID|Player 1) "'.encode()
)

_LENGTH = re.compile(_LENGTH_LINE, re.IGNORECASE)
_TAG = re.compile(r'\s*;\s*\[([^"\]]{1,40})"(.*)"')
_GAME = re.compile(r"\s*game +\d+\s*", re.IGNORECASE)
_SCORE = re.compile(r": {0,2}(\d{1,6})(?!\S)")
_GAME_OVER = re.compile(r"\b(wins|losses|loses) +(\d{1,6}) +points?( and the match)?", re.I)
# Some servers put a rating after the name.
_RATING = re.compile(r", ?\d{3,4}(?:\.\d+)?(?:/\d+)?$")
# The left column begins by 7 and the right one at 30 or later, unless a left move is very short.
_BETWEEN_COLUMNS = 15


def mat_sheet(data: bytes, source: str) -> Sheet:
    return match_sheet(_matches(lines_of(data)), source)


def _matches(lines: list[str]) -> Iterator[Match]:
    record: _Record | None = None
    tags: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if tag := _TAG.match(line):
            # Tags belong to the match whose games come next.
            (record.tags if record and not record.games else tags)[tag[1].strip().lower()] = tag[2]
        elif length := _LENGTH.match(line):
            if record:
                yield record.finished()
            record, tags = _Record(Match(number, int(length[1] or 0)), tags), {}
        elif record and line.strip() and not line.lstrip().startswith(";"):
            record.take(number, line)
    if record:
        yield record.finished()
    else:
        yield Match(1, 1, fault='no line gives the length, as in "7 point match"')


class _Record:
    def __init__(self, match: Match, tags: dict[str, str]) -> None:
        self.match, self.tags = match, tags
        self.games = 0
        self.awaits_score = False
        # The score before the current game, and who is said to have won that.
        self.before = (0, 0)
        self.game_winner: int | None = None

    def take(self, number: int, line: str) -> None:
        if _GAME.fullmatch(line):
            self.games += 1
            self.awaits_score = True
        elif self.awaits_score:
            self.awaits_score = False
            self._begin_game(number, line)
        elif "point" in line.lower():
            for said in _GAME_OVER.finditer(line):
                self._end_game(number, said)

    def finished(self) -> Match:
        match, tags = self.match, self.tags
        match.rated = tags.get("unrated", "").lower() != "on"
        match.date = _moment(
            tags.get("eventdate") or tags.get("date", ""), tags.get("eventtime", "")
        )
        whole = [tags.get("player 1", "").strip(), tags.get("player 2", "").strip()]
        # A long name may be cut to fit its column.
        if all(map(str.startswith, whole, match.players)):
            match.players = whole[0], whole[1]
        return match

    def _begin_game(self, number: int, line: str) -> None:
        match, scores = self.match, list(_SCORE.finditer(line))
        if len(scores) != 2:
            self._fault(f'line {number} is not a score of the form "Ann : 0    Bob : 0"')
            return
        left, right = line[: scores[0].start()], line[scores[0].end() : scores[1].start()]
        players = _RATING.sub("", left.strip()), _RATING.sub("", right.strip())
        score = int(scores[0][1]), int(scores[1][1])
        if self.games > 1:
            if set(players) != set(match.players):
                self._fault(f"line {number} has other players than the game before it")
            self._check_last_game(number, score if players == match.players else score[::-1])
        match.players, match.score, match.declared = players, score, None
        self.before, self.game_winner = score, None

    def _check_last_game(self, number: int, score: tuple[int, ...]) -> None:
        """If the columns are wrong about one game, they can't be trusted for the last."""
        side = self.game_winner
        if min(score[0] - self.before[0], score[1] - self.before[1]) < 0:
            self._fault(
                f'the score falls on line {number}. A new match needs its "point match" line'
            )
        elif side is not None and score[1 - side] > self.before[1 - side]:
            self._fault(
                f'the score on line {number} disagrees with the column of "Wins" above it. '
                "Export the match again, with its spacing unchanged"
            )

    def _end_game(self, number: int, said: re.Match[str]) -> None:
        column = int(said.start() > _BETWEEN_COLUMNS)
        side = column if said[1].lower() == "wins" else 1 - column
        if self.game_winner not in (None, side):
            self._fault(f"line {number} gives the game to both players")
        self.game_winner, self.match.score = side, self.before
        self.match.award(side, int(said[2]))
        if said[3]:
            self.match.declared = side

    def _fault(self, cause: str) -> None:
        self.match.fault = self.match.fault or cause


def _moment(date: str, time: str) -> str | None:
    clock = re.fullmatch(r"([01]?\d|2[0-3])[.:]([0-5]\d)(?:[.:]\d\d)?", time.strip())
    if not date.strip() or "?" in date:
        return None
    if not re.fullmatch(r"\d{4}\.\d\d\.\d\d", date):
        return date
    return date.replace(".", "-") + (f" {clock[1]:0>2}:{clock[2]}:00" if clock else "")
