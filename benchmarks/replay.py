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
from benchmarks.measure import Finding, race, seconds

MATCHES = 1_000_000
TURNS = 3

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
    """They take turns, so that one busy moment can't spoil all of anyone's runs."""
    runs = {
        name: (prepare(log.head(matches * len(log) // MATCHES)), matches)
        for name, (prepare, matches) in rivals.items()
    }
    ours, rates = 0.0, dict.fromkeys(rivals, 0.0)
    for _ in range(TURNS):
        # The first two runs of all load or compile the code.
        ours = max(ours, MATCHES / seconds(lambda: fb.rate(log, system).table, 3))
        for name, (run, matches) in runs.items():
            rates[name] = max(rates[name], matches / seconds(run, 1))
    return race(work, ours, rates, goal)


def run() -> Iterator[Finding]:
    log = logs.duels(MATCHES)
    openskill: Peers = {"openskill": (peers.with_openskill, 20_000)}
    trueskill: Peers = {"trueskill": (peers.with_trueskill, 2_000)}
    evalica: Peers = {"evalica": (peers.with_evalica, MATCHES)}
    glicko2: Peers = {"glicko2": (peers.with_glicko2, 20_000)}

    yield _race("Elo", log, fb.Elo(), evalica | _riix(Elo) | _elote(elote.EloCompetitor), 16)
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
