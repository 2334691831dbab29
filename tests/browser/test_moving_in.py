"""A real club moves in, and its officer goes through the desk's jobs."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import faults_of
from tests.browser.server import serving
from tests.browser.steps import follow, found_club, heading, press, row


@pytest.fixture
def new_site(phone, tmp_path):
    with serving("--data", tmp_path / "site") as server:
        page = phone(server)
        page.goto(server.link("invitation"))
        found_club(page)
        yield page


def open_job(page, name):
    page.goto("/desk")
    page.get_by_role("link", name=name).click()
    page.wait_for_load_state()


def table_of(page):
    page.goto("/")
    return page.get_by_role("table").get_by_role("row").all_inner_texts()[1:]


def test_the_real_log_from_upload_to_table_then_a_merge_and_its_undo(new_site, real_data):
    page, faults = new_site, {}
    open_job(page, "Import a file")
    page.get_by_label("File").set_input_files(real_data / "backgammon/club-matches.md")
    press(page, "Read it")
    expect(page.get_by_text("It holds 2,801 matches among 71 players.")).to_be_visible()
    page.get_by_text("What each column holds").click()
    faults["as read"] = faults_of(page)
    # Some of its names, such as Varon and Varun, differ by one letter.
    page.get_by_label("Every name that you leave open is").select_option(label="A new player")
    press(page, "See what it would add")
    expect(page.get_by_text("2,801 matches to add. 71 new players.")).to_be_visible()
    faults["preview"] = faults_of(page)
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("2,801 matches added.")
    imported = table_of(page)
    assert len(imported) == 71

    # The two with least experience, who have not met.
    rows = sorted(page.request.get("/api/v1/ratings").json()["players"], key=lambda r: r["matches"])
    kept, gone = rows[:2]
    page.goto(f"/players/{kept['id']}")
    follow(page, "Edit this player")
    faults["player"] = faults_of(page)
    page.get_by_role("link", name="Merge").click()
    page.get_by_label("The other record").fill(gone["player"])
    faults["merge"] = faults_of(page)
    press(page, "See who moves")
    expect(row(page, gone["player"])).to_contain_text("goes")
    press(page, "Merge them")
    undo = page.get_by_role("link", name="Undo").get_attribute("href")
    assert len(table_of(page)) == 70

    page.goto(undo)
    faults["change"] = faults_of(page)
    press(page, "Undo…")
    press(page, "Undo it")
    faults["log"] = faults_of(page)
    assert table_of(page) == imported
    assert not any(faults.values()), faults


def test_a_night_is_pasted_and_makes_a_season(new_site):
    page, faults = new_site, {}
    open_job(page, "Paste results")
    page.get_by_label("The results").fill("Ann beat Bob 7-3\nCy v Ann")
    press(page, "See how they read")
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    faults["asked"] = faults_of(page)
    page.get_by_label("The results").fill("Ann beat Bob 7-3 x3\nCy lost to Ann")
    press(page, "See how they read")
    press(page, "Change the lines")
    press(page, "See how they read")
    page.get_by_role("button", name="Add them").dblclick()
    expect(page.get_by_role("status")).to_contain_text("4 matches added.")

    open_job(page, "Seasons")
    follow(page, "Add a season")
    page.get_by_label("Matches needed").fill("4")
    press(page, "Add the season")
    expect(page.get_by_role("definition").first).to_contain_text("Ann")
    faults["season"] = faults_of(page)

    open_job(page, "Players")
    faults["players"] = faults_of(page)
    page.get_by_role("link", name="Ann").click()
    page.get_by_role("link", name="Split").click()
    page.get_by_label("Ann beat Cy").check()
    page.get_by_label("The other person's name").fill("Anna")
    faults["split"] = faults_of(page)
    press(page, "See who moves")
    expect(heading(page)).to_have_text("Split Ann?")
    press(page, "Split them")
    assert len(table_of(page)) == 4
    assert not any(faults.values()), faults


def test_a_paste_asks_who_is_who(new_site):
    page = new_site
    open_job(page, "Paste results")
    page.get_by_label("The results").fill("Priya Shah beat Bob\nCy beat Priya")
    press(page, "See how they read")
    expect(page.get_by_role("alert")).to_contain_text("Say who Priya is.")
    assert not faults_of(page)
    page.get_by_label("Priya", exact=True).select_option(label="The same person as Priya Shah")
    press(page, "See how they read")
    press(page, "Add them")
    assert len(table_of(page)) == 3


def test_a_files_questions_are_answered_with_buttons(new_site):
    page, rows = (
        new_site,
        "03/04/2025,Ida,Jon,3,1\n04/04/2025,Kim,Ida,0,3\n05/04/2025,Jon,Kim,3,2\n",
    )
    open_job(page, "Import a file")
    file = {"name": "log.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.get_by_label("File").set_input_files(file)
    press(page, "Read it")
    expect(page.get_by_role("alert")).to_contain_text("Who won?")
    assert faults_of(page) == []
    page.get_by_role("button", name="the higher score").click()
    press(page, "3 April 2025")
    expect(page.get_by_text("It holds 3 matches among 3 players.")).to_be_visible()
    press(page, "See what it would add")
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("3 matches added.")
