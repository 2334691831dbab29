"""Near names are pointed out, and aliases join them."""

import io

import pytest

import formbook as fb
from tests.reading.support import notes, read, refusal, skipped, told

LOG = ("a,b,winner", "Jon,Mia,johnny", "Jon Doe,Mia,Mia", "Johnny,Jon Doe,Johnny")


@pytest.mark.parametrize(
    "aliases",
    [
        {"JON": "Jon Doe", "Johnny": "Jon"},
        {"Jon Doe": ["Jon", "Johnny"]},
        "Jon,Jon Doe\n\nJohnny , Jon Doe\n",
        "# Our aliases\nJon = Jon Doe\nJohnny = Jon Doe",
        "Player;Alias 1;Alias 2\nJon Doe;Jon;Johnny\nMia;;\n",
        '{"Jon": "Jon Doe", "Johnny": "Jon Doe"}',
        '{"Jon Doe": ["Jon", "Johnny"]}',
    ],
)
def test_aliases_join_names_wherever_they_stand(aliases):
    matches = read(*LOG, aliases=io.StringIO(aliases) if isinstance(aliases, str) else aliases)
    assert told(matches) == ["Jon Doe > Mia", "Mia > Jon Doe"]
    assert skipped(matches) == {4: '"Jon Doe" is on both sides'}


def test_aliases_reach_opening_ratings_and_later_results():
    rows = [{"game": 1, "player": name, "place": 1} for name in ("Jon", "Mia")]
    ratings = fb.rate(rows, opening={"Johnny": 1700}, aliases={"Jon": "J", "Johnny": "J"}).add(rows)
    assert (sorted(ratings), ratings["J"].experience) == (["J", "Mia"], 2)
    assert ratings["J"].rating > 1650


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Jon,Jon D\nJon,Jon L", 'line 2: "Jon" is an alias of both "Jon D" and "Jon L"'),
        ("Ann,Bob\nBob,Ann", "in a circle"),
        ("Jon,Jon D\nMia", "line 2: a line should hold an alias and then the player"),
        ("alias,player\nJon,", "both needed"),
    ],
)
def test_aliases_that_are_unclear_are_refused(text, cause):
    assert cause in refusal(*LOG, aliases=io.StringIO(text))


@pytest.mark.parametrize(
    ("rare", "usual"),
    [("Jose", "José"), ("Lee Ann", "Ann Lee"), ("Mihcael", "Michael"), ("Jon", "John"),
     ("Sara", "Sara K."), ("ONeil", "O'Neil"), ("Katrin", "Katrim")],
)  # fmt: skip
def test_near_names_are_pointed_out_and_kept_apart(rare, usual):
    matches = read("winner,loser", f"{rare},X", *[f"{usual},X"] * 3)
    assert len(matches.names) == 3
    assert f'"{rare}" and "{usual}"' in notes(matches)


@pytest.mark.parametrize(
    "rows",
    [
        ["Maria,X", "Marta,X"] * 3,
        ["Iran,Iraq", *["Iraq,X"] * 5],
        ["Ann L,X", *["Ann M,X"] * 3],
        ["Coria,X", *["Orvia,X"] * 3],
        ["Team 1,X", *["Team 2,X"] * 3],
        ["Ann Lee,X", *["Ann Ray,X"] * 3],
    ],
)
def test_names_that_are_plainly_two_players_are_not_pointed_out(rows):
    assert "Near names" not in notes(read("winner,loser", *rows))
