"""The one exception that Formbook raises for bad input."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that can't be used. The message gives the place, the cause and the way out."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or nothing if none is near."""
    spellings = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), spellings, n=1)
    return f' Did you mean "{spellings[nearest[0]]}"?' if nearest else ""


def plural(count: int, noun: str) -> str:
    """Such as "1 match" or "2,801 matches"."""
    ending = "" if count == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,} {noun}{ending}"
