"""Draws, weights, covariates, anchors, categories and advice."""

from math import log, sqrt
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest

import formbook as fb
from formbook.engine.whole_history import bands
from tests.engine.logs import duels
from tests.whole_history.seasons import POINTS, by_number, errors_in_deviations, season
from tests.whole_history.votes import votes


def frame(*rows, extra=("weight",)):
    return pl.DataFrame(rows, ["a", "b", "result", *extra], orient="row", strict=False)


def figures(fit):
    return fit.table.sort("player").select("rating", "margin", "matches", "wins").to_numpy()


@pytest.mark.parametrize(("wins", "draws", "margin"), [(1000, 0, 7.61), (200, 1600, 3.40)])
def test_draws_narrow_the_band(wins, draws, margin):
    results = [1.0, 0.0] * wins + [0.5] * draws
    fit = fb.smooth(pl.DataFrame({"a": "Ann", "b": "Bob", "result": results}))
    assert fit["Ann"].margin == pytest.approx(margin, abs=0.01)


def test_a_few_draws_and_nothing_else_leave_doubt():
    assert fb.smooth(frame(("Ann", "Bob", 0.5, 4)))["Ann"].margin > 100


@pytest.mark.parametrize(
    ("players", "count", "drift", "seeds"), [(4, 40, 0, 80), (16, 3000, 0, 25), (8, 120, 100, 25)]
)
def test_with_draws_a_band_holds_the_truth_about_95_times_in_100(players, count, drift, seeds):
    errors = []
    for seed in range(seeds):
        rows, truth = votes(seed, players, count, draws=0.72, drift=drift, days=1 + 7 * drift)
        errors += list(errors_in_deviations(fb.smooth(rows, drift=drift), truth))
    assert 0.92 < np.mean(np.abs(errors) < 1.96) < 0.98


def test_a_player_who_draws_more_has_a_narrower_band():
    rows, _ = votes(0, 20, 40_000, draws=np.repeat([0.0, 1.0], 10), spread=1)
    margins = by_number(fb.smooth(rows, drift=0), "margin")
    # They draw about a quarter and three quarters of their matches.
    assert margins[:10].mean() / margins[10:].mean() == pytest.approx(sqrt(3), rel=0.1)


@pytest.mark.parametrize("anchor", [None, {"3": 0}, {"3": 0, "4": 50}], ids=str)
def test_sampled_bands_allow_for_draws_and_anchors(anchor, monkeypatch):
    rows, _ = votes(1, 30, 400, draws=0.7, days=300, drift=70, effects=[30])
    exact = fb.smooth(rows, anchor=anchor, covariates=["x0"]).history["deviation"]
    monkeypatch.setattr(bands, "_MOST_DENSE", 0)
    sampled = fb.smooth(rows, anchor=anchor, covariates=["x0"]).history["deviation"]
    assert (sampled / exact).drop_nans().mean() == pytest.approx(1, abs=0.02)
    assert (sampled / exact).drop_nans().std() < 0.05


@pytest.mark.parametrize("header", ["weight", "Count"])
@pytest.mark.parametrize("covariates", [[], ["x0"]], ids=str)
def test_a_weight_is_that_many_matches(header, covariates, tmp_path):
    rows, _ = votes(2, 6, 60, draws=0.3, days=50, effects=[30])
    counts = np.random.default_rng(0).integers(0, 4, len(rows))
    rows.with_columns(pl.Series(header, counts)).write_csv(tmp_path / "votes.csv")
    weighted = fb.smooth(tmp_path / "votes.csv", covariates=covariates)
    repeated = fb.smooth(rows[np.repeat(np.arange(len(rows)), counts)], covariates=covariates)
    assert figures(weighted) == pytest.approx(figures(repeated), abs=0.01)
    assert weighted.chances("0", "1") == pytest.approx(repeated.chances("0", "1"), abs=1e-4)


@pytest.mark.parametrize("shape", [{"sides": 4}, {"team": 2}], ids=str)
def test_fields_and_teams_have_weights_too(shape):
    rows, _ = season(1, 8, 20, **shape)
    twice = pl.concat([rows, rows.filter(pl.col("match") < 9).with_columns(pl.col("match") + 20)])
    weighted = fb.smooth(rows.with_columns(weight=1 + (pl.col("match") < 9)))
    assert figures(weighted) == pytest.approx(figures(fb.smooth(twice)), abs=0.01)


def test_a_result_of_three_quarters_is_odds_of_three_to_one(tmp_path):
    (tmp_path / "votes.csv").write_text("a;b;result\nAnn;Bob;0,75\nBob;Ann;0,25\nAnn;Bob;0,75\n")
    for source in (tmp_path / "votes.csv", frame(("Ann", "Bob", 0.75, 0.3))):
        fit = fb.smooth(source, prior=0, drift=0).add([{"a": "Bob", "b": "Ann", "result": 0.25}])
        assert fit["Ann"].rating - fit["Bob"].rating == pytest.approx(POINTS * log(3), abs=0.01)
        assert not fit.notes


