"""The limits of files and the library that take long to reach."""

from functools import partial

import pytest

from formbook.systems import all_systems
from tests.limits import inputs
from tests.limits.cap import GIBIBYTE, assert_limit, on_linux
from tests.site.soak.conftest import IS_FULL

__all__ = ["assert_limit"]
pytestmark = [on_linux, pytest.mark.skipif(not IS_FULL, reason="`make soak` runs these.")]

LIMITS = [
    (inputs.rows_of_20_cells, 1_000_000, "more than 20,000,000 cells"),
    (inputs.unpacked_bytes, 500_000_000, "more than 500 MB"),
    (inputs.players_in_5000_contexts, 10_000, "their product can be 50,000,000"),
    (inputs.seasons_of_1000_players_and_rounds, 100, "at most 100,000,000"),
]


@pytest.mark.parametrize("limit", LIMITS, ids=lambda limit: limit[0].__name__)
def test_at_the_limit_it_works_and_past_it_the_cause_is_given(limit, assert_limit):
    assert_limit(*limit, seconds=120, memory=4 * GIBIBYTE)


@pytest.mark.parametrize("system", all_systems())
def test_each_system_rates_the_largest_field(system, assert_limit):
    field = partial(inputs.sides_in_a_match, system)
    assert_limit(field, 100_000, "more than 100,000 players", seconds=120)
