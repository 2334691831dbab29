"""Lines copied from a group chat, which begin with when each was sent and by whom."""

import datetime as dt
import re
from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from formbook.sentences.days import CALENDAR, read_date
from formbook.sentences.model import Setting, UnclearError
from formbook.sentences.roster import Roster
from formbook.sentences.spelling import key_of
from formbook.sentences.words import ALSO_NAMES, VOCABULARY
from formbook.wording import DateOrder

_DAY = rf"(?P<day>\d\d?[-.]\d\d?[-.]\d\d|{CALENDAR})"
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[ap]\.? ?m\.?)?"
_SENT = rf"{_DAY},? (?:at |um |klo )?{_TIME}"
_AUTHOR = r"(?P<author>[^:,\[\]]{1,60})"
# An app is here only if all its messages have such a stamp. One that was missed, such as
# Discord's "Yesterday at 21:35", would give its words to the writer before.
_STAMPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # WhatsApp's, from a phone, a browser and an export.
        rf"\[{_SENT}\] ?(?:{_AUTHOR}:(?: |$))?",
        rf"\[{_TIME}, {_DAY}\] ?(?:{_AUTHOR}:(?: |$))?",
        rf"{_SENT} - (?:{_AUTHOR}:(?: |$))?",
        # Telegram's stands on a line of its own.
        rf"(?P<author>.{{1,130}}), \[{_SENT}\]:?$",
    )
]
# Such as <Media omitted> and <This message was edited>.
_APPS_OWN_WORDS = re.compile(r" ?(?:<[^<>]{1,40}>|\b(?:image|video|sticker|GIF) omitted)$")
# The two readings of a date such as 3/4 are four weeks or more apart.
_LATELY = dt.timedelta(14)


class Post(NamedTuple):
    """When a chat's message was sent, as the chat writes it, and by whom."""

    day: str
    author: str

    def writer(self, roster: Roster, setting: Setting) -> int | None:
        found = roster.find(key_of(self.author), setting.members)
        return next(iter(found)) if len(found) == 1 else None


def split_post(line: str) -> tuple[Post | None, str]:
    """The stamp with which a line begins, if any, and the rest of the line."""
    found = next(filter(None, (stamp.match(line) for stamp in _STAMPS)), None)
    if not found:
        return None, line
    author, day = found["author"] or "", re.sub(r"^(\d\d?)-(\d\d?)-", r"\1/\2/", found["day"])
    start = found.end()
    # In "Winner: Ann" the words before the colon belong to the result.
    if found.start("author") > 0 and not all(map(_may_be_a_name, author.split())):
        author, start = "", found.start("author")
    text = _APPS_OWN_WORDS.sub("", line[start:])
    # In a chat, "*Cy" and "7-5*" put the last message right.
    if re.fullmatch(r"\*[^* ][^*]*|[^*]+\*", text):
        text = f"Correction: {text}"
    return Post(day, author.lstrip("~ ")), text


def _may_be_a_name(word: str) -> bool:
    return word.lower() not in VOCABULARY or (word.istitle() and word.lower() in ALSO_NAMES)


def order_in(days: Set[str], setting: Setting) -> DateOrder | None:
    """The only order that fits all a chat's stamps, or else the one that makes them all recent."""
    earliest: dict[DateOrder, dt.date] = {}
    for order in ("dmy", "mdy") if days else ():
        with suppress(UnclearError):
            earliest[order] = min(read_date(day, replace(setting, dates=order)) for day in days)
    recent = [order for order, day in earliest.items() if setting.today - day <= _LATELY]
    return next((orders[0] for orders in ([*earliest], recent) if len(orders) == 1), None)
