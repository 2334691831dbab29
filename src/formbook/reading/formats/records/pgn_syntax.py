"""Where a PGN file's games are, and the tags of theirs that matter. Moves are stepped over."""

import re
from collections.abc import Iterator

_WANTED = (
    "White",
    "Black",
    "Result",
    "Date",
    "UTCDate",
    "UTCTime",
    "Termination",
    "Event",
    "Variant",
)

_OPENING = r'\[[ \t]*\w+[ \t]*"'
# Programs often leave the quotes in a value unescaped, so it ends only at a quote and a bracket.
_VALUE = r'[^"\n]*+(?:(?:(?<=[^\\]\\)"(?![ \t]*\][ \t\r]*\n)|"(?![ \t]*\]))[^"\n]*+){0,30}'

# A tag that the game already has begins the next game.
_WANTED_TAG = "|".join(
    rf'{name}[ \t]*"(?({group})(?!))({_VALUE})"[ \t]*+\]' for group, name in enumerate(_WANTED, 1)
)
# One that doesn't matter may be malformed, too.
_OTHER_TAG = rf'(?!(?:{"|".join(_WANTED)})\b)\w++(?:[ \t]*"{_VALUE}"[ \t]*+\]|[^\n]*+)'
# Once there are players and a result, a blank line ends the tags. Before that it is a slip.
_SLIP = r"\s*+(?:(?:[;%][^\n]*+|\{[^{}\n]*+\})\s*+)*"
_GAP = rf"(?:\n(?=\[)|(?(1)(?(2)(?(3)[ \t\r]*+\n?[ \t]*+|{_SLIP})|{_SLIP})|{_SLIP}))"
_TAGS = re.compile(rf"(?:\[[ \t]*+(?:{_WANTED_TAG}|{_OTHER_TAG}){_GAP})+".encode(), re.IGNORECASE)
# A comment may hold anything but "}". One that runs into a tag and a "{" was never closed.
_COMMENT = rf"\{{[^{{}}]*+\}}|\{{(?:[^}}\n]++|\n(?![ \t]*{_OPENING}))*\}}?|;[^\n]*+"
_MOVES = re.compile(rf"(?:[^\[{{;%]++|{_COMMENT}|(?<![^\n])%[^\n]*+|%|(?!{_OPENING})\[)*".encode())
_TAG_OPENS = re.compile(rf"(?<=\n){_OPENING}".encode())
_COMMENTS = re.compile(_COMMENT.encode())
_MARKER = re.compile(rb"(?<![^\s)])(?:1-0|0-1|1/2-1/2|\*)$")

# In the order of `_WANTED`.
Tags = tuple[bytes | None, ...]


def games(data: bytes) -> Iterator[tuple[int, Tags | None, slice]]:
    """Where each game begins, its tags (None where one is broken), and where its moves are."""
    start = _next_tag(data, 0)
    while start < len(data):
        if tags := _TAGS.match(data, start):
            end = _next_tag(data, tags.end())
            yield start, tags.groups(), slice(tags.end(), end)
        else:
            end = _next_tag(data, start + 1)
            yield start, None, slice(end, end)
        start = end


def _next_tag(data: bytes, start: int) -> int:
    # Nearly always the next quote is that of a tag, and every comment before it is closed.
    bracket = data.rfind(b"[", start, max(data.find(b'"', start), 0))
    if (
        bracket >= 0
        and data.rfind(b"{", start, bracket) <= data.rfind(b"}", start, bracket)
        and _TAG_OPENS.match(data, bracket)
    ):
        return bracket
    moves = _MOVES.match(data, start)
    return moves.end() if moves else start


def final_marker(moves: bytes) -> bytes:
    """The result with which the moves end, if any."""
    marker = _MARKER.search(_COMMENTS.sub(b" ", moves).rstrip(b"\x1a \t\r\n")[-20:])
    return marker[0] if marker else b""
