"""Pairing a file's new rows with the earlier rows that they may be, changed."""

from datetime import timedelta

import polars as pl

from formbook.site.intake.repeats import NEAR_DAYS

_PLAYERS = pl.col("people").str.extract_all(r"\d+").alias("player")


def changed_rows(
    new: pl.DataFrame, vanished: pl.DataFrame, last_imported: object
) -> dict[int, int]:
    """Map the `row` of each new row that may be a vanished one to that one's `match`.

    Each vanished row answers for one new one, and the closest likeness is tried first.
    """
    if vanished.is_empty() or new.is_empty():
        return {}
    lineup = _PLAYERS.list.sort().list.join(",").alias("lineup")
    new, vanished = (each.with_columns(_PLAYERS, lineup) for each in (new, vanished))
    pairs: dict[int, int] = {}

    def pair(rows: pl.DataFrame, old: pl.DataFrame, alike: list[str]) -> bool:
        turn = pl.int_range(pl.len()).over(alike).alias("turn")
        rows = rows.filter(~pl.col("row").is_in(list(pairs))).with_columns(turn)
        old = old.filter(~pl.col("match").is_in(list(pairs.values()))).with_columns(turn)
        found = rows.join(old, [*alike, "turn"], nulls_equal=True, maintain_order="left")
        found = found.filter(pl.col("row").is_first_distinct())
        pairs.update(
            found.filter(pl.col("match").is_first_distinct()).select("row", "match").rows()
        )
        return not found.is_empty()

    pair(new, vanished, ["written_date", "lineup"])
    pair(new, vanished.filter("has_moved"), ["people", "places"])
    # A growing file brings rematches on later days, so those need more reason, below.
    early = new.filter(pl.col("written_date") <= pl.lit(last_imported, pl.Date))
    pair(early, vanished, ["people", "places", "written_length"])
    # The rule for repeats passes over vanished rows, so its days are covered here.
    for gap in NEAR_DAYS:
        moved = vanished.with_columns(pl.col("written_date") + timedelta(gap))
        pair(new, moved, ["written_date", "lineup"])
    pair(new, vanished.filter("may_be_later"), ["people", "places", "written_length"])
    # One player in common says little, unless the rest of the earlier file is here too.
    seats = (each.explode("player") for each in (new, vanished.filter("is_same_file")))
    new_seats, old_seats = seats
    while pair(new_seats, old_seats, ["written_date", "player"]):
        pass
    return pairs
