"""FIDE's Tournament Report File: a line for each player, with ten columns for each round."""

import datetime as dt
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from formbook.reading.formats.records.rows import Rows, lines_of
from formbook.reading.sheet import Sheet

SIGN = re.compile(rb"(?m)^001 [ \d]{3}\d [^\n]{60,}?\d[.,]\d\b|^012 [^\n]*\n(?:0[2-9]2|XX[A-Z])\s")

# Columns, counted from 0.
_NAME_START, _NAME_END, _FIDE_ID, _POINTS_END, _FIRST_ROUND, _ROUND_WIDTH = 14, 47, 57, 84, 91, 10
_POINTS = re.compile(r" \d{1,3}[.,]\d(?!\S)")
_ROUND = re.compile(r"([ \d]{4}) ([wb -]) ([-+10=½wdlhfuz* ]) {2}", re.ASCII)
_ROUND_DATE = re.compile(r"\d{2,4}[-./]\d\d[-./]\d{2,4}", re.ASCII)
_START_FORMS = ("%Y/%m/%d", "%Y-%m-%d", "%Y.%m.%d", "%d.%m.%Y", "%b%d,%Y", "%B%d,%Y", "%d%B%Y")

# By White's code and Black's.
_PLAYED = {"10": "1-0", "01": "0-1", "==": "1/2-1/2"}
_SKIPPED = (
    dict.fromkeys(("+-", "-+", "--"), "a forfeit is not rated")
    | dict.fromkeys(("00", "0=", "=0"), "a double loss or a split result is not rated")
    | dict.fromkeys(("wl", "lw", "dd"), "marked as not rated")
    | dict.fromkeys(("  ", "**"), "not played")
)


class _Pairing(NamedTuple):
    # A starting rank, or 0 for nobody.
    opponent: int
    colour: str
    code: str

    def __str__(self) -> str:
        return f"{self.opponent} {self.colour} {self.code}".strip()


_ABSENT = _Pairing(0, " ", " ")


@dataclass
class _Player:
    line: int
    rank: int
    name: str
    fide_id: str
    rounds: list[_Pairing]

    def in_round(self, index: int) -> _Pairing:
        return self.rounds[index] if index < len(self.rounds) else _ABSENT


def trf_sheet(data: bytes, source: str) -> Sheet:
    rows = Rows(source, ("white", "black", "result", "date", "neutral"))
    lines = lines_of(data)
    players = _players(lines, rows)
    _tell_namesakes_apart(players, rows)
    dates = _round_dates(lines, rows)
    entries = [
        (index, player) for player in players.values() for index in range(len(player.rounds))
    ]
    date = None
    for index, player in sorted(entries, key=lambda entry: entry[0]):
        date = dates.get(index, date)
        _read_pairing(player, index, players, date, rows)
    return rows.sheet(optional=["date", "neutral"])


def _players(lines: list[str], rows: Rows) -> dict[int, _Player]:
    players: dict[int, _Player] = {}
    for number, line in enumerate(lines, 1):
        if not line.startswith("001"):
            continue
        player = _player(number, line.rstrip())
        if player is None:
            rows.reject(number, "this player's line is cut short, or its columns have moved")
        elif player.rank in players:
            first = players[player.rank].line
            rows.reject(
                number,
                f"line {first} has the starting rank {player.rank} too. "
                "Give each tournament a file of its own",
            )
        else:
            players[player.rank] = player
    return players


def _player(number: int, line: str) -> _Player | None:
    # Some programs pad a name by its bytes, so that each accent moves the later columns.
    points = _POINTS.search(line, _NAME_END, _FIRST_ROUND + _ROUND_WIDTH)
    shifted = _in_columns(number, line, points.end() - _POINTS_END) if points else None
    return shifted or _in_columns(number, line, 0)


