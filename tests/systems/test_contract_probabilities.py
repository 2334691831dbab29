"""What every system promises of a forecast."""

from math import sqrt

import pytest

import formbook as fb
from tests.systems.cases import every_shape, every_system, near, random_sides

two_sides = pytest.mark.parametrize("sizes", [[1, 1], [2, 2], [2, 3]], ids=str)


@every_system
def test_equals_are_even(system):
    new = system.rating()
    assert system.predict(new, new) == near(0.5)
    assert system.first_place([new] * 5) == near([0.2] * 5)


@every_system
@two_sides
def test_expected_scores_sum_to_one(system, sizes):
    a, b = random_sides(system, sizes)
    assert system.predict(a, b, length=5) + system.predict(b, a, length=5) == near(1)


@every_system
@two_sides
@pytest.mark.parametrize("draws", [0, 0.3, 0.95])
def test_chances_agree_with_the_expected_score(system, sizes, draws):
    a, b = random_sides(system, sizes)
    win, draw, loss = system.chances(a, b, length=5, draws=draws)
    assert min(win, draw, loss) >= 0
    assert win + draw + loss == near(1)
    assert win + draw / 2 == near(system.predict(a, b, length=5))
    assert system.chances(b, a, length=5, draws=draws) == near((loss, draw, win))


@every_system
@two_sides
def test_first_place_of_two_is_the_expected_score(system, sizes):
    a, b = random_sides(system, sizes)
    assert system.first_place([a, b], length=5)[0] == near(system.predict(a, b, length=5))


@every_system
@every_shape
def test_first_place_chances_sum_to_one(system, sizes, ranks):
    chances = system.first_place(random_sides(system, sizes))
    assert len(chances) == len(sizes)
    assert min(chances) >= 0
    assert sum(chances) == near(1)


@every_system
def test_the_stronger_player_is_the_favourite(system):
    field = [system.rating(system.start + step * system.deviation) for step in (1, 0, -1)]
    best, middle, worst = system.first_place(field)
    assert best > middle > worst
    assert system.predict(field[0], field[2]) > system.predict(field[0], field[1]) > 0.5


@pytest.mark.parametrize("gap", [0, 150, 600])
def test_draws_follow_davidsons_rule(gap):
    elo = fb.Elo()
    win, draw, loss = elo.chances(elo.rating(1500 + gap), elo.rating(), draws=0.2)
    # Equals win 0.4, draw 0.2 and lose 0.4, so ν is a half.
    assert draw == near(0.5 * sqrt(win * loss))
