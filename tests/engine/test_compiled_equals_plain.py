from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from formbook.engine import runner
from formbook.engine.loop import age_players
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
from tests.engine.logs import (
    ANY_SHAPE,
    DUELS,
    SYSTEMS,
    assert_same_replay,
    every_system,
    logs,
    output_of,
    replayed,
)


def assert_paths_agree(system, matches, seats_in_a_batch, history):
    plain = replayed(system, matches, history=history, compile=False)
    with patch("formbook.engine.replay._SEATS_IN_A_BATCH", seats_in_a_batch):
        assert_same_replay(replayed(system, matches, history=history, compile=False), plain)
        with patch.object(runner, "_run_plain", side_effect=AssertionError("It ran uncompiled.")):
            assert_same_replay(replayed(system, matches, history=history, compile=True), plain)


batch_sizes = st.sampled_from([1, 7, 1000])


@every_system
@settings(max_examples=25)
@given(logs(DUELS), batch_sizes)
def test_duels(system, matches, seats):
    assert_paths_agree(system, matches, seats, history=False)


@settings(max_examples=25)
@given(logs(DUELS), batch_sizes)
def test_duels_with_their_history(matches, seats):
    assert_paths_agree(fb.Glicko2(advantage=30), matches, seats, history=True)


@every_system
@settings(max_examples=40)
@given(st.data(), batch_sizes)
def test_every_shape_with_its_history(system, data, seats):
    matches = data.draw(logs(ANY_SHAPE, partial_play=system.takes_partial_play))
    assert_paths_agree(system, matches, seats, history=True)


@every_system
@settings(max_examples=10)
@given(logs(ANY_SHAPE))
def test_gaps_of_a_million(system, matches):
    opening = {"P0": system.rating(1e6), "P1": system.rating(-1e6), "P2": system.rating(1e6)}
    roster = Roster.opening(system, opening, exact=False)
    plain, compiled = (replay(roster, matches, history=True, compile=c) for c in (False, True))
    assert np.isfinite(compiled.after).all()
    np.testing.assert_allclose(compiled.after, plain.after, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("team_size", [1, 2])
def test_a_season_longer_than_a_real_batch(team_size):
    season = fb.simulate(players=400, rounds=2, draws=0.2, team_size=team_size).matches
    matches = season.take(np.tile(np.arange(len(season)), 340)).by_date()
    assert len(matches.players) > 2**18
    plain, compiled = (replayed(fb.Elo(), matches, compile=c) for c in (False, True))
    assert_same_replay(compiled, plain)


@pytest.mark.parametrize("system", [fb.Elo(advantage=30, boost=2, settled=3), fb.Fibs()], ids=repr)
@settings(max_examples=25)
@given(logs(DUELS), batch_sizes)
def test_duels_played_in_halves_end_in_the_very_same_states(system, matches, seats):
    whole = replayed(system, matches, compile=True).roster
    with (
        patch("formbook.engine.replay._SEATS_IN_A_BATCH", seats),
        patch("formbook.engine.replay.play_matches", None),
        patch("formbook.engine.replay.has_second_core", lambda: True),
        patch.object(runner, "SECONDS_TO_COMPILE", 0),
    ):
        halves = replayed(system, matches, compile=True).roster
    np.testing.assert_array_equal(halves.states, whole.states)
    np.testing.assert_array_equal(halves.tally, whole.tally)


@pytest.mark.parametrize("system", [fb.Glicko(), fb.Glicko2(period=7)], ids=["glicko", "by period"])
@settings(max_examples=10)
@given(logs(DUELS))
def test_ageing_a_table(system, matches):
    roster, aged = replayed(system, matches).roster, []
    for compile in (False, True):
        aged.append(roster.states.copy())
        arguments = (system.for_replay(), aged[-1], roster.idle_since(), len(roster.names), 1100)
        runner.choose(age_players, arguments, 0, compile)(*arguments)
    assert not np.array_equal(aged[0], roster.states)
    np.testing.assert_allclose(*aged, rtol=1e-12)


@pytest.mark.parametrize("name", ["glicko2 by period", "trueskill", "weng-lin"])
def test_a_large_field(name):
    places = np.random.default_rng(0).integers(1, 300, (2, 520))
    rows = [
        {"match": match, "player": f"P{player}", "place": int(place)}
        for (match, player), place in np.ndenumerate(places)
    ]
    plain, compiled = (
        replayed(SYSTEMS[name], fb.read(rows), history=True, compile=c) for c in (False, True)
    )
    np.testing.assert_allclose(compiled.after, plain.after, rtol=1e-9)


def test_a_new_process_runs_every_system_without_numba():
    code = """
import sys
from dataclasses import replace
import formbook as fb
from tests.engine.logs import SYSTEMS, assert_same_replay, replayed
matches = fb.simulate(players=8, rounds=3, draws=0.2, team_size=2).matches
# As in the tests above, whose compiled code then serves.
matches = replace(matches, places=matches.places.astype(float))
for system in SYSTEMS.values():
    assert_same_replay(*(replayed(system, matches, history=True, compile=c) for c in (True, False)))
print("numba" in sys.modules)
"""
    output_of(code)
    assert output_of(code) == "False"
