"""Polars and pandas frames, and lists of records."""

import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import formbook as fb
from tests.reading.support import days, skipped, told

RESULTS = {"winner": ["Ann", None, "Cy"], "loser": ["Bob", None, "Ann"]}


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(RESULTS),
        pl.LazyFrame(RESULTS),
        pl.DataFrame(RESULTS).cast(pl.Categorical),
        *(pd.DataFrame(RESULTS, dtype=kind) for kind in (object, "category", "string[python]")),
        pd.DataFrame(RESULTS).convert_dtypes(dtype_backend="pyarrow"),
        pd.DataFrame(RESULTS, dtype=object).fillna(np.nan),
        pd.DataFrame(RESULTS).set_index("winner"),
        pd.DataFrame(RESULTS).set_index("winner", drop=False),
        RESULTS,
        pl.DataFrame(RESULTS).to_dicts(),
    ],
)
def test_every_kind_of_frame_reads_alike(frame):
    matches = fb.read(frame)
    assert (told(matches), skipped(matches)) == (["Ann > Bob", "Cy > Ann"], {2: "blank row"})


@pytest.mark.parametrize("kind", ["Int64", float, object])
def test_an_id_is_one_player_whatever_its_columns_type(kind):
    frame = pd.DataFrame(
        {"a": [1, 2, 3], "b": pd.array([2, 10, None], kind), "winner": [2, 2, None]}
    )
    assert told(fb.read(frame)) == ["2 > 1", "2 > 10"]


def test_an_id_among_names_is_one_player():
    frame = pd.DataFrame({"winner": [1, "Ann", 1.0], "loser": ["Ann", 1.0, "Ann"]})
    assert sorted(fb.read(frame).names.shown) == ["1", "Ann"]


def test_a_moment_with_a_zone_keeps_its_local_day():
    moments = pd.to_datetime(["2024-01-01 23:30", None]).tz_localize("US/Eastern")
    frame = pd.DataFrame({"date": moments, "a": ["A", "A"], "b": "B", "result": [True, False]})
    matches = fb.read(frame)
    assert (days(matches), told(matches)) == (["2024-01-01"] * 2, ["A > B", "B > A"])


def test_a_cell_may_hold_a_team_as_a_list():
    record = {"date": date(2024, 1, 1), "winner": ["Ann", "Bob"], "loser": ["Cy"]}
    assert told(fb.read([record])) == ["Ann+Bob > Cy"]


