"""What only a fit can use: weights, covariates, categories and results such as 0.75."""

from dataclasses import replace

import numpy as np
import polars as pl

from formbook.interface import option
from formbook.matches import COVARIATE, Array
from formbook.reading.ambiguous import Assumption
from formbook.reading.cells import values as cells
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.words import squashed
from formbook.reading.options import Options
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import ROWS_SAMPLED, Sheet

_HEADERS = ("weight", "weights", "matchweight", "sampleweight", "count", "counts")
_HEAVIEST, _LARGEST_COVARIATE = 1e9, 1e100


def with_weight(layout: Layout, options: Options, verdicts: Verdicts) -> Layout:
    """Finds a column of weights by its header. One of words, such as a boxer's class, is none."""
    sheet = verdicts.sheet
    if not options.is_open("weight"):
        return layout
    found = [
        at
        for at, header in enumerate(sheet.headers)
        if squashed(header) in _HEADERS
        and at not in layout.used
        and (cells.numbers(sheet.column(at).head(ROWS_SAMPLED)) > cells.FORFEIT).any()
    ]
    if found and options.weighted:
        roles = layout.roles | {"weight": found}
        return replace(layout, roles=roles, detected=layout.detected | {"weight"})
    if found:
        note = (
            f"{sheet.title(found[0])} is not used, so every match counts the same. Only smooth "
            f"weighs matches. To say that you know, pass {option(columns={'weight': None})}."
        )
        verdicts.notes.append(Assumption(note))
    return layout


def weights_and_covariates(layout: Layout, verdicts: Verdicts) -> dict[str, Array]:
    sheet = verdicts.sheet
    facts: dict[str, Array] = {}
    for column in layout.columns("weight"):
        weights = _figures(sheet, column)
        verdicts.skip(weights == 0, "its weight is 0")
        reason = f'{{title}} has "{{cell}}", and not a weight from 0 to {_HEAVIEST:,.0f}'
        usable = (weights > 0) & (weights <= _HEAVIEST)
        verdicts.reject_cells(~usable, column, reason, "weight")
        # A count of rows that each have a weight is their product.
        facts["weight"] = facts.get("weight", 1.0) * np.where(usable, weights, 1.0)
    for column in layout.columns("covariate"):
        values = _figures(sheet, column)
        reason = '{title} has "{cell}", and not a number, which a covariate needs in every match'
        verdicts.reject_cells(~(np.abs(values) <= _LARGEST_COVARIATE), column, reason)
        facts[COVARIATE + (sheet.headers[column] or str(column + 1))] = values
    return facts


def with_fractions(results: Array, layout: Layout, sheet: Sheet) -> Array:
    """Reads the numbers between 0 and 1 among the results that are otherwise unreadable."""
    if not (unread := results == cells.UNREADABLE).any():
        return results
    figures = sheet.numbers(layout["result"])
    fractions = unread & (figures > 0) & (figures < 1)
    return np.where(fractions, 1 - figures if layout.away_first else figures, results)


def fractions_in(results: Array) -> list[pl.Series]:
    """The fact `fraction`, if any result is not a whole win, draw or loss."""
    partial_wins = (results > 0) & (results < 1) & (results != 0.5)
    if not partial_wins.any():
        return []
    return [pl.Series("fraction", np.where(partial_wins, results, np.nan), nan_to_null=True)]


def _figures(sheet: Sheet, column: int) -> Array:
    """Yes and no are 1 and 0."""
    figures = sheet.numbers(column)
    if (unread := figures == cells.UNREADABLE).any():
        return np.where(unread, cells.switches(sheet.column(column)), figures)
    return figures