def test_a_replay_never_passes_over_a_weight_or_a_fraction_in_silence():
    weighted = frame(("Ann", "Bob", 1, 3), ("Bob", "Ann", 1, 1))
    with pytest.warns(fb.ReadingWarning, match='"weight" is not used'):
        fb.rate(weighted)
    ratings = fb.rate(weighted, columns={"weight": None})
    for verb in (fb.rate, fb.evaluate, fb.tune, ratings.add):
        with pytest.raises(fb.InputError, match="weights, which only smooth"):
            verb(fb.read(weighted, columns={"weight": "weight"}))
    graded = frame(("Ann", "Bob", 0.75), extra=())
    for source in (graded, fb.read(graded, weighted=True)):
        with pytest.raises(fb.InputError, match=r"0\.75"):
            fb.rate(source)


def test_weights_that_are_each_runners_own_are_not_the_races():
    rows = season(0, 5, 4, sides=3)[0]
    for verb in (fb.smooth, fb.rate):
        with pytest.warns(fb.ReadingWarning, match="not used"):
            assert verb(rows.with_row_index("weight", 50)).table.equals(verb(rows).table)


def test_a_boxers_class_is_no_weight():
    assert len(fb.smooth(frame(("Ann", "Bob", 1, "Flyweight"))).matches) == 1


def test_an_effect_has_the_textbook_value_and_error():
    # With the handicap Ann wins 30 to 10, and without it 20 to 20.
    rows = [("Ann", "Bob", *row) for row in [(1, 30, 2), (0, 10, 2), (1, 20, 0), (0, 20, 0)]]
    fit = fb.smooth(frame(*rows, extra=["weight", "stones"]), covariates=["stones"], prior=0)
    error = sqrt(1 / 30 + 1 / 10 + 1 / 20 + 1 / 20)
    expected = ("stones", POINTS * log(3) / 2, 1.96 * POINTS * error / 2)
    assert fit.effects.columns == ["covariate", "effect", "margin"]
    assert fit.effects.row(0) == pytest.approx(expected, abs=0.01)
    assert fit["Ann"].rating == pytest.approx(1500, abs=0.01)


def test_effects_are_found_beside_drift_and_an_advantage():
    rows, _ = votes(3, 10, 6000, draws=0.3, days=40, drift=70, effects=[40, -15])
    fit = fb.smooth(rows.rename({"a": "home", "b": "away"}), covariates=["x0", "x1"])
    assert (
        (fit.effects["effect"] - pl.Series([40, -15])).abs() < fit.effects["margin"] * 1.5
    ).all()
    assert abs(fit.advantage) < 15


def test_one_anchor_moves_the_table_and_is_what_the_bands_are_measured_from():
    fit = fb.smooth(duels(*["Ann Bob"] * 30, *["Bob Ann"] * 10), prior=0, anchor={"Bob": 1000})
    assert (fit["Bob"].rating, fit["Bob"].margin) == (1000, 0)
    assert fit["Ann"].rating == pytest.approx(1000 + POINTS * log(3), abs=0.01)
    assert fit["Ann"].deviation == pytest.approx(POINTS * sqrt(1 / 30 + 1 / 10), abs=0.01)
    assert fit.add(duels("Cy Bob", "Bob Cy"))["Cy"].rating == pytest.approx(1000, abs=0.01)


def test_several_anchors_hold_whatever_the_results_say():
    rows = duels(*["Ann Bob", "Bob Ann", "Cy Bob", "Bob Cy", "Cy Ann"] * 20)
    fit = fb.smooth(rows, prior=0, anchor={"Ann": 2200, "Cy": 1800})
    assert fit.table["rating"].to_list() == pytest.approx([2200, 2000, 1800], abs=0.01)
    expected = 1 / (1 + 10 ** (200 / 400))
    assert fit["Bob"].deviation == pytest.approx(POINTS / sqrt(80 * expected * (1 - expected)))
    assert fit.better("Ann", "Cy") == 1


def test_an_anchor_in_each_puts_groups_that_never_met_on_one_scale():
    rows = duels("Ann Bob", "Bob Ann", "Cy Di", "Di Cy")
    fit = fb.smooth(rows, drift=0, prior=0, anchor={"Ann": 2000, "Cy": 1000})
    assert (fit["Bob"].rating, fit["Di"].rating) == pytest.approx((2000, 1000), abs=0.1)
    assert not fit.notes


def test_better_is_the_normal_chance_that_the_gap_is_positive():
    fit = fb.smooth(duels(*["Ann Bob"] * 12, *["Bob Ann"] * 8), prior=0)
    expected = NormalDist().cdf(log(12 / 8) / sqrt(1 / 12 + 1 / 8))
    assert fit.better("Ann", "Bob") == pytest.approx(expected, abs=1e-4)
    assert fit.better("Bob", "Ann") == pytest.approx(1 - expected, abs=1e-4)


