"""Chess games in Portable Game Notation. Only the tags are read, and the moves are stepped over."""

import re
from collections.abc import Iterator
from functools import cache

from formbook.reading.records.rows import Rows
from formbook.reading.sheet import Sheet

SIGN = re.compile(rb'(?m)^[ \t]*\[[ \t]*(?i:Event|Site|Date|Round|White|Black|Result)[ \t]*"')

# Programs often leave the quotes in a value unescaped, so it ends only at a quote and a bracket.
_VALUE = rb'"([^"\n]*+(?:(?<=\\)"(?![ \t]*\][ \t\r]*$)[^"\n]*+|"(?![ \t]*\])[^"\n]*+)*+)"[ \t]*\]'
_TAG = re.compile(rb"\[[ \t]*(\w+)[ \t]*" + _VALUE, re.MULTILINE)
_TAG_LINE = rb'\n[ \t]*\[\w+[ \t]*"'
# A comment may hold anything but "}". One that runs into a tag and then a "{" was never closed.
_COMMENT = rb"\{[^{}]*+\}|\{(?:[^}\n]++|(?!%b)\n)*+\}?" % _TAG_LINE
_MOVES = re.compile(
    rb'(?:[^\[{;%%]++|%b|;[^\n]*+|(?<![^\n])%%[^\n]*+|%%|\[(?![ \t]*\w+[ \t]*"))*+' % _COMMENT
)
_TAGS = re.compile(rb'(?:\[[ \t]*\w+[ \t]*"(?:[^\n{]*\][ \t\r]*+$|[^\n]*?"[ \t]*\])\s*+)++', re.M)
_ENDING = re.compile(rb"(?<![^\s})])(1-0|0-1|1/2-1/2|\*)\s*$")
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")

_RESULTS = {"1-0": "1-0", "0-1": "0-1"} | dict.fromkeys(
    ("1/2-1/2", "½-½", "0.5-0.5", "0,5-0,5", "1/2", "½", "=-=", "="), "1/2-1/2"
)
_FORFEIT = re.compile(r"[-+]{2,3}|[-+]/[-+]|0-0|[01]ff?-[01]f{0,2}|[01]-[01]\(?(ff?|forfeit)\)?")
_NOT_PLAYED = {b"forfeit", b"default", b"unplayed", b"walkover", b"bye", b"no show"}
_NOBODY = {"", "?", "??", "-", "nn", "n.n.", "n.n", "n. n.", "anonymous", "unknown"}
_ESSENTIAL = {b"white", b"black", b"result"}
_WHOLE_DATE = re.compile(rb"\d{4}[-./](?!00)\d\d[-./](?!00)\d\d")
_TIME = re.compile(rb"[0-2]\d:[0-5]\d:[0-5]\d")
_ISO = bytes.maketrans(b"./", b"--")

Tags = dict[bytes, bytes]


def pgn_sheet(data: bytes, source: str) -> Sheet:
    rows = Rows(source, ("white", "black", "result", "date"))
    name_of, day_of, result_of = cache(_name), cache(_day), cache(_result)
    line, counted, moves = 1, 0, slice(0, 0)
    for start, tags, moves in _games(data):
        line, counted = line + data.count(b"\n", counted, start), start
        if tags is None:
            rows.reject(line, 'this tag is not of the form [White "Lee, Ann"]')
            continue
        if b"white" not in tags or b"black" not in tags:
            rows.reject(line, "this game lacks a White or a Black tag")
            continue
        white, black = name_of(tags[b"white"]), name_of(tags[b"black"])
        result = result_of(tags.get(b"result", b"")) or _ending(data[moves])
        if reason := _why_unrated(white, black, result, tags):
            rows.skip(line, reason)
        elif result in _RESULTS:
            date = day_of(tags.get(b"date", b""), tags.get(b"utcdate", b""))
            rows.add(line, white, black, result, _with_time(date, tags))
        elif result:
            rows.reject(line, f'the result "{result[:40]}" is not 1-0, 0-1, 1/2-1/2 or *')
        else:
            rows.reject(line, "this game has no result, in a Result tag or after its moves")
    if b"1." in data[moves] and not _ending(data[moves]):
        rows.notes.append(f"{source} ends in the middle of a game. It may have been cut short.")
    return rows.sheet(optional=["date"])


