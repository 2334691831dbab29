"""Uploading results, or an old table."""

from io import BytesIO

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile

import formbook as fb
from formbook.site.clubs.models import Player, RememberedAnswers, Upload
from formbook.site.officers.reading_form import for_a_page
from tests.site.officers.steps import (
    FILE,
    HEAD,
    OLD_TABLE,
    confirm,
    do,
    listed,
    merge,
    preview,
    refusal,
    said,
    undo,
    upload,
    who_is_who,
)
from tests.site.support import database, get, id_of, play, ratings, report, results, table


def answers(client, path, **changes):
    """The mapping form as the page first fills it in."""
    form = client.get(path).context["form"]
    return {field.name: field.value() for field in form.columns} | {"table": form.table} | changes


def test_a_file_is_shown_as_read_then_imported_as_one_batch(api, officer):
    play(api, "Ann", "Di", date="2025-01-01")
    before, path = table(api), upload(officer, FILE)
    assert "Line 4 Cy beat Ann, to 7, on 8 March 2025." in said(officer.get(path))
    page = preview(officer, path, **answers(officer, path))
    assert "3 matches to add. 2 new players." in said(page)
    change = confirm(officer, page)
    assert results(api)[1:] == [("Ann", "Bob"), ("Ann", "Bob"), ("Cy", "Ann")]
    assert not Upload.objects.exists()
    undo(officer, change)
    assert table(api) == before


def test_after_an_undo_the_same_file_can_be_imported_afresh(api, officer):
    undo(officer, do(officer, upload(officer, FILE)))
    do(officer, upload(officer, FILE))
    assert len(results(api)) == Player.objects.count() == 3


def test_a_grown_copy_adds_ten_rows_and_revives_nothing(api, officer):
    do(officer, upload(officer, FILE))
    last, _, first = (match["id"] for match in get(api, "matches")["matches"])
    api.delete(f"/api/v1/matches/{first}")
    api.patch(f"/api/v1/matches/{last}", {"length": 9}, "application/json")
    page = preview(officer, upload(officer, FILE + "2025-03-08,Cy,Ann,7\n" * 10))
    assert "10 matches to add, and 3 were there already" in said(page)
    confirm(officer, page)
    assert [match["length"] for match in get(api, "matches")["matches"]] == [7] * 10 + [9, 5]


def test_a_row_that_was_reported_on_the_site_counts_once(api, officer):
    play(api, "Ann", "Bob", date="2025-03-01")
    page = preview(officer, upload(officer, FILE))
    assert "has them already: line 2 (match 1)." in said(page)
    confirm(officer, page)
    assert "0 matches to add" in said(preview(officer, upload(officer, FILE)))
    assert len(results(api)) == 3


def test_a_wrong_column_is_put_right(api, officer):
    path = upload(officer, FILE)
    do(officer, path, **answers(officer, path, role2="loser", role3="winner", role4=""))
    assert results(api)[-1] == ("Ann", "Cy")
    assert {match["length"] for match in get(api, "matches")["matches"]} == {5}


def test_leaving_one_column_out_changes_nothing_else(api, officer):
    path = upload(officer, "Away,Home,Score,Length\nAnn,Bob,3-1,5\n")
    do(officer, path, **answers(officer, path, role4=""))
    assert ratings(api)["Ann"] > ratings(api)["Bob"]


def answer(client, path, words, page=None, **form):
    """Presses the button of an answer. Returns the next page, and the answers that it carries."""
    page = page or client.get(path)
    button = next(each for each in page.context["form"].buttons if words in each.text)
    page = client.post(path, {"again": button.value, "preview": ""} | form)
    return page, page.context["form"].answers.signed


def test_headers_that_say_nothing_are_asked_about(api, officer):
    path = upload(officer, "P,Q\nAnn,Bob\nCy,Ann\nAnn,Cy\n")
    assert "Is that a header or a result?" in refusal(officer, path)
    page, _ = answer(officer, path, "A header")
    assert "Line 2 says: Ann, Bob. Who won?" in said(page)
    do(officer, path, answers=answer(officer, path, "Bob beat Ann", page)[1])
    assert results(api)[0] == ("Bob", "Ann")


