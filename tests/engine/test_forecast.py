"""Forecasts in bulk, against the formulas by hand and against one `chances` at a time."""

import io
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import formbook as fb
from formbook.engine import runner
from formbook.systems import all_systems

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
SYSTEMS = [
    *(kind(advantage=kind().deviation / 5) for kind in all_systems().values()),
    fb.Glicko(period=30),
    fb.Glicko2(period=30),
]
FIGURES = ("win", "draw", "loss")


def schedule(count, start, names, size=1):
    random = np.random.default_rng(count)
    seats = np.array([random.permutation(names)[: 2 * size] for _ in range(count)]).tolist()
    return pl.DataFrame(
        {
            "date": [start + timedelta(int(days)) for days in random.integers(0, 300, count)],
            "home": [row[:size] for row in seats],
            "away": [row[size : size + 1 + index % size] for index, row in enumerate(seats)],
            "length": random.integers(1, 8, count),
            "context": random.choice(["clay", "grass"], count),
            "neutral": random.random(count) < 0.3,
        }
    )


def rated(system):
    results = schedule(90, date(2024, 1, 1), NAMES).sort("date")
    return fb.rate(results.with_columns(result=pl.Series([1.0, 0.5, 0.0] * 30)), system)


def check_row_by_row(ratings, size):
    fixtures = schedule(25, date(2024, 9, 1), [*NAMES, "New"], size)
    found = ratings.forecast(fixtures)
    assert found["date"].equals(fixtures["date"])
    for fixture, row in zip(fixtures.to_dicts(), found.to_dicts(), strict=True):
        then = ratings.as_of(max(fixture.pop("date"), ratings.day))
        named = [fixture.pop("home"), fixture.pop("away")]
        sides = [[ratings.system.rating() if n == "New" else n for n in side] for side in named]
        assert [row["a"], row["b"]] == [" & ".join(side) for side in named]
        assert row["newcomer"] == (sides != named)
        assert [row[name] for name in FIGURES] == pytest.approx(
            then.chances(*sides, **fixture), abs=1e-9
        )
        assert row["expected"] == pytest.approx(then.predict(*sides, **fixture), abs=1e-9)


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.label())
def test_it_equals_chances_row_by_row(system, size):
    check_row_by_row(rated(system), size)


@pytest.mark.parametrize("system", [fb.TrueSkill(), fb.Glicko(period=30)], ids=str)
def test_compiled_code_gives_the_same(system, monkeypatch):
    choose = runner.choose

    def compiling(function, arguments, seconds, compile=None):
        return choose(function, arguments, seconds, function.__name__ == "forecast_matches")

    monkeypatch.setattr(runner, "choose", compiling)
    check_row_by_row(rated(system), 2)


def with_own(verb, kind):
    def predict(self, a, b, **asked):
        return 0.25 + kind.predict(self, a, b, **asked) / 2

    def chances(self, a, b, **asked):
        expected = self.predict(a, b, **{k: v for k, v in asked.items() if k != "draws"})
        return fb.Chances(0.6 * expected, 0.4, 0.6 * (1 - expected))

    return type("Own", (kind,), {verb: {"predict": predict, "chances": chances}[verb]})


@pytest.mark.parametrize("verb", ["predict", "chances"])
@pytest.mark.parametrize("kind", [fb.Elo, fb.Fibs, fb.Glicko2, fb.TrueSkill, fb.Form])
def test_a_users_own_predict_or_chances_is_heeded(kind, verb):
    check_row_by_row(rated(with_own(verb, kind)(advantage=kind().deviation / 5)), 2)


def test_an_outlook_plays_by_a_users_own_chances():
    ratings = fb.rate([], with_own("chances", fb.Elo)(), opening={"Ann": 1900, "Bob": 1500})
    first = ratings.outlook([("Ann", "Bob")])["chance"][0]
    assert first == pytest.approx(0.6 * 10 / 11 + 0.4 / 2, abs=0.02)


@pytest.fixture
def elo():
    return fb.rate([], fb.Elo(), opening={"Ann": 1900, "Bob": 1500})


@pytest.mark.parametrize(
    "fixtures",
    [
        [("Ann", "Bob"), ("New", "Ann")],
        [{"a": "ann", "b": "Bob"}, {"a": "New", "b": "Ann"}],
        [(["Ann"], ["Bob"]), ("New", ("Ann",))],
        pd.DataFrame([("Ann", "Bob"), ("New", "Ann")]),
        pd.DataFrame({"Player 1": ["Ann", "New"], "Player 2": ["Bob", "Ann"]}),
    ],
)
def test_400_points_are_ten_to_one(elo, fixtures):
    found = elo.forecast(fixtures)
    assert found["win"].to_list() == pytest.approx([10 / 11, 1 / 11])
    assert found["a", "newcomer"].rows() == [("Ann", False), ("New", True)]


