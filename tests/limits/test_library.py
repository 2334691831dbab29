"""Each limit that the manual states for files and the library. tests/site/soak has the costly."""

import pytest

from tests.limits import inputs
from tests.limits.cap import on_linux

pytestmark = on_linux

LIMITS = [
    (inputs.nesting, 32, "nested more than 32 deep"),
    (inputs.characters_in_a_cell, 10_000, "more than 10,000 characters"),
    (inputs.players_in_a_cell, 200, "more than 200 players"),
    (inputs.lines_above_the_header, 100, "don't say who played"),
    (inputs.columns, 2000, "more than 2,000 columns"),
    (inputs.length, 1_000_000, "from 1 to 1,000,000"),
    (inputs.rating, 10**9, "to 1,000,000,000"),
    (inputs.parameter, 10**9, "to 1,000,000,000"),
    (inputs.players_in_a_match, 100_000, "more than 100,000 players"),
    (inputs.characters_in_a_line, 2000, "over 2,000 characters"),
    (inputs.words_in_a_result, 40, "40 words"),
    (inputs.systems_in_a_sweep, 200, "at most 200 systems"),
    (inputs.players_in_a_chart, 5, "1 to 5 players"),
    (inputs.repeats, 20, "can stand for 20"),
]


@pytest.mark.parametrize("limit", LIMITS, ids=lambda limit: limit[0].__name__)
def test_at_the_limit_it_works_and_past_it_the_cause_is_given(limit, assert_limit):
    assert_limit(*limit)