def test_pandas_needs_no_pyarrow():
    program = """
import sys
sys.modules["pyarrow"] = None
import pandas as pd, formbook as fb
frame = pd.DataFrame({
    "date": pd.to_datetime(["2024-01-01 23:30"]).tz_localize("US/Eastern"),
    "winner": ["Ann"], "loser": pd.Categorical(["Bob"]), "length": pd.array([7], "Int64"),
})
print(fb.read(frame).to_frame().write_csv(include_header=False))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "2024-01-01,Ann,Bob,1.0,7", done.stderr


@pytest.mark.parametrize("source", [None, 3, [], {}, pd.DataFrame({"winner": [], "loser": []})])
def test_what_holds_no_results_is_refused(source):
    with pytest.raises(fb.InputError):
        fb.read(source)


def test_no_matches_can_be_taken_from_none():
    nothing = np.zeros(0, int)
    assert len(fb.read([{"winner": "Ann", "loser": "Bob"}]).take(nothing).take(nothing)) == 0


@pytest.mark.parametrize(
    "names", [("bm25+gpt4", "bm25"), ("m (0613)", "m (1106)"), ("aB3x", "Ab3X"), ("Bye", "-.-")]
)
def test_a_programs_names_are_taken_as_they_are(names):
    rows = [{"winner": name, "loser": other} for name in names for other in ("Total", "gpt4+x")]
    assert sorted(fb.read(rows).names.shown) == sorted([*names, "Total", "gpt4+x"])


def test_a_files_tidying_can_be_asked_for_and_is_a_warning():
    rows = [{"winner": "Ann", "loser": "Bob"}, {"winner": "ann ", "loser": "Bye"}]
    with pytest.warns(fb.ReadingWarning, match='"Ann" = "ann"') as caught:
        assert len(fb.rate(rows, exact_names=False)) == 2
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "rows",
    [
        [{"teams": [["a", "b"], ["c", "d"]], "ranks": [2, 1]}],
        [{"teams": [["a", "b"], ["c", "d"]], "scores": [3, 10]}],
        [{"ranking": [["c", "d"], ["a", "b"]]}],
        [{"match": 1, "team": ["a", "b"], "rank": 2}, {"match": 1, "team": ["c", "d"], "rank": 1}],
    ],
)
def test_nested_lists_are_teams(rows):
    assert told(fb.read(rows)) == ["c+d > a+b"]


def test_a_programs_nil_nil_is_a_draw_where_scores_are_low():
    def rows(score):
        return [{"a": "Ann", "b": "Bob", "score_a": one, "score_b": 0} for one in (score, 0)]

    with pytest.warns(fb.ReadingWarning, match="0-0"):
        assert told(fb.read(rows(2))) == ["Ann > Bob", "Ann = Bob"]
    with pytest.raises(fb.Ambiguous):
        fb.read(rows(21))


@pytest.mark.parametrize("given_as", [list, pd.DataFrame])
@pytest.mark.parametrize("team", [list, tuple, set])
def test_singles_and_doubles_share_a_column(given_as, team):
    rows = [{"winner": "A", "loser": "B"}, {"winner": team("AB"), "loser": team("CD")}]
    assert told(fb.read(given_as(rows))) == ["A > B", "A+B > C+D"]


def test_dates_of_several_types_share_a_column():
    written = [date(2025, 3, 1), "2025-03-02", datetime(2025, 3, 3, 20, 30)]
    matches = fb.read([{"date": day, "winner": "A", "loser": "B"} for day in written])
    assert days(matches) == ["2025-03-01", "2025-03-02", "2025-03-03"]


def test_a_nan_never_makes_two_large_ids_one():
    ids = [2**60 + 1, 2**60 + 2, 2**60 + 3]
    rows = [{"winner": ids[0], "loser": loser} for loser in (*ids[1:], float("nan"))]
    assert fb.read(rows, skip_bad=True).names.shown.sort().to_list() == list(map(str, ids))
    with pytest.raises(fb.InputError, match="too large to be exact"):
        fb.read(pd.DataFrame(rows), skip_bad=True)


@pytest.mark.parametrize(
    "index",
    [
        [date(2025, 3, 9), date(2025, 3, 2)],
        ["2025-03-09", "2025-03-02"],
        pd.PeriodIndex(["2025-03-09", "2025-03-02"], freq="D"),
    ],
)
def test_an_unnamed_index_may_hold_the_dates(index):
    frame = pd.DataFrame({"winner": ["A", "B"], "loser": ["B", "C"]}, index=index)
    assert told(fb.read(frame, columns={"winner": 1})) == ["B > C", "A > B"]


def test_a_lazy_frame_is_rated():
    assert list(fb.rate(pl.LazyFrame({"winner": ["A"], "loser": ["B"]}))) == ["A", "B"]


def test_numbers_of_several_types_stay_numbers():
    scores = [(Decimal("1.200"), 3), (5, np.int8(4))]
    rows = [{"a": "A", "b": "B", "score_a": a, "score_b": b, 7: None} for a, b in scores]
    assert told(fb.read(rows)) == ["B > A", "A > B"]


@pytest.mark.parametrize("team", [["A", "E", float("nan")], np.array(["A", "E"])])
def test_a_team_may_be_padded_or_an_array(team):
    rows = [{"winner": team, "loser": ["C", "D"]}, {"winner": ["A"], "loser": ["B"]}]
    assert told(fb.read(rows)) == ["A+E > C+D", "A > B"]


@pytest.mark.parametrize("make", [list, pl.DataFrame, pd.DataFrame])
def test_nested_dicts_are_read_as_in_json_but_their_names_are_literal(make):
    sides = {"home": {"name": "aB", "score": 1}, "away": {"name": "Ab", "score": 2}}
    matches = fb.read(make([{"date": date(2026, 1, 5), **sides}]))
    assert (told(matches), days(matches)) == (["Ab > aB"], ["2026-01-05"])
    field = [{"name": name, "place": place} for name, place in (("Bye", 2), ("Cy", 3), ("Di", 1))]
    assert told(fb.read(make([{"players": field}] * 2))) == ["Di > Bye > Cy"] * 2


def test_sets_may_be_pairs_of_numbers():
    rows = [{"p1": "Ann", "p2": "Bob", "sets": [(11, 2), (9, 11), (9, 11)]}]
    assert told(fb.read(rows)) == ["Bob > Ann"]
