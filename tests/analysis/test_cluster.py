"""A real Dask scheduler and two workers, each its own process, on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client
from polars.testing import assert_frame_equal

import formbook as fb
from formbook.cli import run
from tests.analysis.sports import sport

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and a function that counts the tasks that the workers have run."""
    folder = tmp_path_factory.mktemp("cluster")
    found = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            process = subprocess.Popen([*command, "--scheduler-file", found], cwd=folder)
            stack.enter_context(process)
            stack.callback(process.kill)

        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        client = stack.enter_context(
            Client(scheduler_file=found, timeout=120, set_as_default=False)
        )
        client.wait_for_workers(2, timeout=120)

        def tasks_run():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        yield client.scheduler.address, tasks_run


@pytest.fixture
def scheduler(cluster):
    address, tasks_run = cluster
    before = tasks_run()
    yield address
    assert tasks_run() > before, "The work was not done on the cluster."


def test_tuning_and_scoring(scheduler):
    matches = fb.read(sport(150, home=60, surface=50)[0])
    here, there = (
        fb.evaluate(matches, ["elo", "form"], tune=True, scheduler=where)
        for where in (None, scheduler)
    )
    assert here.best.changed()
    assert [score.system for score in there.scores] == [score.system for score in here.scores]
    assert_frame_equal(there.table, here.table, rel_tol=1e-11, abs_tol=1e-11)


def test_many_seasons_however_they_are_cut(scheduler, monkeypatch):
    season = {"seasons": 30, "rounds": 10, "story": "newcomer", "tell": False}
    whole = fb.simulate("form", **season).players
    monkeypatch.setattr("formbook.analysis.simulation._SEATS_IN_A_JOB", 16 * 10 * 7)
    for where in (None, scheduler):
        cut = fb.simulate("form", scheduler=where, **season).players
        assert_frame_equal(cut, whole, rel_tol=1e-11, abs_tol=1e-11)


@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("tune examples/club.csv --system elo", "options"),
        ("evaluate examples/club.csv --system elo --set k=8,16,64", "verdict"),
        ("simulate --seasons 3", "rho"),
    ],
)
def test_the_commands(scheduler, command, key, capsys, request, monkeypatch):
    monkeypatch.chdir(request.config.rootpath)
    answers = []
    for where in ([], ["--scheduler", scheduler]):
        assert run([*command.split(), "--format", "json", *where]) == 0
        answers.append(json.loads(capsys.readouterr().out)[key])
    assert answers[0] == answers[1]


def test_an_address_with_no_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("formbook.analysis.workers._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(fb.InputError, match="There is no Dask scheduler"):
            fb.simulate(scheduler=f"127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:x", "tpc://127.0.0.1:1", "127.0.0.1", ""])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(fb.InputError, match="not an address"):
        fb.simulate(scheduler=address)


def test_without_dask_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(fb.InputError, match=r"\.\[dask\]"):
        fb.simulate(scheduler="unused")