@pytest.mark.parametrize("anchor", [None, {"Cy": 0}], ids=str)
def test_plausible_ranks_span_those_who_cannot_be_told_apart(anchor):
    rows = [("Ann", "Bob", 0.9, 500), ("Bob", "Cy", 1, 251), ("Bob", "Cy", 0, 249)]
    table = fb.smooth(frame(*rows, ("Cy", "Di", 0.9, 500)), anchor=anchor).table
    assert table.select("best_rank", "worst_rank").rows() == [(1, 1), (2, 3), (2, 3), (4, 4)]


@pytest.mark.parametrize("most_dense", [0, 3000])
def test_the_next_pair_joins_two_groups_that_never_met(most_dense, monkeypatch):
    monkeypatch.setattr(bands, "_MOST_DENSE", most_dense)
    pairs = fb.smooth(duels(*["Ann Bob", "Bob Ann", "Cy Di", "Di Cy"] * 50)).next_pairs(10)
    assert len(set(map(frozenset, pairs))) == len(pairs) == 6
    assert all(len({"Ann", "Bob"} & set(pair)) == 1 for pair in pairs[:4])


def test_the_next_pairs_are_near_the_line_that_matters():
    fit = fb.smooth(votes(0, 60, 30_000)[0], drift=0)
    ranks = dict(fit.table.select("player", "rank").rows())
    for top in (10, 40):
        chosen = [ranks[name] for pair in fit.next_pairs(5, top=top) for name in pair]
        assert abs(np.median(chosen) - top) < 4


def test_each_category_is_fitted_as_its_matches_alone_would_be():
    rows, _ = votes(4, 6, 300, draws=0.3, effects=[30])
    rows = rows.with_columns(topic=pl.Series(["code", "prose", None] * 100))
    options = {"covariates": ["x0"], "anchor": {"0": 1000}}
    fit = fb.smooth(rows, by="topic", **options)
    assert (list(fit.categories), len(fit.matches)) == (["code", "prose"], 300)
    for topic, part in fit.categories.items():
        alone = fb.smooth(rows.filter(topic=topic), **options)
        assert figures(part) == pytest.approx(figures(alone), abs=0.01)


def test_a_column_keeps_its_role_when_it_is_the_category_too():
    rows = frame(("Ann", "Bob", 1, 5), ("Ann", "Bob", 1, 7), extra=["length"])
    assert fb.smooth(rows, by="length").categories["7"]["Ann"].experience == 7


GOOD = frame(("Ann", "Bob", 1, 1, 2, 0), ("Bob", "Cy", 1, 2, 4, 0), extra=["x", "y", "nil"])


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (
            frame(("A", "B", 1, 1), ("A", "B", 1, -2)),
            {},
            'ow 2: "weight" has "-2", and not a weight',
        ),
        (frame(("A", "B", 1, 1), ("A", "B", 1, None)), {}, '"weight" has a blank'),
        (frame(("A", "B", 1, 1.0), ("A", "B", 1, np.inf)), {}, '"weight" has "inf"'),
        (frame(("A", "B", 1.5, 1)), {}, "1.5"),
        (GOOD.with_columns(x=pl.Series([1, None])), {"covariates": "x"}, '2: "x" has a blank'),
        (GOOD.with_columns(x=pl.Series([1, np.nan], dtype=float)), {"covariates": "x"}, '"x" has'),
        (GOOD, {"covariates": ["b2"]}, 'no column "b2"'),
        (GOOD, {"covariates": ["nil"]}, '"nil" is 0 in every match'),
        (GOOD, {"covariates": ["x", "y"]}, '"x" and "y" follow from one another'),
        (season(0, 5, 4, sides=3)[0].with_columns(x=1), {"covariates": "x"}, "two sides"),
        (season(0, 5, 4)[0].with_row_index("x"), {"covariates": "x"}, '"x" differs among the rows'),
        (GOOD, {"by": "topic"}, 'no column "topic"'),
        (GOOD, {"anchor": {"Anne": 1000}}, 'An anchor must have played.*"Anne"'),
        (GOOD, {"anchor": {"Ann": float("nan")}}, 'The anchor "Ann" needs a rating'),
        (GOOD, {"anchor": "Ann"}, "anchor takes a dict"),
        (GOOD, {"anchor": {"Ann": 0}, "by": "x"}, 'category "2": no anchor has played'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(source, options, cause):
    with pytest.raises(fb.InputError, match=cause):
        _ = fb.smooth(source, **options).categories


def test_questions_that_cannot_be_answered_are_refused():
    with pytest.raises(fb.InputError, match="needs the deviations"):
        fb.smooth(GOOD, deviations=False).better("Ann", "Bob")
    with pytest.raises(fb.InputError, match="whole number from 1"):
        fb.smooth(GOOD).next_pairs(0)
    with pytest.raises(fb.InputError, match='"x" is missing from some'):
        fb.smooth(GOOD, covariates=["x"]).add(fb.read(GOOD))
