"""Form's arithmetic against textbook filters, and what it learns from made-up sports."""

import json
from dataclasses import replace
from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import formbook as fb
from tests.analysis.sports import sport
from tests.engine.logs import ANY_SHAPE, logs
from tests.systems.cases import figures, near
from tests.systems.explanations import assert_adds_up

C = log(10) / 400
FIXED = fb.Form(spread_doubt=0, pace_doubt=0)
STEADY = replace(FIXED, form=50, learning=0, rust=0, early_drift=0, match_drift=0, level_drift=0)


def log_loss(rows, system):
    return fb.evaluate(rows, system).scores[0].log_loss


def test_it_is_a_kalman_filter_on_class_and_form():
    means = [np.array([1500.0, 0.0])] * 2
    covariances = [np.diag([140.0**2 - 50**2, 50**2])] * 2
    ann = bob = STEADY.rating()
    for days, result in [(0, 1), (30, 1), (400, 0), (2, 0.5)]:
        kept = 0.5 ** (days / 180)
        fade, noise = np.diag([1, kept]), np.diag([20**2 * days / 365, 50**2 * (1 - kept**2)])
        means = [fade @ mean for mean in means]
        covariances = [fade @ each @ fade + noise for each in covariances]
        slope = C / np.sqrt(1 + np.pi / 8 * C**2 * np.sum(covariances))
        expected = 1 / (1 + np.exp(-slope * (means[0] - means[1]).sum()))
        for player, sign in enumerate((1, -1)):
            gain = slope * covariances[player].sum(axis=1)
            means[player] = means[player] + sign * gain * (result - expected)
            covariances[player] -= np.outer(gain, gain) * expected * (1 - expected)
        ann, bob = STEADY.duel(STEADY.idle(ann, days), STEADY.idle(bob, days), result)
    wanted = [
        (mean.sum(), each.sum() ** 0.5) for mean, each in zip(means, covariances, strict=True)
    ]
    assert figures([ann, bob]) == near([*wanted[0], *wanted[1]])


@pytest.mark.parametrize(("gap", "own", "other"), [(0, 140, 140), (-150, 200, 60), (100, 60, 90)])
def test_a_step_is_close_to_bayes_rule(gap, own, other):
    z = np.linspace(-6, 6, 401)
    a, b = np.meshgrid(gap + own * z, other * z)
    posterior = np.outer(*[np.exp(-z * z / 2)] * 2) / (1 + np.exp(-C * (a - b)))
    mean = np.average(a, weights=posterior)
    deviation = np.average((a - mean) ** 2, weights=posterior) ** 0.5
    winner, _ = STEADY.duel(STEADY.rating(gap, own), STEADY.rating(0, other))
    assert (winner.rating - gap, winner.deviation) == pytest.approx((mean - gap, deviation), 0.05)


def test_a_long_lay_off_leaves_class_less_rust():
    form = fb.Form(form=50, form_days=10)
    ann, _ = form.duel(form.rating(), form.rating())
    # Form took the share 50² / 140² of the gain.
    lasting = (ann.rating - 1500) * (1 - 50**2 / 140**2)
    assert form.idle(ann, 50_000).rating == near(1500 + lasting - 20, 1e-3)


def test_a_lay_off_is_the_same_however_it_is_cut_up():
    form = fb.Form()
    ann = by_days = dict(fb.rate(sport(60, 4)[0], form))["P0"]
    for _ in range(180):
        by_days = form.idle(by_days, 1)
    at_once = form.idle(ann, 180)
    assert [*figures(by_days), *by_days.detail] == near([*figures(at_once), *at_once.detail], 1e-8)


def test_practice_brings_half_of_learning_in_the_matches_stated():
    form = fb.Form(learning=100, learning_matches=5)
    ann = form.rating()
    for _ in range(6):
        ann, _ = form.duel(ann, ann, 0.5)
    # Each match's gain is taken in at the next.
    assert ann.rating == near(1550)


def test_company_draws_a_newcomer_towards_a_strong_opponent():
    def after_two(form):
        ann, _ = form.duel(form.rating(), form.rating(1900, experience=99), 0)
        return form.duel(ann, ann, 0.5)[0].rating

    assert after_two(replace(STEADY, company=0.5)) - after_two(STEADY) == near(0.5 * 400 / 2)


def test_weak_newcomers_lower_the_level_at_which_the_next_starts():
    rows = [{"winner": f"Old {number % 3}", "loser": f"New {number}"} for number in range(150)]
    first_ratings = fb.rate(rows, FIXED).history.filter(side=2)["before"]
    assert first_ratings[0] == 1500
    assert first_ratings[-1] < 1480


