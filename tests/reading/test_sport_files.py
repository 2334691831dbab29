"""Every system rates decades of real results."""

import json

import polars as pl
import pytest

import formbook as fb
from formbook.systems import all_systems


@pytest.mark.parametrize("name", ["football", "nfl", "atp", "atp-doubles", "f1"])
def test_every_system_rates_a_sport_with_the_expected_counts(real_data, name):
    entries = json.loads((real_data / "expected.json").read_text(encoding="utf-8"))
    (entry,) = (entry for entry in entries if entry["file"] == f"sport/{name}.csv")
    matches = fb.read(real_data / entry["file"])
    assert len(matches) == entry["matches"]
    for system in all_systems():
        table = fb.rate(matches, system).table
        assert (len(table), table["wins"].max()) == (entry["players"], entry["most_wins"]), system
        assert table.select(pl.col("rating", "deviation").is_finite().all()).row(0) == (True, True)
