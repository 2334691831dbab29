from math import log10
from xml.etree import ElementTree

import pytest

MATCHES = "date,home,away,result\n" + "".join(
    f"2024-0{month}-01,{sides},{result}\n"
    for month, result in enumerate([1, 1, 1, 0], 1)
    for sides in ("=Ann,<Bob>", "=Ann,Cy")
)


@pytest.fixture
def results(saved):
    return saved(MATCHES)


def test_bradley_terry_as_data(formbook, results):
    done = formbook("smooth", results, "--drift=0", "--prior=0", "--neutral", "--format=json").json
    first, second, _ = done["players"]
    assert (done["system"], done["matches"], done["advantage"]) == ("bradley-terry", 8, 0)
    assert first["rating"] - second["rating"] == pytest.approx(400 * log10(3), abs=0.01)


def test_the_table_gives_bands_and_the_advantage(formbook, results):
    out = formbook("smooth", results, "--top", 2).out
    assert out.startswith("Whole-history ratings\n8 matches, 3 players, as of 2024-04-01")
    assert all(text in out for text in ("95% band", "first side is worth", "The top 2 of 3"))
    assert "±" not in formbook("smooth", results, "--no-deviations").out


def test_notes_and_skipped_rows_go_to_standard_error(formbook, club):
    err = formbook("smooth", club).err
    assert all(text in err for text in ("Skipped 1 row", "Ann and Cy have never lost", "2 groups"))


def test_history_is_for_those_named_or_for_everyone(formbook, results):
    lines = formbook("smooth", results, "=ann", "--format=csv").out.splitlines()
    assert lines[0] == "player,date,rating,deviation,margin,matches"
    assert [line.split(",")[:2] for line in lines[1:]] == [
        ["'=Ann", f"2024-0{month}-01"] for month in (1, 2, 3, 4)
    ]
    assert len(formbook("smooth", results, "--history", "--format=json").json["history"]) == 12


def test_a_prediction_for_a_team(formbook, results):
    options = (
        "--drift=0",
        "--prior=0",
        "--neutral",
        "--no-deviations",
        "--predict",
        "--format=json",
    )
    sides = formbook("smooth", results, "=Ann", "<Bob>+cy", *options).json["sides"]
    assert [(side["side"], side["expected"]) for side in sides] == [
        ("=Ann", pytest.approx(0.75, abs=1e-5)),
        ("<Bob> & Cy", pytest.approx(0.25, abs=1e-5)),
    ]
    online = formbook("predict", results, "=Ann", "Cy", "--format=json").json["sides"]
    assert sides[0].keys() == online[0].keys()


def test_a_chart_has_a_band_and_a_name_for_each_player(formbook, results, tmp_path):
    assert formbook("smooth", results, "<Bob>", "Cy", "--chart", tmp_path / "a.svg").code == 0
    chart = ElementTree.parse(tmp_path / "a.svg")
    assert len(chart.findall(".//{*}polygon")) == 2
    assert {"<Bob>", "Cy"} <= {text.text for text in chart.findall(".//{*}text")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max-steps=1"], "did not converge"),
        (["--drift=-5"], "drift must be a number"),
        (["Cy", "--predict"], "two or more sides"),
        (["--length=5"], "needs --predict"),
        (["Cyy"], 'Did you mean "Cy"'),
        (["--chart=a.svg"], "1 to 5 players"),
        (["Cy", "--chart=a.svg", "--drift=0"], "two or more days"),
    ],
)
def test_a_mistake_prints_no_ratings(formbook, results, arguments, message):
    done = formbook("smooth", results, *arguments)
    assert (done.code, done.out) == (1, "")
    assert message in done.err


VOTES = (
    "a,b,result,n,stones,topic\n"
    "Ann,Bob,1,30,2,code\nAnn,Bob,0,10,2,code\nAnn,Bob,0.5,40,0,code\nBob,Cy,0.75,8,0,prose\n"
)


def test_weights_covariates_and_an_anchor(formbook, saved):
    options = ["--column=weight=n", "--covariate=stones", "--anchor=bob=1000", "--prior=0"]
    done = formbook("smooth", saved(VOTES), *options, "--format=json").json
    ratings = {row["player"]: row["rating"] for row in done["players"]}
    assert ratings == pytest.approx(
        {"Ann": 1000, "Bob": 1000, "Cy": 1000 - 400 * log10(3)}, abs=0.01
    )
    assert done["effects"][0]["effect"] == pytest.approx(200 * log10(3), abs=0.01)
    out = formbook("smooth", saved(VOTES), *options).out
    assert all(text in out for text in ("from Bob at 1000", "stones is worth 95.42 ±"))


def test_a_table_for_each_category(formbook, saved):
    lines = formbook("smooth", saved(VOTES), "--by=topic", "--format=csv").out.splitlines()
    assert sorted(line.split(",")[0:3:2] for line in lines[1:]) == [
        ["code", "Ann"], ["code", "Bob"], ["prose", "Bob"], ["prose", "Cy"]
    ]  # fmt: skip
    done = formbook("smooth", saved(VOTES), "Bob", "Cy", "--better", "--by=topic", "--format=json")
    (prose,) = done.json["categories"]
    assert (prose["category"], prose["better"][0]["chance"] > 0.5) == ("prose", True)


def test_next_pairs(formbook, results):
    pairs = formbook("smooth", results, "--next-pairs=1", "--neutral", "--format=json").json[
        "pairs"
    ]
    # They are level, and have not met.
    assert [set(pair.values()) for pair in pairs] == [{"<Bob>", "Cy"}]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["smooth", "--anchor=Ann"], "NAME=RATING"),
        (["smooth", "Ann", "--better"], "two or more players"),
        (["smooth", "--next-pairs=2", "--history"], "just one of"),
        (["rate", "--column=weight=n", "--means=0.75=skip"], "only smooth can use"),
    ],
)
def test_leaderboard_options_that_cannot_be_used(formbook, saved, arguments, cause):
    assert cause in formbook(arguments[0], saved(VOTES), *arguments[1:]).err
