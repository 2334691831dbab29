"""Backgammon matches in the Smart Game Format, where each game is a tree of its own."""

import re
from collections.abc import Iterator

from formbook.errors import InputError
from formbook.reading.formats.records.backgammon import Match, match_sheet
from formbook.reading.sheet import Sheet

SIGN = re.compile(rb"(?m)^[ \t]*\(\s{0,9};\s{0,9}[A-Z][A-Za-z]{0,20}\s{0,9}\[")

_BACKGAMMON = "6"
_VALUE = r"\[((?:[^\]\\]++|\\.)*)\]"
_VALUES = re.compile(_VALUE, re.DOTALL)
_TOKEN = re.compile(rf"([A-Za-z]++)((?:\s*+{_VALUE})*)|[()\[]", re.DOTALL)
_OPENING = re.compile(r"\((?=\s*+;)")
_WANTED = {"GM", "PW", "PB", "RE", "MI", "DT"}
_RESULT = re.compile(r"\s*([WB])\+(\d{1,6})?", re.IGNORECASE)
_FACT = re.compile(r"(\w+):\s*(\d{1,6})\s*")

Properties = dict[str, list[str]]


def sgf_sheet(data: bytes, source: str) -> Sheet:
    return match_sheet(_matches(data.decode(errors="replace"), source), source)


def _matches(text: str, source: str) -> Iterator[Match]:
    match: Match | None = None
    last_game = 0
    for line, properties in _games(text, source):
        first = {name: values[0].strip() for name, values in properties.items()}
        # The format's default game is Go.
        if first.get("GM") != _BACKGAMMON:
            raise InputError(
                f"{source}, line {line}: this SGF is not of backgammon, the one game whose SGF "
                "is read. List the results in a CSV file."
            )
        found = map(_FACT.fullmatch, properties.get("MI", []))
        facts = {fact[1].lower(): int(fact[2]) for fact in found if fact}
        players = first.get("PW", ""), first.get("PB", "")
        length, game = facts.get("length", 0), facts.get("game", 0)
        goes_on = match and (set(match.players), match.length) == (set(players), length)
        if match is None or not goes_on or game <= last_game:
            if match:
                yield match
            date = re.match(r"\d{4}-\d\d-\d\d", first.get("DT", ""))
            match = Match(line, length, date[0] if date else None)
        match.players, match.score = players, (facts.get("ws", 0), facts.get("bs", 0))
        if result := _RESULT.match(first.get("RE", "")):
            # A resignation that gives no figure is worth a point at least.
            match.award("WB".index(result[1].upper()), int(result[2] or 1))
        last_game = game
    if match:
        yield match


def _games(text: str, source: str) -> Iterator[tuple[int, Properties]]:
    """Each outermost tree's line, and the properties that describe its game."""
    properties: Properties = {}
    depth = position = counted = 0
    line = 1
    # Whatever stands between the trees is no part of them.
    while token := (_TOKEN if depth else _OPENING).search(text, position):
        position = token.end()
        if token[0] == "[":
            break
        if token[0] == "(":
            if not depth:
                line, counted = line + text.count("\n", counted, position), position
            depth += 1
        elif token[0] == ")":
            depth -= 1
            if not depth:
                yield line, properties
                properties = {}
        elif token[1] in _WANTED and token[2]:
            properties.setdefault(token[1], list(map(_unescaped, _VALUES.findall(token[2]))))
    if depth:
        raise InputError(
            f"{source}, line {line}: the game that begins here never ends. "
            "The file may have been cut short: export it again."
        )


def _unescaped(value: str) -> str:
    return " ".join(re.sub(r"\\\r?\n|\\(.)", r"\1", value).split())
