"""The scores, contexts and notes of a game's matches, which the log refers to by number."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.site.ledger.results import DETAILS
from formbook.site.ledger.scores import parse_score, totals

# Each report adds a piece, and joining them up copies them all.
_MOST_PIECES = 64


def _blank() -> pl.DataFrame:
    return pl.DataFrame({name: [""] for name in DETAILS}).with_columns(totals())


@dataclass(frozen=True, eq=False)
class Details:
    """The scores, contexts and notes of a log's matches.

    Matches that are alike share a row, and those with no details have row 0.
    """

    rows: pl.DataFrame = field(default_factory=_blank)

    def including(self, revisions: pl.DataFrame) -> tuple[Self, Array]:
        """Return these details followed by the revisions', and the row of each revision."""
        given = revisions.select(DETAILS)
        new = given.filter(pl.any_horizontal(pl.all() != "")).unique()
        if new.is_empty():
            return self, np.zeros(len(given), np.int32)
        numbered = new.with_row_index("row", len(self.rows))
        numbers = given.join(numbered, DETAILS, "left", maintain_order="left")["row"].fill_null(0)
        is_scattered = self.rows.n_chunks() > _MOST_PIECES
        rows = pl.concat([self.rows, new.with_columns(totals())], rechunk=is_scattered)
        return type(self)(rows), numbers.cast(pl.Int32).to_numpy()

    def facts(self, numbers: Array) -> list[pl.Series]:
        """Return the columns of `Matches.facts` for which these rows have values."""
        if len(self.rows) == 1:
            return []
        columns = self.rows.select("score_a", "score_b", pl.col("context").replace("", None))
        return [column.gather(numbers) for column in columns if column.null_count() < len(column)]

    def of(self, number: int) -> dict[str, Any]:
        """Return one row, as fields of a `Result`."""
        if not number:
            return {}
        score, context, note, *_ = self.rows.row(number)
        return {"score": parse_score(score), "context": context, "note": note}

    @cached_property
    def contexts(self) -> list[str]:
        return self.rows["context"].unique().sort().to_list()[1:]
