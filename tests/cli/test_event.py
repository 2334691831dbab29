import pytest


@pytest.fixture
def cup(formbook, tmp_path):
    def cup(command, *arguments):
        return formbook("event", command, tmp_path / "cup.json", *arguments)

    return cup


def ready(cup):
    return [(each["a"], each["b"]) for each in cup("show", "--format", "json").json["pairings"]]


def test_a_cup_is_seeded_played_and_rated(cup, club, formbook, saved):
    cup("start", "knockout", "bob", "ann", "Zoe", "--ratings", club, "--newcomers", "--length", 5)
    assert ready(cup) == [("Zoe", "Bob")]
    assert "Ann     Bob" in cup("record", "BOB", "zoe", "--score", "5-4").out
    chances = cup("show", "--ratings", club, "--format", "json").json["standings"]
    assert [row["chance"] > 0.5 for row in chances] == [True, False, False]
    assert "First place: Ann" in cup("record", "Ann", "Bob", "--walkover").out
    table = formbook("rate", saved(cup("results").out), "--format", "csv").out
    assert [line.split(",")[1] for line in table.splitlines()[1:]] == ["Bob", "Zoe"]


def test_a_director_s_changes(cup):
    cup("start", "knockout", "Ann", "Bob", "Cy")
    cup("enter", "Di")
    cup("swap", "Di", "Cy")
    assert ready(cup) == [("Ann", "Cy"), ("Bob", "Di")]
    assert "play again" in cup("record", "Ann", "Cy", "--draw").err
    cup("record", "Ann", "Cy")
    cup("withdraw", "Bob")
    assert ready(cup) == [("Ann", "Di")]
    cup("enter", "bob")
    cup("take-back", 1)
    assert sorted(ready(cup)) == [("Ann", "Cy"), ("Bob", "Di")]
    assert "Finished" in cup("close").out
    cup("close", "--undo")
    assert len(ready(cup)) == 2


def test_all_pairings_are_listed_with_their_numbers(cup):
    cup("start", "round-robin", "Ann", "Bob", "Cy")
    shown = cup("show", "--all").out
    assert "No." in shown
    assert "Difference" not in shown
    cup("withdraw", "Cy")
    assert "walkover to Ann" in cup("show", "--all").out


def test_doubles(cup):
    cup("start", "open", "Ann", "Bob", "Cy", "Di", "--doubles")
    cup("record", "bob+cy", "Ann & Di")
    assert cup("results").out.splitlines()[1] == "Ann & Di,Bob & Cy,0.0"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["start", "swiss", "Ann", "Bob"], "exists already"),
        (["record", "Anne", "Bob"], 'Did you mean "Ann"'),
        (["record", "Ann", "Bob", "--score", "3-5"], "Ann can't have won 3-5"),
        (["record", "Ann", "Bob", "--score", "5-3", "--draw"], "5-3 is no draw"),
        (["record", "Ann", "Bob", "--score", "five"], "takes two numbers"),
        (["take-back", "9"], "Pairing 9 is no match"),
    ],
)
def test_a_mistake_changes_nothing(cup, arguments, message):
    cup("start", "swiss", "Ann", "Bob")
    done = cup(*arguments)
    assert (done.code, ready(cup)) == (1, [("Ann", "Bob")])
    assert message in done.err


def test_a_bad_start_is_refused(cup):
    assert "takes no --rounds" in cup("start", "knockout", "Ann", "Bob", "--rounds", 3).err
    assert "Ann is entered more than once" in cup("start", "swiss", "Ann", "ann").err
