"""Counts, lists, days and suggestions, as every message puts them.

The library speaks English. Some of its messages also reach a club's members, so they pass through
`gettext`, and the site supplies the translations.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from itertools import islice
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass
class _Translator:
    text: Callable[[str], str] = str
    day: Callable[[date], str] = lambda day: f"{day.day} {day:%B %Y}"
    decimal_mark: Callable[[], str] = lambda: "."


_translator = _Translator()


def translate_with(
    text: Callable[[str], str], day: Callable[[date], str], decimal_mark: Callable[[], str]
) -> None:
    """The site calls this once, with functions that follow each request's language."""
    _translator.text, _translator.day, _translator.decimal_mark = text, day, decimal_mark


def gettext(message: str) -> str:
    return _translator.text(message)


def gettext_noop(message: str) -> str:
    """Mark a constant for the catalogues. It is given to `gettext` where it is used."""
    return message


def plural(count: int, noun: str) -> str:
    """Such as "1 match" or "2,801 matches"."""
    ending = "" if count == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,} {noun}{ending}"


def listing(items: Collection[object], most: int | None = None, joint: str = "and") -> str:
    """Such as "5, 7 and 9", or past the `most` to show, "5, 7 and 4 more"."""
    words = [str(item) for item in islice(items, most)]
    *others, last = words + [f"{len(items) - len(words):,} more"] * (len(items) > len(words))
    return f"{', '.join(others)} {joint} {last}" if others else last


def either(choices: Collection[object]) -> str:
    *others, last = map(str, choices)
    words = {"others": ", ".join(others), "last": last}
    return gettext("%(others)s or %(last)s") % words if others else last


def cannot_end(length: int, high: float, low: float) -> str:
    figures = {"length": length, "high": f"{high:g}", "low": f"{low:g}"}
    return gettext("A match to %(length)s can't end %(high)s-%(low)s. Which is right?") % figures


def decimal_mark() -> str:
    return _translator.decimal_mark()


def local_number(number: str, mark: str = "") -> str:
    """Give a number a true minus and the language's decimal mark. It is then only for reading."""
    number = number.replace("-", "−")
    return number.replace(".", mark or decimal_mark()) if "." in number else number


def long_date(day: date) -> str:
    """Such as "3 May 2026"."""
    return _translator.day(day)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or nothing if none is near."""
    spellings = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), spellings, n=1)
    if not nearest:
        return ""
    return " " + gettext('Did you mean "%(word)s"?') % {"word": spellings[nearest[0]]}