def test_margins_help_whatever_their_unit():
    rows = sport(900, 40)[0]
    assert log_loss(rows, fb.Form()) < log_loss(rows, fb.Form(margin_weight=0)) - 0.003
    for unit in (0.01, 1000):
        assert log_loss(sport(900, 40, unit=unit)[0], "form") == near(log_loss(rows, "form"), 2e-3)


def gain(form, points, **occasion):
    return form.duel(form.rating(), form.rating(), points=points, **occasion)[0].rating - 1500


def test_the_very_first_margin_counts():
    form = fb.Form()
    assert 0 < gain(form, (14, 15)) < gain(form, (11, 10)) < gain(form, (11, 0)) / 3


def test_one_early_score_hardly_sets_the_worth_of_the_next():
    form = fb.Form()
    strangers = (form.duel(form.rating(), form.rating(), points=(n, 0))[0] for n in (1, 21))
    after_close, after_rout = (gain(form, (3, 1), pool=fb.Pool.of(each)) for each in strangers)
    assert after_close == pytest.approx(after_rout, rel=0.05)


def test_the_scores_of_two_sides_are_their_margin():
    form = fb.Form()
    new = form.rating()
    assert form.update([new, new], scores=[11, 2]) == list(form.duel(new, new, points=(11, 2)))
    assert form.update([new, new], scores=[1e12, 0]) == list(form.duel(new, new))


def test_the_widest_lead_that_a_game_allows_costs_no_favourite_points():
    form, rows = fb.Form(), [{"a": "Ann", "b": "Bob", "score_a": 2, "score_b": n} for n in (0, 1)]
    pool = fb.Pool.of(fb.rate(rows * 50, form)["Ann"])
    winner, _ = form.duel(form.rating(2500), form.rating(1500), points=(2, 0), pool=pool)
    assert winner.rating > 2500


def test_protected_winners_never_lose_points():
    rows = sport(300, spread=300)[0]
    for protected in (False, True):
        ratings = fb.rate(rows, fb.Form(protect_winners=protected))
        wins = ratings.history.filter(place=1).sort("change")
        match, player, change = wins["match", "player", "change"].row(0)
        assert_adds_up(ratings.explain(match, player))
        assert (change >= 0) == protected


@pytest.mark.parametrize("protected", [False, True])
def test_a_favourite_who_shares_first_place_can_be_protected(protected):
    form = fb.Form(protect_winners=protected)
    favourite, *_ = form.update([form.rating(2200), form.rating(), form.rating()], [1, 1, 3])
    assert (favourite.rating >= 2200) == protected


def test_catching_up_with_the_pool_never_turns_a_bare_win_into_a_loss():
    rows = fb.simulate(spread=400, players=40, rounds=20).matches
    assert fb.rate(rows, fb.Form(company=0.5)).history.filter(place=1)["change"].min() > 0


def test_a_mistyped_score_does_little_harm():
    rows = sport(300)[0]
    typo = rows.with_columns(rows["home_score"].clone().scatter(299, 2e6))
    assert abs(fb.rate(typo, "form").history["change"][-1]) < 100


def test_goalless_draws_leave_equals_level():
    rows = [{"a": "Ann", "b": "Bob", "result": 0.5, "score_a": 0, "score_b": 0}] * 3
    assert fb.rate(rows, STEADY).table["rating"].to_list() == [1500, 1500]


def test_it_learns_the_home_advantage_untold():
    ratings = fb.rate(sport(3000, spread=0, home=100)[0], "form")
    at_home = np.mean([ratings.predict(f"P{n}", f"P{11 - n}") for n in range(12)])
    assert at_home == near(1 / (1 + 10 ** (-100 / 400)), 0.04)
    level = [ratings.predict(*pair, neutral=True) for pair in (("P0", "P1"), ("P1", "P0"))]
    assert sum(level) == near(1)


def test_single_updates_that_list_the_winner_first_teach_no_advantage():
    form = fb.Form()
    ann = bob = form.rating()
    for _ in range(20):
        bob, ann = form.duel(ann, bob)
    assert form.predict(ann, bob) + form.predict(bob, ann) == near(1)


def test_it_learns_who_likes_which_surface():
    rows = [
        {"winner": "Ann", "loser": "Bob", "context": "Clay"},
        {"winner": "Bob", "loser": "Ann", "context": "Grass"},
        {"winner": "Ann", "loser": "Bob", "context": "clay"},
        {"winner": "Bob", "loser": "Ann", "context": None},
    ]
    ratings = fb.rate(rows * 30, "form")
    assert ratings.predict("Ann", "Bob", context="CLAY") > 0.65
    assert ratings.chances("Ann", "Bob", context="grass").win < 0.4
    assert {name: own[2] for name, own in ratings["Ann"].contexts.items()} == {
        "clay": 60,
        "grass": 30,
    }
    with pytest.raises(fb.InputError, match='Did you mean "clay"'):
        ratings.predict("Ann", "Bob", context="klay")


