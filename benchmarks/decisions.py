"""Forecasts in bulk, a league's outlook, even teams and a long queue."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import permutations

import numpy as np
import polars as pl

import formbook as fb
from benchmarks import logs
from benchmarks.measure import Finding, race, seconds
from formbook.systems import all_systems

FIXTURES, LOOPED = 1_000_000, 5_000
TEAMS, SEASONS = 20, 10_000


def _bulk(system: fb.System, results: fb.Matches, fixtures: pl.DataFrame) -> Finding:
    """Ours starts from a frame of names and ages each rating. The loop is spared the dates."""
    ratings, pairs = fb.rate(results, system), fixtures.head(LOOPED).select("a", "b").rows()
    ours = seconds(lambda: ratings.forecast(fixtures), 3)
    loop = seconds(lambda: [ratings.chances(a, b) for a, b in pairs], 3)
    work = f"1M fixtures, {system.title}"
    return race(work, len(fixtures) / ours, {"a loop of `chances`": LOOPED / loop}, 50)


def _outlook() -> Finding:
    ratings = fb.rate(logs.duels(2_000, TEAMS), fb.Form())
    fixtures = pl.DataFrame(list(permutations(ratings, 2)), ["a", "b"], orient="row")
    as_many = fb.read(logs.duels(SEASONS * len(fixtures), TEAMS))
    ours = seconds(lambda: ratings.outlook(fixtures, seasons=SEASONS), 3)
    replay = seconds(lambda: fb.rate(as_many, fb.Form()).table, 3)
    against = f"a Form replay of as many, {replay * 1e3:,.0f} ms"
    work = "Outlook, 10,000 seasons of 380"
    return Finding(work, f"{ours * 1e3:,.0f} ms", against, ours / replay, at_most=2)


def _pool(count: int) -> tuple[fb.Ratings, list[str]]:
    figures = np.random.default_rng(logs.SEED).normal(1500, 200, count)
    opening = {f"Player {number}": figure for number, figure in enumerate(figures)}
    return fb.rate([], fb.Elo(), opening=opening), list(opening)


def _wait(work: str, taken: float, allowed: float) -> Finding:
    return Finding(work, f"{taken * 1e3:,.0f} ms", f"{allowed:g} s", taken / allowed, at_most=1)


def _teams(count: int, teams: int) -> Finding:
    ratings, names = _pool(count)
    split = partial(fb.balance, ratings, names, teams)
    spread = np.ptp([np.mean([ratings[name].rating for name in team]) for team in split()])
    return _wait(f"{count} players in {teams} teams, {spread:.2g} apart", seconds(split, 3), 0.5)


def _queue() -> Finding:
    ratings = fb.rate(logs.duels(200_000, 10_001), fb.Form())
    waiting = list(ratings)
    return _wait("A queue of 10,001", seconds(partial(fb.pair_up, ratings, waiting), 3), 3)


def run() -> Iterator[Finding]:
    results = fb.read(logs.duels(100_000, 1_000))
    fixtures = logs.duels(FIXTURES, 1_000).drop("result")
    ahead = results.span[1] - fixtures["date"][0] + timedelta(1)
    fixtures = fixtures.with_columns(pl.col("date") + ahead)
    for kind in all_systems().values():
        yield _bulk(kind(), results, fixtures)
    yield _outlook()
    for count, teams in ((16, 2), (16, 3), (16, 5), (100, 2), (100, 10), (100, 20)):
        yield _teams(count, teams)
    yield _queue()
