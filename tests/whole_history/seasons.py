"""Results drawn from known strengths."""

import numpy as np
import polars as pl

POINTS = 400 / np.log(10)


def season(seed, players, matches, *, days=1, drift=0, spread=200, sides=2, team=1):
    """A row for each player in each match, and the true ratings by day and player."""
    random = np.random.default_rng(seed)
    moves = random.normal(0, drift / np.sqrt(365.25), (days, players))
    truth = random.normal(0, spread, players) + moves.cumsum(axis=0)
    day = np.sort(random.integers(0, days, matches))
    seated = random.random((matches, players)).argsort()[:, : sides * team]
    strengths = truth[day[:, None], seated].reshape(matches, sides, team).mean(axis=2)
    places = (-strengths / POINTS - random.gumbel(size=strengths.shape)).argsort().argsort() + 1
    rows = {
        "match": np.repeat(np.arange(matches), sides * team),
        "date": np.repeat(day, sides * team).astype("datetime64[D]"),
        "player": seated.ravel().astype(str),
        "team": np.tile(np.repeat(np.arange(sides), team), matches),
        "place": np.repeat(places, team),
    }
    return pl.DataFrame(rows), truth


def finishing_orders(rows):
    """Each match's day, and its players' numbers with the best first."""
    orders = rows.sort("match", "place").group_by("match", maintain_order=True)
    day, players = pl.col("date").first().to_physical(), pl.col("player").cast(int)
    return orders.agg(day, players).drop("match").rows()


def by_number(fit, column="rating"):
    return fit.table.sort(pl.col("player").cast(int))[column].to_numpy()


def errors_in_deviations(fit, truth):
    """How far the truth is from each row of the history."""
    history = fit.history.select(
        pl.col("player").cast(int), pl.col("date").to_physical().fill_null(0), "rating", "deviation"
    )
    latest = history.unique("player", keep="last")
    average = truth[latest["date"], latest["player"]].mean()
    true = 1500 + truth[history["date"], history["player"]] - average
    return ((history["rating"] - true) / history["deviation"]).to_numpy()
