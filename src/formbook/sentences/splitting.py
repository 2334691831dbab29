"""Text as sentences, each with its line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from formbook.sentences.posts import Post, split_post
from formbook.sentences.spelling import plain
from formbook.wording import MONTHS

LONGEST_LINE = 2000

_MONTH_AND_YEAR = rf"(?:{'|'.join(MONTHS)})[a-z]* \d{{4}}"
_LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029]")
_BULLET = re.compile(
    r"(?:[-*+] ?|#?\(?\d{1,4}[.):] |\d{1,4}\)|\d{1,3}\.(?=[^\W\d])|\(?[a-z]\) )"
    # "5. March" and "7: 3" are not items of a list.
    rf"(?!{_MONTH_AND_YEAR}|\d+\b(?![-/.]\d| \w))",
    re.IGNORECASE,
)
_STOP = re.compile(r"(?<![.!?])[.!?]+[)\"']*(?: |$)")
_ABBREVIATION = re.compile(
    r"(?:(?<![^ .(/])(?:[^\W\d]|def|vs|bt|dr|mrs?|ms|st|jr|sr|jan|feb|mar|apr|jun|jul|aug|sept?"
    r"|oct|nov|dec|mon|tues?|wed|thu|thurs|fri)|\d\.\d\d?)$",
    re.IGNORECASE,
)
_GOES_ON = re.compile(_MONTH_AND_YEAR, re.I)
_REPLY = re.compile(r"(?:subject: ?)?(?:\[[^]]{1,40}\] ?)?(?:re|fwd?|aw|wg|tr|sv) ?:", re.I)
# Mail programs break lines at 72 to 78 characters.
_WRAPPED_AT = range(68, 200)
_WIDEST_WRAPPED_LINE = 80


class Piece(NamedTuple):
    line: int
    text: str
    # It is quoted with ">", is a reply's subject, or is past the limit of length.
    quoted: bool = False
    reply: bool = False
    overlong: bool = False
    # A mail program may have broken the line just before it.
    after_wrap: bool = False
    # It is the stamp of a message in a group chat, and has no text.
    post: Post | None = None


def pieces(text: str, *, may_be_chat: bool = False) -> Iterator[Piece]:
    above = ""
    for number, typed in enumerate(_LINE_BREAK.split(text), 1):
        line = plain(typed[: LONGEST_LINE + 1]).strip()
        line = " ".join(re.sub(r"\t+", ", ", line).split())
        post, line = split_post(line) if may_be_chat else (None, line)
        if post:
            yield Piece(number, "", post=post)
            above = ""
        if line.startswith(">"):
            yield Piece(number, line, quoted=True)
            line = ""
        elif len(typed) > LONGEST_LINE or len(line) > LONGEST_LINE:
            yield Piece(number, line[:100] + "…", overlong=True)
        elif _REPLY.match(line):
            yield Piece(number, line, reply=True)
            line = ""
        elif line:
            bullet = _BULLET.match(line)
            wrapped = not bullet and _is_wrapped(above, line)
            for sentence in _sentences(line[bullet.end() if bullet else 0 :]):
                yield Piece(number, sentence, after_wrap=wrapped)
                wrapped = False
        # A chat breaks no lines.
        above = "" if post else line


def _is_wrapped(above: str, line: str) -> bool:
    """The line above is full, and stops in the middle of a sentence."""
    return (
        0 < len(above) <= _WIDEST_WRAPPED_LINE
        and len(above) + 1 + len(line.partition(" ")[0]) in _WRAPPED_AT
        and above[-1] not in ".!?:"
    )


def _sentences(line: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(line):
        before = line[max(stop.start() - 7, 0) : stop.start()]
        shortened = _ABBREVIATION.search(before) or _GOES_ON.match(line, stop.end())
        if not (stop[0] == ". " and shortened):
            yield line[start : stop.end()].strip()
            start = stop.end()
    if rest := line[start:].strip():
        yield rest
