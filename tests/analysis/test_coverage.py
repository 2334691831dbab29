"""The 95% band holds the true strength about 95% of the time: 16 players over 200 seasons."""

from itertools import product

import pytest

import formbook as fb
from formbook.systems import all_systems


def coverage(system, **league):
    return fb.simulate(system, seasons=200, **league).coverage


@pytest.mark.parametrize(
    ("system", "length"),
    [
        *((fb.Elo(k=k), 1) for k in (16, 32, 64)),
        *((fb.Fibs(), length) for length in (1, 7)),
        (fb.Glicko(), 1),
        (fb.Glicko2(), 1),
        (fb.Form(), 1),
        (fb.Form(), 7),
    ],
    ids=["elo 16", "elo 32", "elo 64", "fibs 1", "fibs 7", "glicko", "glicko2", "form 1", "form 7"],
)
def test_duels_on_the_1500_scale(system, length):
    for spread, rounds in product((50, 200), (5, 30, 150)):
        assert 0.90 <= coverage(system, spread=spread, rounds=rounds, length=length) <= 0.98


@pytest.mark.parametrize(("name", "most"), [("trueskill", 0.98), ("weng-lin", 0.998)])
def test_duels_on_the_25_scale(name, most):
    # Weng-Lin damps the fall of its deviation by design, so its band errs on the wide side.
    for spread, rounds in product((25 / 12, 25 / 3), (5, 30, 150)):
        assert 0.90 <= coverage(name, spread=spread, rounds=rounds) <= most


@pytest.mark.parametrize("name", all_systems())
@pytest.mark.parametrize("shape", [{"team_size": 2}, {"sides": 4}], ids=["teams", "fields"])
def test_teams_and_fields(name, shape):
    assert 0.90 <= fb.simulate(name, seasons=40, rounds=20, **shape).coverage < 1


@pytest.mark.parametrize("name", ["trueskill", "weng-lin"])
@pytest.mark.parametrize("shape", [{"team_size": 2}, {"sides": 8}], ids=["teams", "fields"])
def test_long_seasons_in_a_wide_pool(name, shape):
    for rounds in (150, 600):
        assert 0.91 <= fb.simulate(name, seasons=40, rounds=rounds, **shape).coverage < 1


@pytest.mark.parametrize("rounds", [5, 30, 150])
def test_form_as_it_comes(rounds):
    assert 0.93 <= fb.simulate("form", seasons=50, rounds=rounds, tell=False).coverage < 1


def test_a_spread_assumed_too_small_makes_the_band_too_narrow():
    held = coverage(fb.Elo(spread=100), spread=200, rounds=5, tell=False)
    assert held == pytest.approx(0.75, abs=0.05)


def test_the_band_shrinks_in_a_wide_field_and_grows_in_a_tight_pack():
    def margin(spread, rounds):
        return fb.simulate(fb.Elo(k=64), spread=spread, rounds=rounds).margin

    assert margin(200, 5) > margin(200, 150)
    assert margin(50, 5) < margin(50, 150)
