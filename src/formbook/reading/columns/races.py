"""A row for each runner, where "Result" may hold a time or a place."""

from collections import Counter
from dataclasses import replace

import polars as pl

from formbook.reading.columns.layout import Layout
from formbook.reading.sheet import Sheet

_TIME = r"^\d{1,4}(?::[0-5]\d){1,2}(?:[.,]\d+)?$"
_ORDINAL = r"(?i)^[=t]?\d+(?:st|nd|rd|th)$"


def with_race_results(layout: Layout, sheet: Sheet) -> Layout:
    if layout.sides or "result" not in layout or "place" in layout:
        return layout
    if sheet.column(layout["result"]).dtype.is_numeric():
        return layout
    codes, values = sheet.distinct(layout["result"])
    values = values.str.strip_chars()
    said = values.filter(values.str.contains(r"\d"))
    others = {role: at for role, at in layout.roles.items() if role not in ("result", "score")}
    column = layout.roles["result"]
    if len(said) and said.str.contains(_ORDINAL).all():
        return replace(layout, roles=others | {"place": column})
    if len(said) and said.str.contains(_TIME).all() and not _are_scores(values.gather(codes)):
        return replace(layout, roles=others | {"score": column}, lower_wins=True)
    return layout


def _are_scores(column: pl.Series) -> bool:
    """Where one side has 21:19, the other has 19:21."""
    pairs = Counter(tuple(cell.split(":")) for cell in column if ":" in cell)
    return 2 * sum(min(count, pairs[pair[::-1]]) for pair, count in pairs.items()) > pairs.total()
