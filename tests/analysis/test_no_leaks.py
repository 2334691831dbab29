"""A forecast knows nothing of its own match or of later ones."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from formbook.analysis.trial import Trial
from tests.analysis.sports import coin_flips, sport
from tests.engine.logs import ANY_SHAPE, every_system, logs
from tests.systems.cases import every_kind


def reversed_from(matches, first):
    """Every result from one match on is turned round, and its scores are changed."""
    places = matches.places.astype(float)
    places[matches.starts[first] :] *= -1
    later = pl.int_range(pl.len()) >= first
    scores = pl.when(later).then(99).otherwise("score_b").alias("score_b")
    return replace(matches, places=places, facts=matches.facts.with_columns(scores))


@every_system
@settings(max_examples=15)
@given(logs(ANY_SHAPE), st.data())
def test_changing_a_result_changes_no_forecast_up_to_its_own(system, matches, data):
    first = data.draw(st.integers(0, len(matches) - 1))
    trial, changed = Trial.of(matches), Trial.of(reversed_from(matches, first))
    known = slice(trial.starts[first + 1])
    before, after = (each.forecasts(system, False)[known] for each in (trial, changed))
    np.testing.assert_array_equal(before, after)


@every_kind
def test_tuning_never_sees_the_scored_matches(kind):
    matches = fb.read(sport(60, 6)[0])
    tuned = fb.tune(matches, kind)
    assert fb.tune(reversed_from(matches, 42), kind) == tuned
    assert fb.tune(reversed_from(matches, 41), kind) != tuned


@every_kind
def test_coin_flips_listed_winner_first_teach_nothing(kind):
    matches = coin_flips(4000)
    assert "score_a" in matches.facts
    (score,) = fb.evaluate(matches, kind, tune=True).scores
    assert 0.69 < score.log_loss < 0.705
    assert score.accuracy == pytest.approx(0.5, abs=0.045)
    assert score.system.advantage == 0


@every_kind
def test_which_side_is_listed_first_changes_no_figure(kind):
    rows = sport(80)[0].rename(lambda name: name.replace("home", "a").replace("away", "b"))
    rows = rows.rename({"a_score": "score_a", "b_score": "score_b"})
    swapped = rows.rename({"a": "b", "b": "a", "score_a": "score_b", "score_b": "score_a"})
    one, other = (fb.evaluate(each, kind, scored=1) for each in (rows, swapped))
    for view in ("table", "calibration"):
        figures = (getattr(each, view).drop("system").to_numpy() for each in (one, other))
        np.testing.assert_allclose(*figures, rtol=1e-9)


def test_an_even_forecast_is_half_right_though_the_winner_comes_first():
    found = fb.evaluate(coin_flips(100), fb.Elo(k=0))
    assert found.scores[0].accuracy == 0.5
    assert found.calibration["actual"].to_list() == [0.5]