def test_a_file_as_people_save_it(elo, tmp_path):
    (file := tmp_path / "next.csv").write_text(
        "Spring fixtures\n\nDate;Home;Away;Score\n30/04/2030;Ann;Bob;\n\n;Cy;bye;\n"
        "Date;Home;Away;Score\n23/04/2030;Bob;Ann;\n30/05/2030;Ann;TBD;\n"
    )
    with pytest.warns(fb.ReadingWarning, match="1 row, from .*line 9: a side has no player"):
        found = elo.forecast(file)
    assert found["line", "date", "a"].rows() == [
        (4, date(2030, 4, 30), "Ann"),
        (8, date(2030, 4, 23), "Bob"),
    ]


def test_columns_keep_the_roles_that_they_had_in_the_results():
    ratings = fb.rate(
        [{"x": "Ann", "y": "Bob", "r": 1}], columns={"a": "x", "b": "y", "result": "r"}
    )
    assert ratings.forecast([{"y": "Ann", "x": "Bob"}])["a", "b"].rows() == [("Bob", "Ann")]


@pytest.mark.parametrize("nothing", [[], pl.DataFrame(schema={"a": pl.String, "b": pl.String})])
def test_no_fixtures_give_no_rows(elo, nothing):
    assert elo.forecast(nothing).select(*FIGURES).is_empty()


@pytest.mark.parametrize(
    ("fixtures", "message"),
    [
        ([{"x": "Ann", "y": "Bob"}], "two sides.*x, y"),
        (io.BytesIO(b"Ann\nBob\n"), "two sides"),
        ([{"p1": "Ann", "p2": "Bob", "p3": "Cy"}], "two sides"),
        ([("Ann", "Bob"), ("Ann", None)], "row 2: a side has no player"),
        ([("Ann", "Ann")], '"Ann" is on both sides'),
        ([("Ann", "ANN")], 'names "Ann" twice'),
        ([("Ann & Bob", "Cy & Di")], '"Ann & Bob" a team'),
        ([{"a": "Ann", "b": "Bob", "length": -1}], 'row 1: the length "-1"'),
        ([{"a": "Ann", "b": "Bob", "neutral": "perhaps"}], "yes or no"),
    ],
)
def test_bad_fixtures_are_named(elo, fixtures, message):
    with pytest.raises(fb.InputError, match=message):
        elo.forecast(fixtures)


def test_a_mistyped_context_is_named():
    with pytest.raises(fb.InputError, match=r'"cley".*"clay"'):
        rated(fb.Form()).forecast([{"a": "Ann", "b": "Bob", "context": "cley"}])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Ann,Bob\nNew,Ann\n", {}),
        ("1,Ann,Bob\n2,New,Ann\n", {"columns": {"a": 2, "b": 3}}),
        ("x,y\nAnn,Bob\nNew,Ann\n", {"columns": {"a": 1, "b": 2}, "header": True}),
        ("Round,Fixture\n1,Ann v Bob\n2,New v Ann\n", {}),
        ("Ann v Bob\nNew v Ann\n", {}),
        ("Fixture\nAnn v Bob\nNew v Ann\n", {}),
        ("Fixture,Home,Away\n1,Ann,Bob\n2,New,Ann\n", {}),
        ("Date,Home,Away\n2030-01-01,Ann,Bob\nTBC,New,Ann\n", {}),
    ],
)
def test_other_layouts_lose_no_fixture(elo, text, options):
    found = elo.forecast(io.BytesIO(text.encode()), **options)
    assert found["a", "b"].rows() == [("Ann", "Bob"), ("New", "Ann")]
    assert "date" not in found or found["date"].to_list() == [date(2030, 1, 1), None]


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        ("Fixture\nAnn v Bob\nAnn @ Bob\nBob at Ann\n", [500, -300, 500]),
        ("Team,Opponent,Venue\nAnn,Bob,H\nAnn,Bob,Away\nAnn,Bob,n\n", [500, -300, 400]),
        ("Team,Opponent,H/A\nAnn,Bob,A\nAnn,Bob,\n", [-300, 500]),
        ("Home,Away,Venue\nAnn,Bob,Neutral\nAnn,Bob,Home\n", [400, 500]),
        ("Team,Opponent,Venue\nAnn,Bob,A\nAnn,Bob,B\n", [500, 500]),
        ("a1,a2,b,Venue\nAnn,Cy,Bob,A\nAnn,Cy,Bob,H\n", [-100, 300]),
    ],
)
def test_the_advantage_goes_to_the_side_that_is_at_home(text, gaps):
    opening = {"Ann": 1900, "Bob": 1500, "Cy": 1500}
    others = [{"home": "Di", "away": "Ed", "result": 1}]
    ratings = fb.rate(others, fb.Elo(advantage=100), opening=opening)
    found = ratings.forecast(io.BytesIO(text.encode()))
    assert found["win"].to_list() == pytest.approx([1 / (1 + 10 ** (-gap / 400)) for gap in gaps])


def test_a_first_row_of_strangers_is_asked_about(elo):
    with pytest.raises(fb.Ambiguous, match="a header or a fixture"):
        elo.forecast(io.BytesIO(b"Cy,Di\nAnn,Bob\n"), columns={"a": 1, "b": 2})
