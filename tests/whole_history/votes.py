"""Duels with draws, drawn from known strengths."""

import numpy as np
import polars as pl

from tests.whole_history.seasons import POINTS


def results(random, gaps, draws):
    """Their mean follows Elo's curve. Between equals, a share `draws` of them are drawn."""
    expected = 1 / (1 + np.exp(-gaps / POINTS))
    drawn = np.minimum(
        draws * 4 * expected * (1 - expected), 2 * np.minimum(expected, 1 - expected)
    )
    luck = random.random(len(gaps))
    return ((luck < expected - drawn / 2) * 1.0 + (luck < expected + drawn / 2)) / 2


def votes(seed, players, count, *, draws=0.0, days=1, drift=0, spread=100, effects=()):
    """The votes, and the true ratings by day and player. `draws` may be given by player."""
    random = np.random.default_rng(seed)
    moves = random.normal(0, drift / np.sqrt(365.25), (days, players))
    truth = random.normal(0, spread, players) + moves.cumsum(axis=0)
    day, a = np.sort(random.integers(0, days, count)), random.integers(0, players, count)
    b = (a + random.integers(1, players, count)) % players
    # Each player has habits, so that a covariate is tangled with the ratings.
    habits = random.normal(size=(len(effects), players))
    values = habits[:, a] - habits[:, b] + random.normal(size=(len(effects), count))
    gaps = truth[day, a] - truth[day, b] + np.array(effects) @ values
    draws = np.broadcast_to(draws, players)
    rows = {
        "date": day.astype("datetime64[D]"),
        "a": a.astype(str),
        "b": b.astype(str),
        "result": results(random, gaps, (draws[a] + draws[b]) / 2),
    }
    return pl.DataFrame(rows | {f"x{at}": row for at, row in enumerate(values)}), truth
