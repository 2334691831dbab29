"""Form against Elo-MMR on real programming contests, and how a field's cost grows.

Accuracy is the measure in the Elo-MMR paper (Ebtekar and Liu, 2021). Times are processor time.
"""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import elo_mmr_py
import numpy as np
import polars as pl
from scipy.stats import kendalltau

import formbook as fb
from benchmarks.measure import Finding

_EXPERIENCED = 5
_RUNS = 3
# The best parameters that the paper's authors found for these contests.
_THEIR_BEST = {"weight_limit": 0.23, "sig_limit": 54, "subsample_size": 100, "subsample_bucket": 2}


def _level_pairs(contest: pl.DataFrame, *columns: str) -> int:
    counts = contest.group_by(columns).len()["len"].to_numpy().astype(int)
    return int(counts @ (counts - 1)) // 2


def accuracy(seats: pl.DataFrame, unscored: float) -> float:
    """The percentage of experienced pairs in which the one rated higher finished ahead or level."""
    scored = seats.filter(
        pl.int_range(pl.len()).over("player") >= _EXPERIENCED,
        pl.col("match") > unscored * pl.col("match").max(),
    )
    shares, entrants = [], []
    for contest in scored.partition_by("match"):
        pairs = len(contest) * (len(contest) - 1) // 2
        placed, rated = (pairs - _level_pairs(contest, name) for name in ("place", "before"))
        if placed:
            # Kendall's tau gives the right pairs less the wrong. A level pair is never wrong.
            tau = kendalltau(contest["before"], -contest["place"]).statistic
            decided = placed + rated - pairs + _level_pairs(contest, "place", "before")
            shares.append(1 - (decided - tau * np.sqrt(placed * rated)) / 2 / pairs)
            entrants.append(len(contest))
    return 100 * float(np.average(shares, weights=entrants))


def _for_elo_mmr(seats: pl.DataFrame) -> list[elo_mmr_py.Contest]:
    low, high = (pl.col("place").rank(end).over("match") - 1 for end in ("min", "max"))
    standings = seats.with_columns(low=low, high=high).sort("match", "low")
    return [
        elo_mmr_py.Contest(standings=contest["player", "low", "high"].rows())
        for contest in standings.partition_by("match")
    ]


def _by_elo_mmr(seats: pl.DataFrame, system: object) -> pl.DataFrame:
    players = elo_mmr_py.rate(_for_elo_mmr(seats), system)
    earlier = seats.select("player", played=pl.int_range(pl.len()).over("player"))
    before = [
        players[name].events[played - 1].rating_mu if played else 0
        for name, played in earlier.rows()
    ]
    return seats.with_columns(before=pl.Series(before))


def _processor_seconds(*works: Callable[[], object]) -> list[float]:
    """The best of several runs of each, taken in turns."""
    times = np.empty((_RUNS, len(works)))
    for turn, which in np.ndindex(times.shape):
        start = time.process_time()
        works[which]()
        times[turn, which] = time.process_time() - start
    return times.min(axis=0).tolist()


def _fields(size: int, kind: type[fb.System]) -> Callable[[], object]:
    random = np.random.default_rng(0)
    strengths = random.normal(size=size)
    frames = (
        pl.DataFrame({"match": match, "place": strengths + random.normal(size=size)})
        .with_row_index("player")
        .with_columns(pl.col("place").rank("ordinal"), player=pl.format("P{}", "player"))
        for match in range(10)
    )
    matches = fb.read(pl.concat(frames))
    return lambda: fb.rate(matches, kind).table


def run() -> Iterator[Finding]:
    for kind in (fb.Form, fb.Elo, fb.Glicko2, fb.TrueSkill, fb.WengLin):
        small, large = _processor_seconds(_fields(10_000, kind), _fields(100_000, kind))
        times = f"{large * 1000:,.0f} ms", f"fields of 10,000, {small * 1000:,.0f} ms"
        # The others sort each field, which costs more once it outgrows the processor's cache.
        goal = 14 if kind is fb.Form else 25
        yield Finding(f"{kind.title}, 10 fields of 100,000", *times, large / small, at_most=goal)
    if "FORMBOOK_TEST_DATA" not in os.environ:
        return
    frame = pl.read_parquet(Path(os.environ["FORMBOOK_TEST_DATA"], "contests/codeforces.parquet"))
    contests, best = _for_elo_mmr(frame), elo_mmr_py.EloMmrConfig(**_THEIR_BEST)
    ours, *theirs = _processor_seconds(
        lambda: fb.rate(frame, fb.Form).table,
        lambda: elo_mmr_py.rate_latest(contests, "mmr-fast"),
        lambda: elo_mmr_py.rate_latest(contests, best),
    )
    times = f"{ours:.2f} s", f"elo-mmr-py, {min(theirs):.1f} s"
    yield Finding("Form, 400 real contests", *times, min(theirs) / ours, at_least=10)

    for title, form, peer, goal in (
        ("untuned", fb.Form(), "mmr-fast", 73.7),
        ("tuned", fb.tune(frame, fb.Form), best, 73.95),
    ):
        both = fb.rate(frame, form).history, _by_elo_mmr(frame, peer)
        (right, peers), late = ([accuracy(each, share) for each in both] for share in (0.1, 0.7))
        yield Finding(
            f"Pairs right, {title} (and in the last 30%)",
            f"{right:.2f}% ({late[0]:.2f}%)",
            f"{goal}%; elo-mmr-py, {peers:.2f}% ({late[1]:.2f}%)",
            right / goal,
            at_least=1,
        )
