"""Whether outlooks mean what they say, on the NFL's regular seasons.

Run it with FORMBOOK_TEST_DATA set: python -m benchmarks.outlooks
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import formbook as fb

FIRST_SEASON, TOP = 1970, 8
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def _teams(games: pl.DataFrame, system: fb.System, share: float) -> Iterator[tuple[float, ...]]:
    """For each team and season: the part of its place that fell in the middle 80% of its outlook,
    and its forecast and actual share of a top place. Level teams share their places.
    """
    for (year,), season in games.filter(
        pl.col("season") >= FIRST_SEASON, ~pl.col("playoff")
    ).group_by("season"):
        played = season.head(int(share * len(season)))
        before = pl.concat([games.filter(pl.col("season") < year), played])
        columns = ("date", "home", "away", "neutral", "home_score", "away_score")
        outlook = fb.rate(before.select(columns), system).outlook(
            season[len(played) :].select(columns[:4]), played=played.select(columns)
        )
        lead = (pl.col("home_score") - pl.col("away_score")).sign()
        sides = [season.select(team="home", lead=lead), season.select(team="away", lead=-lead)]
        totals = pl.concat(sides).group_by("team").agg(pl.col("lead").sum())
        ranks = (pl.col("lead").rank(end, descending=True).alias(end) for end in ("min", "max"))
        for team, best, worst in totals.select("team", *ranks).rows():
            up_to = np.append(0, outlook.filter(player=team)["chance"].to_numpy().cumsum())
            places = np.arange(best, worst + 1)
            low, high = up_to[places - 1], up_to[places]
            inside = (high.clip(0.1, 0.9) - low.clip(0.1, 0.9)) / (high - low).clip(1e-9)
            yield inside.mean(), up_to[TOP], (places <= TOP).mean()


def main() -> None:
    games = pl.read_csv(Path(os.environ["FORMBOOK_TEST_DATA"], "sport", "nfl.csv"))
    games = games.rename(
        {"team1": "home", "team2": "away", "score1": "home_score", "score2": "away_score"}
    ).with_columns(pl.col("playoff").cast(pl.String).is_in(["0", ""]).not_())
    print(f"Seasons {FIRST_SEASON} to {games['season'].max()}. Top {TOP}: forecast → actual, in %.")
    for system in (fb.Form(), fb.Elo(), fb.Glicko2()):
        for share in (0, 0.5):
            inside, chance, actual = np.array(list(_teams(games, system, share))).T
            band = np.searchsorted(BANDS, chance)
            cells = ", ".join(
                f"{100 * chance[band == at].mean():.0f} → {100 * actual[band == at].mean():.0f}"
                for at in np.unique(band)
            )
            print(
                f"| {system.title} | {share:.0%} | {inside.mean():.1%} of {len(band):,} | {cells} |"
            )


if __name__ == "__main__":
    main()
