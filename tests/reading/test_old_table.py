from io import BytesIO

import pytest

import formbook as fb
from formbook.reading.old_table import read_old_table


def read(text):
    return {name: each.rating for name, each in read_old_table(BytesIO(text.encode())).items()}


@pytest.mark.parametrize(
    "text",
    [
        "Rank,Player,Points,Games\n1,Ann,1600,3\n2,Bob,1480,4\n",
        "Name,Points,Rating (Elo)\nAnn,3,1600\nBob,1,1480\n",
        "Our ladder,\nName,Rating\nAnn,1600?\nBob,1480 (P)\nCy,unrated\nDi,\n",
        'Player,Rating\nAnn,"1,600 ± 50"\nBob,"1,480*"\n',
        "Ann,1600\nBob,1480\n",
        "1\tAnn\t1600\n2\tBob\t1480\n",
        "Platz;Spieler;Wertung\n1;Ann;1600,0\n2;Bob;1480,0\n",
    ],
)
def test_tables_as_clubs_publish_them(text):
    assert read(text) == {"Ann": 1600, "Bob": 1480}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            "Spieler,Wertung,Spiele\nAnn,1600,12\nBob,1480,7\n",
            "needs the columns player and rating",
        ),
        ("Name,Rating\nAnn,1600\nAnn,1480\n", 'line 3: "Ann" is listed twice'),
    ],
)
def test_what_is_unclear_is_refused(text, fault):
    with pytest.raises(fb.InputError, match=fault):
        read(text)


def test_a_table_of_no_players_has_no_ratings():
    assert read("Name,Rating\n") == {}


@pytest.mark.parametrize(
    ("row", "fault"), [("Bob,1e12,4", "line 3: A rating"), ("Bob,1480,-4", "line 3: Experience")]
)
def test_an_impossible_figure_is_refused(row, fault):
    with pytest.raises(fb.InputError, match=fault):
        read(f"Name,Rating,Games\nAnn,1600,3\n{row}\n")
