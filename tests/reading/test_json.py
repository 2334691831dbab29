"""JSON and JSON Lines."""

import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from tests.reading.support import answered, days, read, refusal, skipped, told
from tests.reading.test_properties import read_or_refuse

RECORDS = [{"winner": "Ann", "loser": 7}, {"loser": "Ann", "winner": "Zoë"}]
PLAYERS = [{"id": 1, "name": "Ann"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=2),
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
        f"```json\n// Exported\n{json.dumps(RECORDS)}\n```",
        json.dumps({"count": 2, "players": PLAYERS, "data": {"matches": RECORDS}}),
        json.dumps({"rounds": [{"name": "Final", "games": [one]} for one in RECORDS]}),
        '["The \\"A\\" ladder"]\n["winner", "loser"]\n["Ann", 7]\n["Zoë", "Ann"]',
        json.dumps({"-Nx1": RECORDS[0], "-Nx2": RECORDS[1]}),
        json.dumps({"2026": RECORDS[1:], "2025": RECORDS[:1]}),
        json.dumps({"values": [["winner", "loser"], ["Ann", 7], ["Zoë", "Ann"]]}),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
        *(
            pd.DataFrame(RECORDS).to_json(orient=way)
            for way in ("columns", "index", "split", "table")
        ),
    ],
)
def test_records_are_found_however_they_are_wrapped(text):
    assert told(read(text)) == ["Ann > 7", "Zoë > Ann"]


@pytest.mark.parametrize(
    ("record", "story"),
    [
        ({"winners": ["A", "B"], "losers": ["C", "D"]}, "A+B > C+D"),
        ({"winners": [{"name": "A"}, {"name": "B"}], "losers": [{"name": "C"}]}, "A+B > C"),
        (
            {
                "home": {"id": 4, "name": "A", "score": 1},
                "away": {"id": 5, "name": "B", "score": 2},
            },
            "B > A",
        ),
        ({"team1": "A", "team2": "B", "score": {"ht": [1, 0], "ft": [1, 2]}}, "B > A"),
        ({"a": "X", "b": "Y", "sets": [[6, 0], [6, 7], [6, 7]]}, "Y > X"),
        ({"a": "X", "b": "Y", "sets": ["6-0", "6-7", "6-7"]}, "Y > X"),
        ({"teams": [["A", "B"], ["C", "D"]], "score": [3, 10]}, "C+D > A+B"),
        (
            {"teams": [{"players": ["A", "B"], "score": 3}, {"players": ["C"], "score": 9}]},
            "C > A+B",
        ),
        ({"players": ["A", "B", "C"], "scores": [5, -2, 9]}, "C > A > B"),
        ({"players": ["A", "B", "C"], "winner": "B"}, "B > A = C"),
        ({"ranking": ["C", "A", "B"], "map": None}, "C > A > B"),
        ({"players": [{"name": "A"}, {"name": "B"}], "winner": "B"}, "B > A"),
        ({"results": [{"name": "A", "place": 2}, {"name": "B", "place": 1}]}, "B > A"),
        (
            {"players": [{"name": name, "team": name < "C", "won": name < "C"} for name in "ABC"]},
            "A+B > C",
        ),
        ({"a": "X", "b": "Y", "winner": "Y", "games": [{"winner": "X", "loser": "Y"}]}, "Y > X"),
    ],
)
def test_a_record_may_nest_its_sides(record, story):
    assert told(read(json.dumps(record))) == [story]
    matches = read(json.dumps([record | {"date": "2026-01-31"}] * 2))
    assert (told(matches), days(matches)) == ([story] * 2, ["2026-01-31"] * 2)


def test_rows_may_stand_under_their_ids():
    text = json.dumps({"games": {"0": ["Ann", "Bob", 0.0], "1": ["Cy", "Ann", 1.0]}})
    assert told(read(text, columns={"a": 1, "b": 2, "result": 3})) == ["Bob > Ann", "Cy > Ann"]


