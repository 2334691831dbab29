"""Logs that nothing is tuned to. Each takes the number of matches."""

from collections.abc import Callable

import numpy as np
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


def _scores(matches: int) -> pl.DataFrame:
    """Home and away on five surfaces, with goals. A fifth are drawn."""
    log, random = _duels(matches), np.random.default_rng(1)
    fewer, lead = random.poisson(1, matches), random.poisson(1.6, matches)
    return log.select(
        "date",
        home="a",
        away="b",
        home_score=(fewer + lead * log["result"].to_numpy()).astype(int),
        away_score=(fewer + lead * (1 - log["result"].to_numpy())).astype(int),
        surface=pl.format("Surface {}", pl.int_range(pl.len()) % 5),
    )


def _large_fields(matches: int) -> pl.DataFrame:
    """Twenty contests, each among half of the players."""
    size, random = matches // 10, np.random.default_rng(1)
    players = np.concatenate([random.permutation(2 * size)[:size] for _ in range(20)])
    match = np.repeat(np.arange(20), size)
    performance = random.normal(size=2 * size)[players] + random.gumbel(size=len(players))
    return pl.select(
        match=match,
        date=np.datetime64("2018-01-01") + 7 * match,
        player=pl.format("Player {}", pl.Series(players)),
        place=(-performance.reshape(20, size)).argsort().argsort().ravel() + 1,
    )


SHAPES: dict[str, Callable[[int], pl.DataFrame]] = {
    "few matches each": lambda matches: _duels(matches, matches // 2),
    "one busy player": _one_busy_player,
    "200 clubs": _many_clubs,
    "long names": _long_names,
    "unsorted dates": lambda matches: _duels(matches).sample(fraction=1, shuffle=True, seed=1),
    "scores": _scores,
    # These have as many seats as the duels have.
    "large fields": _large_fields,
    "fields of 100": lambda matches: logs.fields(matches // 50, 100),
}