def test_none_of_the_answers_may_do(api, officer):
    path = upload(officer, "P,Q\nAnn,Bob\nCy,Ann\nAnn,Cy\n")
    do(officer, path, **answers(officer, path, role1="loser", role2="winner", header="yes"))
    assert results(api)[0] == ("Bob", "Ann")


def test_answers_are_remembered_for_the_clubs_next_file(api, officer):
    rows = "date,player1,player2,winner\n2025-03-01,Ann,Bob,B\n2025-03-02,Ann,Cy,W\n"
    path = upload(officer, rows)
    do(officer, path, answers=answer(officer, path, "Ann won")[1])
    path = upload(officer, rows + "2025-03-20,Cy,Bob,B\n")
    page = officer.get(path)
    assert "the answers given for an earlier file" in said(page)
    assert "Who won?" in said(officer.post(path, {"again": page.context["form"].answers.none}))
    do(officer, path)
    assert results(api) == [("Ann", "Bob"), ("Cy", "Ann"), ("Cy", "Bob")]


def test_a_choice_of_sheets_is_not_remembered_for_a_workbook_with_a_new_one(officer):
    def uploaded(*tabs):
        with xlsxwriter.Workbook(file := BytesIO()) as book:
            for tab in tabs:
                sheet = book.add_worksheet(tab)
                sheet.write_row(0, 0, ["Winner", "Loser"])
                sheet.write_row(1, 0, ["Ann", "Bob"])
        return upload(officer, file.getvalue())

    path = uploaded("Spring", "Summer")
    do(officer, path, answers=answer(officer, path, "All of them")[1])
    assert "Which are to be rated?" not in said(officer.get(uploaded("Spring", "Summer")))
    assert "Which are to be rated?" in said(officer.get(uploaded("Spring", "Summer", "Autumn")))


def test_an_owner_is_asked_for_and_forgotten_when_erased(api, officer):
    path = upload(officer, "date,opponent,result\n2025-03-01,Bob,Win\n")
    do(officer, path, answers=answer(officer, path, "", owner="Zelda")[1])
    assert results(api) == [("Zelda", "Bob")]
    assert RememberedAnswers.objects.get().options == {"owner": "Zelda"}
    officer.post(f"/desk/players/{id_of('Zelda')}/erase", {"name": "Zelda"})
    assert not RememberedAnswers.objects.exists()


def test_answers_cannot_be_made_up(officer):
    path = upload(officer, FILE)
    page = officer.post(path, {"again": '{"aliases": "elsewhere.csv"}'})
    assert page.context["form"].answers.options == {}


def test_dates_that_read_both_ways_are_asked_about_in_the_pages_words(api, officer):
    path = upload(officer, HEAD + "03/04/2025,Ann,Bob,5\n")
    assert "Which day is that?" in refusal(officer, path)
    assert "--" not in said(officer.get(path))
    do(officer, path, answers=answer(officer, path, "4 March")[1])
    assert get(api, "matches")["matches"][0]["date"] == "2025-03-04"


def test_advice_is_reworded_and_the_cause_kept():
    message = 'a.csv, line 2: "J. R." won--twice. Fix it, or pass --skip-bad now. Then go on.'
    assert for_a_page(message) == (
        'a.csv, line 2: "J. R." won--twice. Fix the file, or choose below to skip such rows. '
        "Then go on."
    )


def test_a_workbooks_sheet_can_be_chosen(api, officer):
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in {
            "A": ["Winner Loser", "Ann Bob"],
            "B": ["Loser Winner", "Cy Di"],
        }.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row.split())
    path = upload(officer, file.getvalue())
    do(officer, path, **answers(officer, path, sheet="B"))
    assert results(api) == [("Di", "Cy")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE + "2999-01-01,Ann,Di,5\n", "Line 5: its date is in the future"),
        (FILE + "2025-04-01,Ann,Di,many\n", "Line 5"),
        (b"\x89PNG\r\n", "a picture"),
        (b"PK\x03\x04 cut short", "log"),
    ],
)
def test_a_bad_file_changes_nothing(content, cause, officer):
    assert cause in refusal(officer, upload(officer, content), dates="")


