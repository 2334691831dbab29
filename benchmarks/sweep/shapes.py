"""Logs that nothing is tuned to. Each takes the number of matches."""

from collections.abc import Callable

import polars as pl

from benchmarks import logs

SIDES = pl.col("a", "b")


def _duels(matches: int, players: int | None = None) -> pl.DataFrame:
    return logs.duels(matches, players or min(logs.PLAYERS, matches // 40))


def _one_busy_player(matches: int) -> pl.DataFrame:
    """Player 0 is in a tenth of the matches."""
    is_theirs = (pl.int_range(pl.len()) % 10 == 0) & (pl.col("b") != "Player 0")
    return _duels(matches).with_columns(
        a=pl.when(is_theirs).then(pl.lit("Player 0")).otherwise("a")
    )


def _many_clubs(matches: int) -> pl.DataFrame:
    home = pl.col("a").str.strip_prefix("Player ").cast(int) % 200
    return _duels(matches).with_columns(club=pl.format("Club {}", home))


def _long_names(matches: int) -> pl.DataFrame:
    name = "Александра Константиновна Παπαδοπούλου 山田花子 محمد عبد الله "
    return _duels(matches).with_columns(SIDES.str.replace("Player ", name, literal=True))


SHAPES: dict[str, Callable[[int], pl.DataFrame]] = {
    "few matches each": lambda matches: _duels(matches, matches // 2),
    "one busy player": _one_busy_player,
    "200 clubs": _many_clubs,
    "long names": _long_names,
    "unsorted dates": lambda matches: _duels(matches).sample(fraction=1, shuffle=True, seed=1),
    # As many seats as the duels have.
    "fields of 100": lambda matches: logs.fields(matches // 50, 100),
}