def test_a_fault_is_placed_by_its_record():
    records = [{"a": "X", "b": "Y", "winner": winner} for winner in ("X", None, "Zachary")]
    assert "record 3: the winner" in refusal(json.dumps(records))
    assert skipped(read(json.dumps(records[:2]))) == {2: "not played"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(RECORDS)[:-9], "cut short"),
        ('{"winner": "A", "loser": "B"}\n{winner: "A"}', "line 2, character 2: this is not JSON"),
        ("[" * 100_000, "nested more than 32 deep"),
        ("[]", "holds no records"),
        (json.dumps([{f"k{number}": 1} for number in range(3000)]), "2,000 different keys"),
        (json.dumps([{"winner": "A" * 10_001, "loser": "B"}]), "more than 10,000 characters"),
        (json.dumps([{"winner": list(range(201)), "loser": "B"}]), "more than 200 players"),
    ],
    ids=lambda value: value[:24],
)
def test_json_that_cannot_be_read_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    "start", ["[2025 season](old.md)", "[[Ladder]]", "{{ header }}", "[1] Ann"]
)
def test_a_document_that_begins_with_a_bracket_is_no_json(start):
    lines = ("# Matches", start, "", "|Winner|Loser|", "|-|-|", "|Ann|Bob|")
    assert told(read(*lines)) == ["Ann > Bob"]


def test_brackets_within_text_are_not_nesting():
    assert len(fb.read(io.StringIO(json.dumps({"winner": '\\"' + "[" * 99, "loser": "B"})))) == 1


KEYS = [
    "winner",
    "loser",
    "a",
    "b",
    "players",
    "name",
    "score",
    "teams",
    "date",
    "ranking",
    "0",
    "",
]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 2.5, float("nan"), "", "Ann", "Bob", "3-1", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)
STARTS = [
    {},
    RECORDS[0],
    {"a": "Ann", "b": "Bob", "score": "1-0"},
    {"players": ["Ann", "Bob"], "winner": "Ann"},
]


@settings(max_examples=100)
@given(
    st.sampled_from(STARTS),
    st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3), max_size=3),
    VALUES,
)
def test_any_json_gives_matches_or_an_input_error(start, changes, other):
    for value in ([start | change for change in changes], other):
        matches = read_or_refuse(json.dumps(value).encode(), skip_bad=True)
        assert matches is None or matches.sizes.min() > 1


def test_scores_under_the_players_names():
    text = '[{"scores": {"Ann": 7, "Bob": 10, "Cy": 5}}, {"scores": {"Ann": 3, "Di": 2}}]'
    assert told(read(text)) == ["Bob > Ann > Cy", "Ann > Di"]


def test_lists_that_may_be_copies_are_asked_about():
    lists = (f'"7_{day}": [{{"winner": "Ann", "loser": "Bob"}}]' for day in range(1, 21))
    assert len(answered(["{" + ",".join(lists) + "}"], "All of them")) == 20


def test_values_that_a_database_wraps_are_read():
    late, early = {"_seconds": 1768900000, "_nanoseconds": 0}, {"_seconds": 1768600000}
    records = [
        {"winner": "Ann", "loser": "Bob", "createdAt": late, "deletedAt": None},
        {"winner": "Cy", "loser": "Di", "createdAt": early, "deletedAt": None},
        {"winner": "Di", "loser": "Cy", "createdAt": late, "deletedAt": {"$date": "2026-01-21"}},
    ]
    assert told(read(json.dumps(records))) == ["Cy > Di", "Ann > Bob"]


def test_names_come_from_a_list_of_players_in_envelopes():
    players = [{"participant": {"id": at, "name": name}} for at, name in ((7, "Ann"), (8, "Bob"))]
    matches = [{"match": {"player1_id": 7, "player2_id": 8, "winner_id": 8}}]
    cup = {"tournament": {"participants": players, "matches": matches}}
    assert told(read(json.dumps(cup))) == ["Bob > Ann"]
