"""A club with no player yet. Each page says what is missing, and leads on."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import faults_of
from tests.browser.steps import follow, heading, press


@pytest.mark.parametrize(
    ("path", "missing", "way_on", "leads_to"),
    [
        ("/", "No rated match yet.", "Import a file", "Import a file"),
        ("/results", "No result yet.", "Report a result", "Report a result"),
        ("/head-to-head", "No player yet.", "Report a result", "Report a result"),
        ("/clubs/points/seasons", "No season yet.", "Add a season", "Add a season"),
        ("/lab/replay", "no rated match to replay", "the lab", "The lab"),
        ("/desk/clubs/points/players", "No player yet.", "Import a file", "Import a file"),
        ("/desk/clubs/points/forecasts", "too few matches", "Import a file", "Import a file"),
        ("/desk/log", "No change yet.", "Desk", "The desk"),
    ],
)
def test_an_empty_page(founder, path, missing, way_on, leads_to):
    founder.goto(path)
    expect(founder.get_by_text(missing)).to_be_visible()
    assert faults_of(founder) == []
    follow(founder, way_on)
    expect(heading(founder)).to_have_text(leads_to)


def test_a_visitor_is_not_sent_to_the_desk(phone, empty_club):
    visitor = phone(empty_club[0])
    visitor.goto("/")
    links = visitor.get_by_role("main").get_by_role("link")
    expect(links).to_have_text(["How ratings work", "Report a result"])


def test_a_new_token(founder):
    founder.goto("/desk/site")
    founder.get_by_text("Issue a token").click()
    founder.get_by_label("What it is for").fill("Scoreboard")
    press(founder, "Issue it")
    assert founder.get_by_label("Scoreboard").input_value().startswith("formbook_")
    assert faults_of(founder) == []


def upload_table(page, text):
    page.get_by_label("File").set_input_files(
        {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    page.get_by_label("An old table to start").check()
    press(page, "Read it")


def test_an_old_table_asks_for_experience_only_when_that_is_what_it_lacks(founder):
    founder.goto("/desk/clubs/points/import")
    upload_table(founder, "Who,What\nAnn,1600\n")
    expect(founder.get_by_role("alert")).to_contain_text("Who, What")
    expect(founder.get_by_label("Experience")).to_have_count(0)
    follow(founder, "Choose another file")

    upload_table(founder, "Player,Rating\nAnn,1600\n")
    founder.get_by_label("Experience").fill("400")
    press(founder, "Read it again")
    expect(founder.get_by_role("cell")).to_have_text(["1600.0", "400"])
    assert faults_of(founder) == []
