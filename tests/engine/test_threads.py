import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from polars.testing import assert_frame_equal

import formbook as fb
from formbook.engine import runner
from formbook.engine.second_core import SecondCore
from tests.engine.logs import duels, output_of


def test_threads_share_one_ratings():
    season = fb.simulate(players=20, rounds=20).matches
    shared = fb.rate(season, "glicko2")

    def views(ratings, number):
        added = ratings.add(duels(f"Ann Guest{number}"))
        return added.table, ratings.history, ratings.table

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(views, [shared] * 16, range(16)))
    for number, frames in enumerate(together):
        for frame, alone in zip(frames, views(fb.rate(season, "glicko2"), number), strict=True):
            assert_frame_equal(frame, alone)


def test_threads_compile_at_once(tmp_path):
    code = """
import sys
from concurrent.futures import ThreadPoolExecutor
import formbook as fb
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
matches = fb.read([{"winner": "Ann", "loser": "Bob"}])
def best(system):
    roster = replay(Roster.opening(system, {}, exact=False), matches, compile=True).roster
    return roster.states[:, 0].max()
sys.setswitchinterval(1e-5)
print(*ThreadPoolExecutor(4).map(best, [fb.Elo(), fb.Fibs(), fb.Elo(k=10), fb.Fibs(boost=1)]))
"""
    assert output_of(code, NUMBA_CACHE_DIR=str(tmp_path)) == "1516.0 1510.0 1505.0 1502.0"


def test_a_club_can_be_rated_while_the_program_exits():
    code = """
import atexit
import formbook as fb
ratings = fb.rate([{"winner": "Ann", "loser": "Bob"}])
atexit.register(lambda: print(ratings["Ann"].rating))
"""
    assert output_of(code) == "1516.0"


@pytest.mark.parametrize("start", ["atexit.register(show)", "Thread(target=outlive).start()"])
def test_a_long_log_is_rated_alike_after_the_main_thread_has_ended(start):
    code = f"""
import atexit
from threading import Thread, main_thread
import numpy as np
import polars as pl
import formbook as fb
winners = np.random.default_rng(0).integers(0, 500, 300_000)
log = pl.DataFrame({{"winner": winners, "loser": winners + 1}})
def show():
    print(*fb.rate(log).table.select("rating", "deviation", "wins").std().row(0))
def outlive():
    main_thread().join()
    show()
show()
{start}
"""
    on_two_cores, afterwards = output_of(code).splitlines()
    assert afterwards == on_two_cores


def test_a_second_core_keeps_its_order_when_threads_are_refused():
    done = []
    with SecondCore() as second_core:
        second_core.submit(lambda: (time.sleep(0.05), done.append(1)))
        with patch.object(ThreadPoolExecutor, "submit", side_effect=RuntimeError):
            second_core.submit(done.append, 2).result()
    assert done == [1, 2]


def wait_for(flags, at):
    flags[0], turns = 1, 0
    # The write makes the compiler read the flag again, since `at` might be its place.
    while flags[1] == 0 and turns < 10**10:
        turns += 1
        flags[at] = turns
    return flags[1]


def test_compiled_code_releases_the_gil():
    flags = np.zeros(3, np.int64)
    compiled = runner.compiled(wait_for, (flags, 2), 0, compile=True)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(compiled, flags, 2)
        while not flags[0]:
            time.sleep(0.001)
        flags[1] = 7
        assert waiting.result() == 7
