"""Lines copied from a group chat, which begin with when each was sent and by whom."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from formbook.sentences.days import CALENDAR, read_date
from formbook.sentences.model import Setting, UnclearError
from formbook.sentences.roster import Roster
from formbook.sentences.spelling import key_of
from formbook.sentences.words import ALSO_NAMES, VOCABULARY

_DAY = rf"(?P<day>\d\d?[-.]\d\d?[-.]\d\d|{CALENDAR})"
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[ap]\.? ?m\.?)?"
_SENT = rf"{_DAY},? (?:at )?{_TIME}"
_AUTHOR = r"(?P<author>[^:,\[\]]{1,60})"
_STAMPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # WhatsApp's, from a phone, a browser and an export.
        rf"\[{_SENT}\] ?(?:{_AUTHOR}:(?: |$))?",
        rf"\[{_TIME}, {_DAY}\] ?(?:{_AUTHOR}:(?: |$))?",
        rf"{_SENT} - (?:{_AUTHOR}:(?: |$))?",
        # Telegram's and Discord's stand on a line of their own.
        rf"{_AUTHOR}, \[{_SENT}\]:?$",
        rf"{_AUTHOR} - {_SENT}$",
    )
]
# The two readings of a date such as 3/4 are four weeks or more apart.
_LATELY = dt.timedelta(14)


class Post(NamedTuple):
    """When a chat's message was sent, as the chat writes it, and by whom."""

    day: str
    author: str

    def sent_on(self, setting: Setting) -> dt.date:
        if setting.written_today and not setting.dates:
            for order in ("dmy", "mdy"):
                with suppress(UnclearError):
                    day = read_date(self.day, replace(setting, dates=order))
                    if setting.today - day <= _LATELY:
                        return day
        return read_date(self.day, setting)

    def writer(self, roster: Roster, setting: Setting) -> int | None:
        found = roster.find(key_of(self.author), setting.members)
        return next(iter(found)) if len(found) == 1 else None


def split_post(line: str) -> tuple[Post | None, str]:
    """The stamp with which a line begins, if any, and the rest of the line."""
    for stamp in _STAMPS:
        if not (found := stamp.match(line)):
            continue
        author, day = found["author"] or "", re.sub(r"^(\d\d?)-(\d\d?)-", r"\1/\2/", found["day"])
        if all(map(_may_be_a_name, author.split())):
            return Post(day, author.lstrip("~ ")), line[found.end() :]
        # In "Winner: Ann" the words before the colon belong to the result.
        if found.start("author"):
            return Post(day, ""), line[found.start("author") :]
    return None, line


def _may_be_a_name(word: str) -> bool:
    return word.lower() not in VOCABULARY or (word.istitle() and word.lower() in ALSO_NAMES)
