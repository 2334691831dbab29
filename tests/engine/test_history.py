from dataclasses import replace
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings

import formbook as fb
from tests.engine.logs import ANY_SHAPE, duels, every_system, logs


def test_a_row_for_each_player_with_the_forecast_made_before():
    history = fb.rate(duels("2025-01-05 Ann Bob"), opening={"Ann": 1100}).history
    shown = history.select("match", "date", "player", "opponent", "place", "result").rows()
    day = date(2025, 1, 5)
    assert shown == [(1, day, "Ann", "Bob", 1, 1), (1, day, "Bob", "Ann", 2, 0)]
    assert history.select("expected", "before", "change", "after").row(0) == pytest.approx(
        (1 / 11, 1100, 320 / 11, 1100 + 320 / 11)
    )


def test_teams_have_opponents_and_fields_have_shares_of_rivals_beaten():
    seats = [(1, "Ann", 1, 2), (1, "Bob", 1, 2), (1, "Cy", 2, 1)]
    seats += [(2, "Ann", 1, 10), (2, "Bob", 2, 10), (2, "Cy", 3, 30)]
    frame = pl.DataFrame(seats, ["match", "player", "team", "place"], orient="row")
    assert fb.rate(frame).history.select("opponent", "place", "result").rows() == [
        ("Cy", 2, 0),
        ("Cy", 2, 0),
        ("Ann & Bob", 1, 1),
        (None, 1, 0.75),
        (None, 1, 0.75),
        (None, 3, 0),
    ]


@every_system
@settings(max_examples=10)
@given(logs(ANY_SHAPE))
def test_each_players_rows_lead_from_the_start_to_the_table(system, matches):
    if system.name == "form":
        # These are all that can move a rating between matches.
        system = replace(system, form=0, rust=0, level_drift=0)
    ratings = fb.rate(matches, system)
    table = ratings.table
    for player, rating, count, experience in table[
        "player", "rating", "matches", "experience"
    ].rows():
        rows = ratings.history.filter(player=player)
        assert [*rows["before"], rating] == [system.start, *rows["after"]]
        assert (len(rows), rows["experience"][-1]) == (count, experience)
    sides = ratings.history.unique(["match", "side"]).group_by("match")
    for _, mean in sides.agg(pl.col("expected").mean()).rows():
        assert mean == pytest.approx(0.5)


def test_explain_names_what_is_wrong():
    ratings = fb.rate(duels("Ann Bob", "Bob Cy"))
    with pytest.raises(fb.InputError, match='"Cy" did not play in match 1'):
        ratings.explain(1, "Cy")
    with pytest.raises(fb.InputError, match="from 1 to 2"):
        ratings.explain(3, "Cy")
