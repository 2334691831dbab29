"""Leaderboards: a race with arena-rank, and how many matches `next_pairs` saves."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks import logs
from benchmarks.measure import Finding, seconds
from formbook.engine.whole_history.smoothed import Smoothed
from formbook.smoothing import smooth
from formbook.systems.curves import ELO_SLOPE

RUNS = 3
EFFECTS = {"length": 40, "lists": -20, "headers": 10, "bold": 5}
PLAYERS, SPREAD, TOP = 50, 150, 10
OPENING, BATCH, BUDGET, POOLS = 250, 50, 4_000, 30


def _votes(count: int, players: int) -> pl.DataFrame:
    """About a third are ties. Each player has habits, so covariates are tangled with ratings."""
    random = np.random.default_rng(logs.SEED)
    truth, habits = random.normal(0, 100, players), random.normal(size=(len(EFFECTS), players))
    a, b = _random_pairs(random, count, players)
    gaps = habits[:, a] - habits[:, b] + random.normal(size=(len(EFFECTS), count))
    edge = truth[a] - truth[b] + np.array(list(EFFECTS.values())) @ gaps
    halves = (random.logistic(size=(2, count)) < edge * ELO_SLOPE).sum(axis=0)
    names = pl.Series([f"model-{number}" for number in range(players)])
    votes = {"model_a": names.gather(a), "model_b": names.gather(b)}
    votes["winner"] = pl.Series(["model_b", "tie", "model_a"]).gather(halves)
    return pl.DataFrame(
        votes | {f"{name}_gap": row for name, row in zip(EFFECTS, gaps, strict=True)}
    )


def _random_pairs(random: np.random.Generator, count: int, players: int) -> np.ndarray:
    a = random.integers(0, players, count)
    return np.array([a, (a + random.integers(1, players, count)) % players])


def _against_arena_rank(
    python: str, votes: pl.DataFrame, covariates: list[str], goal: float
) -> Iterator[Finding]:
    """Each starts from its own kind of frame, and has the best of as many runs."""
    votes = votes.select("model_a", "model_b", "winner", *covariates)
    with TemporaryDirectory() as folder:
        votes.write_parquet(path := Path(folder, "votes.parquet"))
        command = [python, "-m", "benchmarks.arena_peer", path, str(RUNS), *covariates]
        peer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def fit() -> tuple[pl.DataFrame, pl.DataFrame]:
        fitted = smooth(votes, drift=0, prior=0, covariates=covariates)
        return fitted.table, fitted.effects

    ours, theirs = seconds(fit, RUNS), peer["seconds"]
    work = f"1M votes, 200 players, {len(covariates) or 'no'} covariates"
    against = f"arena-rank, {theirs * 1e3:,.0f} ms"
    yield Finding(work, f"{ours * 1e3:,.0f} ms", against, theirs / ours, at_least=goal)

    table, effects = fit()
    table = table.join(
        pl.DataFrame({name: peer[name] for name in ("player", "rating", "margin")}), "player"
    )
    apart = (table["rating"] - table["rating_right"]).to_numpy()
    off = np.abs(
        np.append(apart - apart.mean(), effects["effect"].to_numpy() - peer["effects"])
    ).max()
    yield Finding(
        f"{work}: furthest apart", f"{off:.1g} points", "0.1 points", off / 0.1, at_most=1
    )
    ratio = (table["margin"] / table["margin_right"]).mean()
    margins = [f"±{table[name].mean():.2f}" for name in ("margin", "margin_right")]
    yield Finding(f"{work}: mean ±", margins[0], f"arena-rank, {margins[1]}", ratio, at_most=1.05)


def _played(random: np.random.Generator, truth: np.ndarray, pairs: np.ndarray) -> pl.DataFrame:
    a, b = pairs
    won = random.logistic(size=len(a)) < (truth[a] - truth[b]) * ELO_SLOPE
    return pl.DataFrame({"winner": np.where(won, a, b), "loser": np.where(won, b, a)})


def _missed(fit: Smoothed, truth: np.ndarray) -> int:
    """How many of the true top ten the table's top ten lacks."""
    return len(set(truth.argsort()[-TOP:].astype(str)) - set(fit.keys()[:TOP]))


def _missed_at_random(random: np.random.Generator, truth: np.ndarray) -> int:
    played = _played(random, truth, _random_pairs(random, BUDGET, PLAYERS))
    return _missed(smooth(played, drift=0), truth)


def _missed_with_advice(random: np.random.Generator, truth: np.ndarray) -> Iterator[int]:
    """After a random opening, and then after each batch."""
    played = _played(random, truth, _random_pairs(random, OPENING, PLAYERS))
    while len(played) <= BUDGET:
        fit = smooth(played, drift=0)
        yield _missed(fit, truth)
        batch = _played(random, truth, np.array(fit.next_pairs(BATCH), int).T)
        played = pl.concat([played, batch], rechunk=True)


def _advice() -> Finding:
    """The matches after which advised pools stay, on average, as right as random ones end."""
    random = np.random.default_rng(logs.SEED)
    pools = random.normal(0, SPREAD, (POOLS, PLAYERS))
    target = np.mean([_missed_at_random(random, truth) for truth in pools for _ in range(10)])
    advised = np.mean([list(_missed_with_advice(random, truth)) for truth in pools], axis=0)
    needed = OPENING + BATCH * (np.flatnonzero(advised > target).max(initial=-1) + 1)
    work = f"Matches to find {TOP - target:.1f} of the top {TOP} among {PLAYERS}"
    against = f"random pairs, {BUDGET:,}"
    return Finding(work, f"{needed:,}", against, needed / BUDGET, at_most=0.667)


def run() -> Iterator[Finding]:
    if python := os.environ.get("ARENA_PYTHON"):
        votes = _votes(1_000_000, 200)
        yield from _against_arena_rank(python, votes, [], 15)
        yield from _against_arena_rank(python, votes, [f"{name}_gap" for name in EFFECTS], 4)
    else:
        print("ARENA_PYTHON names no Python with arena-rank, so it is skipped.", file=sys.stderr)
    yield _advice()
