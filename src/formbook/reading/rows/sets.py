"""Who won a two-sided match by its scores: one pair of them, or a pair for each set."""

import re
from math import nan

import numpy as np

from formbook.matches import Array
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.headers import meaning_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import as_option
from formbook.reading.columns.words import words_of
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import Sheet

_DECIDER = re.compile(
    r"(?:match |super )?(?:tie ?break(?:er)?|\b[cms]?tb\b)|decid(?:er|ing set)"
    r"|\bpen(?:s|alties)\b|shoot ?out"
)
_ONE_SET = r"^\W*\d\d? *[-–:] *\d\d?\W*$"


def results_from_scores(layout: Layout, verdicts: Verdicts, *, lower_wins: bool) -> Array:
    """1, ½ or 0 for the first side, with stand-ins."""
    sheet, sign = verdicts.sheet, -1 if lower_wins else 1
    from_the_left = -sign if layout.away_first else sign
    if layout.scores:
        leads = [_lead(sheet, *pair) for pair in zip(*layout.scores, strict=True)]
        results = _from_leads(leads, sign)
    else:
        leads = [result_cells.leads_in_sets(sheet.column(at)) for at in layout.roles["score"]]
        results = _from_leads(leads, from_the_left)
    role = "score-a" if layout.scores else "score"
    if role not in layout.detected or not (results == 0.5).any():
        return results
    unused = sorted(set(range(len(sheet.headers))) - layout.used)
    decider = _decider(sheet, unused)
    # Penalties that stand beside other scores too were taken during play.
    if decider is not None and (len(leads) > 1 or not (abs(decider[results != 0.5]) == 1).any()):
        # Only between level sets, since elsewhere it may be the tie-break within a set.
        decided = (results == 0.5) & (decider > cells.FORFEIT)
        verdicts.remark(
            decided,
            f"Where the {'sets' if len(leads) > 1 else 'scores'} are level, the tie-break decides",
        )
        results = np.where(decided, _from_leads([decider], from_the_left), results)
    if len(leads) > 1 and not layout.scores:
        _reject_missed_deciders(layout, unused, results == 0.5, verdicts)
    return results


def _decider(sheet: Sheet, unused: list[int]) -> Array | None:
    """The left side's lead under "tiebreak", or under a pair of such headers."""
    columns = [at for at in unused if _DECIDER.search(_phrase(sheet, at))]
    if len(columns) == 1:
        return result_cells.leads_in_sets(sheet.column(columns[0]))
    sides = [meaning_of(_DECIDER.sub("score", _phrase(sheet, at))) for at in columns]
    if len(columns) == 2 and all(sides) and all((sheet.numbers(at) >= 0).any() for at in columns):
        return _lead(sheet, *columns)
    return None


def _phrase(sheet: Sheet, column: int) -> str:
    return " ".join(words_of(sheet.headers[column]))


def _reject_missed_deciders(
    layout: Layout, unused: list[int], level: Array, verdicts: Verdicts
) -> None:
    """One set each is no draw if a column under an unknown header holds a further score."""
    sheet = verdicts.sheet
    for column in unused:
        scored = as_text(sheet.column(column)).str.contains(_ONE_SET).fill_null(False)
        verdicts.reject(
            level & scored.to_numpy(),
            f"the sets are level, and {sheet.title(column)} may hold one more. Name the sets, "
            f"with it or without: {as_option('score', [*layout.roles['score'], column])}",
        )


def _lead(sheet: Sheet, column_a: int, column_b: int) -> Array:
    a, b = (
        cells.scores(sheet.column(column), sheet.numbers(column)) for column in (column_a, column_b)
    )
    lead: Array = (a > b).astype(float) - (a < b)
    lowest = np.minimum(a, b)
    if not (lowest > cells.FORFEIT).all():
        lead[np.isnan(lowest)] = cells.UNREADABLE
        lead[np.isnan(a) & np.isnan(b)] = nan
        lead[lowest == cells.UNREADABLE] = cells.UNREADABLE
        lead[(a == cells.FORFEIT) | (b == cells.FORFEIT)] = cells.FORFEIT
    return lead


def _from_leads(leads: list[Array], sign: int) -> Array:
    """The side that took more sets wins. Blank sets were not needed."""
    worst = np.fmin.reduce(leads)
    total = leads[0] if len(leads) == 1 else np.nansum(np.clip(leads, -1e6, 1e6), axis=0)
    return np.where(worst > cells.FORFEIT, 0.5 + 0.5 * sign * np.sign(total), worst)