def _in_columns(number: int, line: str, shift: int) -> _Player | None:
    name, rank = line[_NAME_START : _NAME_END + shift].strip(), line[4:8].strip()
    rounds = []
    for start in range(_FIRST_ROUND + shift, len(line), _ROUND_WIDTH):
        cell = line[start : start + _ROUND_WIDTH].lower().ljust(_ROUND_WIDTH)
        found = _ROUND.fullmatch(cell)
        if found is None:
            return None
        opponent = int(found[1].replace(" ", "") or 0)
        rounds.append(_Pairing(opponent, found[2], found[3].replace("½", "=")))
    if not (name and rank.isdecimal() and len(line) >= _POINTS_END + shift):
        return None
    return _Player(
        number, int(rank), name, line[_FIDE_ID + shift :][:11].strip(" ").lstrip("0"), rounds
    )


def _tell_namesakes_apart(players: dict[int, _Player], rows: Rows) -> None:
    counts = Counter(player.name.casefold() for player in players.values())
    for player in players.values():
        if counts[player.name.casefold()] > 1:
            name, player.name = player.name, f"{player.name} ({player.fide_id or player.rank})"
            rows.notes.append(f'Several players are called "{name}". One is "{player.name}" here.')


def _read_pairing(
    player: _Player, index: int, players: dict[int, _Player], date: str | None, rows: Rows
) -> None:
    ours, place = player.rounds[index], f"round {index + 1}"
    if not ours.opponent:
        if ours.code not in " -":
            rows.skip(player.line, "a bye")
        return
    other = players.get(ours.opponent)
    if other is None or other is player:
        rows.reject(player.line, f"{place}: no other player has the starting rank {ours.opponent}")
        return
    theirs = other.in_round(index)
    mutual = theirs.opponent == player.rank
    # A game stands in both players' lines, and is read from the first.
    if mutual and other.line < player.line:
        return
    first = ours.colour == "w" or theirs.colour == "b"
    second = ours.colour == "b" or theirs.colour == "w"
    white, black = (other, player) if second else (player, other)
    codes = white.rounds[index].code + black.rounds[index].code if mutual else ""
    if codes in _SKIPPED:
        rows.skip(player.line, _SKIPPED[codes])
    elif codes in _PLAYED and not (first and second):
        neutral = None if first or second else "yes"
        rows.add(player.line, white.name, black.name, _PLAYED[codes], date, neutral)
    else:
        rows.reject(
            player.line,
            f'{place}: "{player.name}" has "{ours}", which disagrees with "{theirs}" '
            f'for "{other.name}" on line {other.line}',
        )


def _round_dates(lines: list[str], rows: Rows) -> dict[int, str]:
    """By round, from 0. Without them, the day on which the tournament began stands for all."""
    fields = {line[:3]: line for line in lines}
    first_day = fields.get("042", "")[3:].strip()
    start = _parsed("".join(first_day.split()), _START_FORMS)
    written = list(_ROUND_DATE.finditer(fields.get("132", "")))
    in_columns = bool(written) and written[0].start() > _POINTS_END
    dates = {}
    for index, date in enumerate(written):
        column = round((date.start() - _FIRST_ROUND) / _ROUND_WIDTH)
        dates[column if in_columns else index] = _round_date(date[0], start)
    if first_day and not dates:
        rows.notes.append(f"{rows.source} has no dates for its rounds, so all have its first day.")
        # Any other spelling is left for the reader of dates.
        return {0: start.isoformat() if start else first_day}
    return dates


def _round_date(text: str, start: dt.date | None) -> str:
    """The format asks for YY/MM/DD. The first day shows up a program that writes DD/MM/YY."""
    plain = re.sub("[-.]", "/", text)
    forms = ("%y/%m/%d", "%Y/%m/%d", "%d/%m/%y", "%d/%m/%Y")
    days = [day for form in forms if (day := _parsed(plain, (form,)))]
    if start:
        days.sort(key=lambda day: abs(day - start))
    return days[0].isoformat() if days else text


def _parsed(text: str, forms: tuple[str, ...]) -> dt.date | None:
    for form in forms:
        with suppress(ValueError):
            return dt.datetime.strptime(text, form).date()
    return None
