"""Trying a limit from both sides, in a process that is ended if it takes too much."""

import os
import re
import resource
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

import pytest

from formbook.errors import InputError

GIBIBYTE = 1 << 30
# Each thread's stack and buffers count as memory, so a machine with many cores would need more.
FEW_THREADS = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "2"}
_SECONDS_TO_REFUSE = 10

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory this way.")


def _enter(folder, memory):
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def _attempt(prepare, size, seconds):
    job = prepare(size)
    # Processor time, which a busy machine does not stretch. The alarm is for a job that hangs.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.alarm(10 * seconds)
    try:
        return job()
    except InputError as error:
        return str(error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.alarm(0)


@contextmanager
def capped(seconds, memory=GIBIBYTE):
    """For work that must stay in this process. It fails if it takes this much more of either."""
    held = int(re.search(r"VmData:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]) << 10
    limits = resource.getrlimit(resource.RLIMIT_DATA)
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"It took over {seconds} s."))
    resource.setrlimit(resource.RLIMIT_DATA, (held + memory, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_DATA, limits)
        signal.signal(signal.SIGPROF, handler)


@pytest.fixture
def assert_limit(tmp_path, monkeypatch):
    """`prepare(size)` makes an input and returns a job, which says how much of it was taken."""
    for name, value in FEW_THREADS.items():
        monkeypatch.setenv(name, value)

    def assert_limit(prepare, most, cause, *, seconds=20, memory=GIBIBYTE):
        with ProcessPoolExecutor(1, get_context("spawn"), _enter, (tmp_path, memory)) as child:
            refusal = child.submit(_attempt, prepare, most + 1, _SECONDS_TO_REFUSE).result()
            assert cause in str(refusal), refusal
            taken = child.submit(_attempt, prepare, most, seconds).result()
            assert taken == most, taken

    return assert_limit
