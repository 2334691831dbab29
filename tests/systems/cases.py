"""The systems and the random matches that the tests share."""

import random
from pathlib import Path

import pytest

import formbook as fb
from formbook.systems import all_systems


def manuals_recipe():
    """The system of one's own, just as the manual writes it."""
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    recipe = page.partition("## Your own system")[2].partition("```python")[2].partition("print(")
    exec(recipe[0], globals())
    return globals()["Cooling"]


KINDS = all_systems() | {"the manual's": manuals_recipe()}
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
every_system = pytest.mark.parametrize("system", [kind() for kind in KINDS.values()], ids=KINDS)

# The size of each side, and its rank.
SHAPES = {
    "duel": ([1, 1], [2, 1]),
    "draw": ([1, 1], [1, 1]),
    "teams": ([2, 2], [1, 2]),
    "uneven teams": ([1, 3], [1, 2]),
    "field": ([1, 1, 1, 1], [3, 1, 4, 2]),
    "tied field of teams": ([2, 1, 3, 1, 1], [2, 2, 1, 4, 2]),
}
every_shape = pytest.mark.parametrize(("sizes", "ranks"), SHAPES.values(), ids=SHAPES)


def near(expected, tolerance=1e-9):
    return pytest.approx(expected, abs=tolerance, rel=0)


def figures(ratings):
    """The rating and deviation of each player in any nest of lists, end to end."""
    if isinstance(ratings, fb.Rating):
        return [ratings.rating, ratings.deviation]
    return [figure for part in ratings for figure in figures(part)]


def random_sides(system, sizes, seed=0):
    chance, scale = random.Random(seed), system.deviation
    return [
        [
            system.rating(
                chance.gauss(system.start, scale / 2),
                chance.uniform(0.1, 1) * scale,
                experience=chance.randrange(500),
            )
            for _ in range(size)
        ]
        for size in sizes
    ]


def random_duels(count, players=12, seed=0):
    """Rows for `fb.rate`, with draws."""
    chance = random.Random(seed)
    pairs = (chance.sample(range(players), 2) for _ in range(count))
    return [{"a": f"P{a}", "b": f"P{b}", "result": chance.choice([1, 1, 0, 0.5])} for a, b in pairs]
