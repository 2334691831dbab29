"""Remarks in the players' cells, as in "Bob (twice)", "Di (won on pens)" and "Ann (W)"."""

from dataclasses import replace

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.cells.numbering import as_text
from formbook.reading.cells.values import FORFEITED, UNREADABLE
from formbook.reading.columns.layout import Layout
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases

_WORDS = "|".join(phrases("cells", "remarks"))
_COUNT = r"(?i:twice|thrice|[x×] ?[2-9]|[2-9] ?(?:[x×]|times|games|matches))\b"
_COUNTED = rf"[ (\[]({_COUNT})"
# "Ann (B)", "Miami (Ohio)" and "Ajax II" are names. The group is what leads to the next name.
REMARK = (
    rf"(?: ?[(\[](?:{_COUNT}|(?i:{_WORDS})\b|\p{{Ll}}[\p{{Ll}} ]{{2}})[^()\[\]]*[)\]]"
    rf"|,? (?:[-–—] )?(?:{_COUNT}|(?:{_WORDS})\b[^,;&>|]*)| [-–—] \p{{Ll}}{{3}}[^,;&>|]*)"
    r"\s*($|[,;&>|/+])"
)
MARK = (
    r"(?:(?i: ?[(\[]([wld]|won|wins?|winner|lost|loss|loser|draw)(?: [^()\[\]]*)?[)\]])"
    r"|,? (?:[-–—] )?(won|wins|lost)\b.*)\s*$"
)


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
    return count.str.extract(r"(\d)").cast(int).fill_null(1).to_numpy()


def with_remarks_read(sheet: Sheet, layout: Layout) -> tuple[Sheet, Layout]:
    """A column that is given for players, and for the winner or a note, holds both."""
    noted = [at for at in layout.columns("note") if at in layout.named]
    is_marked = "winner" not in layout.pair and layout.roles.get("winner") == layout.named[:1]
    if layout.pair and len(layout.named) == 2 and (noted or is_marked):
        said = pl.Series(marked_results(sheet, layout.named), nan_to_null=True)
        a, b = (as_text(sheet.column(at)) for at in layout.named)
        is_forfeit = (a + " " + b).str.contains(rf"(?i)\b(?:won|wins?|lost)\b.*\b{FORFEITED}\b")
        # Two sides that are each marked (W) may be women's teams.
        a, b = (one.str.replace(MARK, "").zip_with(said >= 0, one) for one in (a, b))
        sheet = sheet.with_cells(dict(zip(layout.named, (a, b), strict=True)))
        if is_marked:
            words = {1.0: "side 1", 0.5: "draw", 0.0: "side 2", UNREADABLE: "both or neither"}
            layout = replace(layout, roles=layout.roles | {"winner": [len(sheet.headers)]})
            winners = said.replace_strict(words, return_dtype=pl.String).set(is_forfeit, "forfeit")
            sheet = sheet.with_columns({"the marks": winners})
    if not noted:
        return sheet, layout
    names = {at: as_text(sheet.column(at)) for at in noted}
    sheet = sheet.with_cells({at: one.str.replace_all(REMARK, "$1") for at, one in names.items()})
    times = np.max([*map(times_played, names.values())], axis=0)
    notes = [at for at in layout.roles["note"] if at not in noted]
    roles = layout.without("note").roles | ({"note": notes} if notes else {})
    return sheet.take(np.arange(len(sheet)).repeat(times)), replace(layout, roles=roles)
