"""formbook site import"""

from itertools import permutations

import pytest
from django.db import OperationalError

from formbook.site.clubs.models import Player
from formbook.site.ledger.writer import Writer
from tests.site.support import database, get, patch, play, post, report, results, state_of

HEAD = "date,winner,loser,length\n"
ROWS = [
    "2025-01-10,Ann,Bob,5\n",
    "2025-01-10,Ann,Bob,5\n",
    "2025-01-17,Cy,Ann,7\n",
    "2025-01-24,Bob,Cy,5\n",
]
FILE = HEAD + "".join(ROWS)
PLAYED = [("Ann", "Bob"), ("Ann", "Bob"), ("Cy", "Ann"), ("Bob", "Cy")]


def test_an_empty_site_gets_the_club_and_the_game(import_text, client):
    done = import_text(FILE, club="Café Noir")
    assert (done.code, results(client, club="cafe-noir")) == (0, PLAYED)
    assert "4 matches added. 3 new players." in done.err
    assert get(client, "ratings")["system"] == "fibs"
    assert get(client, "clubs")[0]["usual_length"] == 5


def test_the_same_file_again_changes_nothing(import_text):
    import_text(FILE)
    before = database()
    assert "0 matches added, and 4 were there already" in import_text(FILE, club="NORTH").err
    assert database() == before


def test_a_grown_file_adds_its_new_rows_rematches_among_them(import_text, client):
    import_text(FILE)
    done = import_text(FILE + ROWS[-1] + "2025-01-31,ANN,Di,5\n")
    assert "2 matches added, and 4 were there already. 1 new player." in done.err
    assert results(client) == [*PLAYED, ("Bob", "Cy"), ("Ann", "Di")]


def test_a_file_kept_newest_first_grows_at_the_top(import_text, client):
    import_text(HEAD + "".join(ROWS[2::-1]))
    import_text(HEAD + "".join(ROWS[::-1]))
    assert results(client) == PLAYED


def test_rows_corrected_or_voided_since_stay_so(api, import_text):
    import_text(FILE + "2025-01-24,Di,Ed,5\n")
    api.delete("/api/v1/matches/1")
    api.delete("/api/v1/matches/5")
    patch(api, 3, winner="Ann", loser="Cy", date="2025-01-18")
    before = database()
    assert "0 matches added" in import_text(FILE + "2025-01-24,Di,Ed,5\n").err
    assert database() == before


@pytest.mark.parametrize(
    "changed",
    [
        "2025-01-17,Ann,Cy,7\n",
        "2025-01-17,Cy,Ann,9\n",
        "2025-01-17,Cy,Di,7\n",
        "2025-01-18,Cy,Ann,7\n",
    ],
    ids=["winner", "length", "player", "date"],
)
def test_a_changed_row_is_listed_and_waits_for_an_officer(changed, api, import_text):
    import_text(FILE)
    for _ in range(2):
        assert "match 3 of 2025-01-17" in import_text(FILE.replace(ROWS[2], changed)).err
    assert results(api) == PLAYED
    assert state_of(api, 5) == "waiting"
    assert api.get("/api/v1/matches/6").status_code == 404


@pytest.mark.parametrize(("row", "listed"), [(0, 2), (2, 3), (3, 4)])
def test_a_vanished_row_is_listed_and_goes_on_counting(row, listed, import_text, client):
    import_text(FILE)
    done = import_text(HEAD + "".join(ROWS[:row] + ROWS[row + 1 :]))
    assert f"gone in this file: match {listed} of" in done.err
    assert results(client) == PLAYED


def test_each_season_can_have_a_file_of_its_own(import_text, client):
    last_year = HEAD + "2024-03-01,Ann,Bob,5\n2024-03-08,Bob,Ann,5\n"
    for text in (last_year, FILE, FILE + ROWS[-1], last_year):
        assert "gone" not in import_text(text).err
    assert len(results(client)) == 7


def test_an_undated_file_is_known_again_on_a_later_day(clock, import_text, client):
    import_text("winner,loser\nAnn,Bob\nCy,Ann\n")
    clock.advance(days=3)
    import_text("winner,loser\nAnn,Bob\nCy,Ann\nAnn,Bob\n")
    dates = [match["date"] for match in get(client, "matches")["matches"]]
    assert dates == ["2025-06-18", "2025-06-15", "2025-06-15"]


def test_another_nights_undated_sheet_is_all_new(import_text, client):
    import_text("winner,loser\nAnn,Bob\nBob,Cy\n")
    second = "winner,loser\nAnn,Bob\nCy,Ann\nCy,Bob\n"
    assert "3 matches added." in import_text(second).err
    assert "1 match added, and 3 were there" in import_text(second + "Bob,Ann\n").err
    assert "3 matches added." in import_text(second, "--all-new").err
    assert len(results(client)) == 9


