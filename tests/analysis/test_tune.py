from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest

import formbook as fb
from tests.analysis.sports import sport
from tests.engine.logs import duels


@dataclass(frozen=True, kw_only=True)
class Timid(fb.Pairwise):
    pace: float = fb.parameter(1.0, "A tenth of K", low=0, high=3)
    unused: float = 0.0

    def settle(self, state, surprise, information, length, part):
        return state[0] + 10 * self.pace * surprise, state[1], state[2] + length


def test_it_finds_the_advantage_and_a_k_as_good_as_any_on_a_grid():
    matches = fb.read(sport(6000, 40, home=80)[0])
    tuned = fb.tune(matches, "elo", keep="boost", scored=0)
    assert tuned.advantage == pytest.approx(80, abs=15)
    grid = [replace(tuned, k=k) for k in (4, 8, 12, 16, 24, 32, 64)]
    assert fb.evaluate(matches, [tuned, *grid], scored=0.7).scores[0].behind < 0.001


def test_what_was_set_or_is_kept_stays():
    rows = sport(300, spread=20, home=100)[0]
    tuned = fb.tune(rows, fb.Elo(start=1000, boost=2), keep=["k"])
    assert set(tuned.changed()) == {"start", "boost", "advantage"}
    assert (tuned.start, tuned.boost) == (1000, 2)
    assert fb.tune(rows, fb.Elo(k=5, boost=2, advantage=1)) == fb.Elo(k=5, boost=2, advantage=1)


def test_parameters_that_the_results_say_nothing_of_keep_their_defaults():
    rows = sport(100)[0].select(
        a="home", b="away", result=np.sign(pl.col("home_score") - pl.col("away_score")) / 2 + 0.5
    )
    felt = set(fb.tune(rows, "form").changed())
    assert "deviation" in felt
    assert not felt & {
        "drift",
        "form_days",
        "rust",
        "context",
        "home",
        "margin_weight",
        "advantage",
    }
    assert fb.tune(duels("Ann Bob"), "elo", scored=0) == fb.Elo()


def test_the_printed_settings_give_the_same_system():
    tuned = fb.tune(sport(100)[0], "glicko2")
    assert tuned.changed()
    assert fb.Glicko2.from_text(dict(each.split("=") for each in tuned.settings())) == tuned


def test_twenty_parameters_do_not_overfit_a_small_club():
    gains = []
    for seed in range(5):
        matches = fb.read(sport(1000, seed=seed, surface=30)[0])
        before, after = fb.evaluate(
            matches, [fb.Form(), fb.tune(matches, "form", scored=0.85)], scored=0.85
        ).scores
        gains.append(before.log_loss - after.log_loss)
    assert np.mean(gains) > -0.001


def test_a_users_own_system_is_tuned_within_its_bounds():
    rows, steps = sport(300, spread=400)[0], []
    found = fb.evaluate(rows, [Timid], tune=True, progress=lambda _, loss: steps.append(loss))
    assert (found.best.pace, found.best.unused) == (3, 0)
    assert found.scores[0].label == "Timid"
    assert found.scores[0].log_loss < fb.evaluate(rows, Timid).scores[0].log_loss
    assert 0 < steps[-1] < np.log(2)


@pytest.mark.parametrize(
    ("name", "columns", "most"),
    [
        ("sport/atp.csv", {"length": "best_of", "context": "surface"}, 0.597),
        ("sport/football.csv", {}, 0.548),
        ("sport/nfl.csv", {}, 0.627),
        ("backgammon/club-matches.md", {}, 0.663),
    ],
)
def test_form_on_real_results(real_data, name, columns, most):
    matches = fb.read(real_data / name, columns=columns)
    elo, untuned, tuned = fb.evaluate(matches, ["elo", "form", fb.tune(matches, "form")]).scores
    assert untuned.log_loss < elo.log_loss
    assert tuned.log_loss <= most