def test_only_an_officers_upload_may_be_large(north, officer, visitor, settings):
    large = FILE + "2025-03-08,Cy,Ann,7\n" * 60_000
    before = database()
    form = {"file": SimpleUploadedFile("log", large.encode())}
    assert visitor.post("/desk/clubs/north/import", form).status_code == 413
    assert database() == before
    assert "60,003 matches" in said(officer.get(upload(officer, large)))


def test_another_club_cannot_open_an_upload(officer, outsider):
    assert outsider.get(upload(officer, FILE).replace("north", "south")).status_code == 404


def test_a_club_starts_from_an_old_table(api, officer, member):
    change = do(officer, upload(officer, OLD_TABLE, "table"))
    assert listed(officer) == [(1, "Ann"), (2, "Bob")]
    assert [(row["rating"], row["provisional"]) for row in table(api)] == [
        (1720, False),
        (1480.5, True),
    ]
    for path in (f"/players/{id_of('Ann')}", "/desk/clubs/north/players", "/?sort=change"):
        assert "Ann" in said(officer.get(path))
    report(member, id_of("Ann"), id_of("Bob"))
    upset = 1 / (1 + 10 ** (239.5 * 5**0.5 / 2000))
    assert ratings(api)["Ann"] == pytest.approx(1720 + 4 * 1 * 5**0.5 * upset)
    undo(officer, change)
    assert ratings(api)["Ann"] == pytest.approx(1522.3607, abs=1e-4)


def test_missing_experience_is_asked_for(api, officer):
    path = upload(officer, "Player,Rating\nAnn,1720\n", "table")
    assert "no experience column" in refusal(officer, path, experience="")
    do(officer, path, experience=650)
    assert table(api)[0]["experience"] == 650


def test_an_opening_rating_for_another_clubs_player_takes_the_admin(api, south, officer, admin):
    play(api, "Ann", "Cy", club="south")
    path = upload(officer, OLD_TABLE, "table")
    same = who_is_who(officer.get(path), {"Ann": "Ann (South"})
    assert "Ann plays at another club" in refusal(officer, path, **same)
    do(admin, path, **same)
    assert ratings(api)["Ann"] > 1720


@pytest.mark.parametrize("system", [fb.Fibs(), fb.Glicko(), fb.Glicko2()], ids=repr)
def test_opening_ratings_and_matches_give_the_librarys_table(system, game, api, officer, tmp_path):
    game.use(system).save()
    do(officer, upload(officer, FILE))
    old = "Name,Rating,RD,Experience\nCy,1720,60,650\nZed,1400,80,10\n"
    do(officer, upload(officer, old, "table"))
    today = get(api, "ratings")["as_of"]
    expected = fb.rate(BytesIO(FILE.encode()), system, opening=BytesIO(old.encode()), as_of=today)
    for figure in ("rating", "deviation"):
        assert [row[figure] for row in table(api)] == pytest.approx(
            expected.table[figure].to_list()
        )


def test_opening_ratings_keep_their_odds_under_another_system(api, officer, admin):
    do(officer, upload(officer, OLD_TABLE, "table"))
    form = {name: each.default for name, each in fb.Elo.parameters().items()}
    change = do(admin, "/desk/site/games/backgammon/system?system=elo", **form)
    # At length 1, 2000 points of FIBS are 400 of Elo.
    assert ratings(api)["Ann"] == pytest.approx(1500 + 220 / 5)
    undo(admin, change)
    assert ratings(api)["Ann"] == 1720


def test_a_merge_carries_an_opening_rating_over(api, officer):
    do(officer, upload(officer, OLD_TABLE, "table"))
    play(api, "Anna", "Bob")
    before = table(api)
    change = merge(officer, "Anna", "Ann")
    assert [(row["player"], row["experience"]) for row in table(api)] == [
        ("Anna", 655),
        ("Bob", 95),
    ]
    undo(officer, change)
    assert table(api) == before


def test_a_file_is_told_its_club_and_what_the_game_lacks_before_any_answers(south, officer):
    page = said(officer.get(upload(officer, "date,a,b,result\n25/03/2025,Ann,Bob,draw\n")))
    assert "among 2 players. For North. Nothing is saved yet." in page
    assert "there are no draws in Backgammon" in page
    assert "Dates are read day first" in page
