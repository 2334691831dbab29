from dataclasses import replace
from math import log, sqrt

import numpy as np
import polars as pl
import pytest

import formbook as fb
from formbook.engine.whole_history import bands
from formbook.smoothing import smooth
from tests.engine.logs import duels
from tests.whole_history.seasons import POINTS, errors_in_deviations, season


def test_two_players_have_the_textbook_error_of_a_log_odds():
    fit = smooth(duels(*["Ann Bob"] * 30, *["Bob Ann"] * 10), prior=0)
    assert fit["Ann"].rating - fit["Bob"].rating == pytest.approx(POINTS * log(3), abs=1e-3)
    # Each is half the gap from the average.
    assert fit["Ann"].deviation == pytest.approx(POINTS * sqrt(1 / 30 + 1 / 10) / 2, abs=1e-3)


@pytest.mark.parametrize(
    "shape",
    [{}, {"drift": 150, "days": 700}, {"sides": 6}, {"team": 2}],
    ids=["still", "drifting", "fields", "teams"],
)
def test_a_band_holds_the_truth_about_95_times_in_100(shape):
    held = []
    for seed in range(40):
        rows, truth = season(seed, 16, 160, **shape)
        fit = smooth(rows, drift=shape.get("drift", 0))
        held.append(np.mean(abs(errors_in_deviations(fit, truth)) < 1.96))
    assert 0.92 < np.mean(held) < 0.98


@pytest.mark.parametrize(
    "shape", [{"days": 1}, {"days": 900}, {"days": 900, "sides": 3, "team": 2}], ids=str
)
def test_sampled_deviations_are_near_exact_ones(shape, monkeypatch):
    rows, _ = season(4, 40, 150, **shape)
    exact = smooth(rows).history["deviation"]
    monkeypatch.setattr(bands, "_MOST_DENSE", 0)
    ratios = (smooth(rows).history["deviation"] / exact).to_numpy()
    assert ratios.mean() == pytest.approx(1, abs=0.02)
    assert 0 < ratios.std() < 0.04


def test_the_gap_between_two_clubs_stays_in_doubt_however_much_each_plays():
    within = ["Ann Bob", "Bob Ann", "Cy Di", "Di Cy"] * 500
    # The gap is known from four priors and two matches alone. Its variance is 1 / (1/2 + 1/2).
    assert smooth(duels(*within, "Ann Cy", "Cy Ann"))["Bob"].deviation == pytest.approx(
        POINTS / 2, rel=0.01
    )


def test_an_idle_players_band_widens_until_the_tables_day():
    fit = smooth(duels("2020-01-01 Ann Bob", "2024-01-01 Bob Cy"), drift=50)
    then = fit.history.filter(player="Ann")["deviation"].item()
    assert fit["Ann"].deviation == pytest.approx(sqrt(then**2 + 4 * 50**2))


def test_without_errors_the_ratings_are_the_same_and_the_bands_are_empty():
    rows, _ = season(5, 8, 40, days=100)
    bare, full = smooth(rows, deviations=False), smooth(rows)
    unknown = pl.col("deviation", "margin")
    assert bare.history.drop(unknown).equals(full.history.drop(unknown))
    assert bare.table.schema == full.table.schema
    assert bare.table.select(unknown.count()).row(0) == (0, 0)


def test_sampled_bands_do_not_depend_on_how_the_reader_numbered_the_players(monkeypatch):
    monkeypatch.setattr(bands, "_MOST_DENSE", 0)
    matches = fb.read(season(9, 10, 60, days=100)[0])
    names = replace(matches.names, shown=matches.names.shown.reverse())
    renumbered = replace(matches, names=names, players=9 - matches.players)
    assert smooth(renumbered).history.equals(smooth(matches).history)
