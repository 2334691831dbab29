"""Random lists of matches, and a fresh interpreter to run code in."""

import os
import subprocess
import sys
from datetime import date, timedelta
from itertools import accumulate

import numpy as np
import polars as pl
import pytest
from hypothesis import strategies as st

import formbook as fb
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
from formbook.names import Names
from formbook.systems import all_systems

PLAYERS = 9
SYSTEMS = {
    **{name: kind(advantage=kind().deviation / 5) for name, kind in all_systems().items()},
    "glicko by period": fb.Glicko(period=7, advantage=30),
    "glicko2 by period": fb.Glicko2(period=7, advantage=30),
}
every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)

_FACTS = {
    "line": pl.Int64,
    "date": pl.Date,
    "length": pl.Int64,
    "advantage": pl.Boolean,
    "context": pl.String,
    "score_a": pl.Float64,
    "score_b": pl.Float64,
}

DUELS = st.just([1, 1])
ANY_SHAPE = st.one_of(
    DUELS,
    st.lists(st.integers(1, 4), min_size=2, max_size=2),
    st.lists(st.just(1), min_size=3, max_size=PLAYERS),
    st.lists(st.integers(1, 2), min_size=3, max_size=4),
)


@st.composite
def logs(draw, shapes, *, partial_play=False):
    """Dated matches with ties, lengths, neutral grounds, contexts and scores."""
    starts, seats, facts, day = [0], [], [], date(2025, 1, 1)
    chance = draw(st.randoms(use_true_random=True))
    for line, sizes in enumerate(draw(st.lists(shapes, min_size=1, max_size=25)), 1):
        players = chance.sample(range(PLAYERS), sum(sizes))
        for size, end in zip(sizes, accumulate(sizes), strict=True):
            place = chance.randint(1, len(sizes))
            for seat, player in enumerate(players[end - size : end]):
                weight = chance.choice([1, 1, 1, 0.4]) if partial_play else 1
                seats.append((player, place, seat == 0, weight))
        starts.append(len(seats))
        day += timedelta(chance.choice([0, 0, 1, 5, 40]))
        scored = len(sizes) == 2 and chance.random() < 0.7
        scores = [chance.randrange(9) if scored else None for _ in "ab"]
        context = chance.choice(["Clay", "Grass", None])
        facts.append((line, day, chance.choice([1, 7]), chance.random() < 0.5, context, *scores))
    columns = zip(zip(*seats, strict=True), (np.int32, float, bool, float), strict=True)
    return fb.Matches(
        Names(pl.Series([f"P{number}" for number in range(PLAYERS)])),
        np.array(starts),
        *(np.array(column, dtype) for column, dtype in columns),
        pl.DataFrame(facts, _FACTS, orient="row"),
    )


def replayed(system, matches, **options):
    return replay(Roster.opening(system, {}, exact=False), matches, **options)


def assert_same_replay(one, other):
    np.testing.assert_array_equal(one.roster.tally, other.roster.tally)
    for figures, others in (
        (one.roster.states, other.roster.states),
        (one.before, other.before),
        (one.after, other.after),
    ):
        np.testing.assert_allclose(figures, others, rtol=1e-11, atol=1e-11, equal_nan=False)


def duels(*lines):
    """Rows from lines such as "2025-01-31 Ann Bob", the winner first. The date is optional."""
    return [
        dict(zip(["loser", "winner", "date"], line.split()[::-1], strict=False)) for line in lines
    ]


def output_of(code, **environment):
    run = subprocess.run(
        [sys.executable, "-W", "error", "-c", code],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.strip()