def test_a_file_without_lengths_takes_the_clubs_and_meets_reports_of_any(north, api, import_text):
    play(api, "Ann", "Bob", date="2025-01-10", length=7)
    text = "date,winner,loser\n2025-01-10,Ann,Bob\n2025-01-10,Cy,Ann\n"
    said = import_text(text).err
    assert "the club's usual 5 is taken" in said
    assert "has them already: line 2 (match 1)" in said
    assert [match["length"] for match in get(api, "matches")["matches"]] == [5, 7]
    north.usual_length = 9
    north.save()
    assert "0 matches added" in import_text(text).err


def test_a_new_club_is_pointed_out(north, import_text):
    assert "North Club is a new club, beside North" in import_text(FILE, club="North Club").err


def test_names_from_other_clubs_are_joined_and_listed(import_text, client):
    import_text(FILE)
    done = import_text(HEAD + "2025-02-10,ann,Bob,5\n2025-02-10,Di,Ed,5\n", club="South")
    assert "at other clubs: Bob and ann." in done.err
    assert (Player.objects.count(), len(results(client))) == (5, 6)


def test_a_visitors_waiting_namesake_does_not_stop_it(api, visitor, import_text):
    play(api, "Ann", "Bob", date="2025-01-01")
    report(visitor, "Ann", "Cy", **{"who0-0": "namesake|Ann"})
    assert import_text(FILE).code == 0
    assert get(api, "ratings")["total"] == 3


def test_a_row_that_cannot_be_rated_is_skipped_and_listed(import_text, client):
    assert "line 6" in import_text(FILE + "2025-01-24,Cy,Cy,5\n").err
    assert results(client) == PLAYED


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (FILE + "2025-01-31,Twin,Ann,5\n", (), 'several players called "Twin"'),
        (FILE + "2999-01-01,Ann,Bob,5\n", (), "Line 6: its date is in the future"),
        (FILE + "2025-01-31,Ann,Bob,1000\n", (), "Line 6: the site takes lengths up to 999"),
        (FILE + "someday,Ann,Bob,5\n", (), "line 6"),
        (FILE + f"2025-01-31,{'x' * 121},Bob,5\n", (), "too long"),
        ("a,b,result\nAnn,Bob,1\nAnn,Bob,0.5\n", (), "Line 3: there are no draws in Backgammon"),
        ("winner,loser,club\nAnn,Bob,X\nAnn,Bob,Y\n", (), "from 2 clubs"),
        ("winner,loser\nDi,DI\n", ("--exact-names",), "spelled in several ways"),
        (FILE, ("--game", "Chess"), "--game: Backgammon"),
    ],
    ids=["namesakes", "future", "length", "date", "name", "draw", "clubs", "twins", "game"],
)
def test_one_fault_stops_it_all(text, options, cause, api, import_text):
    play(api, "Twin", "Di")
    post(api, winner={"new": "Twin"}, loser="Di")
    before = database()
    done = import_text(text, *options, club="A new club")
    assert done.code == 1
    assert cause in done.err
    assert database() == before


def test_an_import_that_fails_half_way_leaves_nothing(import_text, monkeypatch):
    add_rows = Writer.add_rows

    def interrupted(*arguments):
        add_rows(*arguments)
        raise OperationalError("The disk is full")

    monkeypatch.setattr(Writer, "add_rows", interrupted)
    before = database()
    with pytest.raises(OperationalError):
        import_text(FILE)
    assert database() == before


UNDATED = "winner,loser,length\n" + "".join(row.partition(",")[2] for row in ROWS)


@pytest.mark.parametrize(("first", "second"), [(UNDATED, FILE), (FILE, UNDATED)])
def test_a_file_that_gains_or_loses_its_dates_is_not_counted_twice(import_text, first, second):
    assert ("gives no dates" in import_text(first).err) == (first == UNDATED)
    before = database()
    done = import_text(second)
    assert (done.code, database()) == (1, before)
    assert "undo it in the log" in " ".join(done.err.split())
    assert "4 matches added" in import_text(second, "--all-new").err


def test_a_long_dated_file_may_hold_an_undated_nights_results_by_chance(import_text):
    import_text("winner,loser,length\nAnn,Bob,5\n")
    assert "4 matches added" in import_text(FILE).err


@pytest.mark.parametrize(
    "days", [("01-05", "02-03", "03-09", "04-01"), ("01-01", "01-02", "01-03", "01-05")]
)
def test_rows_whose_dates_have_all_been_put_right_do_not_count_again(import_text, client, days):
    def file(days):
        return HEAD + "".join(f"2025-{day}{row[10:]}" for day, row in zip(days, ROWS, strict=True))

    import_text(file(["01-05"] * 4))
    assert "0 matches added" in import_text(file(days)).err
    assert results(client) == PLAYED


def test_a_file_that_grew_without_dates_is_known_once_it_has_them(import_text):
    rows = [f"{winner},{loser}\n" for winner, loser in permutations("ABCD", 2)]
    for count in (4, 8, 12):
        import_text("winner,loser\n" + "".join(rows[:count]))
    before = database()
    done = import_text("night,winner,loser\n" + "".join(f"2025-01-10,{row}" for row in rows))
    assert (done.code, database()) == (1, before)
