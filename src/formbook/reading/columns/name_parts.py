"""Names that stand in two columns, as under "First name" and "Last name"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import polars as pl

from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.words import words_of
from formbook.reading.sheet import Sheet

# In a header's words, which are in English and apart where `words_of` knows them.
_GIVEN = re.compile(r"\b(?:first|given|christian|fore) ?name\b")
_FAMILY = re.compile(r"\b(?:last|family|sur) ?name\b")
_WHOLE = re.compile(r"\bname\b")


@lru_cache(maxsize=1024)
def surname_columns(headers: tuple[str, ...]) -> dict[int, tuple[int, str]]:
    """For each column of given names: that of the surnames, and a header for the two together."""
    phrases = [" ".join(words_of(header)) for header in headers]
    given, family = (_whose(part, phrases) for part in (_GIVEN, _FAMILY))
    if not (given or family):
        return {}
    # "Name" stands for either half beside the other, as "Nom" does beside "Prénom".
    plain = {
        " ".join(_WHOLE.sub("", phrase).split()): column
        for column, phrase in enumerate(phrases)
        if phrase and column not in (*given.values(), *family.values())
    }
    if "player" in plain:
        plain.setdefault("", plain["player"])
    halves = {
        whose: (given.get(whose, plain.get(whose)), family.get(whose, plain.get(whose)))
        for whose in given | family
    }
    return {
        first: (last, f"{whose} name".strip())
        for whose, (first, last) in halves.items()
        if first is not None and last is not None
    }


def _whose(part: re.Pattern[str], phrases: list[str]) -> dict[str, int]:
    """The columns that hold this part of a name, by the rest of their header."""
    return {
        " ".join(part.sub("", phrase).split()): column
        for column, phrase in enumerate(phrases)
        if part.search(phrase)
    }


def as_whole_names(headers: Sequence[str]) -> list[str]:
    """The headers as if each name stood whole in its first column."""
    whole = list(headers)
    for first, (last, title) in surname_columns(tuple(headers)).items():
        whole[first], whole[last] = title, "surname"
    return whole


def with_whole_names(sheet: Sheet, used: Sequence[int]) -> Sheet:
    """With the surnames joined on, in those of the `used` columns that have some."""
    pairs = {
        first: last
        for first, (last, _) in surname_columns(tuple(sheet.headers)).items()
        if first in used and last not in used
    }
    if not pairs:
        return sheet

    @cache
    def column(index: int) -> pl.Series:
        if index not in pairs:
            return sheet.column(index)
        given, family = (as_text(sheet.column(at)) for at in (index, pairs[index]))
        halves = pl.DataFrame({"given": given, "family": family})
        return halves.select(pl.all().fill_null("").str.strip_chars()).select(_joined()).to_series()

    notes = [
        f"{sheet.title(a)} and {sheet.title(b)} are read as one name." for a, b in pairs.items()
    ]
    return replace(sheet, column=column, notes=(*sheet.notes, *notes))


def _joined() -> pl.Expr:
    """A column of whole names may have one half of them beside it, for sorting."""
    given, family = pl.col("given"), pl.col("family")
    return (
        pl.when(given.str.ends_with(" " + family) | given.str.starts_with(family + ", "))
        .then(given)
        .when(family.str.starts_with(given + " "))
        .then(family)
        .otherwise((given + " " + family).str.strip_chars())
        .replace("", None)
    )
