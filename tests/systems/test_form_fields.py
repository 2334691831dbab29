"""Form in fields too large to rate pair by pair."""

import numpy as np
import polars as pl
import pytest
from scipy.special import log_expit, softmax

import formbook as fb
from tests.systems.cases import figures, near, random_sides
from tests.systems.explanations import assert_adds_up

FORM = fb.Form()
# The variance of a performance, if two differ by a logistic variable with Elo's slope.
LUCK = np.pi**2 / 6 / (np.log(10) / 400) ** 2


def contests(count, size, *, newcomers_gap, seed=0):
    """Half of each contest's entrants are regulars, and half are never seen again."""
    random, half = np.random.default_rng(seed), size // 2
    regulars, frames = random.normal(0, 300, half), []
    for match in range(count):
        strengths = np.concatenate([regulars, random.normal(newcomers_gap, 300, half)])
        places = (-strengths - random.normal(0, LUCK**0.5, size)).argsort().argsort() + 1
        players = np.concatenate([np.arange(half), np.arange(half) + half * (match + 1)])
        frames.append(pl.DataFrame({"match": match, "player": players, "place": places}))
    return pl.concat(frames).with_columns(player="P" + pl.col("player").cast(pl.String))


def test_each_step_is_that_for_the_mean_performance_found_by_quadrature():
    players = [team[0] for team in random_sides(FORM, [1] * 60)]
    places = np.random.default_rng(0).integers(0, 40, 60)
    ratings, variances = np.array([(each.rating, each.deviation**2) for each in players]).T
    slopes, surprises = np.pi / np.sqrt(3 * (variances + LUCK)), np.linspace(-15, 15, 1501)
    for side, new in enumerate(FORM.update(players, places.tolist())):
        rating, deviation = ratings[side], (variances[side] + LUCK) ** 0.5
        results = (places[side] < places) + 0.5 * (places[side] == places)
        gaps = slopes * (rating + deviation * surprises[:, None] - ratings)
        fits = results * log_expit(gaps) + (1 - results) * log_expit(-gaps)
        surprise = surprises @ softmax(np.delete(fits, side, 1).sum(1) - surprises**2 / 2)
        bounded = surprise / (1 + (surprise / 3) ** 4) ** 0.25
        assert (new.rating - rating) * deviation / variances[side] == near(bounded, 0.02)


def test_the_band_is_honest_in_wide_fields():
    shape = {"players": 100, "sides": 50, "rounds": 40, "seasons": 3}
    assert 0.90 <= fb.simulate(FORM, spread=500, tell=False, **shape).coverage <= 0.98


def test_newcomers_end_in_order_of_place_and_ties_end_level():
    ranks = [*range(500), 250]
    after = figures(FORM.update([FORM.rating()] * 501, ranks))[::2]
    assert np.diff(after[:500]).max() < 0
    assert after[500] == after[250]
    assert 1600 < after[0] < 1800


@pytest.mark.parametrize("far", [1e6, -1e6])
def test_one_far_off_rating_does_not_disturb_the_rest(far):
    field = [FORM.rating()] * 100
    *rest, odd = FORM.update([*field, FORM.rating(far)], [*range(100), 50])
    assert figures(rest) == near(figures(FORM.update(field)), 25)
    assert abs(odd.rating - far) < 250


def test_a_large_field_of_teams_is_explained():
    sides = random_sides(FORM, [2] * 50)
    after = [player for team in FORM.update(sides) for player in team]
    for explanation, new in zip(FORM.explain(sides), after, strict=True):
        assert_adds_up(explanation)
        assert figures(explanation.after) == near(figures(new))


def test_the_level_of_newcomers_settles_however_many_come_at_once():
    history = fb.rate(contests(12, 4000, newcomers_gap=-200), FORM).history
    debuts = history.filter(experience=1).group_by("match", maintain_order=True).first()["before"]
    regulars = history.filter(match=12, experience=12)["before"].mean()
    assert debuts.diff().abs().max() < 250
    assert debuts.tail(6).diff().abs().max() < 30
    assert debuts[-1] - regulars == near(-200, 50)


def test_a_field_can_be_evaluated_and_tuned():
    rows = contests(8, 200, newcomers_gap=-200)
    found = fb.evaluate(rows, [FORM, fb.tune(rows, FORM), fb.Elo()])
    assert found.ranked[-1].label == "Elo"
