"""Chess games in Portable Game Notation."""

import re
from functools import cache

from formbook.reading.formats.records.pgn_syntax import final_marker, games
from formbook.reading.formats.records.rows import Rows
from formbook.reading.sheet import Sheet

SIGN = re.compile(rb'(?m)^[ \t]*\[[ \t]*(?i:Event|Site|Date|Round|White|Black|Result)[ \t]*"')

_PLAYED = {"1-0": "1-0", "0-1": "0-1"} | dict.fromkeys(
    ("1/2-1/2", "½-½", "0.5-0.5", "0,5-0,5", "1/2", "½", "=-=", "="), "1/2-1/2"
)
_FORFEIT = re.compile(r"[-+]{2,3}|[-+]/[-+]|0-0|[01]ff?-[01]f{0,2}|[01]-[01]\(?(ff?|forfeit)\)?")
# "Time forfeit" is not among them: that game was played, and lost on the clock.
_NOT_PLAYED = {b"forfeit", b"default", b"unplayed", b"walkover", b"bye", b"no show"}
_NO_OPPONENT = {"bye": "a bye"} | dict.fromkeys(
    ("", "?", "??", "-", "nn", "n.n.", "n.n", "n. n.", "anonymous", "unknown"),
    "a player's name is unknown",
)
_WHOLE_DATE = re.compile(r"\d{4}[-./](?!00)\d\d[-./](?!00)\d\d")
_TIME = re.compile(rb"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d")
_HAS_MOVES = re.compile(rb"1\.")
_SPLIT = re.compile(r"(?:1/2|½)-0|0-(?:1/2|½)")
_CASUAL = re.compile(rb"(?i)casual \w+(?: \w+)? game")
_FIRST_MOVE = re.compile(rb"\s*1\.")


def pgn_sheet(data: bytes, source: str) -> Sheet:
    rows = Rows(source, ("white", "black", "result", "date", "rated", "variant"))
    player_of, outcome_of, day_of = cache(_player), cache(_outcome), cache(_day)
    kind_of = cache(_kind)
    line, counted, moves, awaits_moves = 1, 0, slice(0, 0), False
    for start, tags, moves in games(data):
        line, counted = line + data.count(b"\n", counted, start), start
        if tags is None:
            rows.reject(line, 'this tag is not of the form [White "Lee, Ann"]')
            continue
        white, black, result, date, utc_date, utc_time, termination, event, variant = tags
        if white is None or black is None:
            # Tags that stray after a blank line belong to the game above.
            if white or black or result or (not awaits_moves and _FIRST_MOVE.match(data[moves])):
                rows.reject(line, "this game needs one White tag and one Black tag")
            continue
        awaits_moves = moves.stop - moves.start < 20
        (first, first_absent), (second, second_absent) = player_of(white), player_of(black)
        outcome, unrated = outcome_of(result or b"", termination)
        if not outcome:
            outcome, unrated = outcome_of(final_marker(data[moves]), termination)
        if termination in (b"Abandoned", b"abandoned") and not _HAS_MOVES.search(
            data, moves.start, moves.stop
        ):
            unrated = "abandoned before a move"
        if reason := first_absent or second_absent or unrated:
            rows.skip(line, reason)
        elif outcome in _PLAYED:
            day, is_utc = day_of(date, utc_date)
            if is_utc and utc_time and _TIME.fullmatch(utc_time):
                # Servers list a day's games newest first, and only the time shows it.
                day = f"{day} {utc_time.decode()}"
            rows.add(line, first, second, outcome, day, *kind_of(event, variant))
        else:
            said = f'the result "{outcome[:40]}" is not' if outcome else "the game has no result:"
            rows.reject(line, f"{said} 1-0, 0-1, 1/2-1/2 or *")
    if _FIRST_MOVE.match(data[moves]) and not final_marker(data[moves]):
        rows.notes.append(f"{source} ends in the middle of a game. It may have been cut short.")
    return rows.sheet(optional=["date", "rated", "variant"])


def _text(value: bytes) -> str:
    return re.sub(r'\\(["\\])', r"\1", value.decode(errors="replace")).strip()


def _player(value: bytes) -> tuple[str, str | None]:
    """The name, and why its games aren't rated, if it stands for nobody."""
    name = _text(value)
    return name, _NO_OPPONENT.get(name.lower())


def _outcome(result: bytes, termination: bytes | None) -> tuple[str, str | None]:
    """The result in its usual spelling, and any reason not to rate it."""
    text = re.sub("[–—−:]", "-", "".join(_text(result).lower().split())).strip("?")
    if _FORFEIT.fullmatch(text) or (termination or b"").lower() in _NOT_PLAYED:
        return text, "a forfeit is not rated"
    if _SPLIT.fullmatch(text):
        return text, "a split result is not rated"
    return _PLAYED.get(text, text), "unfinished" if text == "*" else None


def _kind(event: bytes | None, variant: bytes | None) -> tuple[str | None, str | None]:
    """Whether a server calls the game casual, and any rules other than the usual ones."""
    rules = _text(variant or b"")
    is_usual = rules.lower() in ("", "standard", "normal", "chess", "from position")
    return "no" if _CASUAL.fullmatch(event or b"") else None, None if is_usual else rules


def _day(date: bytes | None, utc_date: bytes | None) -> tuple[str | None, bool]:
    """The day, blank if it is partial, and whether the UTCTime tag belongs to it."""
    local, utc = _text(date or b""), _text(utc_date or b"")
    day = local if local.strip("?.0") else utc
    if _WHOLE_DATE.fullmatch(day):
        return re.sub("[./]", "-", day), day == utc
    # Any other spelling is left for the reader of dates.
    return (None if "?" in day or day.endswith(".00") else day or None), False
