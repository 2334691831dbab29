"""The year of a date that gives none, in a text that was written over months or years."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import replace

from formbook.sentences.days import DATE, read_date
from formbook.sentences.model import Kind, Setting, UnclearError
from formbook.sentences.sentence import Sentence
from formbook.sentences.words import Tag

# A notebook runs forwards, so the next date is within nine months after or three before.
_AHEAD, _BEHIND = dt.timedelta(274), dt.timedelta(91)
_DATE = re.compile(rf"\b(?:{DATE})\b", re.IGNORECASE)
_WITH_A_YEAR = re.compile(r"\d{4}|\d[-/.]\w+[-/.]\d\d")
_YEAR_OR_SEASON = re.compile(r"\b(20\d\d)(?P<season>[-/](?:20)?\d\d)?\b(?![-/.]\d)")
_MOST_WORDS_IN_A_TITLE = 8


def at_the_top(text: str, setting: Setting) -> Setting:
    """Dates above the first that has a year lead up to it."""
    lines = (line for line in text.split("\n") if _WITH_A_YEAR.search(line))
    for date in (date[0] for line in lines for date in _DATE.finditer(line)):
        if _WITH_A_YEAR.search(date):
            with suppress(UnclearError):
                return replace(setting, horizon=read_date(date, setting) + _BEHIND)
    return setting


def below(sentence: Sentence) -> Setting:
    """The setting for what follows a date, or a title such as "Ladder 2019/20"."""
    setting = sentence.words.setting
    for date in sentence.all(Tag.DATE):
        if setting.horizon or _WITH_A_YEAR.search(date.text):
            with suppress(UnclearError):
                return replace(setting, horizon=read_date(date.text, setting) + _AHEAD)
    title = _YEAR_OR_SEASON.search(sentence.text)
    if (
        title
        and sentence.kind == Kind.NOT_A_RESULT
        and len(sentence.tokens) <= _MOST_WORDS_IN_A_TITLE
        and not sentence.says("since", "founded", "est")
    ):
        year = int(title[1])
        end = dt.date(year + 1, 7, 31) if title["season"] else dt.date(year, 12, 31)
        return replace(setting, horizon=end)
    return setting
