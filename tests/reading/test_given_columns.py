"""Every role can be given, by header or by position."""

import pytest

import formbook as fb
from formbook.reading.columns.roles import ROLES
from tests.reading.support import notes, read, refusal, skipped, told

# For each case: the roles in the order of the columns, the rows, and the matches in them.
LAYOUTS = [
    ("loser winner", ["Ann,Bob"], ["Bob > Ann"]),
    ("winner winner loser loser", ["Ann,Bob,Cy,Di"], ["Ann+Bob > Cy+Di"]),
    ("b a result", ["Ann,Bob,1"], ["Bob > Ann"]),
    ("a b winner", ["Ann,Bob,2", "Ann,Bob,Ann"], ["Bob > Ann", "Ann > Bob"]),
    ("away home score-a score-b", ["Ann,Bob,2,1"], ["Bob > Ann"]),
    ("a b score score score", ["Ann,Bob,6:0,3:4,3:4"], ["Bob > Ann"]),
    ("winner loser draw", ["Ann,Bob,yes", "Ann,Bob,"], ["Ann = Bob", "Ann > Bob"]),
    ("winner loser rated", ["Ann,Bob,no", "Bob,Ann,yes"], ["Bob > Ann"]),
    ("ranking ranking ranking", ["Ann,Bob,Cy"], ["Ann > Bob > Cy"]),
    ("players players players winner", ["Ann,Bob,Cy,Bob"], ["Bob > Ann = Cy"]),
    ("players score players score players score", ["Ann,1,Bob,3,Cy,2"], ["Bob > Cy > Ann"]),
    ("winner loser status", ["Ann,Bob,walkover", "Bob,Ann,close"], ["Bob > Ann"]),
    ("match match player score", ["1,1,Ann,1", "1,1,Bob,2", "1,2,Cy,2", "1,2,Bob,1"],
     ["Bob > Ann", "Cy > Bob"]),
    ("match player team place partial-play", ["1,Ann,x,2,1", "1,Bob,y,1,1", "1,Cy,y,1,0.5"],
     ["Bob+Cy > Ann"]),
    ("a b margin", ["Ann,Bob,-3"], ["Bob > Ann"]),
    ("a b score tiebreak", ["Ann,Bob,2-2,4-5"], ["Bob > Ann"]),
    ("a b periods periods periods periods", ["Ann,Bob,0,1,3,0"], ["Ann > Bob"]),
    ("a b counts counts", ["Ann,Bob,0,2"], ["Bob > Ann", "Bob > Ann"]),
    ("date sentence", ["2024-01-31,Ann lost to Bob"], ["Bob > Ann"]),
    ("fixture score", ["Ann v Bob,1-2"], ["Bob > Ann"]),
    ("winner loser date time", ["Ann,Bob,2024-01-31,20:00", "Cy,Di,2024-01-31,19:00"],
     ["Cy > Di", "Ann > Bob"]),
    ("winner loser variant note", ["Ann,Bob,atomic,close", "Bob,Ann,atomic,"],
     ["Ann > Bob", "Bob > Ann"]),
    ("winner loser weight covariate covariate category", ["Ann,Bob,2,-1,0,x", "Bob,Ann,0,1,1,y"],
     ["Ann > Bob"]),
    ("player opponents opponents", ["Ann,,0", "Bob,1,"], ["Bob > Ann"]),
    ("player rounds rounds", ["Ann,2b0,3w½", "Bob,1w1,", "Cy,,1b½"],
     ["Bob > Ann", "Ann = Cy"]),
]  # fmt: skip
FACTS = "a b result date length club context neutral"


@pytest.fixture(params=["header", "position", "no header"])
def read_as(request):
    def read_as(roles, rows):
        headers = [f"Spalte {letter}" for letter in "klmnopqr"[: len(roles.split())]]
        columns = {}
        for index, role in enumerate(roles.split()):
            name = headers[index] if request.param == "header" else index + 1
            columns.setdefault(role, []).append(name)
        # A frame's header is never in doubt, whatever it is called.
        if request.param == "position":
            records = [dict(zip(headers, row.split(","), strict=True)) for row in rows]
            return fb.read(records, columns=columns)
        return read(*[",".join(headers)] * (request.param == "header"), *rows, columns=columns)

    return read_as


@pytest.mark.parametrize(("roles", "rows", "stories"), LAYOUTS, ids=[case[0] for case in LAYOUTS])
def test_roles_of_sides_and_outcomes(read_as, roles, rows, stories):
    assert told(read_as(roles, rows)) == stories


def test_roles_of_facts(read_as):
    (row,) = read_as(FACTS, ["Ann,Bob,1,2024-01-31,7,North,Cup,no"]).to_frame().rows()
    assert list(map(str, row)) == ["2024-01-31", "Ann", "Bob", "1.0", "7", "North", "Cup", "False"]


def test_these_cases_cover_every_role():
    assert {*FACTS.split(), *(role for case in LAYOUTS for role in case[0].split())} == {*ROLES}


def test_roles_that_are_not_given_are_still_detected():
    matches = read("date,W,L,length", "2024-01-31,Ann,Bob,5", columns={"winner": "w", "loser": 3})
    assert matches.facts["length"].to_list() == [5]


def test_a_given_outcome_outranks_a_detected_one():
    assert told(read("a,b,result,x", "Ann,Bob,1,0-2", columns={"score": "x"})) == ["Bob > Ann"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"winer": 1}, 'Did you mean "winner"?'),
        ({"date": "Dag"}, 'no column "Dag"'),
        ({"date": 9}, 'no column "9"'),
        ({"date": 1.5}, 'no column "1.5"'),
        ({"length": [1, 2]}, "takes one column"),
        ({"place": "day"}, "place has no use"),
        (["winner"], "takes a dict"),
    ],
)
def test_columns_that_cannot_be_used_are_refused(columns, cause):
    assert cause in refusal("winner,loser,day", "Ann,Bob,1", columns=columns)


@pytest.mark.parametrize("first", ["White,Black,W", "Ann,Day,W", "Ann,Bob,draw", "A,B,1"])
def test_the_first_row_of_a_file_without_a_header_is_a_result(first):
    matches = read(first, "Cy,Di,1", "Cy,Di,0", columns={"a": 1, "b": 2, "result": 3})
    assert len(matches) == 3
    assert "no header" in notes(matches)


def test_a_player_named_like_a_header_is_known_by_playing_again():
    matches = read("White,Black", "Black,Cy", columns={"winner": 1, "loser": 2})
    assert told(matches) == ["White > Black", "Black > Cy"]


def test_a_header_and_its_title_are_found_when_columns_are_given_by_position():
    matches = read("Club ladder,2024", "W,L,n", "Ann,Bob,3", columns={"winner": 1, "loser": 2})
    assert told(matches) == ["Ann > Bob"]


def test_a_short_first_row_without_a_header_is_listed():
    matches = read("Ann,Cy", "Ann,Bob,1", "Ann,Bob,1", columns={"a": 1, "b": 2, "result": 3})
    assert skipped(matches) == {1: "not played"}
