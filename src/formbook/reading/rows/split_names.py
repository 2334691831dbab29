"""Names that a comma has split in two."""

from functools import cache, partial

import polars as pl

from formbook.names import fold
from formbook.reading.columns.layout import Layout
from formbook.reading.rows.verdicts import Verdicts

_AFTER_A_NAME = r"^(?:[js]r|[js]nr|ii|iii|iv)\.?$"


def reject_split_names(layout: Layout, verdicts: Verdicts) -> None:
    """A bare "O'Neil, Jr" moves what follows one column on. Past the last name, that may fit."""
    sheet, named = verdicts.sheet, sorted(layout.named)
    spare = named[-1] + 1
    labels = {layout[role] for role in ("club", "context", "status", "note") if role in layout}
    if sheet.separator != "," or spare >= len(sheet.headers) or spare in layout.used - labels:
        return
    spaced = [column for column in named if sheet.column(column + 1).str.starts_with(" ").any()]
    if not spaced:
        return
    text = cache(lambda column: fold(sheet.column(column).fill_null("")))
    seats = pl.concat(map(text, named))
    players = seats.filter(seats != "").value_counts()
    left, right, pushed = pl.col("left"), pl.col("right"), pl.col("pushed")

    def seen(name: pl.Expr) -> pl.Expr:
        return name.replace_strict(*players, default=0)

    def cause(column: int, row: int) -> str:
        name = f"{sheet.cell(row, column)}, {sheet.cell(row, column + 1)}"
        return f'"{name}" looks like one name that its comma has split. Put quotes round it'

    for column in spaced:
        signs = right.str.contains(_AFTER_A_NAME) | (seen(left + ", " + right) > 0)
        # The second half of a name is met nowhere but after the first.
        inseparable = seen(right) == 0
        if column + 1 in named:
            signs |= (seen(pushed) > 0) & ((seen(pushed) > 0).mean() <= 0.5)
            inseparable = seen(right) == pl.len().over(left, right)
        rows = pl.DataFrame(
            {"left": text(column), "right": text(column + 1), "pushed": text(spare)}
        )
        found = rows.select((pushed != "") & inseparable & signs).to_series()
        found &= sheet.column(column + 1).str.starts_with(" ").fill_null(False)
        verdicts.reject(found.to_numpy(), partial(cause, column))
