"""Telling a file's new rows from those that were imported before.

A row's fingerprint is its club, date, players, result and length, and which repeat of those it is.
Its first revision holds all that and never changes, so the fingerprint outlives any correction.
"""

import datetime as dt
from dataclasses import dataclass

import polars as pl
from django.db.models import Min, QuerySet

from formbook.site.clubs.models import Club, Game
from formbook.site.ledger.models import Action, Revision
from formbook.site.ledger.queries import as_frame

_FACTS = ("written_date", "sides", "places", "length")
_FINGERPRINT = (*_FACTS, "repeat")


@dataclass(frozen=True)
class Comparison:
    # The rows that were never imported. `suspect` marks those that may be an old row, changed.
    new: pl.DataFrame
    # The first revisions of matches whose rows are no longer in the file as they were.
    vanished: pl.DataFrame


def compare(rows: pl.DataFrame, game: Game, club: Club) -> Comparison:
    imports = Revision.objects.filter(
        game=game, club=club, action__in=(Action.IMPORTED, Action.IMPORTED_UNDATED)
    )
    rows, old = _fingerprinted(rows), _fingerprinted(as_frame(imports))
    date = pl.col("written_date")
    first, last = rows.select(first=date.min(), last=date.max()).row(0)
    if first is not None:
        old = _without_earlier_files(old, imports, first)
    new = rows.join(old, on=_FINGERPRINT, how="anti", nulls_equal=True, maintain_order="left")
    missing = old.join(rows, on=_FINGERPRINT, how="anti", nulls_equal=True, maintain_order="left")

    # A file of one season has not lost the others. But a grown copy should have every old row.
    is_grown_copy = len(missing) <= len(old) - len(missing)
    in_span = date.is_null() if first is None else date.is_between(first, last)
    vanished = missing if is_grown_copy else missing.filter(in_span)
    return Comparison(
        new.with_columns(suspect=_suspects(new, vanished, old["written_date"].max())), vanished
    )


def _without_earlier_files(
    old: pl.DataFrame, imports: QuerySet[Revision], first: dt.date
) -> pl.DataFrame:
    """An import that ended before this file begins was of another season."""
    starts = imports.values("change").annotate(start=Min("number")).values_list("start", flat=True)
    batch = pl.col("number").is_in(list(starts)).cum_sum()
    return old.filter((pl.col("written_date").max().over(batch) >= first).fill_null(True))


def _fingerprinted(rows: pl.DataFrame) -> pl.DataFrame:
    written = pl.when(pl.col("action") == Action.IMPORTED.value).then("date")
    return rows.with_columns(written_date=written).with_columns(
        repeat=pl.int_range(pl.len()).over(_FACTS)
    )


def _suspects(new: pl.DataFrame, vanished: pl.DataFrame, last_imported: object) -> pl.Series:
    """Rows that share a day and a player with a vanished one, or are one with another date."""
    if vanished.is_empty():
        return pl.repeat(False, len(new), eager=True)
    numbered = new.with_row_index("row")
    player = pl.col("sides").str.extract_all(r"\d+").alias("player")
    same_day = (
        numbered.select("row", "written_date", player)
        .explode("player")
        .join(
            vanished.select("written_date", player).explode("player"),
            on=("written_date", "player"),
            how="semi",
            nulls_equal=True,
        )
    )
    # A rematch on a later day than any imported so far is what a growing file brings.
    redated = numbered.filter(pl.col("written_date") <= pl.lit(last_imported, pl.Date)).join(
        vanished, on=("sides", "places", "length"), how="semi"
    )
    return numbered["row"].is_in(pl.concat([same_day["row"], redated["row"]]).implode())
