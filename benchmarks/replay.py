"""A million dated matches among 20,000 players, from a frame of names to the finished table."""

from collections.abc import Callable, Iterator

import elote
import polars as pl
from riix.models.elo import Elo
from riix.models.glicko import Glicko
from riix.models.glicko2 import Glicko2
from riix.models.trueskill import TrueSkill
from riix.models.weng_lin import WengLin

import formbook as fb
from benchmarks import logs, peers
from benchmarks.measure import Finding, in_turns, race

MATCHES = 1_000_000
RUNS = 5

# For each peer: how to run it, and on how long a prefix of the log.
Peers = dict[str, tuple[Callable[[pl.DataFrame], peers.Work], int]]


def _riix(
    kind: type, methods: tuple[str, ...] = ("iterative", "batched"), **settings: object
) -> Peers:
    return {
        f"riix {method}": (peers.with_riix(kind, method, **settings), 100_000) for method in methods
    }


def _elote(competitor: type) -> Peers:
    return {"elote": (peers.with_elote(competitor), 100_000)}


def _race(work: str, log: pl.DataFrame, system: fb.System, rivals: Peers, goal: float) -> Finding:
    count = log["match"].n_unique() if "match" in log else len(log)
    runs = [prepare(log.head(part * len(log) // count)) for prepare, part in rivals.values()]
    # Our first two runs may load or compile code, and are counted among the five all the same.
    ours, *theirs = in_turns([lambda: fb.rate(log, system).table, *runs], RUNS)
    rates = {name: rivals[name][1] / time for name, time in zip(rivals, theirs, strict=True)}
    return race(work, count / ours, rates, goal)


def _against_evalica(work: str, log: pl.DataFrame) -> Iterator[Finding]:
    """Each side from plain names, and then each from its own kind of shared names."""
    lists: Peers = {"evalica from lists": (peers.with_evalica(peers.evalica_lists), len(log))}
    yield _race(work, log, fb.Elo(), lists, 16)
    best: Peers = {"evalica from arrays": (peers.with_evalica(peers.evalica_arrays), len(log))}
    shared = log.with_columns(pl.col("a", "b").cast(pl.Categorical))
    yield _race(f"{work}, each at its best", shared, fb.Elo(), best, 8)


def run() -> Iterator[Finding]:
    yield from _against_evalica(
        "Elo, 1.5M with regulars", logs.duels_with_regulars(1_500_000, 12_000)
    )
    log = logs.duels(MATCHES)
    yield from _against_evalica("Elo", log)
    openskill: Peers = {"openskill": (peers.with_openskill, 20_000)}
    trueskill: Peers = {"trueskill": (peers.with_trueskill, 2_000)}
    evalica: Peers = {
        "evalica's Elo from lists": (peers.with_evalica(peers.evalica_lists), MATCHES)
    }
    glicko2: Peers = {"glicko2": (peers.with_glicko2, 20_000)}

    yield _race("Elo, other peers", log, fb.Elo(), _riix(Elo) | _elote(elote.EloCompetitor), 10)
    yield _race("FIBS", log.with_columns(length=5), fb.Fibs(), evalica, 16)
    yield _race("Glicko", log, fb.Glicko(), _riix(Glicko) | _elote(elote.GlickoCompetitor), 50)
    yield _race(
        "Glicko-2",
        log,
        fb.Glicko2(),
        _riix(Glicko2) | _elote(elote.Glicko2Competitor) | glicko2,
        80,
    )
    yield _race(
        "TrueSkill",
        log,
        fb.TrueSkill(),
        _riix(TrueSkill) | _elote(elote.TrueSkillCompetitor) | trueskill,
        50,
    )
    yield _race(
        "Weng-Lin", log, fb.WengLin(), _riix(WengLin, ("iterative",), model="bt") | openskill, 150
    )
    yield _race("Form", log, fb.Form(), openskill, 30)

    log = logs.five_a_side(MATCHES)
    yield _race("Weng-Lin, 5 v 5", log, fb.WengLin(), openskill, 100)
    yield _race("TrueSkill, 5 v 5", log, fb.TrueSkill(), trueskill, 500)

    log = logs.fields(MATCHES)
    yield _race("Weng-Lin, fields of 8", log, fb.WengLin(), openskill, 75)
    yield _race("TrueSkill, fields of 8", log, fb.TrueSkill(), trueskill, 200)
