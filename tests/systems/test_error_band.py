"""The ± that Elo and FIBS carry beside the rating."""

from math import log, pi, sqrt

import pytest

import formbook as fb
from tests.systems.cases import near, random_duels


@pytest.mark.parametrize(
    ("system", "length", "c", "steps"),
    [
        (fb.Elo(), 1, log(10) / 400, (32, 32)),
        (fb.Fibs(), 9, log(10) * 3 / 2000, (4 * 4 * 3, 4 * 1 * 3)),
    ],
    ids=["elo", "fibs"],
)
def test_the_error_variance_follows_its_recurrence(system, length, c, steps):
    a, b = system.rating(1620, 150, experience=100), system.rating(1480, 60, experience=700)
    expected = system.predict(a, b, length=length)
    q = expected * (1 - expected) / sqrt(1 + pi / 4 * c**2 * (150**2 + 60**2))
    after = system.duel(a, b, length=length)
    for new, k, (own, other) in zip(after, steps, [(150, 60), (60, 150)], strict=True):
        g = k * c * q
        assert new.deviation == near(sqrt((1 - g) ** 2 * own**2 + g**2 * other**2 + k**2 * q))


@pytest.mark.parametrize("kind", [fb.Elo, fb.Fibs])
def test_the_spread_sets_the_band_and_never_the_rating(kind):
    rows = random_duels(60)
    narrow, wide = (fb.rate(rows, kind(spread=spread)).table for spread in (50, 400))
    assert narrow["rating"].equals(wide["rating"])
    assert (narrow["margin"] < wide["margin"]).all()


def test_the_margin_is_that_of_a_95_percent_band():
    assert fb.Elo().rating().margin == near(1.96 * 200, 0.01)


def test_a_veteran_with_no_deviation_is_better_known_than_a_newcomer():
    new, regular, veteran = (fb.Elo().rating(experience=games) for games in (0, 30, 10**6))
    assert new.deviation == 200 > regular.deviation > veteran.deviation > 0
