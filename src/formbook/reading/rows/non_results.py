"""Rows that only dress a sheet: blanks, rules, totals, notes and further headers."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import Names, fold
from formbook.reading.cells.numbering import as_text
from formbook.reading.rows.verdicts import Verdicts

AVERAGE = "average|avg|median"
_TOTAL = (
    rf"(?:grand |night |day |week |season |match |sub-?)?"
    rf"(?:totals?|sum|summe|gesamt|{AVERAGE}|count)"
    r"(?: (?:matches|games|played|points))?:?(?: [0-9]+)?"
)
_FIGURE = r"[0-9][0-9.,]*(?: (?:matches|games|players))?"
_HEADER_WORD = (
    "date|player|name|team|rating|elo|rank|winner|loser|points|wins|losses|won|lost|played"
)
# What stands in a footer, in a comment or over a section, where a name would.
_LABEL = (
    r"(?i-u)^(?:[a-z ]{3,40}:|(?:last )?updated(?: on| by)?|as of|(?:matches|games) played"
    r"|(?u-i:#[a-z]* \D.*)"
    r"|(?:most|total|number of) (?:wins|losses|matches|games|players)"
    r"|(?:week|round|night|season|session|division) (?:[0-9]{1,4}|[a-z]))$"
)
_HEADER_AGAIN, _OTHER_HEADER = "the header again", "another header"


def is_total(column: pl.Series) -> Array:
    return as_text(column).str.contains(rf"(?i)^\s*{_TOTAL}\s*$").fill_null(False).to_numpy()


def without_sure_names(sides: Sequence[Array], names: Names, titles: Sequence[str]) -> Array:
    """Rows in which every side is blank, a header, a word for a total, or a stray figure."""
    words = "|".join([_TOTAL, _HEADER_WORD, *(pl.escape_regex(title) for title in titles)])
    # Players may be known by number.
    if not any(names.shown[int(side[0])].isdigit() for side in sides if len(side) and side[0] >= 0):
        words += f"|{_FIGURE}"
    odd = names.shown.str.contains(f"(?i)^(?:{words})$").to_numpy()
    return _on_every_side(odd, sides) if odd.any() else np.zeros(len(sides[0]), bool)


def without_players(sides: Sequence[Array], names: Names) -> Array:
    """Rows that may be totals: every side is blank, such a word, or a figure seen nowhere else."""
    seats = np.concatenate(sides)
    once = np.bincount(seats[seats >= 0], minlength=len(names)) == 1
    figures = names.shown.str.contains(f"(?i)^{_FIGURE}$").to_numpy()
    return _on_every_side(is_total(names.shown) | (figures & once), sides)


def _on_every_side(odd: Array, sides: Sequence[Array]) -> Array:
    """The rows whose sides are each an odd name or an empty seat, which has a negative number."""
    by_number = np.append(odd, [True, True])
    return reduce(np.logical_and, (by_number[side] for side in sides))


def skip_labels(verdicts: Verdicts, sides: Sequence[Array], names: Names, facts: set[int]) -> None:
    """Rows such as "Most wins:,Ann", which have nothing in the columns of `facts`."""
    labels = names.shown.str.contains(_LABEL)
    # Teams may really be called Division A and Division B.
    if not labels.any() or all(side[0] >= 0 and labels[int(side[0])] for side in sides[:2]):
        return
    by_number = np.append(labels.to_numpy(), [False, False])
    rows = np.logical_or.reduce([by_number[side] for side in sides])
    for column in facts:
        text = as_text(verdicts.sheet.column(column)).str.strip_chars()
        rows &= (text.fill_null("") == "").to_numpy()
    verdicts.skip(rows, "not a result: a heading or a footer")


def skip_totals(verdicts: Verdicts, figures: Sequence[int]) -> None:
    """Under columns of figures, totals look like a match. A label, or their size, tells."""
    sheet = verdicts.sheet
    # A match may happen to equal the sum of those above it. But it has a label, or more below.
    may_be = np.arange(len(sheet)) > 1
    for column in range(min(figures)):
        verdicts.skip(is_total(sheet.column(column)), "totals row")
        may_be &= sheet.column(column).is_null().to_numpy()
    values = np.nan_to_num([sheet.numbers(column) for column in figures], neginf=0).clip(-1e9)
    values[:, verdicts.dropped] = 0
    sums = (values.cumsum(axis=1) == 2 * values).all(axis=0) & values.any(axis=0)
    if not min(figures):
        may_be[: np.flatnonzero(values.any(axis=0)).max(initial=0)] = False
    verdicts.skip(sums & may_be, "totals row")


def skip_non_results(
    verdicts: Verdicts, suspects: Array, may_be_totals: Array | None = None
) -> None:
    """Judges the suspect rows that are no results. What stands under another header is bad."""
    sheet = verdicts.sheet
    if not suspects.any():
        return
    rows = np.flatnonzero(suspects)
    cells = pl.DataFrame(
        {
            str(index): as_text(sheet.column(index).gather(rows)).str.strip_chars(" \t\r\ufeff")
            for index in range(len(sheet.headers))
        }
    ).select(pl.all().replace("", None))
    totals = np.ones(len(rows), bool) if may_be_totals is None else may_be_totals[rows]
    kinds = cells.select(_kind(sheet.headers, pl.Series(totals))).to_series()
    reasons = pl.repeat(None, len(sheet), dtype=pl.String, eager=True).scatter(rows, kinds)

    if (kinds == _OTHER_HEADER).any():
        header = reasons.set(~reasons.is_in([_HEADER_AGAIN, _OTHER_HEADER]).fill_null(False), None)
        verdicts.reject(
            (header.forward_fill() == _OTHER_HEADER).fill_null(False).to_numpy(),
            "this belongs to a second table with other columns. Give that a file of its own",
        )
    verdicts.skip(reasons.is_not_null().to_numpy(), reasons)


def _kind(headers: Sequence[str], may_be_totals: pl.Series) -> pl.Expr:
    titles = fold(pl.Series(headers, dtype=pl.String)).to_list()
    lowered = [pl.nth(index).str.to_lowercase() for index in range(len(titles))]
    filled, first = pl.sum_horizontal(pl.all().is_not_null()), pl.coalesce(pl.all())
    rule = pl.all_horizontal(pl.all().str.contains(r"^[-–—=_:+*|]*$").fill_null(True))
    same = (cell.fill_null("") == title for cell, title in zip(lowered, titles, strict=True))
    headings = (
        (cell.is_in(titles) | cell.str.contains(f"^(?:#|{_HEADER_WORD})$")).fill_null(True)
        for cell in lowered
    )
    wordy = (cell.str.len_chars() > 2 for cell in lowered)
    return (
        pl.when(filled == 0)
        .then(pl.lit("blank row"))
        .when(rule)
        .then(pl.lit("rule row"))
        .when(pl.all_horizontal(same))
        .then(pl.lit(_HEADER_AGAIN))
        # Players may be called A and B under the headers a and b, and a winner be named too.
        .when(pl.all_horizontal(headings), filled > 1, pl.any_horizontal(wordy))
        .then(pl.lit(_OTHER_HEADER))
        .when(first.str.contains(f"(?i)^{_TOTAL}$"), pl.lit(may_be_totals))
        .then(pl.lit("totals row"))
        .when((filled == 1) | first.str.contains(r"^#\D"))
        .then(pl.format('not a result: "{}"', first.str.head(60)))
    )
