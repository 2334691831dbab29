"""Counts, lists, days and suggestions, as every message puts them."""

from collections.abc import Collection, Iterable
from datetime import date
from difflib import get_close_matches
from itertools import islice
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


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
    return listing(choices, joint="or")


def long_date(day: date) -> str:
    """Such as "3 May 2026"."""
    return f"{day.day} {day:%B %Y}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or nothing if none is near."""
    spellings = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), spellings, n=1)
    return f' Did you mean "{spellings[nearest[0]]}"?' if nearest else ""
