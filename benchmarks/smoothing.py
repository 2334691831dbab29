"""Whole-history and Bradley-Terry ratings, from a frame of names to the finished table."""

import os
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import evalica
import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from whr.whole_history_rating import WHR

from benchmarks import logs, peers
from benchmarks.measure import Finding, in_turns, race, seconds
from formbook.smoothing import smooth

# Coulom's variance a day, and whole-history-rating's default.
DAILY_VARIANCES = (14, 300)
TOLERANCE = 0.05


def _table(log: pl.DataFrame, **settings: object) -> pl.DataFrame:
    return smooth(log, **{"deviations": False, **settings}).table


def _ms(time: float) -> str:
    return f"{time * 1e3:,.0f} ms"


def _against_whr(log: pl.DataFrame, variance: float) -> Iterator[Finding]:
    """The peer's games are loaded before its clock starts."""
    peer = WHR({"w2": variance, "initial_prior_wins": 1})
    for day, winner, loser in log.select(pl.col("date").to_physical(), "winner", "loser").rows():
        peer.create_game(winner, loser, "B", day, 0)
    fit = partial(smooth, log, drift=(variance * 365.25) ** 0.5, deviations=False)
    ours, theirs = in_turns([lambda: fit(tolerance=TOLERANCE).table, peer._run_one_iteration], 5)
    work, against = f"Whole-history, ATP, w² {variance}", "one whole-history-rating iteration"
    yield Finding(work, _ms(ours), f"{against}, {_ms(theirs)}", theirs / ours, at_least=2)

    loose, tight = (fit(tolerance=tolerance).history["rating"] for tolerance in (TOLERANCE, 1e-6))
    off = (loose - tight).abs().max()
    allowed = f"{TOLERANCE} points"
    yield Finding(f"{work}: worst error", f"{off:.1g} points", allowed, off / TOLERANCE, at_most=1)


def _warm_start(log: pl.DataFrame) -> Finding:
    earlier = smooth(log.head(-100), deviations=False)
    warm = seconds(lambda: earlier.add(log.tail(100)).table, 5)
    cold = seconds(partial(_table, log), 5)
    work = "Whole-history, ATP, 100 matches added"
    return Finding(work, _ms(warm), f"a fresh fit, {_ms(cold)}", cold / warm, at_least=1)


def _against_evalica(work: str, log: pl.DataFrame) -> Finding:
    """Each starts from shared names. The peer stops at its tolerance, or after 100 iterations."""
    ready = peers.evalica_arrays(log)
    log = log.drop("date").with_columns(pl.col("a", "b").cast(pl.Categorical))
    works = [partial(_table, log, drift=0), partial(evalica.bradley_terry, *ready)]
    ours, theirs = in_turns(works, 5)
    return race(f"Bradley-Terry, {work}", len(log) / ours, {"evalica": len(log) / theirs}, 10)


def _strongly_connected(log: pl.DataFrame) -> pl.DataFrame:
    """Matches among the most players who have all, at some remove, beaten one another.

    With anyone else in the results there is no maximum likelihood for the peer to find.
    """
    names, ends = np.unique(log.select("winner", "loser").to_numpy(), return_inverse=True)
    beaten = coo_array((np.ones(len(log)), tuple(ends.T)), (len(names), len(names)))
    _, groups = connected_components(beaten, connection="strong")
    core = log.filter((groups[ends] == np.bincount(groups).argmax()).all(axis=1))
    return core.select("date", a="winner", b="loser", result=1.0)


def _one_against_all(matches: int) -> pl.DataFrame:
    return logs.duels(matches, matches // 10).with_columns(a=pl.lit("The regular"))


def _chain(matches: int) -> pl.DataFrame:
    """Each player meets only the next, 50 times, and tends to win."""
    first = np.arange(matches) // 50
    won = np.random.default_rng(logs.SEED).random(matches) < 0.6
    return pl.DataFrame({"a": first, "b": first + 1, "result": won.astype(float)})


def _peak_bytes(work: Callable[[], object]) -> int:
    """Of NumPy's arrays, which are all that the fit holds."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _growth(
    work: str, make: Callable[[int], pl.DataFrame], count: int, **settings: object
) -> Iterator[Finding]:
    large, small = (partial(_table, make(size), **settings) for size in (count, count // 10))
    long, short = seconds(large, 5), seconds(small, 5)
    yield Finding(work, _ms(long), f"a tenth, {_ms(short)}", long / short, at_most=12)
    most, least = _peak_bytes(large) / 1e6, _peak_bytes(small) / 1e6
    yield Finding(
        f"{work}: memory", f"{most:.0f} MB", f"a tenth, {least:.1f} MB", most / least, at_most=12
    )


def run() -> Iterator[Finding]:
    tennis = Path(os.environ.get("FORMBOOK_TEST_DATA", ""), "sport", "atp.csv")
    if tennis.is_file():
        log = pl.read_csv(tennis, columns=["date", "winner", "loser"], try_parse_dates=True)
        log = log.filter(pl.col("date").dt.year() >= 2000)
        for variance in DAILY_VARIANCES:
            yield from _against_whr(log, variance)
        yield _warm_start(log)
        yield _against_evalica("ATP", _strongly_connected(log))
    else:
        print("FORMBOOK_TEST_DATA has no sport/atp.csv, so tennis is skipped.", file=sys.stderr)
    yield _against_evalica("1M duels, 100 players", logs.duels(1_000_000, 100))
    yield _against_evalica("200,000 duels, 2,000 players", logs.duels(200_000, 2_000))

    def duels(each: int) -> Callable[[int], pl.DataFrame]:
        return lambda matches: logs.duels(matches, 2 * matches // each)

    yield from _growth("Whole-history, 1M duels", duels(100), 1_000_000)
    yield from _growth(
        "Whole-history with bands, 200,000 duels", duels(100), 200_000, deviations=True
    )
    yield from _growth("Whole-history, 500,000 players", duels(4), 1_000_000)
    yield from _growth("Whole-history, one player's 100,000 duels", _one_against_all, 100_000)
    yield from _growth(
        "Whole-history, 10,000 fields of 100", partial(logs.fields, size=100), 10_000
    )
    yield from _growth("Bradley-Terry, a chain of 10,000, no prior", _chain, 500_000, prior=0)
