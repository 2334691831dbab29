"""Win, draw and loss scored as three outcomes."""

from math import log
from statistics import fmean

import pytest

import formbook as fb


def games(results):
    return [{"a": "Ann", "b": "Bob", "result": result} for result in results]


def test_draws_are_learned_from_earlier_matches_only():
    """With K of 0 all are equal. Seven matches had 3 draws, and the prior adds 1 in 3: 40%."""
    found = fb.evaluate(games([1, 0.5, 0, 0.5, 1, 0.5, 0, 0.5, 0.5, 1]), fb.Elo(k=0))
    by_hand = -(2 * log(0.4) + log(0.3)) / 3
    assert found.table["three_way"].to_list() == pytest.approx([by_hand])


def test_trueskill_is_scored_by_its_own_rule_for_draws():
    results, system, losses = [1, 0.5, 0, 0.5, 1], fb.TrueSkill(draw_probability=0.3), []
    a = b = system.rating()
    for result in results:
        losses.append(-log(system.chances(a, b)[[1, 0.5, 0].index(result)]))
        a, b = system.duel(a, b, result)
    found = fb.evaluate(games(results), system, scored=1)
    assert found.scores[0].three_way == pytest.approx(fmean(losses))


def test_without_draws_there_is_no_such_column():
    assert "three_way" not in fb.evaluate(games([1, 0] * 5), fb.Elo()).table
