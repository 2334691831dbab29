"""Seeded logs of dated matches among named players, as frames."""

from datetime import date, timedelta

import numpy as np
import polars as pl

PLAYERS = 20_000
DAYS = 3650
SEED = 20_270_102


def _season(
    matches: int, seats: int, players: int
) -> tuple[pl.Series, list[pl.Series], np.ndarray]:
    """Dates, a column of names for each seat, and each seat's performance."""
    random = np.random.default_rng(SEED)
    gaps = random.integers(1, players // seats, (matches, seats))
    seated = (random.integers(0, players, (matches, 1)) + gaps.cumsum(axis=1)) % players
    performance = random.normal(size=players)[seated] + random.gumbel(size=seated.shape)
    days = np.datetime64("2015-01-01") + np.sort(random.integers(0, DAYS, matches))
    names = np.array([f"Player {number}" for number in range(players)], object)
    # From Python strings, so that no cell shares its storage with another.
    return pl.Series(days), [pl.Series(names[seat].tolist()) for seat in seated.T], performance


def duels(matches: int, players: int = PLAYERS) -> pl.DataFrame:
    dates, (a, b), performance = _season(matches, 2, players)
    result = (performance[:, 0] > performance[:, 1]).astype(float)
    return pl.DataFrame({"date": dates, "a": a, "b": b, "result": result})


def duels_with_regulars(matches: int, players: int, regulars: int = 10) -> pl.DataFrame:
    """A few players fill a fifth of the seats."""
    log, random = duels(matches, players - regulars), np.random.default_rng(SEED + 1)
    # Each side has regulars of its own, so that nobody plays themself.
    for side, numbers in zip("ab", np.array_split(np.arange(regulars), 2), strict=True):
        names = np.array(log[side].to_list(), object)
        seats = np.flatnonzero(random.random(matches) < 0.2)
        names[seats] = [f"Regular {number}" for number in random.choice(numbers, len(seats))]
        log = log.with_columns(pl.Series(side, names.tolist()))
    return log


def club_nights(nights: int, matches: int = 30, players: int = 70, came: int = 20) -> pl.DataFrame:
    """A night a week, with matches to 5 among those who came. Some come far more than others."""
    random = np.random.default_rng(SEED)
    keenness, strength = 1 / np.arange(2, players + 2), random.normal(size=players)
    rows = []
    for night in range(nights):
        day = date(2015, 1, 1) + timedelta(7 * night)
        present = random.choice(players, came, replace=False, p=keenness / keenness.sum())
        for _ in range(matches):
            a, b = random.choice(present, 2, replace=False)
            result = float(strength[a] - strength[b] > random.logistic())
            rows.append((day, f"Player {a}", f"Player {b}", result, 5))
    return pl.DataFrame(rows, ["date", "a", "b", "result", "length"], orient="row")


def five_a_side(matches: int) -> pl.DataFrame:
    dates, names, performance = _season(matches, 10, PLAYERS)
    result = (performance[:, :5].sum(axis=1) > performance[:, 5:].sum(axis=1)).astype(float)
    headers = [f"{side}{member}" for side in "ab" for member in range(1, 6)]
    return pl.DataFrame({"date": dates, **dict(zip(headers, names, strict=True)), "result": result})


def fields(matches: int, size: int = 8) -> pl.DataFrame:
    """A row for each player, in no order within the match."""
    dates, names, performance = _season(matches, size, PLAYERS)
    match = np.repeat(np.arange(matches), size)
    return pl.DataFrame(
        {
            "match": match,
            "date": dates.gather(match),
            "player": pl.concat(names).gather(np.tile(np.arange(size) * matches, matches) + match),
            "place": (-performance).argsort().argsort().ravel() + 1,
        }
    )
