"""Forecasts in bulk and a league's outlook, each beside the slower way to get it."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import permutations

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


def run() -> Iterator[Finding]:
    results = fb.read(logs.duels(100_000, 1_000))
    fixtures = logs.duels(FIXTURES, 1_000).drop("result")
    ahead = results.span[1] - fixtures["date"][0] + timedelta(1)
    fixtures = fixtures.with_columns(pl.col("date") + ahead)
    for kind in all_systems().values():
        yield _bulk(kind(), results, fixtures)
    yield _outlook()
