from itertools import combinations
from math import log
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

import formbook as fb
from formbook.charts.calibration import calibration_plot
from formbook.systems import all_systems
from tests.analysis.sports import sport
from tests.engine.logs import duels
from tests.systems.cases import every_system, near


def losses_in_history(matches, system):
    expected, result = fb.rate(matches, system).history.filter(side=1)["expected", "result"]
    return (-result * expected.log() - (1 - result) * (1 - expected).log()).to_numpy()


def test_the_three_scores_by_hand():
    rows = [{"a": "Ann", "b": "Bob", "result": result} for result in (1, 0.5, 0)]
    # Ann leads by 400 after the first match. The draw costs each player 400·(10/11 − ½).
    second, third = 10 / 11, 1 / (1 + 10 ** (2 * (10 / 11 - 0.5) - 1))
    found = fb.evaluate(rows, fb.Elo(k=400), scored=2 / 3)
    (score,) = found.scores
    assert found.scored == 2
    assert score.log_loss == near(-(log(second) / 2 + log(1 - second) / 2 + log(1 - third)) / 2)
    assert score.brier == near(((second - 0.5) ** 2 + third**2) / 2)
    assert score.accuracy == 0
    assert (found.verdict, found.clear) == ("", False)


@every_system
def test_it_scores_the_last_30_per_cent_of_the_history(system):
    matches = fb.read(sport(90)[0])
    found = fb.evaluate(matches, system)
    assert found.scored == 27
    assert found.scores[0].log_loss == near(losses_in_history(matches, system)[63:].mean())


def test_a_field_is_scored_by_pairs_and_counts_as_one_match():
    places = {"A": 2, "B": 1, "C": 2, "D": 4}
    elo, rows = fb.Elo(k=100), []
    for match, field in enumerate([{"A": 1, "C": 2}, places]):
        rows += [{"match": match, "player": name, "place": field[name]} for name in field]
    ratings = {"A": 1550, "B": 1500, "C": 1450, "D": 1500}
    losses = []
    for one, other in combinations(places, 2):
        chance = 1 / (1 + 10 ** ((ratings[other] - ratings[one]) / 400))
        result = (1 + np.sign(places[other] - places[one])) / 2
        losses.append(-result * log(chance) - (1 - result) * log(1 - chance))
    assert fb.evaluate(rows, elo, scored=1).scores[0].log_loss == near(
        (log(2) + np.mean(losses)) / 2
    )


def test_a_huge_field_is_scored_on_a_fair_sample_of_its_pairs(monkeypatch):
    matches = fb.simulate(players=80, sides=80, rounds=12).matches
    sampled = fb.evaluate(matches, "glicko", scored=0.5).scores[0].log_loss
    monkeypatch.setattr("formbook.analysis.trial.MOST_PAIRS", 10**6)
    whole = fb.evaluate(matches, "glicko", scored=0.5).scores[0].log_loss
    assert 0 < abs(sampled - whole) < 0.03


def test_scoring_in_blocks_changes_nothing(monkeypatch):
    random = np.random.default_rng(0)
    rows = [
        {"match": match, "player": f"P{player}", "place": random.integers(1, 4)}
        for match in range(60)
        for player in random.permutation(9)[: random.integers(2, 6)]
    ]
    (whole,) = fb.evaluate(rows, fb.Elo()).table.rows()
    monkeypatch.setattr("formbook.analysis.trial._PAIRS_AT_ONCE", 25)
    assert fb.evaluate(rows, fb.Elo()).table.row(0) == pytest.approx(whole)


def test_the_interval_is_that_of_a_paired_test():
    matches, systems = fb.read(sport(1000)[0]), [fb.Elo(k=300), fb.Elo(k=16)]
    found = fb.evaluate(matches, systems)
    worse, best = found.scores
    low, high = stats.ttest_rel(
        *(losses_in_history(matches, system)[700:] for system in systems)
    ).confidence_interval()
    assert (worse.behind, worse.margin) == pytest.approx(((high + low) / 2, (high - low) / 2), 0.01)
    assert (best.behind, best.margin, found.best) == (0, None, systems[1])
    assert found.verdict == "Elo (k=16) forecast best, by more than luck explains."


def test_a_small_club_is_told_that_there_is_no_clear_winner():
    close = fb.evaluate(sport(200)[0], [fb.Elo(k=31), fb.Elo(), fb.Elo(k=2000)])
    assert not close.clear
    assert close.verdict.startswith("No clear winner: 60 matches can't tell Elo")
    assert [k for k in (31, 32, 2000) if f"Elo (k={k})" in close.verdict] == [31, 32]

    few = fb.evaluate(duels(*["Ann Bob"] * 10), ["elo", "glicko"])
    assert few.verdict == "No clear winner: with only 3 matches scored, the order is mostly luck."
    assert few.table["margin"].count() == 0


def test_with_no_system_named_it_compares_all_that_fit_the_results():
    assert {score.system.name for score in fb.evaluate(duels("A B")).scores} == set(all_systems())
    rows = [{"match": 1, "player": n, "place": n, "partial_play": 1 / n} for n in (1, 2)]
    assert set(fb.evaluate(rows).table["system"]) == {"Form", "TrueSkill", "Weng-Lin"}


def test_results_that_are_all_draws_have_no_accuracy():
    assert fb.evaluate([{"a": "A", "b": "B", "result": 0.5}], "elo").scores[0].accuracy is None


def test_calibration_shows_who_is_too_sure():
    found = fb.evaluate(sport(4000)[0], [fb.Elo(k=400), fb.Elo(k=12)])
    honest, rash = (
        (bands["expected"] - bands["actual"]) / bands["margin"]
        for bands in found.calibration.partition_by("system")
    )
    assert honest.abs().max() < 1.5
    assert rash.median() > 2
    assert found.calibration["matches"].sum() == 2 * found.scored
    chart = ElementTree.fromstring(calibration_plot(found.calibration).svg("Calibration"))
    assert len(chart.findall("circle")) == 20


@pytest.mark.parametrize(
    ("cause", "options"),
    [
        ("no match to score", {"scored": 0}),
        ("share scored must be", {"scored": 30}),
        ("none is left to tune on", {"scored": 1, "tune": True}),
        ("at least one system", {"systems": []}),
        ("Expected a rating system", {"systems": 3}),
        ('no parameter "kk"', {"systems": "elo", "keep": ["kk"]}),
    ],
)
def test_a_bad_call_names_its_cause(cause, options):
    with pytest.raises(fb.InputError, match=cause):
        fb.evaluate(duels("Ann Bob", "Bob Ann"), **options)
