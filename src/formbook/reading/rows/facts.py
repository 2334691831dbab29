"""A match's optional facts: its date, length, club, context and ground."""

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import tidy
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text, number_values
from formbook.reading.columns.headers import marks_void
from formbook.reading.columns.layout import Layout
from formbook.reading.options import Options
from formbook.reading.rows.days import read_days
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.weighting import weights_and_covariates
from formbook.reading.sheet import Sheet
from formbook.systems.lineup import LONGEST_MATCH

_LONGEST_STATUS = 30
# As in "Forfeit (Bob ill)". What follows "draw" or "postponed" may say how the match did end.
_WITH_A_REASON = (
    r"(?is)^\s*(void(?:ed)?|cancell?ed|deleted|duplicate|unrated|not rated|forfeit(?:ed)?"
    r"|walk[ -]?over|w/o)(?: [-–—(]|[,;:]).*"
)


def read_facts(layout: Layout, options: Options, verdicts: Verdicts) -> pl.DataFrame:
    """The facts on every row of the sheet."""
    sheet = verdicts.sheet
    facts: dict[str, Array | pl.Series] = {"line": sheet.lines}
    for column in layout.columns("rated"):
        _skip_unrated(verdicts, column)
    if options.details and "note" in layout:
        facts["note"] = as_text(sheet.column(layout["note"])).str.strip_chars().replace("", None)
    if "status" in layout:
        _heed_status(verdicts, status_words(sheet, layout))
    if "length" in layout:
        facts |= _lengths(verdicts, layout["length"])
    facts |= weights_and_covariates(layout, verdicts)
    facts |= read_days(verdicts, layout, options)
    for role in ("club", "context", "category"):
        if role in layout:
            codes, values = sheet.distinct(layout[role])
            facts[role] = tidy(values).replace("", None).gather(codes)
    # Where the winner is listed first, the first side says nothing of who was at home.
    if not layout.winner_first:
        if "neutral" in layout:
            facts["advantage"] = switch(verdicts, layout["neutral"], "neutral") != 1
        elif layout.pair == ("home", "away"):
            facts["advantage"] = np.ones(len(sheet), bool)
    return pl.DataFrame(facts)


def _skip_unrated(verdicts: Verdicts, column: int) -> None:
    sheet = verdicts.sheet
    if marks_void(sheet.headers[column]):
        # It may say when, or who forfeited, in place of a yes.
        marks = cells.switches(sheet.column(column))
        verdicts.skip((marks != 0) & ~np.isnan(marks), f"marked as {sheet.title(column)}")
    else:
        verdicts.skip(switch(verdicts, column, "rated") == 0, "not rated")


def status_words(sheet: Sheet, layout: Layout) -> pl.Series:
    """Without the dates and long notes, which say nothing to us and are mostly different."""
    text = as_text(sheet.column(layout["status"])).str.replace(_WITH_A_REASON, "$1")
    idle = (text.str.len_bytes() > _LONGEST_STATUS) | text.str.contains(r"\d{3}")
    if "status" in layout.doubtful:
        # In a note, "live" is the opposite of "online".
        idle |= text.str.to_lowercase() == "live"
    return text.set(idle, None).str.replace_all("_", " ", literal=True)


def _heed_status(verdicts: Verdicts, words: pl.Series) -> None:
    (codes,), values = number_values([words])
    said = values.str.strip_chars().str.to_lowercase()
    reasons = pl.Series([_why_unrated(text) for text in said], dtype=pl.String)
    if reasons.count():
        verdicts.skip(reasons.is_not_null().to_numpy()[codes], reasons.gather(codes))
    friendly = (said == "friendly").to_numpy()[codes]
    verdicts.remark(friendly, "A friendly is rated, unless a column headed rated says no")


def _why_unrated(status: str) -> str | None:
    if status in cells.WITHOUT_A_RESULT:
        return "not played to the end"
    if status in ("unrated", "not rated", "duplicate"):
        return f"marked as {status}"
    return "a walkover is not rated" if cells.stand_in(status) == cells.FORFEIT else None


def switch(verdicts: Verdicts, column: int, role: str) -> Array:
    """A yes-or-no column as 1, 0 or NaN."""
    values = cells.switches(verdicts.sheet.column(column))
    verdicts.reject_cells(values < 0, column, '{title} should be yes or no, not "{cell}"', role)
    return values


def _lengths(verdicts: Verdicts, column: int) -> dict[str, Array]:
    given = verdicts.sheet.column(column)
    if given.dtype.is_integer() and given.is_between(1, LONGEST_MATCH).all(ignore_nulls=False):
        return {"length": given.cast(pl.Int32).to_numpy()}
    lengths = cells.lengths(cells.as_above(given) if given.dtype == pl.String else given)
    blank = np.isnan(lengths)
    if blank.all():
        return {}
    verdicts.skip(lengths == 0, "length 0: money play is not rated")
    usable = (lengths >= 1) & (lengths <= LONGEST_MATCH) & (lengths == np.floor(lengths))
    reason = f'the length "{{cell}}" is not a whole number from 1 to {LONGEST_MATCH:,}'
    verdicts.reject_cells(~usable & ~blank, column, reason, "length")
    verdicts.remark(blank, "A blank length counts as 1", assumed=True)
    return {"length": np.where(usable, lengths, 1).astype(np.int32)}