def _games(data: bytes) -> Iterator[tuple[int, Tags | None, slice]]:
    """Where each game begins, its tags (None if one is broken), and where its moves are."""
    start = _after_moves(data, 0)
    while start < len(data):
        section = _TAGS.match(data, start)
        if section is None:
            yield start, None, slice(0, 0)
            start = _after_moves(data, start + 1)
            continue
        end = _after_moves(data, section.end())
        pairs = _TAG.findall(section[0])
        tags = {name.lower(): value for name, value in pairs}
        if len(tags) == len(pairs):
            if not _ESSENTIAL.isdisjoint(tags) or b"1." in data[section.end() : end]:
                yield start, tags, slice(section.end(), end)
        else:
            yield from _games_without_moves(data, section, end)
        start = end


def _after_moves(data: bytes, start: int) -> int:
    moves = _MOVES.match(data, start)
    return moves.end() if moves else start


def _games_without_moves(
    data: bytes, section: re.Match[bytes], end: int
) -> Iterator[tuple[int, Tags, slice]]:
    """Where tags follow tags, a game that is complete ends at a blank line or a repeated tag."""
    tags: Tags = {}
    start = last = section.start()
    for tag in _TAG.finditer(data, *section.span()):
        name, value = tag[1].lower(), tag[2]
        clashes = name in _ESSENTIAL and tags.get(name, value) != value
        ends = tags.keys() >= _ESSENTIAL and (
            (name in (b"event", b"white", b"black", b"result") and name in tags)
            or _BLANK_LINE.search(data, last, tag.start())
            or (name in tags and name in (b"date", b"round", b"site", b"utcdate"))
        )
        if clashes or ends:
            yield start, tags, slice(0, 0)
            tags, start = {}, tag.start()
        tags[name], last = value, tag.end()
    if not _ESSENTIAL.isdisjoint(tags):
        yield start, tags, slice(section.end(), end)


def _name(value: bytes) -> str:
    return re.sub(r'\\(["\\])', r"\1", value.decode(errors="replace")).strip()


def _result(value: bytes) -> str:
    text = re.sub("[–—−:]", "-", "".join(_name(value).lower().split())).strip("?")
    return _RESULTS.get(text, text)


def _ending(moves: bytes) -> str:
    ending = _ENDING.search(re.sub(rb"%b|;[^\n]*" % _COMMENT, b" ", moves).rstrip(b"\x1a")[-200:])
    return ending[1].decode() if ending else ""


def _why_unrated(white: str, black: str, result: str, tags: Tags) -> str | None:
    names = (white.lower(), black.lower())
    if "bye" in names:
        return "a bye"
    if result == "*":
        return "unfinished"
    # "Time forfeit" is a game that was played, and lost on the clock.
    if tags.get(b"termination", b"").lower() in _NOT_PLAYED or (
        result not in _RESULTS and _FORFEIT.fullmatch(result)
    ):
        return "a forfeit is not rated"
    return None if _NOBODY.isdisjoint(names) else "a player's name is unknown"


def _day(date: bytes, utc_date: bytes) -> str | None:
    """Blank if it is partial. A date that is written some other way is left as it is."""
    date = (date if date.strip(b"?.0 ") else utc_date).strip()
    if _WHOLE_DATE.fullmatch(date):
        return date.translate(_ISO).decode()
    return None if b"?" in date or date.endswith(b".00") else _name(date) or None


def _with_time(day: str | None, tags: Tags) -> str | None:
    """Servers list a day's games newest first, and only the time shows it."""
    time = tags.get(b"utctime")
    if (
        day
        and time
        and _TIME.fullmatch(time)
        and day.encode() == tags.get(b"utcdate", b"").translate(_ISO)
    ):
        return f"{day} {time.decode()}"
    return day
