"""Columns of names as players' numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.interface import option
from formbook.matches import Array, Matches
from formbook.names import Names, fold, is_plain, tidy, unaliased
from formbook.reading.ambiguous import Assumption
from formbook.reading.cells.numbering import as_text, number_values
from formbook.reading.cells.values import DITTO, as_above
from formbook.reading.options import Options
from formbook.reading.vocabulary import phrases

NOBODY, BYE = -1, -2
_LARGEST_EXACT_FLOAT = 2**53

_BYE = rf"(?i)^[-(\[* ]*(?:{'|'.join(phrases('cells', 'bye'))})[-)\]* ]*$"
_PLACEHOLDER = (
    r"(?i)^(?:[-–—_=?*:.,;+|]*|#?n/a|<na>|tbd|tba|#(?:ref|value)!|(?-i:null|NULL|nan|NaN))$|" + _BYE
)
# A rank, a score, or where the match was.
_BEFORE_A_NAME = r"^(?:(?:[(\[]\d\d?[)\]]|#\d\d?|\d{1,3}|vs?\.?|at)\s|@ ?)+(\S)"
_A_SCORE = r"(?:[-+]\d+|\d+ ?[-–:] ?\d+(?:,? \d+[-–:]\d+)*|\d+ ?(?i:pts?|points?)\.?)"
_AFTER_A_NAME = (
    rf"(\S)(?: ?(?:\[\d\d?\]|[(\[](?:\d{{3,4}}\??|Q|WC|LL|(?i:ret(?:d|ired)?\.?)|{_A_SCORE})[)\]]"
    rf"|\*+)| {_A_SCORE})$"
)


def number_players(
    columns: Sequence[pl.Series],
    *,
    exact: bool,
    aliases: Mapping[str, str] | None = None,
    literal: bool = False,
) -> tuple[list[Array], Names, tuple[str, ...]]:
    """Each cell's player, the players' names as first spelled, and notes on what was joined."""
    codes, spellings = number_values(columns)
    if not exact and spellings.str.contains(DITTO).any():
        codes, spellings = number_values([as_above(spellings.gather(code)) for code in codes])
    shown = keys = spellings = unaliased(spellings, aliases)
    if not exact and is_plain(spellings):
        keys = spellings.str.to_lowercase()
    elif not exact:
        shown, keys = tidy(spellings), fold(spellings)
    absent = shown == "" if literal else shown.str.contains(_PLACEHOLDER)
    # Numbers are far quicker to count than text.
    if not absent.any() and keys.hash().n_unique() == len(keys):
        return codes, Names(shown, exact, aliases), ()

    first_cell = np.full(len(shown), np.iinfo(np.int64).max)
    if keys.n_unique() < len(keys):
        for index, code in enumerate(codes):
            np.minimum.at(first_cell, code, np.arange(index, len(code) * len(codes), len(codes)))
    names = pl.DataFrame({"shown": shown, "key": keys, "first": first_cell}).with_row_index("code")
    players = (
        names.filter(~absent)
        .sort("first")
        .group_by("key", maintain_order=True)
        .agg("code", pl.col("shown").unique(maintain_order=True))
    )
    numbers = np.where(shown.str.contains(_BYE).to_numpy(), BYE, NOBODY).astype(np.int32)
    numbered = players.select("code").with_row_index("number").explode("code")
    numbers[numbered["code"].to_numpy()] = numbered["number"].to_numpy()
    joined = players["shown"].filter(players["shown"].list.len() > 1)
    return (
        [numbers[code] for code in codes],
        Names(players["shown"].list.first(), exact, aliases),
        _note(joined),
    )


def _note(joined: pl.Series) -> tuple[str, ...]:
    if joined.is_empty():
        return ()
    examples = "; ".join(
        " = ".join(f'"{name}"' for name in names[:3]) for names in joined.head(3).to_list()
    )
    more = f", and {len(joined) - 3:,} more" if len(joined) > 3 else ""
    way_out = f"Pass {option(exact_names=True)} to keep them apart."
    return (Assumption(f"Read as one player: {examples}{more}. {way_out}"),)


def without_brackets(names: pl.Series) -> pl.Series:
    """Without a seed, as in "Ann [2]" or "(2) Ann", a rating, a score or a mark such as "*"."""
    return names.str.replace(_AFTER_A_NAME, "$1").str.replace(_BEFORE_A_NAME, "$1")


def seat_numbers(
    columns: Sequence[pl.Series], options: Options
) -> tuple[list[Array], Names, tuple[str, ...]]:
    """`number_players`, as the caller wants names read."""
    for column in (one for one in columns if one.dtype.is_float()):
        if (column.fill_nan(None).abs() >= _LARGEST_EXACT_FLOAT).any():
            raise InputError(
                "The players' ids are floats too large to be exact, so some may have become one. "
                "Load them as text or integers."
            )
    if options.drop_brackets:
        columns = [without_brackets(as_text(column)) for column in columns]
    exact = bool(options.exact_names)
    return number_players(columns, exact=exact, aliases=options.aliases, literal=options.literal)


def on_both_sides(names: Names, players: Array, row: int) -> str:
    return f'"{names.shown[int(players[row])]}" is on both sides'


def without_absentees(matches: Matches) -> Matches:
    """Drops the names that stood only in rows that were skipped."""
    played = np.zeros(len(matches.names), bool)
    played[matches.players] = True
    if played.all():
        return matches
    numbers = (played.cumsum() - 1).astype(np.int32)
    names = replace(matches.names, shown=matches.names.shown.filter(played))
    return replace(matches, names=names, players=numbers[matches.players])
