"""Polars hangs in a child that was forked after it had run. Formbook says so, and only then."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks by default.")

PROGRAM = """
import json, multiprocessing, sys
import formbook as fb

rows = [{"winner": "Ann", "loser": "Bob", "date": "2024-01-05"}] * 20
more = [{"winner": "Ann", "loser": "Cy", "context": "clay"}]

def attempt(code):
    try:
        eval(code)
    except RuntimeError as error:
        return str(error)
    return "done"

def in_a_child(codes):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.map_async(attempt, codes).get(60)

fb.rate, fb.simulate
before_use = in_a_child(["fb.rate(rows).table", "fb.simulate()"])
matches, undated, fit = fb.read(rows), fb.read(more), fb.smooth(rows)
ratings = fb.rate(matches)
ratings.table, ratings["Ann"]
fb.forks._SECONDS_TO_ANSWER = 0.2
print(json.dumps([before_use, *(in_a_child(codes) for codes in json.loads(sys.argv[1]))]))
"""
WORK = [
    "fb.Elo().duel(fb.Elo().rating(), fb.Elo().rating())",
    "ratings.predict('Ann', 'Bob')",
    "ratings.table",
    "fit.predict('Ann', 'Bob')",
    "len(fb.rate(undated))",
]
WOULD_HANG = [
    "fb.rate(rows)",
    "fb.rate(matches).table",
    "fb.rate(undated).table",
    "fb.rate(undated, 'form').table",
    "fb.evaluate(matches)",
    "fb.tune(matches)",
    "fb.simulate()",
    "fb.smooth(matches).table",
    "ratings.history",
    "ratings.add(matches).table",
    "ratings['ann']",
    "matches.to_frame()",
    "fit.history",
]


def test_a_forked_worker_fails_clearly_only_where_it_would_hang():
    command = [sys.executable, "-c", PROGRAM, json.dumps([WORK, WOULD_HANG])]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    before_use, working, refused = json.loads(done.stdout)
    assert set(before_use + working) == {"done"}
    assert ['get_context("spawn")' in message for message in refused] == [True] * len(WOULD_HANG)