def test_stored_single_updates_carry_on_as_a_replay_would():
    rows = sport(60, 2, home=50, surface=80)[0].drop("date").to_dicts()
    form = fb.Form()
    players = dict(fb.rate(rows[:5], form))
    for row in rows[5:]:
        a, b = (fb.Rating(*json.loads(json.dumps(players[row[side]]))) for side in ("home", "away"))
        points = row["home_score"], row["away_score"]
        players[row["home"]], players[row["away"]] = form.duel(
            a, b, float(points[0] > points[1]), points=points, context=row["context"]
        )
    for name, replayed in dict(fb.rate(rows, form)).items():
        assert [*figures(players[name]), *players[name].detail] == near(
            [*figures(replayed), *replayed.detail]
        )
        assert players[name].contexts["clay"] == near(replayed.contexts["clay"])


def test_contexts_and_the_league_carry_over_to_added_matches_and_new_seasons():
    rows = sport(120, home=50, surface=80)[0].drop("date")
    early, whole = fb.rate(rows[:4], "form"), fb.rate(rows, "form")
    for carried in (early.add(rows[4:]), fb.rate(rows[4:], "form", opening=early)):
        columns = ["player", "rating", "deviation", "form"]
        assert_frame_equal(carried.table[columns], whole.table[columns], rel_tol=1e-12)
    assert dict(early) == dict(fb.rate(rows[:4], "form"))


def test_a_prediction_is_the_forecast_that_the_next_match_gets():
    rows = sport(100, home=50, surface=80)[0]
    day, home, away, *_, context = rows.row(-1)
    predicted = fb.rate(rows[:-1], "form", as_of=day).predict(home, away, context=context)
    assert predicted == near(fb.rate(rows, "form").history["expected"][-2])


def test_a_match_with_a_score_a_ground_and_a_context_is_explained():
    ratings = fb.rate(sport(30, 4, home=50)[0], fb.Form(company=0.3, debut=40))
    for row in ratings.history.iter_rows(named=True):
        explanation = ratings.explain(row["match"], row["player"])
        assert_adds_up(explanation)
        assert "M₀" in [step.symbol for step in explanation.steps]
        assert (explanation.change, explanation.expected) == near((row["change"], row["expected"]))


@pytest.mark.parametrize("count", [40, 400])
def test_the_default_band_is_honest_with_scores(count):
    held = []
    for seed in range(25):
        rows, truth = sport(count, 16, seed=seed)
        table = fb.rate(rows.drop("context"), "form").table
        errors = table["rating"] - table["rating"].mean() - table["player"].replace_strict(truth)
        held.append((errors.abs() <= table["margin"]).mean())
    assert 0.90 <= np.mean(held) <= 0.99


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        ("scores of two sides", lambda form, new: form.update([new] * 3, points=(1, 2, 3))),
        ("A score must be", lambda form, new: form.duel(new, new, points=(1, None))),
        ("not the detail", lambda form, new: form.duel(fb.Rating(1, 1, 0, None, [1.0]), new)),
        ("as they were given", lambda form, new: fb.Rating(1, 1, 0, None, [1.0], ["clay"])),
    ],
)
def test_a_bad_call_names_its_cause(cause, call):
    with pytest.raises(fb.InputError, match=cause):
        call(fb.Form(), fb.Form().rating())


@given(logs(ANY_SHAPE, partial_play=True), st.data())
def test_any_parameters_in_bounds_give_finite_figures(matches, data):
    settings = {
        name: data.draw(st.sampled_from([each.default, each.low, each.high]), label=name)
        for name, each in fb.Form.parameters().items()
    } | {"protect_winners": data.draw(st.booleans())}
    ratings = fb.rate(matches, fb.Form(**settings))
    assert np.isfinite(ratings.history["expected", "after", "deviation"].to_numpy()).all()
    assert 0 <= ratings.predict(*ratings.keys()[:2]) <= 1


def test_too_many_contexts_are_refused_quickly():
    names = pl.int_range(6000, eager=True).cast(pl.String)
    rows = pl.DataFrame({"winner": "W" + names, "loser": "L" + names, "context": names})
    with pytest.raises(fb.InputError, match="Group the contexts"):
        fb.rate(rows, "form").table  # noqa: B018
