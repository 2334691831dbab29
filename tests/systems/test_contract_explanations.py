"""An explanation's formulas, evaluated as a reader would, give the values beside them."""

import pytest

import formbook as fb
from tests.systems.cases import every_kind, every_shape, figures, near, random_duels, random_sides
from tests.systems.explanations import assert_adds_up


@every_kind
@every_shape
def test_the_steps_reproduce_the_update(kind, sizes, ranks):
    system = kind(advantage=kind().deviation / 5)
    sides = random_sides(system, sizes)
    after = [player for team in system.update(sides, ranks, length=5) for player in team]
    for explanation, new in zip(system.explain(sides, ranks, length=5), after, strict=True):
        assert_adds_up(explanation)
        assert figures(explanation.after) == near(figures(new))


@pytest.mark.parametrize("kind", [fb.TrueSkill, fb.WengLin])
def test_the_steps_allow_for_partial_play(kind):
    for explanation in kind().explain(random_sides(kind(), [2, 1]), weights=[[1, 0.4], [0.7]]):
        assert_adds_up(explanation)


@pytest.mark.parametrize(
    "system",
    [
        fb.Fibs(count_current=True, boost=3),
        fb.Elo(boost=2),
        fb.Glicko(period=5),
        fb.Glicko2(period=5),
    ],
    ids=lambda system: system.name,
)
def test_each_row_of_a_history_is_explained(system):
    rows = random_duels(20, players=4)
    dated = [{"date": f"2025-01-{day:02}", "length": 3, **row} for day, row in enumerate(rows, 1)]
    ratings = fb.rate(dated, system)
    for row in ratings.history.iter_rows(named=True):
        explanation = ratings.explain(row["match"], row["player"])
        assert_adds_up(explanation)
        assert (explanation.change, explanation.expected, explanation.result) == near(
            (row["change"], row["expected"], row["result"])
        )


def test_an_explanation_prints_a_line_for_each_step():
    elo = fb.Elo()
    lines = str(elo.explain([elo.rating(), elo.rating()])[0]).splitlines()
    assert lines[0] == "Rating before: R = 1500"
    assert lines[-2] == "Change: Δ = K·(S − E) = 16"
