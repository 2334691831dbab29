"""Made-up results whose truth is known."""

import numpy as np
import polars as pl

import formbook as fb

SURFACES = np.array(["Clay", "Grass", "Hard"])


def sport(count=300, players=12, *, spread=150, home=0, surface=0, unit=1, seed=0):
    """Dated duels with scores, and each player's strength.

    A margin is the gap plus normal luck, scaled so that wins nearly follow Elo's curve.
    """
    random = np.random.default_rng(seed)
    strengths = random.normal(0, spread, players)
    likings = random.normal(0, surface, (players, len(SURFACES)))
    a = random.integers(0, players, count)
    b = (a + random.integers(1, players, count)) % players
    court = random.integers(0, len(SURFACES), count)
    gap = strengths[a] + likings[a, court] + home - strengths[b] - likings[b, court]
    lead = (gap + random.normal(0, 290, count)) / 100
    rows = {
        "date": np.datetime64("2020-01-01") + np.arange(count) // players,
        "home": np.char.add("P", a.astype(str)),
        "away": np.char.add("P", b.astype(str)),
        "home_score": unit * (20 + lead / 2),
        "away_score": unit * (20 - lead / 2),
        "context": SURFACES[court],
    }
    return pl.DataFrame(rows), {
        f"P{n}": each for n, each in enumerate(strengths - strengths.mean())
    }


def coin_flips(count, players=20, seed=0):
    """The winner first, with all that could give that away: a score, a context and a ground."""
    rows, _ = sport(count, players, spread=0, seed=seed)
    won, sides = pl.col("home_score") > pl.col("away_score"), ("home_score", "away_score")
    return fb.read(
        rows.select(
            "date",
            "context",
            winner=pl.when(won).then("home").otherwise("away"),
            loser=pl.when(won).then("away").otherwise("home"),
            winner_score=pl.max_horizontal(sides),
            loser_score=pl.min_horizontal(sides),
            neutral=False,
        )
    )
