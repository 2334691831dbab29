"""Remarks in the players' cells, as in "Bob (twice)", "Di (won on pens)" and "Ann (W)"."""

from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.cells.numbering import as_text
from formbook.reading.cells.values import FORFEITED, UNREADABLE
from formbook.reading.columns.layout import Layout
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases

_WORDS, _ASIDES = ("|".join(phrases("cells", key)) for key in ("remarks", "asides"))
_COUNT = r"(?i:twice|thrice|[x×] ?[1-9][0-9]?|[1-9][0-9]? ?(?:[x×]|times|games|matches))\b"
_COUNTED = rf"[ (\[]({_COUNT})"
# "Ann (B)", "Miami (Ohio)" and "Ajax II" are names. The group is what leads to the next name.
REMARK = (
    rf"(?: ?[(\[](?:{_COUNT}|(?i:{_WORDS})\b|\p{{Ll}}[\p{{Ll}} ]{{2}})[^()\[\]]*[)\]]"
    rf"| ?[(\[](?i:{_ASIDES})[)\]]"
    rf"|,? (?:[-–—] )?(?:{_COUNT}|(?:{_WORDS})\b[^,;&>|]*)| [-–—] \p{{Ll}}{{3}}[^,;&>|]*)"
    r"\s*($|[,;&>|/+])"
)
MARK = (
    r"(?:(?i: ?[(\[]([wld]|won|wins?|winner|lost|loss|loser|draw)(?: [^()\[\]]*)?[)\]])"
    r"|,? (?:[-–—] )?(won|wins|lost)\b.*)\s*$"
)
# These are no part of a name, even where nobody else has the name before them.
PLAIN_REMARK = rf"[(\[](?:{_COUNT}|(?i:won|lost)\b)"
_FORFEIT_WON = rf"(?i)\b(?:won|wins?|lost)\b.*\b{FORFEITED}\b"
_WINNERS = {1.0: "side 1", 0.5: "draw", 0.0: "side 2", UNREADABLE: "both or neither"}


def marked_results(sheet: Sheet, columns: list[int]) -> Array:
    """The first side's results, by the marks on two sides' names. Unreadable where they clash."""

    def said(at: int) -> Array:
        codes, values = sheet.distinct(at)
        words = values.str.extract(MARK, 1).fill_null(values.str.extract(MARK, 2))
        results = (
            words.str.head(1).str.to_lowercase().replace_strict({"w": 1.0, "d": 0.5, "l": 0.0})
        )
        return results.to_numpy().take(codes)

    ours, theirs = said(columns[0]), 1 - said(columns[1])
    results = np.where(abs(ours - theirs) > 0, UNREADABLE, np.fmin(ours, theirs))
    # A lone (D) is more likely an initial.
    return np.where((results == 0.5) & (ours != theirs), np.nan, results)


def times_played(names: pl.Series) -> Array:
    count = names.str.extract(_COUNTED).str.to_lowercase().replace({"twice": "2", "thrice": "3"})
    return count.str.extract(r"(\d+)").cast(int).fill_null(1).to_numpy()


def with_remarks_read(sheet: Sheet, layout: Layout) -> tuple[Sheet, Layout]:
    """A column that is given for players, and for the winner or a note, holds both."""
    noted = [at for at in layout.columns("note") if at in layout.named]
    is_duel = bool(layout.pair) and len(layout.named) == 2
    is_marked = is_duel and not layout.winner_first and layout.columns("winner") == layout.sides[0]
    if not (noted or is_marked):
        return sheet, layout
    whole = {at: as_text(sheet.column(at)) for at in layout.named}
    names, roles = dict(whole), layout.without("note").roles
    if is_duel:
        said = pl.Series(marked_results(sheet, layout.named), nan_to_null=True)
        # Two sides that are each marked (W) may be women's teams.
        names = {
            at: one.str.replace(MARK, "").zip_with(said >= 0, one) for at, one in whole.items()
        }
    if is_marked:
        a, b = (one.str.contains(_FORFEIT_WON) for one in whole.values())
        winners = said.replace_strict(_WINNERS, return_dtype=pl.String).set(a | b, "forfeit")
        roles["winner"], sheet = [len(sheet.headers)], sheet.with_columns({"the marks": winners})
    names |= {at: names[at].str.replace_all(REMARK, "$1") for at in noted}
    for at, side in product(set(layout.columns("winner", "loser")) - whole.keys(), whole):
        # The winner's cell may repeat a side's, remark and all.
        cells = names.get(at, as_text(sheet.column(at)))
        names[at] = names[side].zip_with(cells == whole[side], cells)
    if notes := [at for at in layout.columns("note") if at not in noted]:
        roles["note"] = notes
    times = np.max([times_played(whole[at]) for at in noted], axis=0) if noted else 1
    rows = np.arange(len(sheet)).repeat(times)
    return sheet.with_cells(names).take(rows), replace(layout, roles=roles)
