"""Names that stand in two columns, as under "First name" and "Last name"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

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
    for first, last in pairs.items():
        halves = pl.DataFrame([as_text(sheet.column(at)).alias(str(at)) for at in (first, last)])
        whole = halves.select(pl.all().fill_null("").str.strip_chars()).select(_joined())
        note = f"{sheet.title(first)} and {sheet.title(last)} are read as one name."
        sheet = replace(sheet.with_cells({first: whole.to_series()}), notes=(*sheet.notes, note))
    return sheet


def _joined() -> pl.Expr:
    """A column of whole names may have one half of them beside it, for sorting."""
    given, family = pl.nth(0), pl.nth(1)
    return (
        pl.when(given.str.ends_with(" " + family) | given.str.starts_with(family + ", "))
        .then(given)
        .when(family.str.starts_with(given + " "))
        .then(family)
        .otherwise((given + " " + family).str.strip_chars())
        .replace("", None)
    )
